// Decides whether a run's obligations hold for all inputs.
#ifndef VSHUF_SOLVER_DECIDE_H
#define VSHUF_SOLVER_DECIDE_H

#include "solver/shapes.h"
#include "solver/valuation.h"

typedef struct {
    Solver *solver;
    Shapes *shapes;
    Valuation valuation; // after a refutation, the inputs
} Decider;

// Gives the obligation that fails, or NULL if all hold. Replaces the source's choices in the run
// with the terms that serve. Folding must be on.
bool decide_run(Decider *decider, Run *run, const Obligation **failed, Error *error);

#endif
