// Builds plans, sharing nodes and constants where their demands allow.
#include "solver/search/moves/plan.h"

#include <string.h>

void plan_init(Plan *plan, const MoveSet *set) {
    plan->set = set;
    plan->count = FIRST_NODE;
    plan->result = NODE_ZERO;
    for (unsigned i = 0; i < FIRST_NODE; i++) {
        plan->node[i] = (PlanNode){.value = goal_blank()};
        // Above an input, a free copy leaves zeros.
        for (unsigned lane = 0; lane < set->lanes && !(set->rules.memory_inputs >> i & 1); lane++)
            goal_set(&plan->node[i].value, lane,
                     i == NODE_ZERO || lane >= set->input_lanes
                         ? LABEL_ZERO
                         : (Label)(i * set->input_lanes + lane));
    }
}

void plan_copy(Plan *copy, const Plan *plan) {
    memcpy(copy, plan, offsetof(Plan, node) + plan->count * sizeof *plan->node);
}

static bool supplies(const Move *move, Source source, Label label, const Goal *const operand[2]) {
    if (source >= SOURCE_LITERAL)
        return source == SOURCE_LITERAL + label;
    if (operand[source / 64]->label[source % 64] != label)
        return false;
    unsigned guarded;
    FOR_EACH_BIT(lane, move_guard(move, source, &guarded)) {
        if (operand[guarded]->label[lane] != LABEL_ZERO)
            return false;
    }
    return true;
}

bool move_match(const Move *move, const Goal *goal, const Goal *first, const Goal *second,
                uint8_t choice[64]) {
    const Goal *const operand[2] = {first, second};
    uint64_t group = UINT64_MAX >> (64 - move->group_lanes);
    for (uint64_t rest = goal->demanded; rest; rest &= ~group, group <<= move->group_lanes % 64) {
        VariantSet variants = move->all;
        FOR_EACH_BIT(lane, rest & group) {
            VariantSet fitting = {{0}};
            for (unsigned i = move->first_option[lane]; i < move->first_option[lane + 1]; i++)
                if (supplies(move, move->options[i].source, goal->label[lane], operand))
                    for (unsigned word = 0; word < LENGTH(fitting.word); word++)
                        fitting.word[word] |= move->options[i].variants.word[word];
            variants = variants_both(&variants, &fitting);
            if (!variants_any(&variants))
                return false;
        }
        FOR_EACH_BIT(lane, rest & group) {
            choice[lane] = (uint8_t)variants_first(&variants);
        }
    }
    return true;
}

// Lets an old node also make a new one's lanes.
static bool absorb(const Plan *plan, PlanNode *old, const PlanNode *fresh) {
    if (old->move != fresh->move ||
        memcmp(old->operand, fresh->operand, old->move->operand_count) != 0 ||
        old->move->control == CONTROL_WRITE_MASK)
        return false;
    PlanNode merged = *old;
    if (!goal_merge(&merged.value, &fresh->value) ||
        !move_match(old->move, &merged.value, &plan->node[old->operand[0]].value,
                    &plan->node[old->operand[1]].value, merged.choice))
        return false;
    *old = merged;
    return true;
}

static bool plan_add_node(Plan *plan, const PlanNode *node) {
    if (!node->move->wiring.form) {
        plan->result = NODE_ZERO;
        return true;
    }
    for (plan->result = FIRST_NODE; plan->result < plan->count; plan->result++)
        if (absorb(plan, &plan->node[plan->result], node))
            return true;
    if (plan->count == PLAN_MAX_NODES)
        return false;
    plan->node[plan->count++] = *node;
    return true;
}

bool plan_add(Plan *plan, const Move *move, unsigned first, unsigned second, const Goal *goal) {
    PlanNode node = {.move = move, .operand = {(uint8_t)first, (uint8_t)second}, .value = *goal};
    return move_match(move, goal, &plan->node[first].value, &plan->node[second].value,
                      node.choice) &&
           plan_add_node(plan, &node);
}

bool plan_add_cheapest(Plan *plan, unsigned first, unsigned second, const Goal *goal) {
    const MoveSet *set = plan->set;
    plan->result = first;
    if (goal_implies(&plan->node[first].value, goal))
        return true;
    for (unsigned cost = 1; cost <= 2; cost++)
        for (const Move *move = set->moves.items; move < set->moves.items + set->moves.count;
             move++)
            if (move->cost == cost && move->operand_count == 1U + (first != second) &&
                (plan_add(plan, move, first, second, goal) ||
                 (first != second && plan_add(plan, move, second, first, goal))))
                return true;
    return false;
}

bool plan_add_nodes(Plan *plan, const PlanNode *nodes, unsigned count, unsigned result) {
    uint8_t number[PLAN_MAX_NODES] = {NODE_A, NODE_B, NODE_ZERO};
    for (unsigned i = 0; i < count; i++) {
        PlanNode node = nodes[i];
        node.operand[0] = number[node.operand[0]];
        node.operand[1] = number[node.operand[1]];
        if (!plan_add_node(plan, &node))
            return false;
        number[FIRST_NODE + i] = (uint8_t)plan->result;
    }
    plan->result = number[result];
    return true;
}

