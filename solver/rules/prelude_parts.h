// The two sources of the prelude's definitions.
//
// Each visits its definitions whose names have a given stem, the part before the first dot, or
// all of them if the stem is NULL. Visits stop, and the result is false, when the visitor fails.
#ifndef VSHUF_SOLVER_RULES_PRELUDE_PARTS_H
#define VSHUF_SOLVER_RULES_PRELUDE_PARTS_H

#include "support/error.h"

#include <stdio.h>

typedef struct {
    // Whether to write out this definition and pass it to `visit`.
    bool (*wants)(void *context, const char *name);
    // `signature` is for people, and `definition` one SMT-LIB command on one line.
    bool (*visit)(void *context, const char *name, const char *signature, const char *definition);
    void *context;
    bool signatures_only; // `definition` may then be NULL
    Error *error;
} PreludeVisitor;

bool prelude_visit_vocabulary(const char *stem, const PreludeVisitor *visitor);
bool prelude_visit_instructions(const char *stem, const PreludeVisitor *visitor);

#endif
