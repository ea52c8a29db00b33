// Describes a failed obligation for a person: what is wrong, where, and on which inputs.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_COUNTEREXAMPLE_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_COUNTEREXAMPLE_H

#include "semantics/spec/proof.h"
#include "solver/prove/evidence/valuation.h"

// Fills the proof's reason, address and counterexample. False when memory runs out.
bool counterexample_describe(Proof *proof, Valuation *valuation, const Obligation *failed);

#endif
