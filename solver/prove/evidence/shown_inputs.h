// Picks the arguments and the memory that a counterexample lists.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_SHOWN_INPUTS_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_SHOWN_INPUTS_H

#include "solver/prove/evidence/naming.h"

// Call once the lanes are traced. False when memory runs out.
bool inputs_show(Counterexample *counterexample, const Naming *naming, const Obligation *failed);

#endif
