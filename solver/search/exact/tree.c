// Searches backwards for trees, in which each operand is solved on its own and remembered.
#include "solver/search/exact/invert.h"

enum { HALVE_FROM = 6, HALVE_UP_TO = 3 };

typedef struct {
    unsigned cost_limit;
    const Finder *finder; // gets every tree; if NULL, the first is noted below
    GoalFacts found;
} TreeAttempt;

static bool tree_fits(const Inversion *inversion, unsigned move_cost, NeedLevel first,
                      NeedLevel second) {
    return move_cost + first + second <= ((const TreeAttempt *)inversion->context)->cost_limit;
}

// Tries small costs on both sides first, as one of them must have at most half.
static bool both_within(Engine *engine, const Goal operand[2], unsigned cost_limit) {
    for (unsigned cost = 0; 2 * cost <= cost_limit; cost++)
        for (unsigned k = 0; k < 2; k++)
            if (tree_cost(engine, &operand[k], cost) <= cost)
                return tree_cost(engine, &operand[1 - k], cost_limit - cost) <= cost_limit - cost;
    return false;
}

static bool add_move(Engine *engine, const Move *move, const Goal operand[2], const Goal *goal,
                     Plan *plan) {
    unsigned node[2] = {0, 0};
    for (unsigned k = 0; k < move->operand_count; k++) {
        if (!tree_add(engine, &operand[k], plan))
            return false;
        node[k] = plan->result;
    }
    return plan_add(plan, move, node[0], node[1], goal);
}

static bool offer(const Inversion *inversion, const Finder *finder, const Move *move,
                  const Goal operand[2]) {
    Plan plan;
    plan_copy(&plan, &inversion->engine->start);
    return add_move(inversion->engine, move, operand, inversion->goal, &plan) &&
           finder->accept(finder->context, &plan);
}

static bool tree_visit(Inversion *inversion, const Move *move, const Goal operand[2],
                       const Bindings bindings[2]) {
    (void)bindings;
    Engine *engine = inversion->engine;
    TreeAttempt *attempt = inversion->context;
    unsigned rest = attempt->cost_limit - move->cost;
    if (move->operand_count == 2
            ? !both_within(engine, operand, rest)
            : move->operand_count == 1 && tree_cost(engine, operand, rest) > rest)
        return false;
    if (attempt->finder)
        return offer(inversion, attempt->finder, move, operand);
    attempt->found.move = (uint16_t)(move - engine->set.moves.items);
    return engine_goal_id(engine, &operand[0], &attempt->found.operand[0]) &&
           engine_goal_id(engine, &operand[1], &attempt->found.operand[1]);
}

static bool try_cost(Engine *engine, const Goal *goal, TreeAttempt *attempt) {
    Inversion inversion = {.engine = engine,
                           .goal = goal,
                           .hasty = attempt->cost_limit > 2,
                           .fits = tree_fits,
                           .visit = tree_visit,
                           .context = attempt};
    return invert(&inversion);
}

// A part costs no more than the whole, and the same halves turn up in many goals.
static bool halves_within(Engine *engine, const Goal *goal, unsigned cost_limit) {
    if (count_bits(goal->demanded) < HALVE_FROM)
        return true;
    unsigned first = (unsigned)__builtin_ctzll(goal->demanded);
    unsigned last = 63 - (unsigned)__builtin_clzll(goal->demanded);
    unsigned size = 1U << (31 - __builtin_clz(first ^ last));
    uint64_t low = ((uint64_t)1 << (last & ~(size - 1))) - 1;
    for (unsigned k = 0; k < 2; k++) {
        Goal half = goal_part(goal, k ? ~low : low);
        if (tree_cost(engine, &half, cost_limit) > cost_limit)
            return false;
    }
    return true;
}

unsigned tree_cost(Engine *engine, const Goal *goal, unsigned cost_limit) {
    if (holders_of(engine->holders, goal))
        return 0;
    if (cost_limit >= 1 && one_steps_find(engine, goal))
        return 1;
    GoalId id;
    if (cost_limit < 2 || (cost_limit <= HALVE_UP_TO && !halves_within(engine, goal, cost_limit)) ||
        !engine_goal_id(engine, goal, &id))
        return UNKNOWN_COST;
    GoalFacts facts = engine->facts.items[id];
    for (unsigned cost = MAXIMUM(facts.tree_bound, 2);
         cost <= cost_limit && facts.tree_cost == UNKNOWN_COST; cost++) {
        TreeAttempt attempt = {.cost_limit = cost, .found = facts};
        if (try_cost(engine, goal, &attempt)) {
            facts = attempt.found;
            facts.tree_cost = (uint8_t)cost;
        } else if (budget_exhausted(engine->budget)) {
            break;
        } else {
            facts.tree_bound = (uint8_t)(cost + 1);
        }
        engine->facts.items[id] = facts;
    }
    return facts.tree_cost <= cost_limit ? facts.tree_cost : UNKNOWN_COST;
}

bool tree_add(Engine *engine, const Goal *goal, Plan *plan) {
    uint64_t given = holders_of(engine->holders, goal);
    if (given) {
        plan->result = (unsigned)__builtin_ctzll(given);
        return true;
    }
    const OneStepValue *value = one_steps_find(engine, goal);
    if (value)
        return plan_add(plan, &engine->set.moves.items[value->move], value->operand[0],
                        value->operand[1], goal);
    GoalId id;
    if (!engine_goal_id(engine, goal, &id) || engine->facts.items[id].tree_cost == UNKNOWN_COST)
        return false;
    GoalFacts facts = engine->facts.items[id];
    Goal operand[2] = {engine_goal(engine, facts.operand[0]),
                       engine_goal(engine, facts.operand[1])};
    return add_move(engine, &engine->set.moves.items[facts.move], operand, goal, plan);
}

bool tree_search(Engine *engine, const Goal *goal, unsigned cost_limit, Finder finder) {
    TreeAttempt attempt = {.cost_limit = cost_limit, .finder = &finder};
    return try_cost(engine, goal, &attempt);
}
