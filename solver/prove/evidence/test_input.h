// Turns a valuation into registers and memory to run the real code on.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_TEST_INPUT_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_TEST_INPUT_H

#include "semantics/spec/proof.h"
#include "solver/prove/evidence/valuation.h"

// If `failed` forbids an access, its byte is left out of memory. The caller frees the trial, even
// when memory runs out and this is false.
bool test_input_build(TestInput *test_input, Valuation *valuation, const Obligation *failed);

#endif
