// Finds variants for an outline by routing each demanded label back to an input, with backtracking.
// The demand that failed last is always tried next, so a conflict among a few demands is found
// without going through the settings of all the others.
#include "solver/search/exact/outline.h"

#include <string.h>

enum { MAX_STEPS = 20000 };

// A label that a node must have in a lane.
typedef struct RoutingTask {
    const struct RoutingTask *next;
    uint8_t node, lane;
    Label label;
} RoutingTask;

struct Router {
    Outline *outline;
    uint64_t routed; // lanes of the goal
    unsigned steps;
    Goal value[OUTLINE_MAX_NODES];
    VariantSet open[OUTLINE_MAX_NODES][64]; // the variants left for each group, at its first lane
    Plan *plan;
};

static VariantSet *open_variants(Router *router, unsigned node, unsigned lane) {
    const OutlineNode *at = &router->outline->node[node];
    return &router->open[at->control][lane & ~(at->move->group_lanes - 1)];
}

Router *router_new(Outline *outline) {
    Router *router = malloc(sizeof *router);
    if (!router)
        return NULL;
    router->outline = outline;
    router->routed = 0;
    for (unsigned i = 0; i < outline->given + OUTLINE_MAX_MOVES; i++) {
        router->value[i] = goal_blank();
        memset(router->open[i], 0xFF, outline->engine->set.lanes * sizeof(VariantSet));
    }
    for (unsigned i = 0; i < outline->given; i++) {
        const PlanNode *given = &outline->base->node[outline->base_node[i]];
        FOR_EACH_BIT(lane, outline->node[i].move ? given->value.demanded : 0) {
            VariantSet *open = open_variants(router, i, lane);
            *open = (VariantSet){{0}};
            variants_add(open, given->choice[lane]);
        }
    }
    return router;
}

static bool write_plan(Router *router) {
    const Outline *outline = router->outline;
    Plan *plan = router->plan;
    uint8_t number[OUTLINE_MAX_NODES] = {0};
    memcpy(number, outline->base_node, outline->given);
    plan_copy(plan, outline->base);
    for (unsigned i = outline->given; i < outline->count; i++) {
        const OutlineNode *at = &outline->node[i];
        PlanNode node = {
            at->move, {number[at->operand[0]], number[at->operand[1]]}, router->value[i], {0}};
        FOR_EACH_BIT(lane, node.value.demanded) {
            node.choice[lane] = (uint8_t)variants_first(open_variants(router, i, lane));
        }
        plan->result = at->move->wiring.form ? plan->count : NODE_ZERO;
        if (at->move->wiring.form)
            plan->node[plan->count++] = node;
        number[i] = (uint8_t)plan->result;
    }
    return true;
}

static bool route(Router *router, const RoutingTask *task);

static bool route_next_demand(Router *router) {
    Outline *outline = router->outline;
    unsigned position = 0;
    while (position < outline->demand_count && router->routed >> outline->order[position] & 1)
        position++;
    if (position == outline->demand_count)
        return write_plan(router);
    uint8_t lane = outline->order[position];
    RoutingTask task = {NULL, (uint8_t)(outline->count - 1), lane, outline->goal->label[lane]};
    router->routed |= (uint64_t)1 << lane;
    bool found = route(router, &task);
    router->routed &= ~((uint64_t)1 << lane);
    for (position = 0; !found && outline->order[position] != lane;)
        position++;
    if (!found)
        outline_blame(outline, position);
    return found;
}

