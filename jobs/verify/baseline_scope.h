// Which groups of a baseline a run speaks for. Other jobs may share the file, so these are only
// those that the run has verified, and those that it can see are gone.
#ifndef VSHUF_JOBS_VERIFY_BASELINE_SCOPE_H
#define VSHUF_JOBS_VERIFY_BASELINE_SCOPE_H

#include "jobs/verify/files.h"

#include <jansson.h>

typedef struct {
    const char *baseline;
    bool is_partial;     // only some functions were asked for, so it speaks for no whole group
    json_t *heirs;       // for each key that was read, the one that was written
    json_t *covered;     // a set of keys
    json_t *tests;       // a set of those tests whose RUN lines were all followed
    json_t *directories; // a set of those that were searched, as keys spell them
} BaselineScope;

// These are false when memory runs out. The caller frees the scope, whatever the result.
bool baseline_scope_open(BaselineScope *scope, const VerifyFiles *files);
bool baseline_scope_add(BaselineScope *scope, const Group *group, const char *source_key,
                        const char *read_key, const char *write_key);
void baseline_scope_free(BaselineScope *scope);

// Whether the group should hold nothing but what this run gives it.
bool baseline_scope_covers(const BaselineScope *scope, const char *key);

// The group that gets the verdicts which were held against this one, or NULL.
const char *baseline_scope_heir(const BaselineScope *scope, const char *key);

#endif
