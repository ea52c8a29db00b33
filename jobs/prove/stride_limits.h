// Bounds an `int` stride to the values for which the source's own offsets do not overflow.
#ifndef VSHUF_JOBS_PROVE_STRIDE_LIMITS_H
#define VSHUF_JOBS_PROVE_STRIDE_LIMITS_H

#include "semantics/spec/exploration.h"

// Fails to make a REQUEST_NARROW, which leaves out only values where the source is undefined.
bool strides_are_within_limits(const Spec *spec, Error *error);

#endif
