// Takes a function's meaning from its machine code, so that other code can be held to it.
#ifndef VSHUF_SOLVER_SYMBOLIC_LIFT_H
#define VSHUF_SOLVER_SYMBOLIC_LIFT_H

#include "solver/symbolic/executor.h"

// Overwrites the spec's results with what a run that recorded its accesses there returned.
bool lift_results(Spec *spec, const SymbolicRun *run, Error *error);

#endif
