// Guesses values for the source's choices under which the code is right.
#ifndef VSHUF_SOLVER_PROVE_WITNESS_H
#define VSHUF_SOLVER_PROVE_WITNESS_H

#include "solver/prove/obligation_cache.h"

// Gives one witness for each choice. Clobbers the solver's model. False when memory runs out.
bool witness_guess(Solver *solver, Terms *terms, const Term *choices, size_t choice_count,
                   const Demand *demands, size_t demand_count, Budget *budget, Term *witness);

#endif
