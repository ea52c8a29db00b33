// What every synthesizer is given besides its problem, and what it gives back.
#ifndef VSHUF_SOLVER_REQUEST_H
#define VSHUF_SOLVER_REQUEST_H

#include "semantics/program/program.h"
#include "solver/search_rules.h"
#include "support/budget.h"

typedef struct {
    double scale;                             // multiplies the default node budget; 0 means 1
    double seconds;                           // if not 0, a clock that replaces the budget
    const volatile sig_atomic_t *interrupted; // may be NULL; once set, the best so far is returned

    // May be NULL. Picks among the sequences found that cost at most `slack` more than the
    // cheapest: the lowest rating wins. The lower bound is still for the `ops` cost. A rating of
    // NAN means that memory ran out.
    double (*rate)(const Program *program, void *context);
    void *context;
    unsigned slack;

    // If not 0, only the exact search runs, and fails with ERROR_LIMIT unless it finds a sequence
    // that costs at most this.
    unsigned ceiling;
} SearchEffort;

typedef struct {
    Program program; // the caller frees it
    unsigned cost, lower_bound;
    uint64_t work; // budget units spent; set on failure too
} Answer;

// `effort` may be NULL; `work` is the limit at the default effort.
static inline Budget effort_budget(const SearchEffort *effort, double work) {
    static const SearchEffort usual = {0};
    effort = effort ? effort : &usual;
    Budget budget = budget_of_seconds(CLOCK_MONOTONIC, effort->seconds);
    budget.interrupted = effort->interrupted;
    if (effort->seconds <= 0)
        budget.limit = (uint64_t)(work * (effort->scale > 0 ? MINIMUM(effort->scale, 1e6) : 1));
    return budget;
}

#endif
