// Holds a verdict against concrete runs of the code, on the emulator and on the processor.
#ifndef VSHUF_JOBS_PROVE_REPLAY_H
#define VSHUF_JOBS_PROVE_REPLAY_H

#include "semantics/code/image.h"
#include "semantics/spec/proof.h"

// Call this before reporting a proof. A refutation whose counterexample does not fail on the
// emulator becomes `unsupported`; other verdicts are left alone.
void replay_counterexample(const Image *image, const char *function, Proof *proof);

typedef enum {
    NATIVE_NOT_ASKED,
    NATIVE_SKIPPED,
    NATIVE_AGREES,
    NATIVE_INCONCLUSIVE, // the stray access did not reach an unmapped page
    NATIVE_DISAGREES,
} NativeOutcome;

typedef struct {
    NativeOutcome outcome;
    char detail[1024];
} NativeCheck;

enum { NATIVE_TEST_INPUTS = 16 }; // for ProofOptions.trials

// Runs a proof's trials, or its counterexample, on this processor.
void replay_natively(const Image *image, const char *function, const Proof *proof,
                     NativeCheck *check);

// "skipped", "agrees", "inconclusive" or "disagrees".
const char *native_outcome_name(NativeOutcome outcome);

#endif
