// The state of a circuit search, and its tables of small trees.
#ifndef VSHUF_SOLVER_LOGIC_CIRCUIT_TABLE_H
#define VSHUF_SOLVER_LOGIC_CIRCUIT_TABLE_H

#include "solver/logic/circuit.h"
#include "support/bits.h"
#include "support/key_table.h"

enum { NO_GATE = -1, TABLE_LIMIT = 1 << 16 };

// Free values, then distinct trees over them in order of cost.
typedef struct {
    ARRAY(Gate) gates;
    int free_count, table_count;
} GateTable;

typedef struct {
    const CircuitProblem *problem;
    Budget *budget;
    Circuit *circuit;
    uint64_t rows;
    GateTable table[CIRCUIT_MAX_COST + 1]; // for each length of prefix
    KeyTable seen;                         // the values in the table being filled
} CircuitSearch;

static inline bool may_use(const CircuitSearch *search, GateKind kind) {
    return search->problem->kinds >> kind & 1;
}

static inline uint64_t class_rows(const CircuitSearch *search, unsigned class) {
    unsigned size = 1U << search->problem->variables;
    return low_bits(size) << (class * size);
}

static inline uint64_t minterm(unsigned index, uint64_t a, uint64_t b) {
    return (index & 2 ? a : ~a) & (index & 1 ? b : ~b);
}

static inline unsigned cost_at(const GateTable *table, int index) {
    return table->gates.items[index].cost;
}

// The gate's index, or NO_GATE when memory runs out.
int table_push(CircuitSearch *search, GateTable *table, Gate gate);

// These add only values that the search has not `seen`.
void table_offer(CircuitSearch *search, GateTable *table, Gate gate);
void table_offer_constants(CircuitSearch *search, GateTable *table, uint8_t cost);

// Lists the trees up to a cost, over the free values already in the table.
void table_fill(CircuitSearch *search, GateTable *table, unsigned max_cost);

#endif
