// Finds a sequence for a kernel, its loads and stores included.
#ifndef VSHUF_SOLVER_KERNEL_KERNEL_H
#define VSHUF_SOLVER_KERNEL_KERNEL_H

#include "semantics/goal/kernel.h"
#include "solver/cpu/estimate.h"
#include "solver/request.h"

// `effort` may be NULL. The answer has not been proved yet; its cost and lower bound are in `ops`.
// The bound covers code that loads and stores only whole vectors at their own places.
bool kernel_synthesize(const Kernel *kernel, const SearchRules *rules, Objective objective,
                       const SearchEffort *effort, Answer *answer, Error *error);

#endif
