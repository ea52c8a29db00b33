// Collects test cases, and writes them as JUnit XML.
#ifndef VSHUF_FORMATS_REPORT_JUNIT_H
#define VSHUF_FORMATS_REPORT_JUNIT_H

#include "support/error.h"

typedef enum { CASE_PASSED, CASE_FAILED, CASE_ERROR, CASE_SKIPPED, CASE_RESULTS } CaseResult;

typedef struct {
    const char *suite, *name; // cases of one suite come together
    CaseResult result;
    const char *message, *details; // unless passed; `details` may be NULL
    const char *file;              // or NULL
    unsigned line;                 // or 0
} TestCase;

typedef struct Junit Junit;

// NULL when memory runs out.
Junit *junit_new(void);
void junit_free(Junit *junit);

// Running out of memory here makes junit_write fail.
void junit_add(Junit *junit, const TestCase *test);

bool junit_write(Junit *junit, const char *path, Error *error);

#endif
