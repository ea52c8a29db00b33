// Lists the instruction families, and finds a mnemonic's row.
#include "semantics/x86/definition.h"

#include "support/array.h"

#include <pthread.h>

extern const Family move_family, shuffle_family, blend_family, permute_family, logic_family,
    shift_family, resize_family, bit_field_family, arithmetic_family, multiply_family,
    compare_family, mask_register_family, float_arithmetic_family, float_convert_family,
    scalar_move_family, scalar_arithmetic_family, scalar_shift_family, scalar_bits_family,
    x87_family, gather_family;

static const Family *const families[] = {
    &move_family,
    &gather_family,
    &shuffle_family,
    &blend_family,
    &permute_family,
    &logic_family,
    &shift_family,
    &resize_family,
    &bit_field_family,
    &arithmetic_family,
    &multiply_family,
    &compare_family,
    &mask_register_family,
    &float_arithmetic_family,
    &float_convert_family,
    &scalar_move_family,
    &scalar_arithmetic_family,
    &scalar_shift_family,
    &scalar_bits_family,
    &x87_family,
};

const Family *family_at(size_t index) {
    return index < LENGTH(families) ? families[index] : NULL;
}

// Filled once and constant from then on, as every decoded instruction is looked up.
static const Definition *row_of_mnemonic[ZYDIS_MNEMONIC_MAX_VALUE + 1];

static void index_rows(void) {
    for (size_t i = 0; i < LENGTH(families); i++) {
        for (size_t k = 0; k < families[i]->count; k++) {
            const Definition *row = &families[i]->rows[k];
            row_of_mnemonic[row->mnemonic] = row_of_mnemonic[row->vex_mnemonic] = row;
        }
    }
    row_of_mnemonic[ZYDIS_MNEMONIC_INVALID] = NULL;
}

const Definition *definition_find(ZydisMnemonic mnemonic) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_rows);
    return row_of_mnemonic[mnemonic];
}

RowRole mnemonic_role(ZydisMnemonic mnemonic) {
    const Definition *row = definition_find(mnemonic);
    return row ? row->role : ROLE_PLAIN;
}
