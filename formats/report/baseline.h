// The verdicts and costs that a project has accepted, so that a job fails only on what is worse.
#ifndef VSHUF_FORMATS_REPORT_BASELINE_H
#define VSHUF_FORMATS_REPORT_BASELINE_H

#include "semantics/spec/proof.h"
#include "support/buffer.h"

#include <jansson.h>

// {"format": "vshuf-baseline", "version": 1, "groups": {GROUP: {FUNCTION: {"verdict", "cost"}}}}
typedef json_t Baseline;

typedef struct {
    Verdict verdict;
    int cost; // -1 if not known
} Outcome;

typedef enum {
    CHANGE_NONE,
    CHANGE_NEW, // not in the baseline, and not refuted
    CHANGE_IMPROVED,
    // The rest fail a job.
    CHANGE_REFUTED,
    CHANGE_LOST_PROOF,
    CHANGE_COSTLIER,
} Change;

// These give NULL on failure. Release a baseline with json_decref.
Baseline *baseline_new(void);
Baseline *baseline_parse(const char *name, const char *text, size_t size, Error *error);

// NULL for NULL.
json_t *baseline_groups(const Baseline *baseline);

// Names are UTF-8. False if the function is not there.
bool baseline_find(const Baseline *baseline, const char *group, const char *function,
                   Outcome *outcome);

// `before` is NULL for a function that is not in the baseline.
Change baseline_compare(const Outcome *before, Outcome now);

// These are false when memory runs out.
bool baseline_record(Baseline *baseline, const char *group, const char *function, Outcome outcome);
// Takes over the functions of `newer`.
bool baseline_merge(Baseline *baseline, Baseline *newer);
// Sorted, so that versions compare well.
bool baseline_text(const Baseline *baseline, Buffer *text);

// "same", "new", "improved", "new refutation", "lost proof" or "cost regression".
const char *change_name(Change change);

#endif
