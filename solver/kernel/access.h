// The steps that fill a register from a kernel's inputs, and that store one to its outputs.
#ifndef VSHUF_SOLVER_KERNEL_ACCESS_H
#define VSHUF_SOLVER_KERNEL_ACCESS_H

#include "solver/kernel/cutting.h"
#include "solver/network/builder.h"

// A view is part of one argument in a register, constants alone, or bytes of memory and zeros.
// Adds what it costs in `ops` to `price`. NO_STEP if the level cannot load it.
int load_view(const KernelCutting *cutting, const StepBuilder *builder, const Content *view,
              unsigned *price);

// False if the level cannot store it.
bool store_slice(const KernelCutting *cutting, const StepBuilder *builder, Slice slice, int value);

// Folds each load that is used once into its user, where that has a form for any alignment.
void fold_loads(const SearchRules *rules, Program *program);

#endif
