// Enumerates small trees of gates in order of cost, keeping one for each value.
#include "solver/logic/circuit_table.h"

int table_push(CircuitSearch *search, GateTable *table, Gate gate) {
    if (ARRAY_PUSH(&table->gates, gate))
        return (int)table->gates.count - 1;
    budget_out_of_memory(search->budget);
    return NO_GATE;
}

void table_offer(CircuitSearch *search, GateTable *table, Gate gate) {
    search->budget->spent += 4;
    gate.bits &= search->rows;
    size_t known = search->seen.count;
    uint32_t number;
    if (!key_table_add(&search->seen, &gate.bits, sizeof gate.bits, &number))
        budget_out_of_memory(search->budget);
    else if (number == known && table->gates.count < TABLE_LIMIT)
        table_push(search, table, gate);
    else if (number == known)
        search->budget->limit = 0; // a table with gaps refutes nothing
}

void table_offer_constants(CircuitSearch *search, GateTable *table, uint8_t cost) {
    for (unsigned choice = 0; choice < 1U << search->problem->classes; choice++) {
        uint64_t bits = 0;
        for (unsigned class = 0; class < search->problem->classes; class ++)
            bits |= choice >> class & 1 ? class_rows(search, class) : 0;
        table_offer(search, table, (Gate){.bits = bits, .kind = GATE_CONSTANT, .cost = cost});
    }
}

static void offer_pair(CircuitSearch *search, GateTable *table, int i, int j, uint8_t cost) {
    uint64_t a = table->gates.items[i].bits;
    uint64_t b = table->gates.items[j].bits;
    const Gate gates[] = {
        {a & b, {i, j}, GATE_AND, 0, cost},      {a | b, {i, j}, GATE_OR, 0, cost},
        {a ^ b, {i, j}, GATE_XOR, 0, cost},      {~a & b, {i, j}, GATE_AND_NOT, 0, cost},
        {~b & a, {j, i}, GATE_AND_NOT, 0, cost},
    };
    for (size_t k = 0; k < LENGTH(gates); k++)
        if (may_use(search, gates[k].kind))
            table_offer(search, table, gates[k]);
}

static void offer_triple(CircuitSearch *search, GateTable *table, const int operand[3],
                         uint8_t cost) {
    uint64_t in[3];
    for (int k = 0; k < 3; k++)
        in[k] = table->gates.items[operand[k]].bits;
    for (int order = 0; may_use(search, GATE_SELECT) && order < 6; order++) {
        int third = order / 2;
        int first = (third + 1 + order % 2) % 3;
        int second = 3 - first - third;
        table_offer(search, table,
                    (Gate){(in[first] & in[third]) | (in[second] & ~in[third]),
                           {operand[first], operand[second], operand[third]},
                           GATE_SELECT,
                           0,
                           cost});
    }
    // A ternary user takes a complement for free, so even tables suffice below the top.
    for (unsigned truth = 2; may_use(search, GATE_TERNARY) && truth < 256; truth += 2) {
        uint64_t bits = 0;
        for (unsigned row = 1; row < 8; row++)
            if (truth >> row & 1)
                bits |= minterm(row >> 1, in[0], in[1]) & (row & 1 ? in[2] : ~in[2]);
        table_offer(search, table,
                    (Gate){bits, {operand[0], operand[1], operand[2]}, GATE_TERNARY, truth, cost});
    }
}

static void offer_trees(CircuitSearch *search, GateTable *table, uint8_t cost) {
    int count = (int)table->gates.count;
    bool triples = may_use(search, GATE_SELECT) || may_use(search, GATE_TERNARY);
    if (cost == 1 && may_use(search, GATE_CONSTANT))
        table_offer_constants(search, table, 1);
    for (int k = 0; k < count; k++) {
        for (int j = 0; j < k && cost_at(table, j) + cost_at(table, k) < cost; j++) {
            if (!budget_spend(search->budget, 1))
                return;
            unsigned rest = cost - 1 - cost_at(table, j) - cost_at(table, k);
            if (rest == 0)
                offer_pair(search, table, j, k, cost);
            for (int i = 0; triples && i < j && cost_at(table, i) <= rest; i++)
                if (cost_at(table, i) == rest)
                    offer_triple(search, table, (int[]){i, j, k}, cost);
        }
    }
}

void table_fill(CircuitSearch *search, GateTable *table, unsigned max_cost) {
    key_table_clear(&search->seen);
    table->gates.count = 0;
    for (int i = 0; i < table->free_count; i++)
        table_offer(search, table, table->gates.items[i]);
    for (unsigned cost = 1; cost <= max_cost; cost++)
        offer_trees(search, table, (uint8_t)cost);
    table->table_count = (int)table->gates.count;
}
