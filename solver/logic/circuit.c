// A circuit is a prefix that holds every shared gate, and a tree on top of it. Prefixes are
// enumerated forwards. A tree is solved backwards: all operands of a gate but the costliest come
// from a table of small trees, and the costliest becomes a goal with don't-cares.
#include "solver/logic/circuit.h"

#include "solver/logic/circuit_table.h"

#include <string.h>

typedef struct {
    uint64_t bits, care;
} CircuitGoal;

static int solve(CircuitSearch *search, GateTable *table, CircuitGoal goal, unsigned cost_limit);

// Solves for the gate's one operand that is NO_GATE, then adds the gate.
static int solve_operand(CircuitSearch *search, GateTable *table, Gate gate, CircuitGoal goal,
                         unsigned cost_limit) {
    int operand = solve(search, table, goal, cost_limit);
    if (operand == NO_GATE)
        return NO_GATE;
    for (int k = 0; k < 3; k++)
        if (gate.operand[k] == NO_GATE)
            gate.operand[k] = operand;
    return table_push(search, table, gate);
}

static int solve_constant(CircuitSearch *search, GateTable *table, CircuitGoal goal) {
    uint64_t bits = 0;
    for (unsigned class = 0; class < search->problem->classes; class ++)
        if (goal.bits & goal.care & class_rows(search, class))
            bits |= class_rows(search, class);
    if ((bits ^ goal.bits) & goal.care)
        return NO_GATE;
    return table_push(search, table, (Gate){.bits = bits, .kind = GATE_CONSTANT});
}

static int solve_binary(CircuitSearch *search, GateTable *table, CircuitGoal goal, int known,
                        unsigned cost_limit) {
    uint64_t a = table->gates.items[known].bits;
    uint64_t ones = goal.bits & goal.care;
    uint64_t zeros = ~goal.bits & goal.care;
    const struct {
        GateKind kind;
        bool known_second;
        uint64_t conflict;
        CircuitGoal rest;
    } ways[] = {
        {GATE_AND, true, ones & ~a, {goal.bits, goal.care & a}},
        {GATE_OR, true, zeros & a, {goal.bits, goal.care & ~a}},
        {GATE_XOR, true, 0, {goal.bits ^ a, goal.care}},
        {GATE_AND_NOT, true, ones & ~a, {~goal.bits, goal.care & a}},
        {GATE_AND_NOT, false, ones & a, {goal.bits, goal.care & ~a}},
    };
    for (size_t i = 0; i < LENGTH(ways); i++) {
        if (ways[i].conflict || !may_use(search, ways[i].kind))
            continue;
        Gate gate = {.kind = ways[i].kind, .operand = {NO_GATE, NO_GATE}};
        gate.operand[ways[i].known_second] = known;
        int found = solve_operand(search, table, gate, ways[i].rest, cost_limit);
        if (found != NO_GATE)
            return found;
    }
    return NO_GATE;
}

static int solve_select(CircuitSearch *search, GateTable *table, CircuitGoal goal, int i, int j,
                        unsigned cost_limit) {
    uint64_t a = table->gates.items[i].bits;
    uint64_t b = table->gates.items[j].bits;
    uint64_t wrong = (a ^ goal.bits) & goal.care;
    int found = NO_GATE;
    if (!(wrong & b))
        found =
            solve_operand(search, table, (Gate){.kind = GATE_SELECT, .operand = {i, NO_GATE, j}},
                          (CircuitGoal){goal.bits, goal.care & ~b}, cost_limit);
    if (found == NO_GATE && !(wrong & ~b))
        found =
            solve_operand(search, table, (Gate){.kind = GATE_SELECT, .operand = {NO_GATE, i, j}},
                          (CircuitGoal){goal.bits, goal.care & b}, cost_limit);
    if (found == NO_GATE && !(wrong & ~(a ^ b)))
        found =
            solve_operand(search, table, (Gate){.kind = GATE_SELECT, .operand = {i, j, NO_GATE}},
                          (CircuitGoal){~wrong, goal.care & (a ^ b)}, cost_limit);
    return found;
}

