// Sees whether a kernel is one mask over whole vectors, for which the search has a better bound.
#ifndef VSHUF_JOBS_AUDIT_KERNEL_MASK_H
#define VSHUF_JOBS_AUDIT_KERNEL_MASK_H

#include "jobs/linked_kernel.h"

// A port is an argument register, in the convention's order: the vectors, then the pointers.
enum { VECTOR_PORTS = LENGTH((RegisterOrder){0}.number), PORTS = 2 * VECTOR_PORTS, NO_PORT = -1 };

typedef struct {
    Mask mask; // as wide as the widest of the result and the inputs that it reads
    unsigned input_count;
    int port[PORTS];    // of each input
    Piece input[PORTS]; // where it is, or the pointer to it
    Piece output;       // likewise
    unsigned result_bytes;
} KernelMask;

// It takes an input in memory to be a whole vector at its pointer, so prove what is built on it.
bool kernel_mask_find(const LinkedKernel *linked, const Spec *spec, Isa isa, KernelMask *found);

#endif
