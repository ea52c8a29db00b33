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
    double seconds; // that the proof took

    // NULL if proved. These are what failures with one cause have in common.
    json_t *symptom;      // one of the two below, or the reason without its numbers
    json_t *instructions; // if refuted: the code's mnemonics, without their v
} Judgement;

#define SYMPTOM_WRONG_VALUE "a wrong value"
#define SYMPTOM_BAD_RUN "a fault or a stray access"

// symptom.c. NULL when memory runs out.
json_t *symptom_of(const Proof *proof);
json_t *instructions_of(const Image *image, const char *function);

// Empty if proved.
const char *judgement_reason(const Judgement *judgement);
void judgement_free(Judgement *judgement);

// For one thread at a time.
typedef struct {
    const char *compiler;
    double compiler_seconds; // for each run
    CaseStyle style;
    ProofOptions options;
    Pipeline *pipeline;
    uint64_t unpinned; // counts batches that crashed the compiler, though no part of them did
} Judge;

// Fills zeroed judgements, which the caller frees whatever the result. `printed` may be
// NULL; for a single case it gets the compiler's code or, if that crashed, its messages.
bool judge_cases(Judge *judge, const SweepCase *cases, size_t count, Judgement *judgements,
                 Buffer *printed, Error *error);

// Simplifies a case for as long as it fails as in `judgement`. A case of arithmetic then points to
// `expression`.
bool reduce_case(Judge *judge, SweepCase *sweep_case, CaseExpression *expression,
                 const Judgement *judgement, Error *error);

#endif
