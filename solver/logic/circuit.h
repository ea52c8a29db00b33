// Exact search for the smallest circuit of bitwise gates, on truth tables of up to 64 rows.
#ifndef VSHUF_SOLVER_LOGIC_CIRCUIT_H
#define VSHUF_SOLVER_LOGIC_CIRCUIT_H

#include "support/array.h"
#include "support/budget.h"

typedef enum {
    GATE_INPUT,
    GATE_CONSTANT,
    GATE_AND,
    GATE_AND_NOT, // ~first & second
    GATE_OR,
    GATE_XOR,
    GATE_SELECT,  // third ? first : second
    GATE_TERNARY, // `table` is vpternlog's immediate
    GATE_KINDS,
} GateKind;

enum { GATES_BINARY = 1 << GATE_AND | 1 << GATE_AND_NOT | 1 << GATE_OR | 1 << GATE_XOR };

typedef struct {
    uint64_t bits;
    int operand[3];
    uint8_t kind, table, cost;
} Gate;

static inline unsigned gate_operands(GateKind kind) {
    return kind >= GATE_SELECT ? 3 : kind >= GATE_AND ? 2 : 0;
}

// The truth table has one block of 2^variables rows for each class of bit positions. A constant is
// any value that is uniform within each block. Gates and constants cost 1 each.
typedef struct {
    unsigned variables, classes;
    uint64_t target;
    unsigned kinds; // a bit for each GateKind that may be used
    bool free_constants;
} CircuitProblem;

enum { CIRCUIT_MAX_CLASSES = 8, CIRCUIT_MAX_COST = 12, CIRCUIT_MAX_GATES = 64 };

// The inputs come first, and operands precede their users.
typedef struct {
    Gate gate[CIRCUIT_MAX_GATES];
    int count, output; // the output is -1 if nothing was found
    unsigned lower_bound;
} Circuit;

// Looks for the cheapest circuit that costs less than `limit`. False when memory runs out.
bool circuit_search(const CircuitProblem *problem, unsigned limit, Budget *budget,
                    Circuit *circuit);

#endif
