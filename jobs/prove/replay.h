// Holds a verdict against concrete runs of the code, on the emulator and on the processor.
#ifndef VSHUF_JOBS_PROVE_REPLAY_H
#define VSHUF_JOBS_PROVE_REPLAY_H

#include "semantics/code/image.h"
#include "semantics/spec/proof.h"

typedef struct {
    const Image *image;
    const char *function;
} ReplayedCode;

// A refutation whose counterexample does not fail on the emulator, as a processor that lacks those
// extensions, becomes `unsupported`; other verdicts are left alone.
void replay_counterexample(ReplayedCode code, Isa lacking, Budget *budget, Proof *proof);

// Runs a proof's test inputs, or its counterexample, on this processor, and fills `native`. The
// reference's image is NULL unless the source is machine code. If the system fails, so does the
// proof.
void replay_natively(ReplayedCode code, ReplayedCode reference, Proof *proof);

#endif
