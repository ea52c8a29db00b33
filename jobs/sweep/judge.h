// Compiles cases together and proves each, pinning a crash or hang of the compiler to its case.
#ifndef VSHUF_JOBS_SWEEP_JUDGE_H
#define VSHUF_JOBS_SWEEP_JUDGE_H

#include "jobs/prove/pipeline.h"
#include "jobs/sweep/case.h"

#include <jansson.h>

typedef enum {
    OUTCOME_PROVED,
    OUTCOME_REFUTED,
    OUTCOME_UNSUPPORTED,
    OUTCOME_TIMEOUT,
    OUTCOME_CRASHED, // the compiler failed, or printed something that is not code
    OUTCOME_HUNG,
    OUTCOME_COUNT
} SweepOutcome;

const char *outcome_name(SweepOutcome outcome);

typedef struct {
    SweepOutcome outcome;
    json_t *record; // the proof's; a crash is `unsupported`, and a hang `timeout`
} Judgement;

// Empty if proved.
const char *judgement_reason(const Judgement *judgement);
void judgement_free(Judgement *judgement);

// For one thread at a time.
typedef struct {
    const char *compiler;
    ProofOptions options; // its seconds also limit each run of the compiler
    Pipeline *pipeline;
    uint64_t unpinned; // counts batches that crashed the compiler, though no part of them did
} Judge;

// Fills zeroed judgements, which the caller frees whatever the result. `printed` may be
// NULL; for a single case it gets the compiler's code or, if that crashed, its messages.
bool judge_cases(Judge *judge, const SweepCase *cases, size_t count, Judgement *judgements,
                 Buffer *printed, Error *error);

// Simplifies a case for as long as it has the same outcome.
bool reduce_case(Judge *judge, SweepCase *sweep_case, SweepOutcome outcome, Error *error);

#endif
