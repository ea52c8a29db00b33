// Decides whether a run's obligations hold for all inputs.
#ifndef VSHUF_SOLVER_PROVE_DECIDE_H
#define VSHUF_SOLVER_PROVE_DECIDE_H

#include "solver/prove/arithmetic.h"
#include "solver/prove/evidence/valuation.h"

typedef struct {
    Solver *solver;
    ObligationCache *cache;
    Arithmetic arithmetic;
    Valuation valuation; // after a refutation, the inputs
    uint64_t agreed;     // after giving up, how many inputs showed no difference
} Decider;

// Gives the obligation that fails, or NULL if all hold. Replaces the source's choices in the run
// with the terms that serve. Folding must be on.
bool decide_run(Decider *decider, SymbolicRun *run, const Obligation **failed, Error *error);

#endif
