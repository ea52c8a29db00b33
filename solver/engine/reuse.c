// Improves a long plan by local search. Every node computes far more lanes than it was made for, so
// a part that is torn out can often be rebuilt more cheaply from the values that remain.
#include "solver/engine/invert.h"
#include "solver/engine/splits.h"

#include "support/random.h"

#include <limits.h>

enum {

    SHORTLIST = 12, // splits whose operands get a closer look
    PATIENCE = 40,  // tries without gain for each node, before starting afresh
    MAX_STARTS = 256,
    MAX_DEPTH = 12,
    MAX_USEFUL = 7,
    RECIPE_CHOICES = 4,
};

typedef struct {
    Engine *engine;
    Plan plan;
    Holders holders; // of the plan's nodes that may be used
    Random random;
    bool uses_constants, by_halves;
    Splits splits;
    unsigned room; // what the part being built may still cost
} Builder;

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

static bool append(Builder *builder, PlanNode node) {
    Plan *plan = &builder->plan;
    if (plan->count == MAX_HOLDERS)
        return false;
    complete_value(plan, &node);
    holders_toggle(&builder->holders, plan->count, &node.value);
    plan->result = plan->count;
    plan->node[plan->count++] = node;
    return true;
}

static void clear(Builder *builder) {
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
    builder->engine->meter->spent += ways->demands / 2;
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

static bool build(Builder *builder, const Goal *goal, unsigned depth);

static unsigned coin(Builder *builder) {
    return (unsigned)random_below(&builder->random, 2);
}

static bool take_outline(void *context, Plan *plan) {
    Builder *builder = context;
    for (unsigned i = builder->plan.count; i < plan->count; i++)
        if (!append(builder, plan->node[i]))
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

// Whole blocks of the inputs, moved to the bottom, are wanted by most plans that cross blocks.
static void offer_blocks(Builder *builder) {
    const MoveSet *set = &builder->engine->set;
    unsigned block = 16 / set->geometry.grain;
    for (unsigned first = 0; first < 2 * set->input_lanes; first += block) {
        Goal goal = goal_blank();
        Way way;
        for (unsigned lane = 0; lane < block; lane++)
            goal_set(&goal, lane, (Label)(first + lane));
        if (set->input_lanes > block && !holders_of(&builder->holders, &goal) &&
            find_one_step(builder, &goal, &way))
            build(builder, &goal, 0);
    }
}

// Makes a node that meets the goal the plan's result.
static bool build(Builder *builder, const Goal *goal, unsigned depth) {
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
            build_with_constant(builder, goal, in_two ? 1 + coin(builder) : 3 + coin(builder)))
            return true;
        bool by_halves = depth == 0 && builder->by_halves;
        if (builder->uses_constants && !in_two && (!found || by_halves || coin(builder)))
            found |= pick_recipe(builder, goal, by_halves, &way);
        if (!found)
            return false;
    }
    builder->room -= way.move->cost;
    PlanNode node = {.move = way.move, .value = *goal};
    unsigned first = way.move->operand_count == 2 ? (unsigned)random_below(&builder->random, 2) : 0;
    for (unsigned i = 0; i < way.move->operand_count; i++) {
        if (!build(builder, &way.operand[first ^ i], depth + 1))
            return false;
        node.operand[first ^ i] = (uint8_t)builder->plan.result;
    }
    return move_match(node.move, goal, &builder->plan.node[node.operand[0]].value,
                      &builder->plan.node[node.operand[1]].value, node.choice) &&
           append(builder, node);
}

static uint64_t operand_bits(const PlanNode *node) {
    uint64_t bits = 0;
    for (unsigned k = 0; k < node->move->operand_count; k++)
        bits |= (uint64_t)1 << node->operand[k];
    return bits;
}

static bool append_nodes(Builder *builder, const Plan *plan, uint64_t nodes, uint8_t *number) {
    FOR_EACH_BIT(i, nodes) {
        PlanNode node = plan->node[i];
        node.operand[0] = number[node.operand[0]];
        node.operand[1] = number[node.operand[1]];
        if (!append(builder, node))
            return false;
        number[i] = (uint8_t)builder->plan.result;
    }
    return true;
}

