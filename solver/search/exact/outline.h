// An outline is a sequence of moves whose variants are still open.
#ifndef VSHUF_SOLVER_SEARCH_EXACT_OUTLINE_H
#define VSHUF_SOLVER_SEARCH_EXACT_OUTLINE_H

#include "solver/search/exact/engine.h"

enum { OUTLINE_MAX_NODES = OUTLINE_MAX_GIVEN + OUTLINE_MAX_MOVES };

typedef struct {
    const Move *move;
    uint8_t operand[2];
    uint8_t control; // the node whose variants it follows: itself, unless it shares a constant
    const VariantSet *variants;
    uint64_t passable[2]; // the result lanes for which an operand's guard could hold

    // The lanes that could hold each label, if every lane could pick its own variant. Worked out on
    // demand, as most outlines fail on the first few labels.
    uint64_t known[4], where[256];
} OutlineNode;

typedef struct {
    Engine *engine;
    const Goal *goal;
    // The first `given` nodes stand for nodes of the base plan. Such a node has a move only if it
    // has a constant to share.
    const Plan *base;
    uint8_t base_node[OUTLINE_MAX_GIVEN];
    unsigned given, count;
    OutlineNode node[OUTLINE_MAX_NODES];
    // The goal's lanes, those that failed most recently first.
    uint8_t order[64];
    unsigned demand_count;
} Outline;

uint64_t outline_work_out(Outline *outline, unsigned node, Label label);

static inline uint64_t outline_where(Outline *outline, unsigned node, Label label) {
    const OutlineNode *at = &outline->node[node];
    return at->known[label / 64] >> label % 64 & 1 ? at->where[label]
                                                   : outline_work_out(outline, node, label);
}

// Moves the demand at this place in `order` to the front.
static inline void outline_blame(Outline *outline, unsigned position) {
    uint8_t lane = outline->order[position];
    for (; position > 0; position--)
        outline->order[position] = outline->order[position - 1];
    outline->order[0] = lane;
}

// Scratch space for routing, which it leaves as it found it.
typedef struct Router Router;
Router *router_new(Outline *outline);

// Picks variants with which the last node meets the goal, if there are any.
bool router_route(Router *router, Plan *plan);

#endif
