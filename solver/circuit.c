// A circuit is a prefix that holds every shared gate, and a tree on top of it. Prefixes are
// enumerated forwards. A tree is solved backwards: all operands of a gate but the costliest come
// from a table of small trees, and the costliest becomes a goal with don't-cares.
#include "solver/circuit.h"

#include "semantics/term.h"
#include "support/random.h"

#include <string.h>

enum { NONE = -1, TABLE_LIMIT = 1 << 16, SLOTS = 1 << 18 };

// Free values, then distinct trees over them in order of cost.
typedef struct {
    ARRAY(Gate) gates;
    int free_count, table_count;
} Table;

typedef struct {
    const CircuitProblem *problem;
    Allowance *allowance;
    Circuit *circuit;
    uint64_t rows;
    Table table[CIRCUIT_MAX_COST + 1]; // for each length of prefix
    struct {
        uint64_t bits;
        uint32_t stamp;
    } seen[SLOTS];
    uint32_t stamp;
    bool out_of_memory;
} Solver;

static bool has(const Solver *solver, GateKind kind) {
    return solver->problem->kinds >> kind & 1;
}

static uint64_t block(const Solver *solver, unsigned class) {
    unsigned size = 1U << solver->problem->variables;
    return low_bits(size) << (class * size);
}

static uint64_t minterm(unsigned index, uint64_t a, uint64_t b) {
    return (index & 2 ? a : ~a) & (index & 1 ? b : ~b);
}

static int push(Solver *solver, Table *table, Gate gate) {
    if (ARRAY_PUSH(&table->gates, gate))
        return (int)table->gates.count - 1;
    solver->out_of_memory = solver->allowance->spent = true;
    return NONE;
}

static void offer(Solver *solver, Table *table, Gate gate) {
    solver->allowance->work += 4;
    gate.bits &= solver->rows;
    size_t slot = scramble(gate.bits) % SLOTS;
    for (; solver->seen[slot].stamp == solver->stamp; slot = (slot + 1) % SLOTS)
        if (solver->seen[slot].bits == gate.bits)
            return;
    if (table->gates.count >= TABLE_LIMIT) {
        solver->allowance->spent = true;
        return;
    }
    solver->seen[slot].bits = gate.bits;
    solver->seen[slot].stamp = solver->stamp;
    push(solver, table, gate);
}

static void offer_constants(Solver *solver, Table *table, uint8_t cost) {
    for (unsigned choice = 0; choice < 1U << solver->problem->classes; choice++) {
        uint64_t bits = 0;
        for (unsigned class = 0; class < solver->problem->classes; class ++)
            bits |= choice >> class & 1 ? block(solver, class) : 0;
        offer(solver, table, (Gate){.bits = bits, .kind = GATE_CONSTANT, .cost = cost});
    }
}

static void offer_pair(Solver *solver, Table *table, int i, int j, uint8_t cost) {
    uint64_t a = table->gates.items[i].bits;
    uint64_t b = table->gates.items[j].bits;
    const Gate gates[] = {
        {a & b, {i, j}, GATE_AND, 0, cost},      {a | b, {i, j}, GATE_OR, 0, cost},
        {a ^ b, {i, j}, GATE_XOR, 0, cost},      {~a & b, {i, j}, GATE_AND_NOT, 0, cost},
        {~b & a, {j, i}, GATE_AND_NOT, 0, cost},
    };
    for (size_t k = 0; k < LENGTH(gates); k++)
        if (has(solver, gates[k].kind))
            offer(solver, table, gates[k]);
}

static void offer_triple(Solver *solver, Table *table, const int operand[3], uint8_t cost) {
    uint64_t in[3];
    for (int k = 0; k < 3; k++)
        in[k] = table->gates.items[operand[k]].bits;
    for (int order = 0; has(solver, GATE_SELECT) && order < 6; order++) {
        int third = order / 2;
        int first = (third + 1 + order % 2) % 3;
        int second = 3 - first - third;
        offer(solver, table,
              (Gate){(in[first] & in[third]) | (in[second] & ~in[third]),
                     {operand[first], operand[second], operand[third]},
                     GATE_SELECT,
                     0,
                     cost});
    }
    // A ternary user takes a complement for free, so even tables suffice below the top.
    for (unsigned truth = 2; has(solver, GATE_TERNARY) && truth < 256; truth += 2) {
        uint64_t bits = 0;
        for (unsigned row = 1; row < 8; row++)
            if (truth >> row & 1)
                bits |= minterm(row >> 1, in[0], in[1]) & (row & 1 ? in[2] : ~in[2]);
        offer(solver, table,
              (Gate){bits, {operand[0], operand[1], operand[2]}, GATE_TERNARY, truth, cost});
    }
}

