// Grows a plan whose nodes are known in all their lanes, so that any of them can be used again.
#ifndef VSHUF_SOLVER_SEARCH_HEURISTIC_BUILDER_H
#define VSHUF_SOLVER_SEARCH_HEURISTIC_BUILDER_H

#include "solver/search/heuristic/splits.h"
#include "support/random.h"

typedef struct {
    Engine *engine;
    Plan plan;
    Holders holders; // of the plan's nodes that may be used
    Random random;
    bool uses_constants, by_halves;
    Splits splits;
    unsigned room; // what the part being built may still cost
} Builder;

// Back to the engine's given nodes.
void builder_clear(Builder *builder);

// These two set the plan's result, and are false if the plan or the room does not suffice.
bool builder_append(Builder *builder, PlanNode node);
bool builder_build(Builder *builder, const Goal *goal, unsigned depth);

// Adds each 128-bit block of the inputs, moved to the bottom, as most plans that cross blocks want.
void builder_offer_blocks(Builder *builder);

// 0 or 1.
unsigned builder_coin(Builder *builder);

#endif
