// The `ops` cost of machine code, whoever wrote it.
#ifndef VSHUF_SEMANTICS_CODE_COST_H
#define VSHUF_SEMANTICS_CODE_COST_H

#include "semantics/code/image.h"
#include "support/error.h"

typedef struct {
    // An unmasked register copy of at least this many bytes is free.
    unsigned vector_bytes;
    // So are whole-vector loads and stores, other than of constants, and the frame for spills.
    bool is_network;
} CostRules;

typedef struct {
    unsigned ops;
    unsigned copies; // the free ones
} CodeCost;

// Counts up to the first `ret`. Code that branches or calls is ERROR_UNSUPPORTED; an instruction
// need not be modelled to be counted.
bool code_cost(const Image *image, const Symbol *function, CostRules rules, CodeCost *cost,
               Error *error);

#endif
