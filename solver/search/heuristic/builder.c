// Builds a goal greedily, with a little chance, from the values that a plan already has.
#include "solver/search/heuristic/builder.h"

#include "solver/search/exact/invert.h"

#include <limits.h>

enum {

    SHORTLIST = 12, // splits whose operands get a closer look
    MAX_DEPTH = 12,
    MAX_USEFUL = 7,
    RECIPE_CHOICES = 4,
};

typedef Split Way;

typedef struct {
    Builder *builder;
    Way way[SHORTLIST];
    unsigned count, demands;
} Ways;

// Works out all lanes of a node with one variant.
static void complete_value(Plan *plan, PlanNode *node) {
    const Move *move = node->move;
    if (move->control != CONTROL_IMMEDIATE || move->guard_lanes || !node->value.demanded)
        return;
    uint8_t variant = node->choice[__builtin_ctzll(node->value.demanded)];
    for (unsigned lane = 0; lane < plan->set->lanes; lane++) {
        Source source = move->maps[variant * plan->set->lanes + lane];
        node->choice[lane] = variant;
        goal_set(&node->value, lane,
                 source >= SOURCE_LITERAL
                     ? (Label)(source - SOURCE_LITERAL)
                     : plan->node[node->operand[source / 64]].value.label[source % 64]);
    }
}

bool builder_append(Builder *builder, PlanNode node) {
    Plan *plan = &builder->plan;
    if (plan->count == MAX_HOLDERS)
        return false;
    complete_value(plan, &node);
    holders_toggle(&builder->holders, plan->count, &node.value);
    plan->result = plan->count;
    plan->node[plan->count++] = node;
    return true;
}

void builder_clear(Builder *builder) {
    FOR_EACH_BIT(node, builder->holders.all) {
        holders_toggle(&builder->holders, node, &builder->plan.node[node].value);
    }
    plan_copy(&builder->plan, &builder->engine->start);
    for (unsigned node = 0; node < FIRST_NODE; node++)
        if (builder->plan.node[node].value.demanded)
            holders_toggle(&builder->holders, node, &builder->plan.node[node].value);
}

static bool fits_at_hand(const Inversion *inversion, unsigned move_cost, NeedLevel first,
                         NeedLevel second) {
    (void)inversion;
    return move_cost == 1 && first == NEED_NOTHING && second == NEED_NOTHING;
}

static bool take_first(Inversion *inversion, const Move *move, const Goal operand[2],
                       const Bindings bindings[2]) {
    (void)bindings;
    *(Way *)inversion->context = (Way){move, {operand[0], operand[1]}, GUESS_UNIT};
    return true;
}

static bool find_one_step(Builder *builder, const Goal *goal, Way *way) {
    Inversion inversion = {.engine = builder->engine,
                           .goal = goal,
                           .holders = &builder->holders,
                           .fits = fits_at_hand,
                           .visit = take_first,
                           .context = way};
    return invert(&inversion);
}

// Each piece that some node has in place takes an instruction to join, and each other lane a little
// more, to move it.
static unsigned rough_guess(const Builder *builder, const Goal *goal) {
    unsigned guess = 0;
    uint64_t nodes = 0;
    FOR_EACH_BIT(lane, goal->demanded) {
        uint64_t here = builder->holders.of[lane][goal->label[lane]];
        bool continues = lane > 0 && goal->label[lane] == (Label)(goal->label[lane - 1] + 1);
        if (nodes & here) {
            nodes &= here;
            continue;
        }
        nodes = here ? here : nodes;
        guess += continues || goal->label[lane] == LABEL_ZERO ? 2
                 : here                                       ? GUESS_UNIT
                                                              : GUESS_UNIT + 6;
    }
    return MAXIMUM(guess, 2 * GUESS_UNIT) - GUESS_UNIT;
}

static bool fits_any(const Inversion *inversion, unsigned move_cost, NeedLevel first,
                     NeedLevel second) {
    const Ways *ways = inversion->context;
    return move_cost + (first != NEED_NOTHING) + (second != NEED_NOTHING) <= ways->builder->room;
}

static bool shortlist(Inversion *inversion, const Move *move, const Goal operand[2],
                      const Bindings bindings[2]) {
    Ways *ways = inversion->context;
    Builder *builder = ways->builder;
    unsigned guess = GUESS_UNIT * move->cost + (unsigned)random_below(&builder->random, 6);
    for (unsigned k = 0; k < move->operand_count; k++) {
        guess += bindings[k] ? 0 : rough_guess(builder, &operand[k]);
        // A way that does not divide the lanes is taken only if it finishes at once.
        if (!bindings[k] && count_bits(operand[k].demanded) >= ways->demands)
            guess += GUESS_UNIT / 2;
    }
    builder->engine->budget->spent += ways->demands / 2;
    unsigned position = ways->count;
    if (position == SHORTLIST && ways->way[--position].guess <= guess)
        return false;
    ways->count = position + 1;
    for (; position > 0 && ways->way[position - 1].guess > guess; position--)
        ways->way[position] = ways->way[position - 1];
    ways->way[position] = (Way){move, {operand[0], operand[1]}, guess};
    return false;
}

static unsigned closer_guess(Builder *builder, const Way *way, unsigned demands, bool may_wander) {
    unsigned guess = GUESS_UNIT * way->move->cost + (unsigned)random_below(&builder->random, 6);
    for (unsigned k = 0; k < way->move->operand_count; k++) {
        const Goal *operand = &way->operand[k];
        Way step;
        if (holders_of(&builder->holders, operand))
            continue;
        if (find_one_step(builder, operand, &step))
            guess += GUESS_UNIT;
        else if (count_bits(operand->demanded) < demands || may_wander)
            guess += MAXIMUM(rough_guess(builder, operand), 2 * GUESS_UNIT);
        else
            return UINT_MAX;
    }
    return guess;
}