static unsigned cost_at(const Table *table, int index) {
    return table->gates.items[index].cost;
}

static void offer_trees(Solver *solver, Table *table, uint8_t cost) {
    int count = (int)table->gates.count;
    bool triples = has(solver, GATE_SELECT) || has(solver, GATE_TERNARY);
    if (cost == 1 && has(solver, GATE_CONSTANT))
        offer_constants(solver, table, 1);
    for (int k = 0; k < count; k++) {
        for (int j = 0; j < k && cost_at(table, j) + cost_at(table, k) < cost; j++) {
            if (!allowance_spend(solver->allowance, 1))
                return;
            unsigned rest = cost - 1 - cost_at(table, j) - cost_at(table, k);
            if (rest == 0)
                offer_pair(solver, table, j, k, cost);
            for (int i = 0; triples && i < j && cost_at(table, i) <= rest; i++)
                if (cost_at(table, i) == rest)
                    offer_triple(solver, table, (int[]){i, j, k}, cost);
        }
    }
}

// Lists the trees up to a cost, over the free values already in the table.
static void fill_table(Solver *solver, Table *table, unsigned max_cost) {
    solver->stamp++;
    table->gates.count = 0;
    for (int i = 0; i < table->free_count; i++)
        offer(solver, table, table->gates.items[i]);
    for (unsigned cost = 1; cost <= max_cost; cost++)
        offer_trees(solver, table, (uint8_t)cost);
    table->table_count = (int)table->gates.count;
}

typedef struct {
    uint64_t bits, care;
} Goal;

static int solve(Solver *solver, Table *table, Goal goal, unsigned budget);

// Solves for the gate's one operand that is NONE, then adds the gate.
static int solve_operand(Solver *solver, Table *table, Gate gate, Goal goal, unsigned budget) {
    int operand = solve(solver, table, goal, budget);
    if (operand == NONE)
        return NONE;
    for (int k = 0; k < 3; k++)
        if (gate.operand[k] == NONE)
            gate.operand[k] = operand;
    return push(solver, table, gate);
}

static int solve_constant(Solver *solver, Table *table, Goal goal) {
    uint64_t bits = 0;
    for (unsigned class = 0; class < solver->problem->classes; class ++)
        if (goal.bits & goal.care & block(solver, class))
            bits |= block(solver, class);
    if ((bits ^ goal.bits) & goal.care)
        return NONE;
    return push(solver, table, (Gate){.bits = bits, .kind = GATE_CONSTANT});
}

static int solve_binary(Solver *solver, Table *table, Goal goal, int known, unsigned budget) {
    uint64_t a = table->gates.items[known].bits;
    uint64_t ones = goal.bits & goal.care;
    uint64_t zeros = ~goal.bits & goal.care;
    const struct {
        GateKind kind;
        bool known_second;
        uint64_t conflict;
        Goal rest;
    } ways[] = {
        {GATE_AND, true, ones & ~a, {goal.bits, goal.care & a}},
        {GATE_OR, true, zeros & a, {goal.bits, goal.care & ~a}},
        {GATE_XOR, true, 0, {goal.bits ^ a, goal.care}},
        {GATE_AND_NOT, true, ones & ~a, {~goal.bits, goal.care & a}},
        {GATE_AND_NOT, false, ones & a, {goal.bits, goal.care & ~a}},
    };
    for (size_t i = 0; i < LENGTH(ways); i++) {
        if (ways[i].conflict || !has(solver, ways[i].kind))
            continue;
        Gate gate = {.kind = ways[i].kind, .operand = {NONE, NONE}};
        gate.operand[ways[i].known_second] = known;
        int found = solve_operand(solver, table, gate, ways[i].rest, budget);
        if (found != NONE)
            return found;
    }
    return NONE;
}

