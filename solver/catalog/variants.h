// Lists the settings under which a form moves bytes.
#ifndef VSHUF_SOLVER_CATALOG_VARIANTS_H
#define VSHUF_SOLVER_CATALOG_VARIANTS_H

#include "solver/catalog/catalog.h"

// A form's distinct maps, with the first value that gives each.
typedef struct {
    ByteMap map[256];
    int32_t value[256];
    uint64_t care[256];
    unsigned count;
} Variants;

// Tries the values of a byte that are multiples of `step`. False if the form is of no use.
bool variants_collect(Variants *variants, Terms *terms, const CatalogForm *form, unsigned step);

#endif
