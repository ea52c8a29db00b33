// The `ops` cost of machine code, whoever wrote it.
#ifndef VSHUF_SEMANTICS_CODE_COST_H
#define VSHUF_SEMANTICS_CODE_COST_H

#include "semantics/code/image.h"
#include "semantics/spec/spec.h"

typedef struct {
    // An unmasked register copy of at least this many bytes is free.
    unsigned vector_bytes;
    // So are whole-vector loads and stores, other than of constants, and the frame for spills.
    bool is_network;
    // But only at their own places, a multiple of their size from a pointer. Any other access to a
    // buffer then costs 1, and working out addresses nothing.
    bool charges_windows;
} CostRules;

// The rules for any code that implements the spec; `isa` may be 0. Stored baselines hold costs by
// these rules, so to change them takes a new version of that format.
CostRules cost_rules(const Spec *spec, Isa isa);

// Whether a form that reads memory only loads, inserts, repeats or widens it.
bool mnemonic_is_access(ZydisMnemonic mnemonic);

typedef struct {
    unsigned ops;
    unsigned copies; // the free ones
} CodeCost;

// Counts up to the first `ret`. Code that branches or calls is ERROR_UNSUPPORTED; an instruction
// need not be modelled to be counted.
bool code_cost(const Image *image, const Symbol *function, CostRules rules, CodeCost *cost,
               Error *error);

#endif