static int solve_select(Solver *solver, Table *table, Goal goal, int i, int j, unsigned budget) {
    uint64_t a = table->gates.items[i].bits;
    uint64_t b = table->gates.items[j].bits;
    uint64_t wrong = (a ^ goal.bits) & goal.care;
    int found = NONE;
    if (!(wrong & b))
        found = solve_operand(solver, table, (Gate){.kind = GATE_SELECT, .operand = {i, NONE, j}},
                              (Goal){goal.bits, goal.care & ~b}, budget);
    if (found == NONE && !(wrong & ~b))
        found = solve_operand(solver, table, (Gate){.kind = GATE_SELECT, .operand = {NONE, i, j}},
                              (Goal){goal.bits, goal.care & b}, budget);
    if (found == NONE && !(wrong & ~(a ^ b)))
        found = solve_operand(solver, table, (Gate){.kind = GATE_SELECT, .operand = {i, j, NONE}},
                              (Goal){~wrong, goal.care & (a ^ b)}, budget);
    return found;
}

// Within each minterm of the known operands, the result is constant, or the third operand, or its
// complement.
static int solve_ternary(Solver *solver, Table *table, Goal goal, int i, int j, unsigned budget) {
    uint64_t part[4];
    unsigned mixed = 0;
    for (unsigned m = 0; m < 4; m++) {
        part[m] = goal.care & minterm(m, table->gates.items[i].bits, table->gates.items[j].bits);
        mixed |= (unsigned)((part[m] & goal.bits) && (part[m] & ~goal.bits)) << m;
    }
    for (unsigned inverted = 0; inverted < 16; inverted++) {
        if (inverted & ~mixed)
            continue;
        Gate gate = {.kind = GATE_TERNARY, .operand = {i, j, NONE}};
        Goal rest = {goal.bits, 0};
        for (unsigned m = 0; m < 4; m++) {
            unsigned pair = part[m] & goal.bits ? 3 : 0;
            if (mixed >> m & 1) {
                pair = inverted >> m & 1 ? 1 : 2;
                rest.care |= part[m];
                rest.bits ^= pair == 1 ? part[m] : 0;
            }
            gate.table |= pair << 2 * m;
        }
        int found = solve_operand(solver, table, gate, rest, budget);
        if (found != NONE)
            return found;
    }
    return NONE;
}

static int solve_triples(Solver *solver, Table *table, Goal goal, unsigned budget) {
    int found = NONE;
    for (int j = 0; found == NONE && j < table->table_count && 2 * cost_at(table, j) < budget;
         j++) {
        for (int i = 0; found == NONE && i <= j; i++) {
            unsigned known = cost_at(table, i) + cost_at(table, j);
            if (known + cost_at(table, j) >= budget || !allowance_spend(solver->allowance, 8))
                break;
            unsigned rest = budget - 1 - known;
            if (has(solver, GATE_TERNARY))
                found = solve_ternary(solver, table, goal, i, j, rest);
            else if ((found = solve_select(solver, table, goal, i, j, rest)) == NONE)
                found = solve_select(solver, table, goal, j, i, rest);
        }
    }
    return found;
}

// A tree that costs at most `budget`.
static int solve(Solver *solver, Table *table, Goal goal, unsigned budget) {
    if (!allowance_spend(solver->allowance, 4 + table->free_count))
        return NONE;
    for (int i = 0; i < table->free_count; i++)
        if (!((table->gates.items[i].bits ^ goal.bits) & goal.care))
            return i;
    if (budget == 0)
        return NONE;
    int found = has(solver, GATE_CONSTANT) ? solve_constant(solver, table, goal) : NONE;
    for (int i = 0; found == NONE && i < table->table_count && 2 * cost_at(table, i) < budget; i++)
        found = solve_binary(solver, table, goal, i, budget - 1 - cost_at(table, i));
    if (found == NONE && (has(solver, GATE_SELECT) || has(solver, GATE_TERNARY)))
        found = solve_triples(solver, table, goal, budget);
    return found;
}