static bool find_split(Builder *builder, const Goal *goal, bool may_wander, Way *best) {
    Ways ways = {.builder = builder, .demands = count_bits(goal->demanded)};
    Inversion inversion = {.engine = builder->engine,
                           .goal = goal,
                           .holders = &builder->holders,
                           .without_or = true,
                           .fits = fits_any,
                           .visit = shortlist,
                           .context = &ways};
    invert(&inversion);
    best->guess = UINT_MAX;
    for (unsigned i = 0; i < ways.count && best->guess >= 3 * GUESS_UNIT; i++) {
        ways.way[i].guess = closer_guess(builder, &ways.way[i], ways.demands, may_wander);
        if (ways.way[i].guess < best->guess)
            *best = ways.way[i];
    }
    return best->guess != UINT_MAX;
}

unsigned builder_coin(Builder *builder) {
    return (unsigned)random_below(&builder->random, 2);
}

static bool take_outline(void *context, Plan *plan) {
    Builder *builder = context;
    for (unsigned i = builder->plan.count; i < plan->count; i++)
        if (!builder_append(builder, plan->node[i]))
            builder->room = 0;
    return true;
}

// The nodes with a constant to share or a label that the goal wants; a random few if there are
// many.
static uint64_t useful_nodes(Builder *builder, const Goal *goal) {
    uint64_t nodes = 0;
    FOR_EACH_BIT(node, builder->holders.all & ~((uint64_t)1 << NODE_ZERO)) {
        const PlanNode *at = &builder->plan.node[node];
        bool useful = at->move && at->move->control == CONTROL_CONSTANT;
        FOR_EACH_BIT(lane, useful ? 0 : goal->demanded) {
            useful = useful || goal_lanes_with(&at->value, goal->label[lane]);
        }
        nodes |= (uint64_t)useful << node;
    }
    while (count_bits(nodes) > MAX_USEFUL)
        nodes &= ~((uint64_t)1 << random_below(&builder->random, builder->plan.count));
    return nodes;
}

static bool build_with_constant(Builder *builder, const Goal *goal, unsigned highest) {
    uint64_t nodes = useful_nodes(builder, goal);
    for (unsigned cost = 1; cost <= MINIMUM(highest, builder->room); cost++) {
        if (outline_search_from(builder->engine, &builder->plan, nodes, goal, cost, 2,
                                (Finder){take_outline, builder})) {
            bool appended = builder->room > 0;
            builder->room -= appended ? cost : 0;
            return appended;
        }
    }
    return false;
}

static bool pick_recipe(Builder *builder, const Goal *goal, bool by_halves, Way *way) {
    Splits *splits = &builder->splits;
    splits->count = 0;
    splits->capacity = 1 + (unsigned)random_below(&builder->random, RECIPE_CHOICES);
    (by_halves ? splits_by_halves : splits_by_recipe)(builder->engine, goal, splits);
    if (splits->count == 0 || splits->split[splits->count - 1].move->cost > builder->room)
        return false;
    *way = splits->split[splits->count - 1];
    return true;
}

void builder_offer_blocks(Builder *builder) {
    const MoveSet *set = &builder->engine->set;
    unsigned block = 16 / set->geometry.grain;
    for (unsigned first = 0; first < 2 * set->input_lanes; first += block) {
        Goal goal = goal_blank();
        Way way;
        for (unsigned lane = 0; lane < block; lane++)
            goal_set(&goal, lane, (Label)(first + lane));
        if (set->input_lanes > block && !holders_of(&builder->holders, &goal) &&
            find_one_step(builder, &goal, &way))
            builder_build(builder, &goal, 0);
    }
}

bool builder_build(Builder *builder, const Goal *goal, unsigned depth) {
    uint64_t nodes = holders_of(&builder->holders, goal);
    // A cleared register is not free, so it comes last.
    nodes &= nodes == 1U << NODE_ZERO ? UINT64_MAX : ~((uint64_t)1 << NODE_ZERO);
    if (nodes) {
        builder->plan.result = (unsigned)__builtin_ctzll(nodes);
        return true;
    }
    Way way;
    if (builder->room == 0 || depth == MAX_DEPTH)
        return false;
    if (!find_one_step(builder, goal, &way)) {
        bool found = find_split(builder, goal, depth % 3 == 0, &way);
        bool in_two = found && way.guess < 3 * GUESS_UNIT;
        if (builder->uses_constants &&
            build_with_constant(builder, goal,
                                in_two ? 1 + builder_coin(builder) : 3 + builder_coin(builder)))
            return true;
        bool by_halves = depth == 0 && builder->by_halves;
        if (builder->uses_constants && !in_two && (!found || by_halves || builder_coin(builder)))
            found |= pick_recipe(builder, goal, by_halves, &way);
        if (!found)
            return false;
    }
    builder->room -= way.move->cost;
    PlanNode node = {.move = way.move, .value = *goal};
    unsigned first = way.move->operand_count == 2 ? (unsigned)random_below(&builder->random, 2) : 0;
    for (unsigned i = 0; i < way.move->operand_count; i++) {
        if (!builder_build(builder, &way.operand[first ^ i], depth + 1))
            return false;
        node.operand[first ^ i] = (uint8_t)builder->plan.result;
    }
    return move_match(node.move, goal, &builder->plan.node[node.operand[0]].value,
                      &builder->plan.node[node.operand[1]].value, node.choice) &&
           builder_append(builder, node);
}
