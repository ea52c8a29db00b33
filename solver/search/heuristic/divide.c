// Solves goals that are too hard for exact search. Small goals are searched exactly; others try
// their most promising splits. Each round tries twice as many, and keeps what earlier ones found.
#include "solver/search/heuristic/splits.h"

#include <string.h>

enum {
    MAX_DEPTH = 24,
    SHARING = 1,       // what joining two plans may save
    EXACT_WORK = 3000, // for one small goal, times the round's breadth
};

// The best plan known for a goal.
typedef struct {
    PlanNode *nodes;
    unsigned count, result, cost;
    unsigned floor;                  // exact search found nothing cheaper
    unsigned breadth, limit;         // of the last attempt
    unsigned outline_floor, gave_up; // the breadth at which the tree search did
    bool in_progress;
} Division;

typedef struct {
    Engine *engine;
    ARRAY(Division) divisions;
    unsigned breadth, depth;
    bool truncated; // a broader round could find more
} Divider;

typedef struct {
    Divider *divider;
    const Goal *goal;
    size_t index;
} DivisionTarget;

static Division *division_of(const DivisionTarget *target) {
    return &target->divider->divisions.items[target->index];
}

static bool find_target(Divider *divider, const Goal *goal, DivisionTarget *target) {
    Engine *engine = divider->engine;
    GoalId id;
    if (!engine_goal_id(engine, goal, &id))
        return false;
    if (!engine->facts.items[id].division) {
        if (!ARRAY_PUSH(&divider->divisions, (Division){.cost = UNKNOWN_COST}))
            return budget_out_of_memory(engine->budget);
        engine->facts.items[id].division = (uint32_t)divider->divisions.count;
    }
    *target = (DivisionTarget){divider, goal, engine->facts.items[id].division - 1};
    return true;
}

static bool keep_if_cheaper(void *context, Plan *plan) {
    const DivisionTarget *target = context;
    Division *division = division_of(target);
    plan_trim(plan, target->goal);
    unsigned cost = plan_price(plan), count = plan->count - FIRST_NODE;
    target->divider->engine->budget->spent += 40 * (uint64_t)count;
    if (cost >= division->cost)
        return true;
    PlanNode *nodes = reallocarray(division->nodes, count + 1, sizeof *nodes);
    if (!nodes)
        return !budget_out_of_memory(target->divider->engine->budget);
    memcpy(nodes, plan->node + FIRST_NODE, count * sizeof *nodes);
    division->nodes = nodes;
    division->count = count;
    division->result = plan->result;
    division->cost = cost;
    return true;
}

static bool add_division(const Division *division, Plan *plan) {
    return division->cost != UNKNOWN_COST &&
           plan_add_nodes(plan, division->nodes, division->count, division->result);
}

// Raises the floor through the costs below `limit`. Past a cost of 2 the floor is only a belief:
// outlines have at most two moves, and trees get a little work that grows with the breadth.
static void search_exactly(DivisionTarget *target, unsigned limit) {
    Divider *divider = target->divider;
    Engine *engine = divider->engine;
    Division *division = division_of(target);
    Finder finder = {keep_if_cheaper, target};
    uint64_t outer_limit = engine->budget->limit;
    if (division->gave_up && division->gave_up < divider->breadth) {
        division->floor = 3;
        division->gave_up = 0;
    }
    for (; division->floor < MINIMUM(limit, division->cost) && division->floor <= 4;
         division->floor++) {
        unsigned cost = division->floor;
        if (cost >= division->outline_floor) {
            if (outline_search(engine, target->goal, cost, 2, finder))
                return;
            division->outline_floor = cost + 1;
        }
        uint64_t work = (uint64_t)EXACT_WORK * divider->breadth;
        if (cost > 2)
            engine->budget->limit = MINIMUM(outer_limit, engine->budget->spent + work);
        bool found = !division->gave_up && tree_cost(engine, target->goal, cost) <= cost;
        if (!found && budget_exhausted(engine->budget))
            division->gave_up = divider->breadth;
        engine->budget->limit = outer_limit;
        Plan plan;
        plan_copy(&plan, &engine->start);
        if (found && tree_add(engine, target->goal, &plan) && keep_if_cheaper(target, &plan))
            return;
    }
}

static void solve(DivisionTarget *target, unsigned limit);

