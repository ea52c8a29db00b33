// Finds the planes that a function reads and writes, and the term of each of their bytes.
#ifndef VSHUF_SOLVER_PROVE_RECOGNIZE_PLANES_H
#define VSHUF_SOLVER_PROVE_RECOGNIZE_PLANES_H

#include "semantics/spec/placement.h"

typedef struct {
    const Spec *spec;
    const Placement *placement;
    Kernel *kernel;
    Term input[KERNEL_MAX_INPUT_BYTES];
    SpecByte output[KERNEL_MAX_BYTES];
    // Of each plane in a buffer; any other has no base.
    Location input_start[KERNEL_MAX_PLANES], output_start[KERNEL_MAX_PLANES];
} SourceProbe;

// The inputs are all that may be read, whether the outputs use it or not.
bool probe_planes(SourceProbe *probe, Error *error);

#endif
