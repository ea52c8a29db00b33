// Finds out what a form does to labelled bytes, by encoding it and running the semantics.
#ifndef VSHUF_SOLVER_CATALOG_PROBE_H
#define VSHUF_SOLVER_CATALOG_PROBE_H

#include "semantics/x86/machine.h"
#include "solver/catalog/catalog.h"

typedef struct {
    unsigned immediates;  // as CatalogVariant.value
    uint64_t element[64]; // each control element's value
} Setting;

// False if the form does not exist or is not modelled.
bool probe_encode(const CatalogForm *form, unsigned immediates, Instruction *instruction);

bool probe_map(Terms *terms, const CatalogForm *form, const Setting *setting, ByteMap map);

#endif
