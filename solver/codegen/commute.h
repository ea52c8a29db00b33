// Other ways to write a step, at the same cost, that overwrite a different operand or none.
#ifndef VSHUF_SOLVER_CODEGEN_COMMUTE_H
#define VSHUF_SOLVER_CODEGEN_COMMUTE_H

#include "solver/request.h"

enum { MAX_SPELLINGS = 3 };

typedef struct {
    Step step;
    // A constant that only this step reads, or NO_STEP, and the bits to invert in each 8 bytes.
    int flipped;
    uint64_t flip;
} Commutation;

// The first is the step as it stands. `rules` may be NULL. Returns how many.
unsigned step_spellings(const Program *program, int step, const SearchRules *rules,
                        Commutation spellings[MAX_SPELLINGS]);

// Has two-operand logic read its constant from memory, where it would load and overwrite it. That
// costs the same, and needs a register less.
void fold_logic_constants(Program *program);

void spelling_apply(const Commutation *spelling, Program *program, int step);

#endif
