// The arguments that are counts, offsets or strides, and the smallest that still show a fault.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_SIZES_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_SIZES_H

#include "solver/prove/evidence/valuation.h"

typedef struct {
    bool parameter[SPEC_MAX_PARAMETERS];
} Sizes;

// The scalars that facts bound, or that decide where and whether the source accesses memory.
Sizes sizes_of(const Spec *spec);

// Whether the current valuation refutes the code.
typedef bool FailureTest(void *context);

// Changes the valuation, which fails, to one that the test was last asked about and that fails too.
// A stride is made no smaller than a row unless it must be. The effort is bounded, and is the same
// on every run. False when memory runs out.
bool sizes_minimise(Valuation *valuation, const Obligation *failed, FailureTest *fails,
                    void *context);

#endif
