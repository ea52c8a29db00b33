// Improves a long plan by local search. Every node computes far more lanes than it was made for, so
// a part that is torn out can often be rebuilt more cheaply from the values that remain.
#include "solver/search/heuristic/builder.h"

#include <limits.h>

enum {
    PATIENCE = 40, // tries without gain for each node, before starting afresh
    MAX_STARTS = 256,
};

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
        if (!builder_append(builder, node))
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
    kept &= ~low_bits(FIRST_NODE);
    uint8_t number[MAX_HOLDERS] = {NODE_A, NODE_B, NODE_ZERO};
    builder_clear(builder);
    if (!append_nodes(builder, plan, kept & ~users, number) ||
        !builder_build(builder, &plan->node[victim].value, 0))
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
    builder->engine->budget->spent += 30 * (uint64_t)plan->count;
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
        if (idle >= patience * nodes || budget_exhausted(builder->engine->budget) ||
            (builder->uses_constants && state->cost > state->best_cost + 3))
            return false;
        builder->engine->budget->spent += 10 * (uint64_t)nodes;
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

static void climb_repeatedly(Engine *engine, const Goal *goal, const Plan *plan, Finder finder) {
    Climb *state = calloc(1, sizeof *state);
    if (!state) {
        budget_out_of_memory(engine->budget);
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
    for (unsigned start = 0; start < MAX_STARTS && !done && !budget_exhausted(engine->budget);
         start++) {
        if (start > 0 || !ready) {
            builder_clear(builder);
            builder->room = MAX_HOLDERS;
            bool by_halves = halves_first ? start % 4 != 3 : start % 4 == 3;
            if (by_halves || builder_coin(builder))
                builder_offer_blocks(builder);
            builder->by_halves = by_halves;
            bool built = builder_build(builder, goal, 0);
            builder->by_halves = false;
            if (!built)
                continue;
            state->cost = settle(builder, goal, &state->current);
        }
        done = climb(state, goal, finder);
    }
    free(state);
}

static bool keep_latest(void *context, Plan *plan) {
    plan_copy(context, plan);
    return false;
}

// For goals whose plans outgrow a builder.
static void climb_by_halves(Engine *engine, const Goal *goal, Finder finder) {
    struct {
        Splits splits;
        Plan half, whole;
    } *work = calloc(1, sizeof *work);
    if (!work) {
        budget_out_of_memory(engine->budget);
        return;
    }
    work->splits.capacity = 1;
    splits_by_halves(engine, goal, &work->splits);
    const Split *split = &work->splits.split[0];
    plan_copy(&work->whole, &engine->start);
    Budget *budget = engine->budget;
    uint64_t limit = budget->limit;
    unsigned node[2] = {0, 0};
    bool ok = work->splits.count > 0;
    for (unsigned k = 0; ok && k < split->move->operand_count; k++) {
        budget->limit = k == 0 && budget->spent < limit ? (budget->spent + limit) / 2 : limit;
        work->half.count = 0;
        reuse_search(engine, &split->operand[k], &engine->start,
                     (Finder){keep_latest, &work->half});
        ok = work->half.count > 0 &&
             plan_add_nodes(&work->whole, work->half.node + FIRST_NODE,
                            work->half.count - FIRST_NODE, work->half.result);
        node[k] = work->whole.result;
    }
    budget->limit = limit;
    if (ok && plan_add(&work->whole, split->move, node[0], node[1], goal))
        finder.accept(finder.context, &work->whole);
    free(work);
}

void reuse_search(Engine *engine, const Goal *goal, const Plan *plan, Finder finder) {
    bool has_small_plan = plan->count > FIRST_NODE && plan->count < MAX_HOLDERS;
    if (engine->set.input_lanes == 64 && count_bits(goal->demanded) > 16 &&
        !engine_can_permute(engine) && !has_small_plan)
        climb_by_halves(engine, goal, finder);
    else
        climb_repeatedly(engine, goal, plan, finder);
}
