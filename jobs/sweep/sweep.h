// Feeds a compiler every mask of a type, or a sample, and proves each result.
#ifndef VSHUF_JOBS_SWEEP_SWEEP_H
#define VSHUF_JOBS_SWEEP_SWEEP_H

#include "jobs/sweep/report.h"

// Where a case went in the report's failures.
typedef struct {
    const json_t *failure; // NULL if nowhere
    bool is_own;           // otherwise that is an earlier case's, with the same cause
} FailureEntry;

typedef struct {
    SweepPlan plan;
    const char *compiler;    // a shell command: the source on stdin, assembly on stdout
    double compiler_seconds; // on the clock, for each run
    ProofOptions options;
    unsigned threads;
    size_t batch;              // functions for each run of the compiler; 0 to suit the type
    const char *report_path;   // may be NULL; resumed from, and rewritten after each batch
    const char *failures_path; // a directory, made at the first failure
    uint64_t reduce_limit;     // failures, or causes, to reduce and save, of each outcome

    // Called in order, one call at a time. False ends the sweep.
    void *context;
    bool (*on_case)(void *context, const SweepCase *sweep_case, const Judgement *judgement,
                    FailureEntry entry, Error *error);
    bool (*on_batch)(void *context, const SweepReport *report, Error *error);
} Sweep;

// The caller frees the report, whatever the result.
bool sweep_run(const Sweep *sweep, SweepReport *report, Error *error);

#endif
