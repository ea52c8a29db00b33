// Sets up an engine, and keeps its budget and its memory of goals.
#include "solver/search/exact/engine.h"

#include <string.h>

// Bounds the memo to about 150 MB, however long a search may run.
enum { MAX_GOAL_BYTES = 48 << 20 };

static size_t goal_bytes(const Engine *engine) {
    return MAXIMUM(engine->set.lanes, 8);
}

bool engine_init(Engine *engine, const SearchRules *rules, Geometry geometry) {
    memset(engine, 0, sizeof *engine);
    if (!move_set_init(&engine->set, rules, geometry))
        return false;
    plan_init(&engine->start, &engine->set);
    for (unsigned node = 0; node < FIRST_NODE; node++)
        if (node == NODE_ZERO ? rules->free_constants : !(rules->memory_inputs >> node & 1))
            engine->given[engine->given_count++] = node;
    engine->holders = calloc(1, sizeof *engine->holders);
    for (unsigned i = 0; engine->holders && i < engine->given_count; i++)
        holders_toggle(engine->holders, engine->given[i],
                       &engine->start.node[engine->given[i]].value);
    if (engine->holders && one_steps_init(engine))
        return true;
    engine_free(engine);
    return false;
}

void engine_free(Engine *engine) {
    one_steps_free(engine);
    move_set_free(&engine->set);
    key_table_free(&engine->goals);
    key_table_free(&engine->dead_ends);
    free(engine->facts.items);
    free(engine->holders);
}

void engine_restart(Engine *engine, Budget *budget) {
    engine->budget = budget;
    key_table_free(&engine->goals);
    key_table_free(&engine->dead_ends);
    engine->facts.count = 0;
    engine->incomplete = false;
}

void holders_toggle(Holders *holders, unsigned node, const Goal *value) {
    holders->all ^= (uint64_t)1 << node;
    FOR_EACH_BIT(lane, value->demanded) {
        holders->of[lane][value->label[lane]] ^= (uint64_t)1 << node;
    }
}

bool engine_goal_id(Engine *engine, const Goal *goal, GoalId *id) {
    if (engine->goals.count * (goal_bytes(engine) + sizeof(GoalFacts)) > MAX_GOAL_BYTES) {
        engine->budget->limit = engine->budget->spent;
        return false;
    }
    if (!ARRAY_RESERVE(&engine->facts, engine->facts.count + 1) ||
        !key_table_add(&engine->goals, goal->label, goal_bytes(engine), id))
        return budget_out_of_memory(engine->budget);
    if (*id == engine->facts.count)
        engine->facts.items[engine->facts.count++] = (GoalFacts){.tree_cost = UNKNOWN_COST};
    budget_spend(engine->budget, 4);
    return true;
}

Goal engine_goal(const Engine *engine, GoalId id) {
    Goal goal = goal_blank();
    memcpy(goal.label, key_table_key(&engine->goals, id), goal_bytes(engine));
    goal.demanded = ~goal_lanes_with(&goal, LABEL_ANY);
    return goal;
}
