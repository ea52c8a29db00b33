// Time for deadlines and measurements.
#ifndef VSHUF_SUPPORT_CLOCK_H
#define VSHUF_SUPPORT_CLOCK_H

#include <time.h>

static inline double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double clock_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

// The processor time that this thread has used.
static inline double thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

#endif
