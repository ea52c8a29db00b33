// Takes a function's meaning from its machine code, so that other code can be held to it.
#ifndef VSHUF_SOLVER_LIFT_H
#define VSHUF_SOLVER_LIFT_H

#include "solver/run.h"

// Overwrites the spec's results with what a run that recorded its accesses there returned.
bool lift_results(Spec *spec, const Run *run, Error *error);

#endif
