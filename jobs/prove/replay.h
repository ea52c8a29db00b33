// Holds a verdict against concrete runs of the code, on the emulator and on the processor.
#ifndef VSHUF_JOBS_PROVE_REPLAY_H
#define VSHUF_JOBS_PROVE_REPLAY_H

#include "semantics/code/image.h"
#include "semantics/spec/proof.h"

// A refutation whose counterexample does not fail on the
// emulator becomes `unsupported`; other verdicts are left alone.
void replay_counterexample(const Image *image, const char *function, Proof *proof);

typedef struct {
    const Image *image;
    const char *function;
} ReplayedCode;

// Runs a proof's test inputs, or its counterexample, on this processor, and fills `native`. The
// reference's image is NULL unless the source is machine code.
void replay_natively(ReplayedCode code, ReplayedCode reference, Proof *proof);

#endif