static bool route_from(Router *router, const RoutingTask *task, const LaneOption *option) {
    const OutlineNode *node = &router->outline->node[task->node];
    VariantSet *open = open_variants(router, task->node, task->lane), before = *open;
    VariantSet narrowed = variants_both(&before, &option->variants);
    narrowed = variants_both(&narrowed, node->variants);
    if (!variants_any(&narrowed))
        return false;
    RoutingTask tasks[3];
    const RoutingTask *next = task->next;
    if (option->source < SOURCE_LITERAL) {
        unsigned guarded, count = 0;
        FOR_EACH_BIT(lane, move_guard(node->move, option->source, &guarded)) {
            tasks[count] = (RoutingTask){next, node->operand[guarded], (uint8_t)lane, LABEL_ZERO};
            next = &tasks[count++];
        }
        tasks[count] = (RoutingTask){next, node->operand[option->source / 64], option->source % 64,
                                     task->label};
        next = &tasks[count];
    }
    *open = narrowed;
    bool found = route(router, next);
    *open = before;
    return found;
}

// Whether a lane's choice binds no other lane, and asks nothing more of the operands.
static bool chooses_freely(const Outline *outline, unsigned node) {
    const OutlineNode *at = &outline->node[node];
    for (unsigned i = 0; i < outline->count; i++)
        if (i != node && outline->node[i].control == at->control)
            return false;
    return at->move->group_lanes == 1 && !move_is_guarded(at->move);
}

static bool try_options(Router *router, const RoutingTask *task) {
    Outline *outline = router->outline;
    const OutlineNode *node = &outline->node[task->node];
    const Move *move = node->move;
    uint64_t possible[2] = {0, 0}, ready[2] = {0, 0};
    for (unsigned k = 0; k < move->operand_count; k++) {
        unsigned operand = node->operand[k];
        if (node->passable[k] >> task->lane & 1)
            possible[k] = move->from[k][task->lane] & outline_where(outline, operand, task->label);
        FOR_EACH_BIT(lane,
                     operand < outline->given ? 0 : possible[k] & router->value[operand].demanded) {
            if (router->value[operand].label[lane] != task->label)
                possible[k] &= ~((uint64_t)1 << lane);
        }
        ready[k] =
            operand < outline->given ? possible[k] : possible[k] & router->value[operand].demanded;
    }
    const LaneOption *options = &move->options[move->first_option[task->lane]];
    unsigned first_of[2] = {0, count_bits(move->from[0][task->lane])};
    const LaneOption *end = &move->options[move->first_option[task->lane + 1]];
    for (const LaneOption *option = end; option > options && option[-1].source >= SOURCE_LITERAL;) {
        if ((--option)->source != SOURCE_LITERAL + task->label)
            continue;
        bool found = route_from(router, task, option);
        if (found || chooses_freely(outline, task->node))
            return found;
    }
    // Sources that already have the label come first, and may make the others needless.
    for (unsigned pass = 0; pass < 4; pass++) {
        unsigned k = pass % 2;
        FOR_EACH_BIT(lane, pass < 2 ? ready[k] : possible[k] & ~ready[k]) {
            uint64_t below = move->from[k][task->lane] & low_bits(lane);
            bool found = route_from(router, task, &options[first_of[k] + count_bits(below)]);
            if (found || (pass < 2 && chooses_freely(outline, task->node)))
                return found;
        }
    }
    return false;
}

static bool route(Router *router, const RoutingTask *task) {
    if (!task)
        return route_next_demand(router);
    if (task->node < router->outline->given)
        return outline_where(router->outline, task->node, task->label) >> task->lane & 1 &&
               route(router, task->next);
    Goal *value = &router->value[task->node];
    if (value->label[task->lane] != LABEL_ANY)
        return value->label[task->lane] == task->label && route(router, task->next);
    if (++router->steps > MAX_STEPS)
        return false;
    goal_set(value, task->lane, task->label);
    bool found = try_options(router, task);
    goal_set(value, task->lane, LABEL_ANY);
    return found;
}

bool router_route(Router *router, Plan *plan) {
    Engine *engine = router->outline->engine;
    router->plan = plan;
    router->steps = 0;
    bool found = !budget_exhausted(engine->budget) && route_next_demand(router);
    engine->incomplete |= !found && router->steps > MAX_STEPS;
    budget_spend(engine->budget, 9 * router->steps);
    return found;
}
