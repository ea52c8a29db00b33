// Finds the cheapest sequence for a shuffle, with a proven lower bound.
#ifndef VSHUF_SOLVER_SEARCH_SEARCH_H
#define VSHUF_SOLVER_SEARCH_SEARCH_H

#include "semantics/program/program.h"
#include "solver/search_rules.h"

#include <signal.h>

typedef struct {
    double scale;                             // multiplies the default node budget; 0 means 1
    double seconds;                           // if not 0, a clock that replaces the budget
    const volatile sig_atomic_t *interrupted; // may be NULL; once set, the best so far is returned

    // May be NULL. Picks among the sequences found that cost at most `slack` more than the
    // cheapest: the lowest rating wins. The lower bound is still for the `ops` cost.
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

// Holds tables and memos between masks, which never change an answer. For one thread at a time.
typedef struct Search Search;

Search *search_new(const SearchRules *rules, Error *error);
void search_free(Search *search);

// A mask over two inputs. `effort` may be NULL. The answer has not been proved yet.
bool search_mask(Search *search, const Mask *mask, const SearchEffort *effort, Answer *answer,
                 Error *error);

#endif
