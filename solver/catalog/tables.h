// Collects the catalog's tables without repeats, and prints them as C.
#ifndef VSHUF_SOLVER_CATALOG_TABLES_H
#define VSHUF_SOLVER_CATALOG_TABLES_H

#include "solver/catalog/variants.h"
#include "support/key_table.h"

#include <stdio.h>

enum { MAX_MAPS = 1 << 16, MAX_VARIANTS = 1 << 17, MAX_FORMS = 1 << 13 };

typedef struct {
    KeyTable maps;
    CatalogVariant variants[MAX_VARIANTS];
    CatalogForm forms[MAX_FORMS];
    unsigned variant_count, form_count;
} Tables;

void tables_add(Tables *tables, CatalogForm form, const Variants *variants);
void tables_add_twin(Tables *tables, CatalogForm form, const CatalogForm *twin);

// Also releases the maps.
void tables_print(Tables *tables, FILE *out);

#endif
