// Threads that serve one call: a deep stack for it, or a watch over its budget.
#include "support/threads/thread.h"

#include "support/array.h"

enum { WATCHDOG_STACK_BYTES = 256 << 10 };
#define SHORTEST_WAIT_SECONDS 0.002
#define LONGEST_WAIT_SECONDS 3600.0

bool thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *argument,
                  Error *error) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started || FAIL(error, ERROR_SYSTEM, "cannot start a thread: out of memory or threads");
}

typedef struct {
    bool (*work)(void *context);
    void *context;
    bool done;
} DeepCall;

static void *run_deep_call(void *argument) {
    DeepCall *call = argument;
    call->done = call->work(call->context);
    return NULL;
}

bool thread_call_deep(bool (*work)(void *context), void *context, Error *error) {
    DeepCall call = {work, context, false};
    pthread_t thread;
    int cancel_state; // the thread works on the caller's variables, so it must not outlive them
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (thread_start(&thread, DEEP_STACK_BYTES, run_deep_call, &call, error))
        pthread_join(thread, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    return call.done;
}

// A thread's processor time never runs faster than the clock, so it is safe to sleep for the rest.
static void *watch(void *argument) {
    Watchdog *watchdog = argument;
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->has_ended) {
        double left = watchdog->deadline - seconds_on(watchdog->clock);
        if (left < 0)
            watchdog->interrupt(watchdog->context);
        double wake =
            clock_seconds() + MINIMUM(MAXIMUM(left, SHORTEST_WAIT_SECONDS), LONGEST_WAIT_SECONDS);
        struct timespec until = {(time_t)wake, (long)((wake - floor(wake)) * 1e9)};
        pthread_cond_timedwait(&watchdog->ended, &watchdog->lock, &until);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

bool watchdog_start(Watchdog *watchdog, const Budget *budget, Error *error) {
    watchdog->clock = budget->clock;
    watchdog->deadline = budget->deadline;
    watchdog->has_ended = false;
    if (watchdog->deadline <= 0)
        return true;
    if (budget->clock == CLOCK_THREAD_CPUTIME_ID)
        pthread_getcpuclockid(pthread_self(), &watchdog->clock);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog->ended, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&watchdog->lock, NULL);
    return thread_start(&watchdog->thread, WATCHDOG_STACK_BYTES, watch, watchdog, error);
}

void watchdog_stop(Watchdog *watchdog) {
    if (watchdog->deadline <= 0)
        return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->has_ended = true;
    pthread_mutex_unlock(&watchdog->lock);
    pthread_cond_signal(&watchdog->ended);
    pthread_join(watchdog->thread, NULL);
    pthread_cond_destroy(&watchdog->ended);
    pthread_mutex_destroy(&watchdog->lock);
}
