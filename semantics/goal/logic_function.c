// Gives a bitwise function its meaning as a term.
#include "semantics/goal/logic_function.h"

Term logic_lane(Terms *terms, const LogicFunction *function, const Term *arguments) {
    Term value[LOGIC_MAX_NODES];
    Term last = NO_TERM;
    for (unsigned i = 0; i < function->node_count; i++) {
        const LogicNode *node = &function->node[i];
        switch (node->kind) {
        case LOGIC_VARIABLE:
            last = arguments[node->value];
            break;
        case LOGIC_CONSTANT:
            last = term_constant(terms, function->type.lane_bits, node->value);
            break;
        case LOGIC_NOT:
            last = term_not(terms, value[node->left]);
            break;
        case LOGIC_AND:
            last = term_and(terms, value[node->left], value[node->right]);
            break;
        case LOGIC_OR:
            last = term_or(terms, value[node->left], value[node->right]);
            break;
        case LOGIC_XOR:
            last = term_xor(terms, value[node->left], value[node->right]);
            break;
        }
        value[i] = last;
    }
    return last;
}
