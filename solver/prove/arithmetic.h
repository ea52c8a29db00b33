// Decides a demand by the normal forms of its two sides, and by what they leave for Z3.
#ifndef VSHUF_SOLVER_PROVE_ARITHMETIC_H
#define VSHUF_SOLVER_PROVE_ARITHMETIC_H

#include "semantics/normal/normal.h"
#include "solver/prove/obligation_cache.h"

// Empty when zeroed.
typedef struct {
    NormalForms forms;
    Terms *scratch;
    Sum wanted, actual;             // of the last demand
    Sum wanted_whole, actual_whole; // of which those are the same bits, or NO_SUM
    unsigned whole_width;
} Arithmetic;

void arithmetic_free(Arithmetic *arithmetic);

// Whether the demand has more arithmetic than Z3 takes in its stride.
bool arithmetic_applies(const Terms *terms, Demand demand);

// Call it once the pool has all the terms to decide. False if memory ran out.
bool arithmetic_start(Arithmetic *arithmetic, Terms *terms);

// Whether both sides have the same normal form. That holds within the pool's stated bounds.
bool arithmetic_agrees(Arithmetic *arithmetic, Demand demand, Budget *budget);

// For the demand that arithmetic_agrees was last asked about, as obligation_cache_decide. An answer
// of CACHED_FAILS refutes nothing.
bool arithmetic_decide_residue(Arithmetic *arithmetic, ObligationCache *cache, Solver *solver,
                               Demand demand, Budget *budget, CachedAnswer *answer, Error *error);

#endif
