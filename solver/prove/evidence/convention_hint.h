// Sees whether refuted code may merely follow another calling convention.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_CONVENTION_HINT_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_CONVENTION_HINT_H

#include "semantics/spec/proof.h"
#include "solver/symbolic/executor.h"

// If so, adds to the proof's reason what shows it, and the option to give.
void convention_hint(Proof *proof, const SymbolicRun *run, const Obligation *failed);

#endif
