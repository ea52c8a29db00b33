// Proves each distinct shape of obligation once.
//
// A shape is an obligation with its variables and memory reads renamed in order of appearance. What
// holds for a shape holds whatever terms stand for its variables, so one Z3 answer serves every
// lane and function of that shape. A shape that fails refutes nothing.
#ifndef VSHUF_SOLVER_PROVE_OBLIGATION_CACHE_H
#define VSHUF_SOLVER_PROVE_OBLIGATION_CACHE_H

#include "solver/smt/z3_bridge.h"

typedef struct ObligationCache ObligationCache;

// NULL when memory runs out.
ObligationCache *obligation_cache_new(void);
void obligation_cache_free(ObligationCache *cache);

// `wanted` and `actual`, which are folded, agree in the bits of `care`.
typedef struct {
    Term wanted, actual, care;
} Demand;

typedef enum { CACHED_UNASKED, CACHED_HOLDS, CACHED_FAILS } CachedAnswer;

// With no solver, only earlier answers are looked up.
bool obligation_cache_decide(ObligationCache *cache, Solver *solver, const Terms *terms,
                             Demand demand, Budget *budget, CachedAnswer *state, Error *error);

#endif
