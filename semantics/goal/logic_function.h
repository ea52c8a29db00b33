// Bitwise functions of a few vectors.
#ifndef VSHUF_SEMANTICS_GOAL_LOGIC_FUNCTION_H
#define VSHUF_SEMANTICS_GOAL_LOGIC_FUNCTION_H

#include "semantics/goal/mask.h"
#include "semantics/term/term.h"

enum { LOGIC_MAX_VARIABLES = 4, LOGIC_MAX_NODES = 1024, LOGIC_NAME_SIZE = 32 };

typedef enum {
    LOGIC_VARIABLE, // argument number `value`
    LOGIC_CONSTANT, // `value` in every lane
    LOGIC_NOT,
    LOGIC_AND,
    LOGIC_OR,
    LOGIC_XOR,
} LogicKind;

typedef struct {
    LogicKind kind;
    uint16_t left, right; // earlier nodes
    uint64_t value;
} LogicNode;

// The last node is the result. The variables are the arguments, in alphabetical order.
typedef struct {
    VectorType type;
    unsigned variable_count, node_count;
    char variable[LOGIC_MAX_VARIABLES][LOGIC_NAME_SIZE];
    LogicNode node[LOGIC_MAX_NODES];
} LogicFunction;

// One lane of the result as written, from that lane of each argument.
Term logic_lane(Terms *terms, const LogicFunction *function, const Term *arguments);

#endif
