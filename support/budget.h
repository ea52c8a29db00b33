// Bounds a computation by its work, a clock and an interrupt. Work is counted in units of roughly
// equal time, so that a budget without a clock gives the same answer everywhere.
#ifndef VSHUF_SUPPORT_BUDGET_H
#define VSHUF_SUPPORT_BUDGET_H

#include "support/clock.h"

#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

enum { BUDGET_LOOK_INTERVAL = 1 << 16 };

typedef struct {
    uint64_t spent, limit;
    uint64_t next_look; // at the clock and the interrupt flag
    clockid_t clock;
    double deadline;                          // or 0
    const volatile sig_atomic_t *interrupted; // may be NULL
    bool stopped; // for good: by the clock, an interrupt or a lack of memory
    bool out_of_memory;
} Budget;

// No limit on work, nor on time if `seconds` is 0.
static inline Budget budget_of_seconds(clockid_t clock, double seconds) {
    return (Budget){.limit = UINT64_MAX,
                    .clock = clock,
                    .deadline = seconds > 0 ? seconds_on(clock) + seconds : 0};
}

// INFINITY without a deadline.
static inline double budget_seconds_left(const Budget *budget) {
    return budget->deadline > 0 ? budget->deadline - seconds_on(budget->clock) : INFINITY;
}

// Looks at the clock and the interrupt flag now. False if the budget is stopped.
static inline bool budget_look(Budget *budget) {
    budget->next_look = budget->spent + BUDGET_LOOK_INTERVAL;
    if ((budget->interrupted && *budget->interrupted) || budget_seconds_left(budget) < 0)
        budget->stopped = true;
    return !budget->stopped;
}

// A search that ends with its budget exhausted has shown nothing.
static inline bool budget_exhausted(const Budget *budget) {
    return budget->spent >= budget->limit || budget->stopped;
}

// False once nothing is left.
static inline bool budget_spend(Budget *budget, uint64_t units) {
    budget->spent += units;
    return (budget->spent < budget->next_look || budget_look(budget)) && !budget_exhausted(budget);
}

// Always false, for `return budget_out_of_memory(budget)`.
static inline bool budget_out_of_memory(Budget *budget) {
    budget->stopped = budget->out_of_memory = true;
    return false;
}

#endif