static void try_split(DivisionTarget *target, const Split *split, unsigned limit) {
    Divider *divider = target->divider;
    DivisionTarget part[2];
    unsigned count = split->move->operand_count, spent = split->move->cost;
    limit = MINIMUM(limit, division_of(target)->cost) + (count == 2 ? SHARING : 0);
    for (unsigned k = 0; k < count; k++) {
        if (!find_target(divider, &split->operand[k], &part[k]))
            return;
        search_exactly(&part[k], 3);
    }
    for (unsigned k = 0; k < count; k++) {
        const Division *other = k + 1 < count ? division_of(&part[k + 1]) : NULL;
        unsigned reserved = spent + (other ? MINIMUM(other->floor, other->cost) : 0);
        if (reserved >= limit)
            return;
        solve(&part[k], limit - reserved);
        if (division_of(&part[k])->cost == UNKNOWN_COST)
            return;
        spent += division_of(&part[k])->cost;
    }
    Plan plan;
    plan_copy(&plan, &divider->engine->start);
    unsigned node[2] = {0, 0};
    for (unsigned k = 0; k < count; k++) {
        if (!add_division(division_of(&part[k]), &plan))
            return;
        node[k] = plan.result;
    }
    if (plan_add(&plan, split->move, node[0], node[1], target->goal))
        keep_if_cheaper(target, &plan);
}

// Replaces guesses by what is known, and sorts again.
static void refine(Divider *divider, const Splits *rough, Splits *refined, unsigned limit) {
    Engine *engine = divider->engine;
    for (unsigned i = 0; i < rough->count; i++) {
        Split split = rough->split[i];
        split.guess = GUESS_UNIT * split.move->cost;
        for (unsigned k = 0; k < split.move->operand_count; k++) {
            unsigned guess = goal_guess(engine, &split.operand[k]);
            DivisionTarget part;
            if (guess > GUESS_UNIT && find_target(divider, &split.operand[k], &part)) {
                search_exactly(&part, limit);
                const Division *known = division_of(&part);
                guess =
                    MINIMUM(MAXIMUM(guess, GUESS_UNIT * known->floor), GUESS_UNIT * known->cost);
            }
            split.guess += guess;
        }
        splits_add(refined, &split);
    }
    divider->truncated |= rough->overflowed || refined->overflowed;
}

static void try_splits(DivisionTarget *target, unsigned limit) {
    Divider *divider = target->divider;
    Splits *lists = malloc(3 * sizeof *lists), *rough = lists + 2;
    if (!lists) {
        budget_out_of_memory(divider->engine->budget);
        return;
    }
    for (unsigned kind = 0; kind < 2; kind++) {
        lists[kind].count = rough->count = 0;
        lists[kind].overflowed = rough->overflowed = false;
        lists[kind].capacity = MINIMUM(divider->breadth, MAX_SPLITS);
        rough->capacity = MINIMUM((kind ? 4 : 12) * divider->breadth, MAX_SPLITS);
        // Inversions are many and seldom better, so the first rounds do without them if they can.
        if (kind == 0)
            splits_by_recipe(divider->engine, target->goal, rough);
        else if (divider->breadth > 1 || lists[0].count == 0)
            splits_by_inversion(divider->engine, target->goal, rough);
        refine(divider, rough, &lists[kind], kind ? 3 : MINIMUM(limit - 2, 5));
    }
    for (unsigned next[2] = {0, 0}; next[0] < lists[0].count || next[1] < lists[1].count;) {
        unsigned kind = next[0] == lists[0].count ||
                        (next[1] < lists[1].count &&
                         lists[1].split[next[1]].guess < lists[0].split[next[0]].guess);
        const Division *division = division_of(target);
        bool hurried = divider->breadth == 1 && division->cost != UNKNOWN_COST;
        if (hurried || division->floor >= division->cost ||
            budget_exhausted(divider->engine->budget))
            break;
        try_split(target, &lists[kind].split[next[kind]++], limit);
    }
    divider->truncated |= divider->breadth == 1;
    free(lists);
}

// Looks for a plan that costs less than `limit`.
static void solve(DivisionTarget *target, unsigned limit) {
    Divider *divider = target->divider;
    search_exactly(target, limit);
    Division *division = division_of(target);
    limit = MINIMUM(limit, division->cost);
    if (division->floor >= limit || division->in_progress || divider->depth == MAX_DEPTH ||
        (division->breadth == divider->breadth && division->limit >= limit))
        return;
    division->breadth = divider->breadth;
    division->limit = limit;
    division->in_progress = true;
    divider->depth++;
    try_splits(target, limit);
    divider->depth--;
    division_of(target)->in_progress = false;
}

void divide_search(Engine *engine, const Goal *goal, unsigned limit, Finder finder) {
    Divider divider = {.engine = engine, .breadth = 1, .truncated = true};
    DivisionTarget target;
    for (; divider.truncated && divider.breadth <= MAX_SPLITS &&
           !budget_exhausted(engine->budget) && find_target(&divider, goal, &target);
         divider.breadth *= 2) {
        divider.truncated = false;
        unsigned before = division_of(&target)->cost;
        solve(&target, limit);
        Plan plan;
        plan_copy(&plan, &engine->start);
        if (division_of(&target)->cost < before && add_division(division_of(&target), &plan) &&
            finder.accept(finder.context, &plan))
            break;
    }
    for (size_t i = 0; i < divider.divisions.count; i++)
        free(divider.divisions.items[i].nodes);
    free(divider.divisions.items);
    for (size_t i = 0; i < engine->facts.count; i++)
        engine->facts.items[i].division = 0;
}
