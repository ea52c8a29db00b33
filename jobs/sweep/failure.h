// Reduces a sweep's failure, confirms it on the processor, and saves it or adds it to its cause.
#ifndef VSHUF_JOBS_SWEEP_FAILURE_H
#define VSHUF_JOBS_SWEEP_FAILURE_H

#include "jobs/sweep/sweep.h"

// Call before the report counts the outcome.
bool failure_record(const Sweep *sweep, Judge *judge, SweepReport *report,
                    const SweepCase *sweep_case, const Judgement *judgement, FailureEntry *entry,
                    Error *error);

#endif
