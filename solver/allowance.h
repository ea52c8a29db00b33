// Counts work against a SearchEffort: a budget of steps, or else its clock.
#ifndef VSHUF_SOLVER_ALLOWANCE_H
#define VSHUF_SOLVER_ALLOWANCE_H

#include "solver/search/search.h"
#include "support/clock.h"

typedef struct {
    double work, limit, next_check;
    double deadline; // 0 without a clock
    const volatile sig_atomic_t *interrupted;
    bool spent;
} Allowance;

// `effort` may be NULL; `work` is the budget at default effort.
static inline Allowance allowance_of(const SearchEffort *effort, double work) {
    Allowance allowance = {.limit = work};
    if (!effort)
        return allowance;
    allowance.interrupted = effort->interrupted;
    if (effort->scale > 0)
        allowance.limit *= effort->scale;
    if (effort->seconds > 0)
        allowance.deadline = clock_seconds() + effort->seconds;
    return allowance;
}

// Whether the user's clock or interrupt says stop, whatever the budget.
static inline bool allowance_stopped(const Allowance *allowance) {
    return (allowance->interrupted && *allowance->interrupted) ||
           (allowance->deadline > 0 && clock_seconds() > allowance->deadline);
}

// False once nothing is left.
static inline bool allowance_spend(Allowance *allowance, double work) {
    allowance->work += work;
    if (allowance->work >= allowance->next_check) {
        allowance->next_check = allowance->work + 1e5;
        allowance->spent |= allowance_stopped(allowance) ||
                            (allowance->deadline == 0 && allowance->work > allowance->limit);
    }
    return !allowance->spent;
}

#endif
