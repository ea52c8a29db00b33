// Runs numbered tasks on several threads, and delivers their results in order.
#ifndef VSHUF_SUPPORT_THREADS_PARALLEL_H
#define VSHUF_SUPPORT_THREADS_PARALLEL_H

#include "support/error.h"

#include <stddef.h>

typedef struct {
    void *context;
    size_t count;       // of tasks
    size_t result_size; // a result starts zeroed
    unsigned threads;   // with 0 or 1, everything runs on the caller's thread

    // May be NULL. Make and release one thread's own state; `start` fails by returning NULL.
    void *(*start)(void *context, Error *error);
    void (*stop)(void *worker);

    void (*work)(void *context, void *worker, size_t index, void *result);
    // Called in order, one call at a time, on any thread. False ends the run.
    bool (*deliver)(void *context, size_t index, void *result, Error *error);
    // May be NULL. Called on every result that was worked on, delivered or not.
    void (*release)(void *result);
} Parallel;

// Only a bounded number of results wait at once, so memory does not grow with the count.
bool parallel_run(const Parallel *tasks, Error *error);

// The processors that this process may use.
unsigned parallel_processors(void);

#endif