// Within each minterm of the known operands, the result is constant, or the third operand, or its
// complement.
static int solve_ternary(CircuitSearch *search, GateTable *table, CircuitGoal goal, int i, int j,
                         unsigned cost_limit) {
    uint64_t part[4];
    unsigned mixed = 0;
    for (unsigned m = 0; m < 4; m++) {
        part[m] = goal.care & minterm(m, table->gates.items[i].bits, table->gates.items[j].bits);
        mixed |= (unsigned)((part[m] & goal.bits) && (part[m] & ~goal.bits)) << m;
    }
    for (unsigned inverted = 0; inverted < 16; inverted++) {
        if (inverted & ~mixed)
            continue;
        Gate gate = {.kind = GATE_TERNARY, .operand = {i, j, NO_GATE}};
        CircuitGoal rest = {goal.bits, 0};
        for (unsigned m = 0; m < 4; m++) {
            unsigned pair = part[m] & goal.bits ? 3 : 0;
            if (mixed >> m & 1) {
                pair = inverted >> m & 1 ? 1 : 2;
                rest.care |= part[m];
                rest.bits ^= pair == 1 ? part[m] : 0;
            }
            gate.table |= pair << 2 * m;
        }
        int found = solve_operand(search, table, gate, rest, cost_limit);
        if (found != NO_GATE)
            return found;
    }
    return NO_GATE;
}

static int solve_triples(CircuitSearch *search, GateTable *table, CircuitGoal goal,
                         unsigned cost_limit) {
    int found = NO_GATE;
    for (int j = 0;
         found == NO_GATE && j < table->table_count && 2 * cost_at(table, j) < cost_limit; j++) {
        for (int i = 0; found == NO_GATE && i <= j; i++) {
            unsigned known = cost_at(table, i) + cost_at(table, j);
            if (known + cost_at(table, j) >= cost_limit || !budget_spend(search->budget, 8))
                break;
            unsigned rest = cost_limit - 1 - known;
            if (may_use(search, GATE_TERNARY))
                found = solve_ternary(search, table, goal, i, j, rest);
            else if ((found = solve_select(search, table, goal, i, j, rest)) == NO_GATE)
                found = solve_select(search, table, goal, j, i, rest);
        }
    }
    return found;
}

// A tree that costs at most `cost_limit`.
static int solve(CircuitSearch *search, GateTable *table, CircuitGoal goal, unsigned cost_limit) {
    if (!budget_spend(search->budget, 4 + table->free_count))
        return NO_GATE;
    for (int i = 0; i < table->free_count; i++)
        if (!((table->gates.items[i].bits ^ goal.bits) & goal.care))
            return i;
    if (cost_limit == 0)
        return NO_GATE;
    int found = may_use(search, GATE_CONSTANT) ? solve_constant(search, table, goal) : NO_GATE;
    for (int i = 0;
         found == NO_GATE && i < table->table_count && 2 * cost_at(table, i) < cost_limit; i++)
        found = solve_binary(search, table, goal, i, cost_limit - 1 - cost_at(table, i));
    if (found == NO_GATE && (may_use(search, GATE_SELECT) || may_use(search, GATE_TERNARY)))
        found = solve_triples(search, table, goal, cost_limit);
    return found;
}

static int export_gate(const GateTable *table, int index, Circuit *circuit) {
    Gate gate = table->gates.items[index];
    for (unsigned k = 0; k < gate_operands(gate.kind); k++)
        gate.operand[k] = export_gate(table, gate.operand[k], circuit);
    for (int i = 0; i < circuit->count; i++) {
        const Gate *other = &circuit->gate[i];
        if (other->kind == gate.kind && other->bits == gate.bits && other->table == gate.table &&
            memcmp(other->operand, gate.operand, sizeof gate.operand) == 0)
            return i;
    }
    circuit->gate[circuit->count] = gate;
    return circuit->count++;
}

// Of the orders of one prefix, only that which always adds the least available value is tried.
static bool is_in_order(const GateTable *table, const Gate *gate) {
    int last = table->free_count - 1;
    for (unsigned k = 0; k < gate_operands(gate->kind); k++)
        if (gate->operand[k] == last)
            return true;
    return gate->bits > table->gates.items[last].bits;
}

