// Lists the mnemonics on each side. Moves and loads are left out unless there is nothing else, as
// they vary with the registers and constants and not with the idea.
#include "jobs/audit/pattern.h"

#include "semantics/code/cost.h"
#include "semantics/code/stepper.h"
#include "support/buffer.h"

typedef struct {
    Buffer *text;
    bool lists_moves;
    unsigned count;
} MnemonicList;

static bool list(void *context, const Instruction *instruction, Error *error) {
    MnemonicList *listed = context;
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    RowRole role = mnemonic_role(mnemonic);
    bool is_masked = has_write_mask(&instruction->decoded);
    bool is_move = !is_masked &&
                   (role == ROLE_COPY || role == ROLE_MASK_COPY || mnemonic == ZYDIS_MNEMONIC_MOV);
    return role == ROLE_FREE || (is_move && !listed->lists_moves) ||
           buffer_print(listed->text, "%s%s%s", listed->count++ ? " + " : "",
                        ZydisMnemonicGetString(mnemonic), is_masked ? "{k}" : "") ||
           FAIL_OUT_OF_MEMORY(error);
}

static bool print_side(Buffer *text, const Image *image, const Symbol *function, Error *error) {
    for (int lists_moves = 0; lists_moves < 2; lists_moves++) {
        MnemonicList listed = {text, lists_moves, 0};
        if (!stepper_walk(&(Stepper){.image = image, .pc = function->address}, list, &listed,
                          error))
            return false;
        if (listed.count)
            return true;
    }
    return buffer_print(text, "nothing") || FAIL_OUT_OF_MEMORY(error);
}

char *pattern_name(const Image *before, const Symbol *old_function, const Image *after,
                   const Symbol *new_function, Error *error) {
    Buffer text = {0};
    if (!print_side(&text, before, old_function, error) ||
        !(buffer_print(&text, " -> ") || FAIL_OUT_OF_MEMORY(error)) ||
        !print_side(&text, after, new_function, error)) {
        buffer_free(&text);
        return NULL;
    }
    return text.data;
}
