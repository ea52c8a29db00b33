// Traces a wrong value's lanes back to the inputs that they copy.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_LANE_ORIGINS_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_LANE_ORIGINS_H

#include "semantics/spec/proof.h"
#include "solver/prove/evidence/valuation.h"

// A label keeps this much of a name, to leave room for an index.
enum { SHOWN_NAME_LENGTH = 32 };

// What the reports call the memory that a base points to, or NULL if it has no name.
const char *shown_base_name(const SymbolicRun *run, Term base);

// Fills the counterexample's lanes for a failed MUST_RETURN or MUST_STORE, and says in `reason`
// which lane is wrong.
void lane_origins_trace(Counterexample *counterexample, Valuation *valuation,
                        const Obligation *failed, char *reason, size_t reason_size);

#endif
