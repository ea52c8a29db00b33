// Finds a sequence for a network of any size, with a proven lower bound.
#ifndef VSHUF_SOLVER_NETWORK_NETWORK_H
#define VSHUF_SOLVER_NETWORK_NETWORK_H

#include "solver/cpu/estimate.h"
#include "solver/request.h"

// `effort` may be NULL. The answer has not been proved yet; its cost and lower bound are in `ops`.
bool network_synthesize(const Network *network, const SearchRules *rules, Objective objective,
                        const SearchEffort *effort, Answer *answer, Error *error);

// A lower bound that also holds if the buffers are loaded and stored in the level's widest vectors.
unsigned network_bound_at_any_width(const Network *network, Isa isa);

#endif
