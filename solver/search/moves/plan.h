// A sequence in terms of moves: what the engines find, before it is spelled as instructions.
#ifndef VSHUF_SOLVER_SEARCH_MOVES_PLAN_H
#define VSHUF_SOLVER_SEARCH_MOVES_PLAN_H

#include "solver/search/moves/moves.h"

// What is wanted of a value, lane by lane.
typedef struct {
    Label label[64];
    uint64_t demanded; // the lanes that are not LABEL_ANY
} Goal;

Goal goal_blank(void);

// False if the mask splits lanes of this size.
bool goal_of_mask(Goal *goal, const Mask *mask, unsigned grain);

static inline void goal_set(Goal *goal, unsigned lane, Label label) {
    goal->label[lane] = label;
    goal->demanded &= ~((uint64_t)1 << lane);
    goal->demanded |= (uint64_t)(label != LABEL_ANY) << lane;
}

uint64_t goal_lanes_with(const Goal *goal, Label label);

static inline uint64_t goal_moving_lanes(const Goal *goal) {
    return goal->demanded & ~goal_lanes_with(goal, LABEL_ZERO);
}

// The goal on some of its lanes.
Goal goal_part(const Goal *goal, uint64_t lanes);

// Whether a value that meets `have` also meets `want`.
bool goal_implies(const Goal *have, const Goal *want);

// Adds another's demands. False, with `goal` unchanged, if they conflict.
bool goal_merge(Goal *goal, const Goal *other);

// How many lanes follow no pattern, and whether that is most of many.
unsigned goal_surprises(const Goal *goal);
bool goal_is_scattered(const Goal *goal);

// A plan starts with both inputs and a cleared register, which costs 1 if used.
enum { NODE_A, NODE_B, NODE_ZERO, FIRST_NODE, PLAN_MAX_NODES = 200 };

typedef struct {
    const Move *move; // NULL for the first nodes
    uint8_t operand[2];
    Goal value;         // the lanes that are known, and that users may rely on
    uint8_t choice[64]; // the variant for each of those lanes
} PlanNode;

typedef struct {
    const MoveSet *set;
    unsigned count, result;
    PlanNode node[PLAN_MAX_NODES];
} Plan;

void plan_init(Plan *plan, const MoveSet *set);
void plan_copy(Plan *copy, const Plan *plan);

// Picks variants with which a move makes the goal from two values, if it can.
bool move_match(const Move *move, const Goal *goal, const Goal *first, const Goal *second,
                uint8_t choice[64]);

// These give the new result: a new node, or an old one that can do the job as well. They are false
// if the plan is full or the move cannot make the goal.
bool plan_add(Plan *plan, const Move *move, unsigned first, unsigned second, const Goal *goal);
bool plan_add_nodes(Plan *plan, const PlanNode *nodes, unsigned count, unsigned result);

// The same by the cheapest move that serves, or by none. `second` is `first` if there is one
// operand.
bool plan_add_cheapest(Plan *plan, unsigned first, unsigned second, const Goal *goal);

// Keeps only the nodes and lanes that the result needs to meet the goal.
void plan_trim(Plan *plan, const Goal *goal);

// Whether a trimmed plan relies on the zeros above an input.
bool plan_reads_above(const Plan *plan, unsigned input);

// The `ops` cost of a trimmed plan. Turns ANDs into AND-NOTs where that shares a constant.
unsigned plan_price(Plan *plan);

// How to choose among instructions that do the same.
typedef enum { SPELL_IN_DOMAIN, SPELL_WITHOUT_COPIES } Spelling;

// Turns a trimmed and priced plan into instructions. False when memory runs out.
bool plan_spell(const Plan *plan, VectorType type, Spelling spelling, Program *program);

#endif
