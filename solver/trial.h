// Turns a valuation into registers and memory to run the real code on.
#ifndef VSHUF_SOLVER_TRIAL_H
#define VSHUF_SOLVER_TRIAL_H

#include "semantics/proof.h"
#include "solver/valuation.h"

// If `failed` forbids an access, its byte is left out of memory. The caller frees the trial, even
// when memory runs out and this is false.
bool trial_build(Trial *trial, Valuation *valuation, const Obligation *failed);

#endif
