// The recipe for levels that can permute the bytes of every 128-bit block: gather each lane's label
// into its block, anywhere, in as few and as cheap values as possible; permute each; and join them.
// Choosing the values is a problem of covering, which a narrow depth-first search solves.
#include "solver/search/heuristic/heuristic.h"

#include <string.h>

enum {
    MAX_PARTS = 8,
    MAX_HOPS = 2,
    PART_COST = 3, // a permute, its constant and a join
    FIRST_BREADTH = 16,
    LATER_BREADTH = 2,
};

// A value made by at most one move from the inputs, whose two blocks may then trade places.
typedef struct {
    const Move *move; // NULL for an input
    uint8_t operand[2];
    bool hops;
    Goal value;       // before the hop
    uint64_t covered; // the goal's lanes that have their label in their block
    unsigned cost, score;
} Supply;

typedef struct {
    Supply supply[FIRST_BREADTH];
    unsigned count, capacity;
} Supplies;

typedef struct {
    Engine *engine;
    const Goal *goal;
    Finder finder;
    unsigned block, hop_count; // lanes in a block; 2 if there are two blocks
    uint64_t moving;
    uint64_t wanting[4][256];    // the lanes of each block that want each label
    uint64_t *covered[MAX_HOPS]; // by each one-instruction value
    Supplies choices[MAX_PARTS];
    const Supply *part[MAX_PARTS];
    Plan plan;
    unsigned best_cost;
    bool inputs_only, done;
} Gatherer;

static uint64_t block_lanes_of(const Gatherer *gatherer, unsigned lane) {
    return low_bits(gatherer->block) << (lane & -gatherer->block);
}

static uint64_t lanes_wanting(const Gatherer *gatherer, unsigned lane, Label label, bool hops) {
    return gatherer->wanting[lane / gatherer->block ^ hops][label];
}

static void cover_one_steps(Gatherer *gatherer) {
    const OneSteps *table = &gatherer->engine->one_steps;
    for (unsigned hops = 0; hops < gatherer->hop_count; hops++) {
        for (unsigned lane = 0; lane < gatherer->engine->set.lanes; lane++) {
            const Label *column = one_steps_column(table, lane);
            const uint64_t *wanting = gatherer->wanting[lane / gatherer->block ^ hops];
            for (size_t i = 0; i < table->values.count; i++)
                gatherer->covered[hops][i] |= wanting[column[i]];
            gatherer->engine->budget->spent += table->values.count / 16;
        }
    }
}

// Whatever covers all that is left comes first, the cheapest of those foremost.
static unsigned score_of(uint64_t covered, uint64_t left, unsigned cost) {
    return !(left & ~covered) ? (1U << 16) - cost
                              : 64 * count_bits(covered & left) / (cost + PART_COST);
}

static bool is_worth_listing(const Supplies *supplies, uint64_t covered, uint64_t left,
                             unsigned cost) {
    unsigned score = score_of(covered, left, cost);
    if (supplies->count == supplies->capacity &&
        supplies->supply[supplies->count - 1].score >= score)
        return false;
    for (const Supply *other = supplies->supply; other < supplies->supply + supplies->count;
         other++)
        if (other->cost <= cost && !(covered & left & ~other->covered))
            return false;
    return score > 0;
}

static void list_supply(const Gatherer *gatherer, Supplies *supplies, Supply supply,
                        uint64_t left) {
    supply.cost = (supply.move ? supply.move->cost : 0) + supply.hops;
    FOR_EACH_BIT(lane, supply.value.demanded) {
        supply.covered |= lanes_wanting(gatherer, lane, supply.value.label[lane], supply.hops);
    }
    if (!is_worth_listing(supplies, supply.covered, left, supply.cost))
        return;
    supply.score = score_of(supply.covered, left, supply.cost);
    unsigned position = MINIMUM(supplies->count, supplies->capacity - 1);
    supplies->count = position + 1;
    for (; position > 0 && supplies->supply[position - 1].score < supply.score; position--)
        supplies->supply[position] = supplies->supply[position - 1];
    supplies->supply[position] = supply;
}

static void list_one_steps(const Gatherer *gatherer, Supplies *supplies, bool hops, uint64_t left) {
    Engine *engine = gatherer->engine;
    const OneSteps *table = &engine->one_steps;
    for (size_t i = 0; i < table->values.count; i++) {
        if (!is_worth_listing(supplies, gatherer->covered[hops][i], left, 1U + hops))
            continue;
        OneStepValue made = table->values.items[i];
        Supply supply = {&engine->set.moves.items[made.move],
                         {made.operand[0], made.operand[1]},
                         hops,
                         .value = goal_blank()};
        for (unsigned lane = 0; lane < engine->set.lanes; lane++)
            goal_set(&supply.value, lane, one_steps_column(table, lane)[i]);
        list_supply(gatherer, supplies, supply, left);
    }
    engine->budget->spent += table->values.count / 2;
}

