// Makes an allocation fail at each site that a piece of work reaches, one at a time.
//
// A site is a call stack, cut to VSHUF_TEST_FRAMES of the project's own frames, or 2. The process
// forks at each new one: the child fails there and finishes the work, while the parent goes on to
// the next. So new code is covered as soon as some work reaches it. Runs of one program pass over
// each other's sites if VSHUF_TEST_SITES names a file for them.
//
// A program that uses this is linked with --wrap for each function in failing_memory.c.
#ifndef VSHUF_TESTS_HELPERS_FAILING_MEMORY_H
#define VSHUF_TESTS_HELPERS_FAILING_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

// Gives NULL, or what went wrong. It must release all that it allocates, and use no other thread.
typedef const char *FallibleWork(const void *context);

// For the work: whether an allocation has been made to fail.
bool memory_has_failed(void);

// After that: what has been written to standard output and error since.
const char *memory_output_since_failure(void);

typedef struct {
    size_t sites;  // that no earlier work had reached
    size_t faults; // crashes, leaks and the work's complaints; each is printed with its site
} FailureSurvey;

FailureSurvey fail_each_allocation(FallibleWork *work, const void *context);

#endif
