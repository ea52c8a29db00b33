// Sees whether a function only moves bytes and constants, however its source says so.
#ifndef VSHUF_SOLVER_PROVE_RECOGNIZE_H
#define VSHUF_SOLVER_PROVE_RECOGNIZE_H

#include "semantics/spec/placement.h"

// The answer rests on a few concrete runs, so prove whatever is built on it. Fails with
// ERROR_UNSUPPORTED, and names the output, if the function does more than that.
bool recognize_kernel(const Spec *spec, const Placement *placement, Isa isa, Kernel *kernel,
                      Error *error);

#endif
