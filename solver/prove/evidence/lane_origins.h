// Traces a wrong value's lanes back to the inputs that they copy.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_LANE_ORIGINS_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_LANE_ORIGINS_H

#include "solver/prove/evidence/naming.h"

// Fills the counterexample's lanes for a failed MUST_RETURN or MUST_STORE, and says in `reason`
// which lane is wrong.
void lane_origins_trace(Counterexample *counterexample, const Naming *naming,
                        const Obligation *failed, char *reason, size_t reason_size);

#endif
