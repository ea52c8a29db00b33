// Holds a run's verdicts against a baseline file, and writes them to it.
#ifndef VSHUF_JOBS_VERIFY_BASELINE_CHECK_H
#define VSHUF_JOBS_VERIFY_BASELINE_CHECK_H

#include "formats/report/baseline.h"
#include "jobs/verify/baseline_scope.h"
#include "jobs/verify/files.h"

typedef struct {
    const char *path;
    Baseline *accepted, *current; // `accepted` is NULL if there is no file yet
    BaselineScope scope;
    json_t *read_key, *write_key; // of the group that was last begun; NULL if memory ran out
    bool out_of_memory;
    size_t matches, regressions, improvements;
} BaselineCheck;

// The caller frees the check, whatever the result.
bool baseline_check_open(BaselineCheck *check, const VerifyFiles *files, Error *error);
void baseline_check_free(BaselineCheck *check);

// A failure shows in the next call.
void baseline_check_begin(BaselineCheck *check, const Group *group);

// Records an outcome; false when memory runs out. `before` is set if the file has the function.
bool baseline_check_add(BaselineCheck *check, const char *function, Outcome now, Outcome *before,
                        Change *change);

// Fails if the file has none of the run's functions.
bool baseline_check_matched(const BaselineCheck *check, Error *error);

typedef void StaleEntrySink(void *context, const char *group, const char *function);

// Lists the file's entries that the run should have met, but did not.
bool baseline_check_list_stale(const BaselineCheck *check, StaleEntrySink *sink, void *context,
                               Error *error);

// Merges the run into the file as it is by now, and drops the stale entries.
bool baseline_check_write(BaselineCheck *check, Error *error);

#endif
