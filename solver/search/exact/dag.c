// Searches backwards for sequences that share values.
//
// The state is a set of open goals. One of them is the last instruction left to place, so all its
// users are known and its demands are complete; each of its operands is then met by a given node,
// merged into another open goal, or opened. That reaches every sequence. To reach each only once,
// goals that are passed over as "last" stay frozen until they gain a user.
#include "solver/search/exact/invert.h"

#include <string.h>

enum { MAX_DEPTH = 24, MAX_DEAD_ENDS = 1 << 21, REMEMBER_FROM = 3 };

// Open goals have names from FIRST_NODE up, and lower names are given nodes.
typedef struct {
    Goal goal[MAX_OPEN_GOALS];
    uint8_t name[MAX_OPEN_GOALS];
    uint8_t floor[MAX_OPEN_GOALS]; // a proven floor on the goal's own cost
    unsigned count, cost_limit, next_name, depth;
    unsigned frozen, exact; // a bit per goal; `exact` where the floor is the cost
} DagState;

typedef struct {
    const Move *move;
    const Goal *goal;
    uint8_t name, operand[2];
} Placed;

typedef struct {
    Engine *engine;
    Finder finder;
    Placed placed[MAX_DEPTH];
} Dag;

// The goal being placed, and the state without it.
typedef struct {
    Dag *dag;
    DagState rest;
    uint8_t name;
} Expansion;

typedef struct {
    GoalId goal[MAX_OPEN_GOALS - 1]; // sorted, doubled, plus 1 if frozen
    uint32_t cost_limit;
} StateKey;

static bool solve(Dag *dag, DagState *state);

// Goals end in some order, and the i-th to end has all the later ones still to pay for. So at least
// i + 1 goals must cost no more than i + 1 plus the cost to spare.
static bool floors_fit(const uint8_t *floor, unsigned count, unsigned cost_limit) {
    if (count > cost_limit)
        return false;
    for (unsigned i = 0; i < count; i++) {
        unsigned within = 0;
        for (unsigned k = 0; k < count; k++)
            within += floor[k] <= cost_limit - count + 1 + i;
        if (within <= i)
            return false;
    }
    return true;
}

static bool dag_fits(const Inversion *inversion, unsigned move_cost, NeedLevel first,
                     NeedLevel second) {
    const DagState *rest = &((const Expansion *)inversion->context)->rest;
    uint8_t floor[MAX_OPEN_GOALS + 2];
    unsigned count = rest->count;
    memcpy(floor, rest->floor, sizeof rest->floor);
    if (first != NEED_NOTHING)
        floor[count++] = (uint8_t)first;
    if (second != NEED_NOTHING)
        floor[count++] = (uint8_t)second;
    return move_cost <= rest->cost_limit && floors_fit(floor, count, rest->cost_limit - move_cost);
}

// Raises floors, cheapest test first, for as long as they might rule the state out.
static bool may_fit(Engine *engine, DagState *state) {
    if (!floors_fit(state->floor, state->count, state->cost_limit))
        return false;
    unsigned spare = state->cost_limit - state->count;
    for (unsigned level = 1; level <= 2; level++) {
        if (level == 2 && (spare >= 2 || (state->count == 1 && spare == 0)))
            break;
        for (unsigned i = 0; i < state->count; i++) {
            if (state->floor[i] != level || state->exact >> i & 1)
                continue;
            if (level == 1 ? one_steps_find(engine, &state->goal[i]) != NULL
                           : tree_cost(engine, &state->goal[i], 2) <= 2) {
                state->exact |= 1U << i;
                continue;
            }
            state->floor[i]++;
            if (!floors_fit(state->floor, state->count, state->cost_limit))
                return false;
        }
    }
    return true;
}

// Every open goal is a tree within the limit, so the plan is complete.
static bool offer(const Dag *dag, const DagState *state) {
    Plan plan;
    plan_copy(&plan, &dag->engine->start);
    uint8_t node[FIRST_NODE + 2 * MAX_DEPTH + 1] = {NODE_A, NODE_B, NODE_ZERO};
    for (unsigned i = 0; i < state->count; i++) {
        if (!tree_add(dag->engine, &state->goal[i], &plan))
            return false;
        node[state->name[i]] = (uint8_t)plan.result;
    }
    for (unsigned i = state->depth; i-- > 0;) {
        const Placed *placed = &dag->placed[i];
        if (!plan_add(&plan, placed->move, node[placed->operand[0]], node[placed->operand[1]],
                      placed->goal))
            return false;
        node[placed->name] = (uint8_t)plan.result;
    }
    return dag->finder.accept(dag->finder.context, &plan);
}

static void copy_state(DagState *copy, const DagState *state) {
    memcpy(copy->goal, state->goal, state->count * sizeof *state->goal);
    memcpy(copy->name, state->name, sizeof *state - offsetof(DagState, name));
}

