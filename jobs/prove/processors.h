// Proves a function on each kind of processor that --isa leaves open.
#ifndef VSHUF_JOBS_PROVE_PROCESSORS_H
#define VSHUF_JOBS_PROVE_PROCESSORS_H

#include "semantics/spec/proof.h"

// Proves the function where the code's processor lacks some extensions, and the reference's those
// of `reference_lacks`. Gives the extensions outside --isa whose presence made a difference.
typedef Isa ProcessorProver(void *context, Isa code_lacks, Isa reference_lacks, Proof *proof);

void processors_prove(ProcessorProver *prove, void *context, bool has_reference, Proof *proof);

#endif
