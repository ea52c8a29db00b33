// Splits a proof into cases by the values of the parameters on which control depends.
#ifndef VSHUF_JOBS_PROVE_CASES_H
#define VSHUF_JOBS_PROVE_CASES_H

#include "semantics/spec/exploration.h"
#include "semantics/spec/proof.h"

// Proves the function under the exploration's pins, and gives its spec. Only the signature of that
// is looked at, and only if the exploration has a request.
typedef const Spec *CaseProver(void *context, Exploration *exploration, Proof *proof);

// `exploration` has no pins. Small values come first, so a refutation is at the smallest.
void cases_prove(const Exploration *exploration, CaseProver *prove, void *context, Proof *proof);

#endif
