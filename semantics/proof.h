// The outcome of verifying one function.
#ifndef VSHUF_SEMANTICS_PROOF_H
#define VSHUF_SEMANTICS_PROOF_H

#include <stdint.h>

typedef enum {
    VERDICT_UNSUPPORTED,
    VERDICT_PROVED,
    VERDICT_REFUTED,
    VERDICT_TIMEOUT,
    VERDICT_COUNT
} Verdict;

typedef enum {
    ASSUMED_DISJOINT = 1 << 0,      // buffers do not overlap
    ASSUMED_CONSTANT_DATA = 1 << 1, // a stripped listing's data is aligned and read-only
} Assumption;

typedef struct Counterexample Counterexample;

typedef struct {
    Verdict verdict;
    char reason[1024];              // one line; empty if proved
    uint64_t address;               // of the instruction to blame, or 0
    unsigned assumptions;           // Assumption
    Counterexample *counterexample; // NULL unless refuted by inputs
} Proof;

void proof_free(Proof *proof);

// "proved", "refuted", "unsupported" or "timeout".
const char *verdict_name(Verdict verdict);

#endif
