// Holds a run's verdicts against a baseline file, and writes them to it.
#ifndef VSHUF_JOBS_VERIFY_BASELINE_CHECK_H
#define VSHUF_JOBS_VERIFY_BASELINE_CHECK_H

#include "formats/report/baseline.h"

typedef struct {
    const char *path;
    Baseline *accepted, *current; // `accepted` is NULL if there is no file yet
    size_t matches, regressions, improvements;
} BaselineCheck;

// The caller frees the check, whatever the result.
bool baseline_check_open(BaselineCheck *check, const char *path, Error *error);
void baseline_check_free(BaselineCheck *check);

// Records an outcome; false when memory runs out. `before` is set if the file has the function.
bool baseline_check_add(BaselineCheck *check, const char *group, const char *function, Outcome now,
                        Outcome *before, Change *change);

// Fails if the file has none of the run's functions.
bool baseline_check_matched(const BaselineCheck *check, Error *error);

// With `whole_groups`, a group loses the functions that the run did not have.
bool baseline_check_write(BaselineCheck *check, bool whole_groups, Error *error);

#endif