// Extends the prefix from `length` to `wanted` gates, then tries a tree on it.
static bool try_prefixes(CircuitSearch *search, unsigned length, unsigned wanted,
                         unsigned tree_cost) {
    GateTable *table = &search->table[length];
    if (length == wanted) {
        table_fill(search, table, tree_cost ? (tree_cost - 1) / 2 : 0);
        int found =
            solve(search, table, (CircuitGoal){search->problem->target, search->rows}, tree_cost);
        if (found != NO_GATE) {
            search->circuit->count = (int)search->problem->variables;
            search->circuit->output = export_gate(table, found, search->circuit);
        }
        return found != NO_GATE;
    }
    table_fill(search, table, 1);
    GateTable *next = table + 1;
    next->gates.count = 0;
    next->free_count = table->free_count + 1;
    for (int i = 0; i < next->free_count; i++)
        table_push(search, next, i < table->free_count ? table->gates.items[i] : (Gate){0});
    for (int i = table->free_count; i < table->table_count && !budget_exhausted(search->budget);
         i++) {
        if (length > 0 && !is_in_order(table, &table->gates.items[i]))
            continue;
        next->gates.items[table->free_count] = table->gates.items[i];
        next->gates.items[table->free_count].cost = 0;
        if (try_prefixes(search, length + 1, wanted, tree_cost))
            return true;
    }
    return false;
}

static void add_free_values(CircuitSearch *search) {
    const CircuitProblem *problem = search->problem;
    GateTable *table = &search->table[0];
    for (unsigned variable = 0; variable < problem->variables; variable++) {
        Gate input = {.kind = GATE_INPUT};
        for (unsigned row = 0; row < problem->classes << problem->variables; row++)
            input.bits |= (uint64_t)(row >> variable & 1) << row;
        table_offer(search, table, input);
        search->circuit->gate[variable] = input;
    }
    if (problem->free_constants && may_use(search, GATE_CONSTANT))
        table_offer_constants(search, table, 0);
    table->free_count = (int)table->gates.count;
}

// The last shared gate has two users. If they were the whole tree, it would be a function of two
// values, which one gate gives when all the binary gates are there and nothing else is.
static unsigned least_tree_over_prefix(const CircuitSearch *search) {
    return (search->problem->kinds & ~(1U << GATE_CONSTANT)) == GATES_BINARY ? 3 : 2;
}

static bool try_shared(CircuitSearch *search, unsigned cost) {
    for (unsigned length = 1; length + least_tree_over_prefix(search) <= cost; length++)
        if (try_prefixes(search, 0, length, cost - length))
            return true;
    return false;
}

// Trees are quick to find and seldom beaten, so they get half of the budget first.
static void deepen(CircuitSearch *search, unsigned limit) {
    Budget *budget = search->budget;
    uint64_t whole = budget->limit;
    budget->limit /= 2;
    unsigned no_tree_below = 0;
    while (no_tree_below < limit && !try_prefixes(search, 0, 0, no_tree_below) &&
           !budget_exhausted(budget))
        no_tree_below++;
    budget->limit = whole;
    budget->stopped = budget->out_of_memory; // low costs are refuted before the next look;
    unsigned cost = 0;
    while (cost < no_tree_below && !try_shared(search, cost) && !budget_exhausted(budget))
        cost++;
    search->circuit->lower_bound = cost;
}

bool circuit_search(const CircuitProblem *problem, unsigned limit, Budget *budget,
                    Circuit *circuit) {
    *circuit = (Circuit){.output = NO_GATE};
    CircuitSearch search = {problem, budget, circuit,
                            .rows = low_bits(problem->classes << problem->variables)};
    add_free_values(&search);
    deepen(&search, MINIMUM(limit, CIRCUIT_MAX_COST + 1U));
    for (size_t i = 0; i < LENGTH(search.table); i++)
        free(search.table[i].gates.items);
    key_table_free(&search.seen);
    return !budget->out_of_memory;
}