// Puts a label in one of the slots, in a group that is set already if that has it.
static void place_label(const Gatherer *gatherer, Supply *supply, VariantSet *open, Label label,
                        uint64_t slots) {
    const Move *move = supply->move;
    unsigned input_lanes = gatherer->engine->set.input_lanes, from = label % input_lanes;
    unsigned k = label / input_lanes != supply->operand[0];
    if (k >= move->operand_count || goal_lanes_with(&supply->value, label) & slots)
        return;
    for (unsigned takes_group = 0; takes_group < 2; takes_group++) {
        FOR_EACH_BIT(slot, slots & move->to[k][from] & ~supply->value.demanded) {
            unsigned group = slot & -move->group_lanes;
            if ((supply->value.demanded >> group & low_bits(move->group_lanes)) ? takes_group
                                                                                : !takes_group)
                continue;
            VariantSet variants = move_variants_for(move, slot, (Source)(64 * k + from));
            variants = variants_both(&variants, &open[group]);
            gatherer->engine->budget->spent += 2;
            if (variants_any(&variants)) {
                open[group] = variants;
                goal_set(&supply->value, slot, label);
                return;
            }
        }
    }
}

static void list_controlled(const Gatherer *gatherer, Supplies *supplies, bool hops,
                            uint64_t left) {
    const MoveSet *set = &gatherer->engine->set;
    for (const Move *move = set->moves.items; move < set->moves.items + set->moves.count; move++) {
        if (move->control != CONTROL_CONSTANT || move->share_only)
            continue;
        for (unsigned first = NODE_A; first <= (move->operand_count == 1 ? NODE_B : NODE_A);
             first++) {
            Supply supply = {move, {first, NODE_B}, hops, .value = goal_blank()};
            VariantSet open[64];
            memset(open, 0xFF, sizeof open);
            FOR_EACH_BIT(lane, left) {
                place_label(gatherer, &supply, open, gatherer->goal->label[lane],
                            block_lanes_of(gatherer, lane ^ hops * gatherer->block));
            }
            list_supply(gatherer, supplies, supply, left);
        }
    }
}

static void list_supplies(const Gatherer *gatherer, Supplies *supplies, uint64_t left) {
    for (unsigned hops = 0; hops < gatherer->hop_count; hops++) {
        for (unsigned input = NODE_A; input <= NODE_B; input++)
            list_supply(
                gatherer, supplies,
                (Supply){NULL, {input}, hops, .value = gatherer->engine->start.node[input].value},
                left);
        if (gatherer->inputs_only)
            continue;
        list_one_steps(gatherer, supplies, hops, left);
        list_controlled(gatherer, supplies, hops, left);
    }
}

static bool add_cheapest(Gatherer *gatherer, unsigned first, unsigned second, const Goal *goal) {
    gatherer->engine->budget->spent += 6 * gatherer->plan.set->moves.count;
    return plan_add_cheapest(&gatherer->plan, first, second, goal);
}

static bool add_part(Gatherer *gatherer, const Supply *supply, const Goal *wanted) {
    Plan *plan = &gatherer->plan;
    plan->result = supply->operand[0];
    if (supply->move &&
        !plan_add(plan, supply->move, supply->operand[0], supply->operand[1], &supply->value))
        return false;
    Goal gathered = goal_blank();
    FOR_EACH_BIT(lane, supply->value.demanded) {
        goal_set(&gathered, lane ^ supply->hops * gatherer->block, supply->value.label[lane]);
    }
    return add_cheapest(gatherer, plan->result, plan->result, &gathered) &&
           add_cheapest(gatherer, plan->result, plan->result, wanted);
}

// Parts that clear each other's lanes are joined by OR. Parts that leave them open need a blend,
// but can share their constant.
static bool add_parts(Gatherer *gatherer, unsigned first, unsigned end, uint64_t lanes,
                      bool clears) {
    uint64_t covered = 0, low = 0;
    unsigned middle = (first + end) / 2;
    for (unsigned i = first; i < end; i++) {
        covered |= gatherer->part[i]->covered & lanes;
        low = i < middle ? covered : low;
    }
    Goal wanted = goal_part(gatherer->goal, covered | ~gatherer->moving);
    FOR_EACH_BIT(lane, clears ? gatherer->moving & ~covered : 0) {
        goal_set(&wanted, lane, LABEL_ZERO);
    }
    if (end == first + 1)
        return add_part(gatherer, gatherer->part[first], &wanted);
    if (!add_parts(gatherer, first, middle, lanes, clears))
        return false;
    unsigned node = gatherer->plan.result;
    return add_parts(gatherer, middle, end, clears ? lanes & ~low : lanes, clears) &&
           add_cheapest(gatherer, node, gatherer->plan.result, &wanted);
}