// Adds what some of a node's lanes need of its operands.
static void add_needs(const Plan *plan, const PlanNode *node, uint64_t lanes, uint64_t *needed) {
    FOR_EACH_BIT(lane, lanes) {
        Source source = node->move->maps[(size_t)node->choice[lane] * plan->set->lanes + lane];
        if (source >= SOURCE_LITERAL)
            continue;
        unsigned guarded;
        uint64_t zeros = move_guard(node->move, source, &guarded);
        needed[node->operand[guarded]] |= zeros;
        needed[node->operand[source / 64]] |= (uint64_t)1 << source % 64;
    }
}

bool plan_reads_above(const Plan *plan, unsigned input) {
    uint64_t needed[PLAN_MAX_NODES] = {0};
    for (unsigned i = FIRST_NODE; i < plan->count; i++)
        add_needs(plan, &plan->node[i], plan->node[i].value.demanded, needed);
    return needed[input] & ~low_bits(plan->set->input_lanes);
}

void plan_trim(Plan *plan, const Goal *goal) {
    uint64_t needed[PLAN_MAX_NODES] = {0};
    bool used[PLAN_MAX_NODES] = {false};
    needed[plan->result] = goal->demanded;
    used[plan->result] = true;
    for (unsigned i = plan->count; i-- > FIRST_NODE;) {
        PlanNode *node = &plan->node[i];
        node->value = goal_part(&node->value, needed[i]);
        add_needs(plan, node, needed[i], needed);
        for (unsigned k = 0; k < node->move->operand_count; k++)
            used[node->operand[k]] |= used[i];
    }
    uint8_t number[PLAN_MAX_NODES] = {NODE_A, NODE_B, NODE_ZERO};
    unsigned kept = FIRST_NODE;
    for (unsigned i = FIRST_NODE; i < plan->count; i++) {
        if (!used[i])
            continue;
        PlanNode node = plan->node[i];
        for (unsigned k = 0; k < 2; k++)
            node.operand[k] = k < node.move->operand_count ? number[node.operand[k]] : 0;
        number[i] = (uint8_t)kept;
        plan->node[kept++] = node;
    }
    plan->count = kept;
    plan->result = number[plan->result];
}

// A constant as the variant of each group of lanes, at the group's first lane.
typedef struct {
    const Move *move;
    Goal variants;
} Constant;

static Constant constant_of(const PlanNode *node) {
    Constant constant = {node->move, goal_blank()};
    FOR_EACH_BIT(lane, node->value.demanded) {
        goal_set(&constant.variants, lane - lane % node->move->group_lanes, node->choice[lane]);
    }
    return constant;
}

static bool join_constant(Constant *constants, unsigned count, const PlanNode *node) {
    Constant own = constant_of(node);
    for (unsigned i = 0; i < count; i++)
        if (moves_share_constant(constants[i].move, own.move) &&
            goal_merge(&constants[i].variants, &own.variants))
            return true;
    return false;
}

// Tries the node as another select that does its job.
static bool join_as_select(Plan *plan, Constant *constants, unsigned count, PlanNode *node) {
    for (size_t i = 0; i < plan->set->moves.count; i++) {
        PlanNode other = *node;
        other.move = &plan->set->moves.items[i];
        if (!other.move->selects || other.move->operand_count != node->move->operand_count)
            continue;
        for (unsigned swaps = 0; swaps < other.move->operand_count; swaps++) {
            other.operand[0] = node->operand[swaps];
            other.operand[1] = node->operand[1 - swaps];
            if (move_match(other.move, &other.value, &plan->node[other.operand[0]].value,
                           &plan->node[other.operand[1]].value, other.choice) &&
                join_constant(constants, count, &other)) {
                *node = other;
                return true;
            }
        }
    }
    return false;
}

unsigned plan_price(Plan *plan) {
    Constant constants[PLAN_MAX_NODES];
    unsigned cost = 0, count = 0;
    bool free_constants = plan->set->rules.free_constants, clears = plan->result == NODE_ZERO;
    for (PlanNode *node = &plan->node[FIRST_NODE]; node < &plan->node[plan->count]; node++) {
        for (unsigned k = 0; k < node->move->operand_count; k++)
            clears |= node->operand[k] == NODE_ZERO;
        if (node->move->control != CONTROL_CONSTANT || free_constants) {
            cost += node->move->cost;
        } else if (join_constant(constants, count, node) ||
                   (count > 0 && join_as_select(plan, constants, count, node))) {
            cost += 1;
        } else {
            constants[count++] = constant_of(node);
            cost += 2;
        }
    }
    return cost + (clears && !free_constants);
}
