// Tells which failures have one cause, so that one bug is one report.
//
// A cause is stored in a report, so it is JSON:
//   {"count": cases, "symptom": text, "idioms": {name: reduced cases},
//    "forms": [{"reduced": text, "operations": [...], "instructions": [...]}]}
#ifndef VSHUF_JOBS_SWEEP_CAUSE_H
#define VSHUF_JOBS_SWEEP_CAUSE_H

#include "jobs/sweep/judge.h"

// The cause of this one failure, which stems from `original`. NULL when memory runs out.
json_t *cause_new(const SweepCase *original, const SweepCase *failing, const Judgement *judgement);

bool cause_is_well_formed(const json_t *cause);
uint64_t cause_count(const json_t *cause);

// In words, or NULL past the last. The first is that of the saved failure.
const char *cause_form(const json_t *cause, size_t index);

// For causes of reduced failures with the same outcome.
bool causes_match(const json_t *known, const json_t *other, SweepOutcome outcome);

// Whether a failure that is not reduced has all that it takes to fail by the known cause.
bool cause_explains(const json_t *known, const json_t *unreduced, SweepOutcome outcome);

// Whether so many of its idiom have come down to this cause that another is not worth reducing.
bool cause_is_familiar(const json_t *known, const json_t *unreduced, SweepOutcome outcome);

// These are false when memory runs out.
bool cause_absorb(json_t *known, const json_t *other);
bool cause_count_another(json_t *known);

#endif
