// Proves that a function in an image does what a spec says, or finds inputs on which it does not.
#ifndef VSHUF_SOLVER_PROVE_PROVER_H
#define VSHUF_SOLVER_PROVE_PROVER_H

#include "semantics/code/image.h"
#include "semantics/spec/proof.h"
#include "support/budget.h"

// Holds Z3 and the lane shapes proved so far, so keep one for many proofs. For one thread at a
// time.
typedef struct Prover Prover;

Prover *prover_new(Error *error);
void prover_free(Prover *prover);

// Bounds all work in the prover's pool, the reading of a source too. NULL lifts the bound.
void prover_set_budget(Prover *prover, Budget *budget);

// False if memory, Z3 or time failed anywhere since the pool was emptied, even where that only
// looked like a doubt. Whatever was concluded meanwhile is then void.
bool prover_is_sound(Prover *prover, Error *error);

// The prover's own pool, emptied, for building the next spec in.
Terms *prover_fresh_terms(Prover *prover);

// False only if Z3 proves that the condition cannot hold.
bool prover_is_possible(Prover *prover, const Terms *terms, Term condition, Budget *budget);

// Always gives a verdict, which the caller releases with proof_free. Whatever goes wrong, a missing
// function included, is `unsupported` with its reason. Adds terms to the spec's pool. Only
// jobs/prove/pipeline.c calls this, as a refutation counts only once it is replayed.
void prover_prove(Prover *prover, const Spec *spec, const Image *image, const char *function,
                  const ProofOptions *options, Budget *budget, Proof *proof);

// Completes a spec that has only a signature with what the function does: its results, and its
// loads and stores with the alignment that they need. Fails if the function is faulty in itself.
bool prover_read_code(Prover *prover, Spec *spec, const Image *image, const char *function,
                      const ProofOptions *options, Budget *budget, Error *error);

#endif
