// Threads that serve one call: a deep stack for it, or a watch over its budget.
#ifndef VSHUF_SUPPORT_THREADS_THREAD_H
#define VSHUF_SUPPORT_THREADS_THREAD_H

#include "support/budget.h"
#include "support/error.h"

#include <pthread.h>

// Z3 and the searches recurse.
enum { DEEP_STACK_BYTES = 16 << 20 };

bool thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *argument,
                  Error *error);

// Runs the work on a stack of DEEP_STACK_BYTES, and waits for it. False if the work fails, or
// cannot start.
bool thread_call_deep(bool (*work)(void *context), void *context, Error *error);

// Stops work that cannot look at a budget itself.
typedef struct {
    void (*interrupt)(void *context); // called from another thread, until the work has ended
    void *context;

    clockid_t clock;
    double deadline;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool has_ended;
} Watchdog;

// Both are for the thread that does the work, and do nothing without a deadline.
bool watchdog_start(Watchdog *watchdog, const Budget *budget, Error *error);
void watchdog_stop(Watchdog *watchdog);

#endif
