// Swaps single instructions for others that do their job faster on a CPU.
#ifndef VSHUF_SOLVER_CPU_TUNING_RESPELL_H
#define VSHUF_SOLVER_CPU_TUNING_RESPELL_H

#include "solver/cpu/estimate.h"
#include "solver/request.h"

// objective_rate, with ties going to fewer copies and to the type's own domain.
double tuning_rate(Objective objective, const Program *program, const SearchRules *rules);

// The program computes the mask, before and after. False when memory runs out.
bool respell_program(Program *program, const Mask *mask, const SearchRules *rules,
                     Objective objective);

#endif