// Builds a trimmed plan again, with a new way to one node that costs no more than the old.
static bool rebuild(Builder *builder, const Plan *plan, unsigned victim) {
    uint64_t users = (uint64_t)1 << victim, kept = (uint64_t)1 << plan->result;
    for (unsigned i = victim + 1; i < plan->count; i++)
        users |= (uint64_t)((operand_bits(&plan->node[i]) & users) != 0) << i;
    builder->room = 0;
    for (unsigned i = plan->count; i-- > FIRST_NODE;) {
        if (kept >> i & 1 && i != victim)
            kept |= operand_bits(&plan->node[i]);
        else
            builder->room += plan->node[i].move->cost;
    }
    kept &= ~(((uint64_t)1 << FIRST_NODE) - 1);
    uint8_t number[MAX_HOLDERS] = {NODE_A, NODE_B, NODE_ZERO};
    clear(builder);
    if (!append_nodes(builder, plan, kept & ~users, number) ||
        !build(builder, &plan->node[victim].value, 0))
        return false;
    number[victim] = (uint8_t)builder->plan.result;
    if (!append_nodes(builder, plan, users & ~((uint64_t)1 << victim), number))
        return false;
    builder->plan.result = number[plan->result];
    return true;
}

// Merges the nodes that can be one, and prices the outcome.
static unsigned settle(Builder *builder, const Goal *goal, Plan *settled) {
    Plan *plan = &builder->plan, trimmed;
    plan_copy(&trimmed, plan);
    plan_trim(&trimmed, goal);
    plan_copy(settled, &builder->engine->start);
    builder->engine->meter->spent += 30 * (uint64_t)plan->count;
    if (!plan_add_nodes(settled, trimmed.node + FIRST_NODE, trimmed.count - FIRST_NODE,
                        trimmed.result))
        return UINT_MAX;
    plan_trim(settled, goal);
    return plan_price(settled);
}

typedef struct {
    Builder builder;
    Plan current, candidate;
    unsigned cost, best_cost, turn;
} Climb;

// True if the finder has had enough.
static bool climb(Climb *state, const Goal *goal, Finder finder) {
    Builder *builder = &state->builder;
    unsigned patience = builder->uses_constants ? 1 : PATIENCE;
    for (unsigned idle = 0;; idle++) {
        if (state->cost < state->best_cost) {
            state->best_cost = state->cost;
            plan_copy(&state->candidate, &state->current);
            if (finder.accept(finder.context, &state->candidate))
                return true;
        }
        unsigned nodes = state->current.count - FIRST_NODE;
        if (idle >= patience * nodes || meter_exhausted(builder->engine->meter) ||
            (builder->uses_constants && state->cost > state->best_cost + 3))
            return false;
        builder->engine->meter->spent += 10 * (uint64_t)nodes;
        if (!rebuild(builder, &state->current, state->current.count - 1 - state->turn++ % nodes))
            continue;
        unsigned cost = settle(builder, goal, &state->candidate);
        idle = cost < state->cost ? 0 : idle;
        if (cost <= state->cost) {
            state->cost = cost;
            plan_copy(&state->current, &state->candidate);
        }
    }
}

void reuse_search(Engine *engine, const Goal *goal, const Plan *plan, Finder finder) {
    Climb *state = calloc(1, sizeof *state);
    if (!state) {
        meter_out_of_memory(engine->meter);
        return;
    }
    Builder *builder = &state->builder;
    builder->engine = engine;
    builder->uses_constants = engine_can_permute(engine);
    state->best_cost = UINT_MAX;
    plan_copy(&state->current, plan);
    state->cost = plan_price(&state->current);
    bool ready = plan->count > FIRST_NODE && plan->count < MAX_HOLDERS, done = false;
    // These levels move bytes and words in the lower half of their registers only.
    Isa isa = engine->set.rules.isa;
    bool halves_first = engine->set.geometry.grain < 4 &&
                        !(isa & (engine->set.geometry.input_bytes == 64 ? ISA_AVX512BW : ISA_AVX2));
    for (unsigned start = 0; start < MAX_STARTS && !done && !meter_exhausted(engine->meter);
         start++) {
        if (start > 0 || !ready) {
            clear(builder);
            builder->room = MAX_HOLDERS;
            bool by_halves = halves_first ? start % 4 != 3 : start % 4 == 3;
            if (by_halves || coin(builder))
                offer_blocks(builder);
            builder->by_halves = by_halves;
            bool built = build(builder, goal, 0);
            builder->by_halves = false;
            if (!built)
                continue;
            state->cost = settle(builder, goal, &state->current);
        }
        done = climb(state, goal, finder);
    }
    free(state);
}
