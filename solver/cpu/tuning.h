// Searches for the sequence that is fastest on a CPU, rather than shortest.
#ifndef VSHUF_SOLVER_CPU_TUNING_H
#define VSHUF_SOLVER_CPU_TUNING_H

#include "solver/cpu/estimate.h"
#include "solver/request.h"

// Searches for one objective. For one thread at a time.
typedef struct Tuner Tuner;

Tuner *tuner_new(const SearchRules *rules, Objective objective, Error *error);
void tuner_free(Tuner *tuner);

// As search_mask, which is all that runs under OBJECTIVE_OPS. The answer's cost and lower bound
// are always in `ops`.
bool tuner_mask(Tuner *tuner, const Mask *mask, const SearchEffort *effort, Answer *answer,
                Error *error);

// For SearchEffort.rate, with the SearchRules as context. Lower is better: the cost, then the
// speed on common CPUs.
double tuning_usual_rate(const Program *program, void *rules);

#endif
