// How far a shard has come and what it found, as stored in a report file, and sums of such reports.
#ifndef VSHUF_JOBS_SWEEP_REPORT_H
#define VSHUF_JOBS_SWEEP_REPORT_H

#include "jobs/sweep/judge.h"
#include "jobs/sweep/plan.h"

#include <jansson.h>

// Empty when zeroed.
typedef struct {
    json_t *sweep; // what all shards of one sweep have in common
    uint64_t shard, shards;
    uint64_t total; // of the whole sweep
    uint64_t counts[OUTCOME_COUNT];
    uint64_t unpinned; // see Judge
    // The reduced cases: {"outcome", "case", "reduced", "reason", "file"}, and where failures are
    // grouped, "cause" and perhaps "native".
    json_t *failures;
} SweepReport;

bool sweep_report_init(SweepReport *report, const SweepPlan *plan, const Judge *judge,
                       Error *error);
void sweep_report_free(SweepReport *report);

// The cases that have an outcome, which are the first of the shard.
uint64_t sweep_report_done(const SweepReport *report);

// OUTCOME_COUNT if the failure names none.
SweepOutcome sweep_failure_outcome(const json_t *failure);

// Adds the cause to the first failure's that matches, and gives that failure or NULL. Later ones
// that match are thereby shown to be the same, and go into it too. False when memory runs out.
bool sweep_report_join_cause(SweepReport *report, SweepOutcome outcome, const json_t *cause,
                             const json_t **joined);

// Replaces the file whole, or leaves it as it was.
bool sweep_report_write(const SweepReport *report, const char *path, Error *error);

// Takes up the file's progress, if the file exists. Refuses that of another sweep or shard.
bool sweep_report_resume(SweepReport *report, const char *path, Error *error);

// One report for each sweep, summed over its shards.
typedef ARRAY(SweepReport) SweepReports;

// Refuses shards that overlap. The caller frees `merged`, whatever the result.
bool sweep_reports_merge(char *const *paths, size_t count, SweepReports *merged, Error *error);
void sweep_reports_free(SweepReports *reports);

// As stored. NULL when memory runs out.
json_t *sweep_report_json(const SweepReport *report);

#endif
