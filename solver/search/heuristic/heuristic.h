// The searches for goals past the reach of the exact ones. They never raise a bound.
#ifndef VSHUF_SOLVER_SEARCH_HEURISTIC_HEURISTIC_H
#define VSHUF_SOLVER_SEARCH_HEURISTIC_HEURISTIC_H

#include "solver/search/exact/engine.h"

// Whether there is a permute of single bytes. Without one, splitting by recipe gets nowhere.
bool engine_can_permute(const Engine *engine);

// Ever cheaper plans below `limit` that gather labels into their blocks and permute them there. The
// first does not wait for the budget. There are none unless every block's bytes can be permuted.
void gather_search(Engine *engine, const Goal *goal, unsigned limit, Finder finder);

// The same for plans that end by truncating wider lanes.
void narrowing_search(Engine *engine, const Goal *goal, unsigned limit, Finder finder);

// The same for sixteen bytes, put together from pairs by moves that have no constant.
void assemble_search(Engine *engine, const Goal *goal, unsigned limit, Finder finder);

// Ever cheaper plans below `limit`, by splitting the goal, until the budget or the ideas run out.
void divide_search(Engine *engine, const Goal *goal, unsigned limit, Finder finder);

// Ever cheaper plans, by rebuilding parts of one from the values that the rest has. The plan may be
// a fresh one, which is then built first.
void reuse_search(Engine *engine, const Goal *goal, const Plan *plan, Finder finder);

#endif
