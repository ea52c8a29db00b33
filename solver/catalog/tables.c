// Collects the catalog's tables without repeats, and prints them as C.
#include "solver/catalog/tables.h"

#include <assert.h>
#include <inttypes.h>

static uint16_t add_map(Tables *tables, const ByteMap map) {
    uint32_t number;
    if (!key_table_add(&tables->maps, map, sizeof(ByteMap), &number) || number >= MAX_MAPS)
        abort();
    return (uint16_t)number;
}

static bool moves_whole(const ByteMap map, unsigned grain) {
    for (unsigned i = 0; i < 64; i++) {
        unsigned first = map[i - i % grain];
        if (first < BYTE_ZERO ? first % grain != 0 || map[i] != first + i % grain : map[i] != first)
            return false;
    }
    return true;
}

static bool same_variants(const CatalogVariant *a, const CatalogVariant *b, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (a[i].value != b[i].value || a[i].map != b[i].map || a[i].care != b[i].care)
            return false;
    return true;
}

void tables_add(Tables *tables, CatalogForm form, const Variants *variants) {
    assert(tables->form_count < MAX_FORMS && tables->variant_count + 256 <= MAX_VARIANTS);
    CatalogVariant *added = &tables->variants[tables->variant_count];
    for (unsigned i = 0; i < variants->count; i++) {
        const uint8_t *map = variants->map[i];
        uint8_t grain = moves_whole(map, 4) ? 4 : moves_whole(map, 2) ? 2 : 1;
        added[i] =
            (CatalogVariant){variants->value[i], add_map(tables, map), grain, variants->care[i]};
    }
    form.first_variant = tables->variant_count;
    form.variant_count = (uint16_t)variants->count;
    for (unsigned i = 0; i < tables->form_count; i++) {
        const CatalogForm *other = &tables->forms[i];
        if (other->variant_count == variants->count &&
            same_variants(&tables->variants[other->first_variant], added, variants->count))
            form.first_variant = other->first_variant;
    }
    if (form.first_variant == tables->variant_count)
        tables->variant_count += variants->count;
    tables->forms[tables->form_count++] = form;
}

void tables_add_twin(Tables *tables, CatalogForm form, const CatalogForm *twin) {
    assert(tables->form_count < MAX_FORMS);
    form.first_variant = twin->first_variant;
    form.variant_count = twin->variant_count;
    tables->forms[tables->form_count++] = form;
}

static void print_form(const CatalogForm *form, FILE *out) {
    fprintf(out, "{%d,%d,%" PRIu64 ",%d,%u,%u,%u,%u,{", form->mnemonic, form->encoding, form->isa,
            form->prelude, form->prelude_width, form->width, form->slot_count, form->operand_count);
    for (unsigned i = 0; i < LENGTH(form->slot); i++)
        fprintf(out, "{%u,%u,%d},", form->slot[i].operand, form->slot[i].width,
                form->slot[i].prelude);
    fprintf(out, "},%d,%d,%d,%d,%u,%u,%u,%u,%u,%u,%u,%u,%u,%u}, // %s\n", form->overwrites_first,
            form->memory_slot, form->broadcasts, form->folds_control, form->immediates,
            form->setting, form->control, form->element, form->guard, form->mask_element,
            form->domain, form->arithmetic, form->first_variant, form->variant_count,
            ZydisMnemonicGetString(form->mnemonic));
}

void tables_print(Tables *tables, FILE *out) {
    fputs("// Generated from the semantics by solver/catalog/generate.\n"
          "#include \"solver/catalog/catalog.h\"\n"
          "const ByteMap catalog_maps[] = {\n",
          out);
    // Strings compile many times faster than lists of numbers.
    for (unsigned i = 0; i < tables->maps.count; i++) {
        const uint8_t *map = key_table_key(&tables->maps, i);
        fputc('"', out);
        for (unsigned k = 0; k < 64; k++)
            fprintf(out, "\\%o", map[k]);
        fputs("\",\n", out);
    }
    fputs("};\nconst CatalogVariant catalog_variants[] = {\n", out);
    for (unsigned i = 0; i < tables->variant_count; i++)
        fprintf(out, "{%d,%u,%u,%#" PRIx64 "},\n", tables->variants[i].value,
                tables->variants[i].map, tables->variants[i].grain, tables->variants[i].care);
    fputs("};\nconst CatalogForm catalog_forms[] = {\n", out);
    for (unsigned i = 0; i < tables->form_count; i++)
        print_form(&tables->forms[i], out);
    fprintf(out, "};\nconst size_t catalog_form_count = %u, catalog_map_count = %zu;\n",
            tables->form_count, tables->maps.count);
    key_table_free(&tables->maps);
}
