// Proposes simpler forms of an expression: fewer nodes, fewer lanes, and plainer operands.
#include "jobs/sweep/expression/simplify.h"

#include <string.h>

typedef struct {
    const CaseExpression *original;
    CaseExpressions *simpler;
    bool out_of_memory;
} Proposals;

static void propose(Proposals *proposals, CaseExpression expression, unsigned result) {
    expression_prune(&expression, (NodeIndex)result);
    uint64_t hash = expression_hash(&expression);
    unsigned inputs = expression_inputs(&expression, expression.count);
    if (inputs == 0 || inputs > EXPRESSION_MAX_INPUTS ||
        hash == expression_hash(proposals->original))
        return;
    CaseExpressions *list = proposals->simpler;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].count == expression.count && expression_hash(&list->items[i]) == hash)
            return;
    if (!ARRAY_RESERVE(list, list->count + 1)) {
        proposals->out_of_memory = true;
        return;
    }
    size_t place = list->count++;
    while (place > 0 && list->items[place - 1].count > expression.count)
        place--;
    memmove(&list->items[place + 1], &list->items[place],
            (list->count - 1 - place) * sizeof expression);
    list->items[place] = expression;
}

static void propose_node(Proposals *proposals, unsigned index, ExpressionNode node) {
    CaseExpression expression = *proposals->original;
    expression.node[index] = node;
    propose(proposals, expression, expression.count - 1);
}

static void propose_bypass(Proposals *proposals, unsigned index, NodeIndex replacement) {
    CaseExpression expression = *proposals->original;
    if (!types_equal(expression.node[index].type, expression.node[replacement].type))
        return;
    for (unsigned user = index + 1; user < expression.count; user++)
        for (unsigned i = 0; i < node_traits(expression.node[user].kind)->operand_count; i++)
            if (expression.node[user].operand[i] == index)
                expression.node[user].operand[i] = replacement;
    propose(proposals, expression,
            index + 1 == expression.count ? replacement : expression.count - 1);
}

static void propose_plainer_shuffle(Proposals *proposals, unsigned index) {
    const ExpressionNode *node = &proposals->original->node[index];
    int sources = (int)proposals->original->node[node->operand[0]].type.lanes;
    for (unsigned kept = 0; kept < 2; kept++) {
        ExpressionNode plainer = *node;
        plainer.operand[0] = plainer.operand[1] = node->operand[kept];
        for (unsigned lane = 0; lane < node->type.lanes; lane++)
            plainer.lane[lane] = (int8_t)(node->lane[lane] % sources);
        propose_node(proposals, index, plainer);
    }
}

static void propose_for_node(Proposals *proposals, unsigned index) {
    const ExpressionNode *nodes = proposals->original->node, *node = &nodes[index];
    if (node->kind > NODE_CONSTANT && node->type.lane_bits > 1) {
        propose(proposals, *proposals->original, index);
        propose_node(proposals, index, (ExpressionNode){NODE_INPUT, .type = node->type});
    }
    for (unsigned i = 0; i < node_traits(node->kind)->operand_count; i++) {
        const ExpressionNode *operand = &nodes[node->operand[i]];
        propose_bypass(proposals, index, node->operand[i]);
        for (unsigned j = 0; j < node_traits(operand->kind)->operand_count; j++)
            propose_bypass(proposals, index, operand->operand[j]);
    }
    if (node->kind == NODE_SHUFFLE)
        propose_plainer_shuffle(proposals, index);
    ExpressionNode plainer = *node;
    plainer.place = OPERAND_REGISTER;
    plainer.no_signed_wrap = false;
    if (node->kind == NODE_CONSTANT)
        memset(plainer.lane, node->lane[0], sizeof plainer.lane);
    propose_node(proposals, index, plainer);
}

// Every vector keeps its lower half, and every shuffle as much of its pattern as fits.
static void propose_halves(Proposals *proposals) {
    CaseExpression expression = *proposals->original;
    for (unsigned i = 0; i < expression.count; i++) {
        ExpressionNode *node = &expression.node[i];
        if ((node->type.lanes /= 2) < 2)
            return;
        int half = (int)expression.node[node->operand[0]].type.lanes;
        for (unsigned lane = 0; node->kind == NODE_SHUFFLE && lane < node->type.lanes; lane++) {
            int source = (int)node->lane[lane];
            if (source >= 0)
                node->lane[lane] =
                    (int8_t)(source < 2 * half && node->operand[0] != node->operand[1]
                                 ? source
                                 : source / (2 * half) * half + source % half);
        }
    }
    propose(proposals, expression, expression.count - 1);
}

bool expression_simplify(const CaseExpression *expression, CaseExpressions *simpler) {
    Proposals proposals = {expression, simpler, false};
    propose_halves(&proposals);
    for (unsigned i = 0; i < expression->count; i++)
        propose_for_node(&proposals, i);
    CaseExpression plainer = *expression;
    plainer.result = OPERAND_REGISTER;
    propose(&proposals, plainer, plainer.count - 1);
    plainer = *expression;
    plainer.in_loops = false;
    propose(&proposals, plainer, plainer.count - 1);
    return !proposals.out_of_memory;
}
