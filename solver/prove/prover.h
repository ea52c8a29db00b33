// Proves that a function in an image does what a spec says, or finds inputs on which it does not.
#ifndef VSHUF_SOLVER_PROVE_PROVER_H
#define VSHUF_SOLVER_PROVE_PROVER_H

#include "semantics/code/image.h"
#include "semantics/convention/placement.h"
#include "semantics/spec/proof.h"

#include <stdio.h>

enum { PROVER_MAX_INSTRUCTIONS = 50000 };

// All zeros is the default.
typedef struct {
    Isa isa; // 0 if not given: any instruction is allowed
    Abi abi;
    double seconds;       // 0 for no limit
    unsigned test_inputs; // how many random inputs to give with a proof, for running the code on
    // May be NULL. Gets the obligation in SMT-LIB; to have it unfolded, turn folding off in the
    // spec's terms before the spec is built.
    FILE *obligation;
} ProofOptions;

// Holds Z3 and the lane shapes proved so far, so keep one for many proofs. For one thread at a
// time.
typedef struct Prover Prover;

Prover *prover_new(Error *error);
void prover_free(Prover *prover);

// The prover's own pool, emptied, for building the next spec in.
Terms *prover_fresh_terms(Prover *prover);

// Always gives a verdict, which the caller releases with proof_free. Whatever goes wrong, a missing
// function included, is `unsupported` with its reason. Adds terms to the spec's pool.
void prover_prove(Prover *prover, const Spec *spec, const Image *image, const char *function,
                  const ProofOptions *options, Proof *proof);

// Completes a spec that has only a signature with what the function does: its results, and its
// loads and stores with the alignment that they need. Fails if the function is faulty in itself.
bool prover_read_code(Prover *prover, Spec *spec, const Image *image, const char *function,
                      const ProofOptions *options, Error *error);

// prover_prove for spec_of_mask.
void prover_prove_mask(Prover *prover, const Mask *mask, unsigned memory_inputs, const Image *image,
                       const char *function, const ProofOptions *options, Proof *proof);

#endif