static void offer_cover(Gatherer *gatherer, unsigned count) {
    for (unsigned clears = 0; clears < 2 && !gatherer->done; clears++) {
        Plan *plan = &gatherer->plan;
        plan_copy(plan, &gatherer->engine->start);
        if (!add_parts(gatherer, 0, count, gatherer->moving, clears))
            continue;
        plan_trim(plan, gatherer->goal);
        unsigned cost = plan_price(plan);
        if (cost < gatherer->best_cost) {
            gatherer->best_cost = cost;
            gatherer->done = gatherer->finder.accept(gatherer->finder.context, plan);
        }
    }
}

// `cost` is that of the first `count` parts. The next is chosen for the lanes in `aim`.
static void cover(Gatherer *gatherer, unsigned count, unsigned cost, uint64_t left, uint64_t aim) {
    if (!left) {
        offer_cover(gatherer, count);
        return;
    }
    // One join is not needed, and a shared constant may save as much again.
    enum { SAVINGS = 2 };
    if (count == MAX_PARTS || cost + PART_COST >= gatherer->best_cost + SAVINGS)
        return;
    Supplies *supplies = &gatherer->choices[count];
    supplies->count = 0;
    supplies->capacity = aim != left || gatherer->inputs_only ? 1
                         : count                              ? LATER_BREADTH
                                                              : FIRST_BREADTH;
    list_supplies(gatherer, supplies, aim);
    for (const Supply *supply = supplies->supply; supply < supplies->supply + supplies->count;
         supply++) {
        unsigned total = cost + supply->cost + PART_COST;
        if (gatherer->done ||
            (gatherer->best_cost != UNKNOWN_COST && budget_exhausted(gatherer->engine->budget)))
            return;
        gatherer->part[count] = supply;
        // What lies outside the aim is left to the other parts, so that a blend can join them.
        uint64_t rest = left & ~(supply->covered & aim);
        if (total < gatherer->best_cost + SAVINGS && (aim == left || !(aim & ~supply->covered)))
            cover(gatherer, count + 1, total, rest, rest);
    }
}

static bool permutes_every_block(const MoveSet *set, unsigned block) {
    for (const Move *move = set->moves.items; move < set->moves.items + set->moves.count; move++)
        if (move->control == CONTROL_CONSTANT && move->group_lanes == 1 &&
            count_bits(move->from[0][set->lanes - 1] >> (set->lanes - block)) == block)
            return true;
    return false;
}

// The plain recipe comes first, then two parts that each make half of every block, then any.
static void cover_in_turn(Gatherer *gatherer) {
    uint64_t moving = gatherer->moving, low_halves = 0;
    FOR_EACH_BIT(lane, moving) {
        gatherer->wanting[lane / gatherer->block][gatherer->goal->label[lane]] |= (uint64_t)1
                                                                                  << lane;
        low_halves |= (uint64_t)(lane % gatherer->block < gatherer->block / 2) << lane;
    }
    gatherer->inputs_only = true;
    cover(gatherer, 0, 0, moving, moving);
    gatherer->inputs_only = false;
    cover_one_steps(gatherer);
    if (low_halves && low_halves != moving)
        cover(gatherer, 0, 0, moving, low_halves);
    cover(gatherer, 0, 0, moving, moving);
}

void gather_search(Engine *engine, const Goal *goal, unsigned limit, Finder finder) {
    const MoveSet *set = &engine->set;
    unsigned block = 16 / set->geometry.grain;
    uint64_t moving = goal_moving_lanes(goal);
    if (!moving || set->rules.memory_inputs || !permutes_every_block(set, block))
        return;
    size_t values = engine->one_steps.values.count;
    Gatherer *gatherer = calloc(1, sizeof *gatherer);
    uint64_t *covered = calloc(MAX_HOPS * values + 1, sizeof *covered);
    if (gatherer && covered) {
        gatherer->engine = engine;
        gatherer->goal = goal;
        gatherer->finder = finder;
        gatherer->best_cost = limit;
        gatherer->block = block;
        gatherer->hop_count = set->lanes == 2 * block ? 2 : 1;
        gatherer->covered[0] = covered;
        gatherer->covered[1] = covered + values;
        gatherer->moving = moving;
        cover_in_turn(gatherer);
    } else {
        budget_out_of_memory(engine->budget);
    }
    free(covered);
    free(gatherer);
}
