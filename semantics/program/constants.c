// Turns memory operands that name the same constant into one load.
#include "semantics/program/program.h"

// Only a whole-width operand has a register form for certain.
static bool can_unfold(const Step *user, StepSource source) {
    return !source.broadcast && source.offset == 0 && source.width == user->width;
}

void program_load_shared_constants(Program *program) {
    for (size_t constant = program->input_count; constant < program->steps.count; constant++) {
        if (program->steps.items[constant].kind != STEP_CONSTANT)
            continue;
        StepSource *first = NULL;
        for (size_t i = constant + 1; i < program->steps.count; i++) {
            Step *user = &program->steps.items[i];
            for (StepSource *use = user->source; use < user->source + user->source_count; use++) {
                if (use->step != (int)constant || !can_unfold(user, *use))
                    continue;
                if (first)
                    first->in_memory = use->in_memory = false;
                first = use;
            }
        }
    }
}
