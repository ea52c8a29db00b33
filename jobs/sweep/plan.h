// Which cases a sweep has, and which of them belong to a shard.
#ifndef VSHUF_JOBS_SWEEP_PLAN_H
#define VSHUF_JOBS_SWEEP_PLAN_H

#include "jobs/sweep/case.h"
#include "support/error.h"

// In one shard of a sweep over every mask.
#define SWEEP_MAX_EXHAUSTIVE 100000000

// Case k is in shard k modulo `shards`, so the cases do not depend on how they are split.
typedef struct {
    VectorType type;
    uint64_t random; // the size of the sample; 0 for every mask
    uint64_t seed;
    unsigned extras; // SweepExtra
    bool arithmetic; // needs a sample
    bool no_zeros;
    CaseStyle style;
    uint64_t shard, shards;
} SweepPlan;

// Whether failures are grouped by cause and confirmed natively. A sweep of masks through IR
// saves its first few as they come.
static inline bool plan_groups_failures(const SweepPlan *plan) {
    return plan->arithmetic || plan->style.language == LANGUAGE_C;
}

// Cases in the whole sweep, and in the plan's shard.
uint64_t plan_total(const SweepPlan *plan);
uint64_t plan_shard_total(const SweepPlan *plan);

typedef struct {
    SweepPlan plan;
    uint64_t given; // of the shard's cases
    uint64_t drawn; // of the sweep's
    uint64_t draws; // with those that repeated a case
    uint64_t *seen; // hashes of recent cases
} CaseStream;

// Starts after the shard's first `skipped` cases. The caller frees the stream, whatever the result.
bool stream_open(CaseStream *stream, const SweepPlan *plan, uint64_t skipped, Error *error);
void stream_free(CaseStream *stream);

// False after the last. A case of arithmetic points to `expression`, which may otherwise be NULL.
bool stream_next(CaseStream *stream, SweepCase *sweep_case, CaseExpression *expression);

#endif
