// Adapts the rules of a search, and what it finds, to a Linkage.
#ifndef VSHUF_SOLVER_CODEGEN_FIT_H
#define VSHUF_SOLVER_CODEGEN_FIT_H

#include "solver/codegen/allocate.h"

// What a linkage changes in the rules, as bits. The two lowest are further `memory_inputs`.
typedef enum {
    FIT_MEMORY = 3,
    FIT_NO_SELECTOR = 1 << 2,
    FIT_NO_GENERALS = 1 << 3,
    FIT_NO_WRITE_MASKS = 1 << 4,
    FIT_COUNT = 1 << 5
} Fit;

// The inputs in memory whose loads a mask's instructions may fold.
unsigned fit_memory(const Linkage *linkage, Isa isa);

// What there are no registers for.
unsigned fit_restrictions(const Linkage *linkage, Isa isa);

// The caller frees `fitted->excluded`. False when memory runs out.
bool fit_rules(const SearchRules *rules, unsigned fit, SearchRules *fitted);

// As allocate_linked, for a program that may take an input in memory to be in a register, or to be
// aligned. The loads that this adds are marshalling.
bool fit_routine(const Program *program, const SearchRules *rules, const Linkage *linkage,
                 Routine *routine, Error *error);

#endif
