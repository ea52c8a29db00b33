// The state and the parts of the search at one geometry.
//
// Sequences without constants are searched backwards from the goal: tree.c quickly, and dag.c
// completely. Inverting a constant's many settings would explode, so sequences with one are
// searched forwards in outline.c.
#ifndef VSHUF_SOLVER_SEARCH_EXACT_ENGINE_H
#define VSHUF_SOLVER_SEARCH_EXACT_ENGINE_H

#include "solver/search/moves/plan.h"
#include "support/budget.h"
#include "support/key_table.h"

// The values that one instruction without a constant makes from the given nodes.
typedef struct {
    uint16_t move;
    uint8_t operand[2];
} OneStepValue;

// The values that have some label in some lane.
typedef struct {
    uint64_t blocks; // a bit for each block of words that is not empty
    uint64_t *words; // NULL until first needed
} OneStepRow;

typedef struct {
    ARRAY(OneStepValue) values;
    size_t word_count, block_words;
    Label *columns; // each lane's labels for all values
    OneStepRow *rows;
    uint64_t *no_values;
} OneSteps;

enum { UNKNOWN_COST = 0xFF };

typedef uint32_t GoalId;

// What is known of a goal on its own.
typedef struct {
    uint8_t tree_bound, tree_cost;
    uint16_t move; // the last of the cheapest tree
    GoalId operand[2];
    uint32_t division; // in the divider's list, plus one
} GoalFacts;

enum { MAX_HOLDERS = 56 };

// The nodes that have each label in each lane, a bit for each.
typedef struct {
    uint64_t all, of[64][256];
} Holders;

void holders_toggle(Holders *holders, unsigned node, const Goal *value);

static inline uint64_t holders_of(const Holders *holders, const Goal *goal) {
    uint64_t nodes = holders->all;
    for (uint64_t rest = goal->demanded; rest && nodes; rest &= rest - 1)
        nodes &= holders->of[__builtin_ctzll(rest)][goal->label[__builtin_ctzll(rest)]];
    return nodes;
}

typedef struct {
    MoveSet set;
    Plan start;
    unsigned given[FIRST_NODE], given_count; // the nodes that cost nothing
    Holders *holders;                        // the same
    OneSteps one_steps;

    // Forgotten between masks, as what is remembered changes how far a budget goes.
    Budget *budget;
    KeyTable goals, dead_ends;
    ARRAY(GoalFacts) facts;
    bool incomplete; // part of the space was passed over
} Engine;

bool engine_init(Engine *engine, const SearchRules *rules, Geometry geometry);
void engine_free(Engine *engine);
void engine_restart(Engine *engine, Budget *budget);

// False when memory runs out, which stops the budget.
bool engine_goal_id(Engine *engine, const Goal *goal, GoalId *id);
Goal engine_goal(const Engine *engine, GoalId id);

bool one_steps_init(Engine *engine);
void one_steps_free(Engine *engine);
void one_steps_build_row(Engine *engine, unsigned lane, Label label);

// A lane's label in each value.
static inline Label *one_steps_column(const OneSteps *table, size_t lane) {
    return table->columns + 64 * table->word_count * lane;
}

static inline const OneStepRow *one_steps_row(Engine *engine, unsigned lane, Label label) {
    const OneStepRow *row = &engine->one_steps.rows[256 * lane + label];
    if (!row->words)
        one_steps_build_row(engine, lane, label);
    return row;
}

// A value that meets the goal, or NULL.
const OneStepValue *one_steps_find(Engine *engine, const Goal *goal);

// Gets each plan that a search finds, untrimmed, and returns true to end the search.
typedef struct {
    bool (*accept)(void *context, Plan *plan);
    void *context;
} Finder;

// The cost of a cheap tree without constants, or UNKNOWN_COST if none is found within `cost_limit`.
// Up to a cost of 2 this is exact, and sharing cannot help.
unsigned tree_cost(Engine *engine, const Goal *goal, unsigned cost_limit);

// Adds the tree that tree_cost found.
bool tree_add(Engine *engine, const Goal *goal, Plan *plan);

// The searches that give a bool are true if the finder ended them.

// A tree within the cost limit for each last instruction that has one.
bool tree_search(Engine *engine, const Goal *goal, unsigned cost_limit, Finder finder);

// Any sequence without constants, within the cost limit.
bool dag_search(Engine *engine, const Goal *goal, unsigned cost_limit, Finder finder);

enum { OUTLINE_MAX_MOVES = 5, OUTLINE_MAX_GIVEN = 12 };

// Any sequence with a constant or write mask, of exactly this cost and at most so many moves.
bool outline_search(Engine *engine, const Goal *goal, unsigned cost, unsigned max_moves,
                    Finder finder);

// The same on top of a plan, with some of its nodes and their constants free to use.
bool outline_search_from(Engine *engine, const Plan *base, uint64_t nodes, const Goal *goal,
                         unsigned cost, unsigned max_moves, Finder finder);

#endif