// `binding` is a bit of Inversion's bindings, or NEW_GOAL. Returns the operand's name.
enum { NEW_GOAL = MAX_HOLDERS + MAX_OPEN_GOALS - 1 };
static uint8_t bind_operand(DagState *state, const Goal *operand, unsigned binding) {
    if (binding < FIRST_NODE)
        return (uint8_t)binding;
    unsigned i = binding == NEW_GOAL ? state->count++ : binding - MAX_HOLDERS;
    if (binding == NEW_GOAL) {
        state->goal[i] = *operand;
        state->name[i] = (uint8_t)state->next_name++;
        state->floor[i] = 1;
    } else if (!goal_implies(&state->goal[i], operand)) {
        goal_merge(&state->goal[i], operand);
        state->exact &= ~(1U << i);
    }
    state->frozen &= ~(1U << i);
    return state->name[i];
}

// A given node that meets an operand is always the best choice.
static Bindings choices_of(Bindings bindings) {
    return bindings & NODE_BINDINGS ? bindings & -bindings : bindings | (Bindings)1 << NEW_GOAL;
}

static bool dag_visit(Inversion *inversion, const Move *move, const Goal operand[2],
                      const Bindings bindings[2]) {
    const Expansion *expansion = inversion->context;
    const DagState *rest = &expansion->rest;
    Dag *dag = expansion->dag;
    unsigned cost_limit = rest->cost_limit - move->cost;
    FOR_EACH_BIT(first, choices_of(bindings[0])) {
        FOR_EACH_BIT(second, choices_of(bindings[1])) {
            unsigned count = rest->count + (first == NEW_GOAL) + (second == NEW_GOAL);
            if (count > cost_limit ||
                (move->operand_count == 2 && first == second && first != NEW_GOAL))
                continue;
            if (count >= MAX_OPEN_GOALS || rest->depth == MAX_DEPTH) {
                dag->engine->incomplete = true;
                continue;
            }
            DagState next;
            copy_state(&next, rest);
            next.cost_limit = cost_limit;
            Placed *placed = &dag->placed[next.depth++];
            *placed = (Placed){move, inversion->goal, expansion->name, {0, 0}};
            placed->operand[0] = bind_operand(&next, &operand[0], first);
            placed->operand[1] = bind_operand(&next, &operand[1], second);
            if (solve(dag, &next))
                return true;
        }
    }
    return false;
}

static unsigned without_bit(unsigned bits, unsigned position) {
    return (bits & ((1U << position) - 1)) | bits >> (position + 1) << position;
}

static bool place_last(Dag *dag, const DagState *state, unsigned last) {
    Expansion expansion = {.dag = dag, .name = state->name[last]};
    DagState *rest = &expansion.rest;
    copy_state(rest, state);
    for (unsigned i = last; i + 1 < state->count; i++) {
        rest->goal[i] = state->goal[i + 1];
        rest->name[i] = state->name[i + 1];
        rest->floor[i] = state->floor[i + 1];
    }
    rest->count--;
    rest->exact = without_bit(state->exact, last);
    rest->frozen = without_bit(state->frozen, last) | ((1U << last) - 1);
    Inversion inversion = {.engine = dag->engine,
                           .goal = &state->goal[last],
                           .open = rest->goal,
                           .open_count = rest->count,
                           .fits = dag_fits,
                           .visit = dag_visit,
                           .context = &expansion};
    return invert(&inversion);
}

static bool key_of(Engine *engine, const DagState *state, StateKey *key) {
    memset(key, 0xFF, sizeof *key);
    key->cost_limit = state->cost_limit;
    for (unsigned i = 0; i < state->count; i++) {
        GoalId id;
        if (!engine_goal_id(engine, &state->goal[i], &id))
            return false;
        unsigned position = i;
        id = 2 * id + (state->frozen >> i & 1);
        for (; position > 0 && key->goal[position - 1] > id; position--)
            key->goal[position] = key->goal[position - 1];
        key->goal[position] = id;
    }
    return true;
}

static bool solve(Dag *dag, DagState *state) {
    Engine *engine = dag->engine;
    unsigned all = (1U << state->count) - 1, total = 0;
    if ((state->count > 0 && state->frozen == all) || !budget_spend(engine->budget, 3) ||
        !may_fit(engine, state))
        return false;
    for (unsigned i = 0; i < state->count; i++)
        total += state->floor[i];
    if (state->exact == all && total <= state->cost_limit) {
        // A sequence exists here, so the level is not refuted, whatever becomes of its plan.
        engine->incomplete = true;
        return offer(dag, state);
    }

    StateKey key;
    bool remembered = state->cost_limit >= REMEMBER_FROM;
    if (remembered && (!key_of(engine, state, &key) ||
                       key_table_find(&engine->dead_ends, &key, sizeof key, NULL)))
        return false;
    for (unsigned last = 0; last < state->count; last++)
        if (!(state->frozen >> last & 1) && place_last(dag, state, last))
            return true;
    uint32_t ignored;
    if (remembered && !budget_exhausted(engine->budget) &&
        engine->dead_ends.count < MAX_DEAD_ENDS &&
        !key_table_add(&engine->dead_ends, &key, sizeof key, &ignored))
        budget_out_of_memory(engine->budget);
    return false;
}

bool dag_search(Engine *engine, const Goal *goal, unsigned cost_limit, Finder finder) {
    Dag dag = {.engine = engine, .finder = finder};
    DagState state = {.cost_limit = cost_limit, .next_name = FIRST_NODE};
    bind_operand(&state, goal, NEW_GOAL);
    return solve(&dag, &state);
}