static int export_gate(const Table *table, int index, Circuit *circuit) {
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
static bool is_in_order(const Table *table, const Gate *gate) {
    int last = table->free_count - 1;
    for (unsigned k = 0; k < gate_operands(gate->kind); k++)
        if (gate->operand[k] == last)
            return true;
    return gate->bits > table->gates.items[last].bits;
}

// Extends the prefix from `length` to `wanted` gates, then tries a tree on it.
static bool try_prefixes(Solver *solver, unsigned length, unsigned wanted, unsigned tree_cost) {
    Table *table = &solver->table[length];
    if (length == wanted) {
        fill_table(solver, table, tree_cost ? (tree_cost - 1) / 2 : 0);
        int found = solve(solver, table, (Goal){solver->problem->target, solver->rows}, tree_cost);
        if (found != NONE) {
            solver->circuit->count = (int)solver->problem->variables;
            solver->circuit->output = export_gate(table, found, solver->circuit);
        }
        return found != NONE;
    }
    fill_table(solver, table, 1);
    Table *next = table + 1;
    next->gates.count = 0;
    next->free_count = table->free_count + 1;
    for (int i = 0; i < next->free_count; i++)
        push(solver, next, i < table->free_count ? table->gates.items[i] : (Gate){0});
    for (int i = table->free_count; i < table->table_count && !solver->allowance->spent; i++) {
        if (length > 0 && !is_in_order(table, &table->gates.items[i]))
            continue;
        next->gates.items[table->free_count] = table->gates.items[i];
        next->gates.items[table->free_count].cost = 0;
        if (try_prefixes(solver, length + 1, wanted, tree_cost))
            return true;
    }
    return false;
}

static void add_free_values(Solver *solver) {
    const CircuitProblem *problem = solver->problem;
    Table *table = &solver->table[0];
    solver->stamp++;
    for (unsigned variable = 0; variable < problem->variables; variable++) {
        Gate input = {.kind = GATE_INPUT};
        for (unsigned row = 0; row < problem->classes << problem->variables; row++)
            input.bits |= (uint64_t)(row >> variable & 1) << row;
        offer(solver, table, input);
        solver->circuit->gate[variable] = input;
    }
    if (problem->free_constants && has(solver, GATE_CONSTANT))
        offer_constants(solver, table, 0);
    table->free_count = (int)table->gates.count;
}

// The last shared gate has two users. If they were the whole tree, it would be a function of two
// values, which one gate gives when all the binary gates are there and nothing else is.
static unsigned least_tree_over_prefix(const Solver *solver) {
    return (solver->problem->kinds & ~(1U << GATE_CONSTANT)) == GATES_BINARY ? 3 : 2;
}

static bool try_shared(Solver *solver, unsigned cost) {
    for (unsigned length = 1; length + least_tree_over_prefix(solver) <= cost; length++)
        if (try_prefixes(solver, 0, length, cost - length))
            return true;
    return false;
}

// Trees are quick to find and seldom beaten, so they get half of the budget first.
static void deepen(Solver *solver, unsigned limit) {
    Allowance *allowance = solver->allowance;
    double whole = allowance->limit;
    allowance->limit /= 2;
    unsigned no_tree_below = 0;
    while (no_tree_below < limit && !try_prefixes(solver, 0, 0, no_tree_below) && !allowance->spent)
        no_tree_below++;
    allowance->limit = whole;
    allowance->spent = solver->out_of_memory;
    unsigned cost = 0;
    while (cost < no_tree_below && !try_shared(solver, cost) && !allowance->spent)
        cost++;
    solver->circuit->lower_bound = cost;
}

bool circuit_search(const CircuitProblem *problem, unsigned limit, Allowance *allowance,
                    Circuit *circuit) {
    Solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return false;
    *circuit = (Circuit){.output = NONE};
    solver->problem = problem;
    solver->allowance = allowance;
    solver->circuit = circuit;
    solver->rows = low_bits(problem->classes << problem->variables);
    add_free_values(solver);
    deepen(solver, MINIMUM(limit, CIRCUIT_MAX_COST + 1U));
    bool enough_memory = !solver->out_of_memory;
    for (size_t i = 0; i < LENGTH(solver->table); i++)
        free(solver->table[i].gates.items);
    free(solver);
    return enough_memory;
}
