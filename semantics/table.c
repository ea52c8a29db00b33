// Lists the instruction families, and finds a mnemonic's row.
#include "semantics/definition.h"

#include "support/array.h"

extern const Family move_family, shuffle_family, blend_family, permute_family, logic_family,
    shift_family, resize_family;

static const Family *const families[] = {
    &move_family,  &shuffle_family, &blend_family,  &permute_family,
    &logic_family, &shift_family,   &resize_family,
};

const Family *family_at(size_t index) {
    return index < LENGTH(families) ? families[index] : NULL;
}

const Definition *definition_find(ZydisMnemonic mnemonic) {
    for (size_t i = 0; mnemonic != ZYDIS_MNEMONIC_INVALID && i < LENGTH(families); i++) {
        const Definition *rows = families[i]->rows;
        for (size_t k = 0; k < families[i]->count; k++)
            if (rows[k].mnemonic == mnemonic || rows[k].vex_mnemonic == mnemonic)
                return &rows[k];
    }
    return NULL;
}
