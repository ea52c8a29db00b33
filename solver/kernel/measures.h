// How wide a kernel's registers may be, how good a program for it is, and how good one can be.
#ifndef VSHUF_SOLVER_KERNEL_MEASURES_H
#define VSHUF_SOLVER_KERNEL_MEASURES_H

#include "solver/kernel/candidate.h"

// In bytes.
unsigned kernel_narrowest(const Kernel *kernel);
unsigned kernel_widest(const Kernel *kernel, Isa isa);

// Whether whole vectors at their own places make up all its planes in memory.
bool kernel_is_tiled(const Kernel *kernel, unsigned width);

// Lower is better.
double kernel_rate(const Program *program, const SearchRules *rules, Objective objective);

// From the plainest candidate, for vectors of so many lanes.
unsigned kernel_lower_bound(const KernelCutting *cutting, const KernelCandidate *plainest,
                            unsigned lanes);

#endif
