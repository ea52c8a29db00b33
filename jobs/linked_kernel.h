// A function that only moves bytes and constants, with where its arguments and results are.
#ifndef VSHUF_JOBS_LINKED_KERNEL_H
#define VSHUF_JOBS_LINKED_KERNEL_H

#include "semantics/program/routine.h"
#include "semantics/spec/proof.h"
#include "solver/codegen/linkage.h"

typedef struct {
    Prototype prototype;
    Linkage linkage;
    Target target;
    bool has_own_convention; // such as ms_abi, which C output would lose
} LinkedKernel;

// NULL on failure: ERROR_UNSUPPORTED with the reason if the function does more than that.
LinkedKernel *linked_kernel_new(const Spec *spec, const ProofOptions *options, Error *error);
void linked_kernel_free(LinkedKernel *linked);

// Gives a routine that was allocated for the kernel its target and its prototype.
bool linked_kernel_describe(const LinkedKernel *linked, Routine *routine, Error *error);

#endif
