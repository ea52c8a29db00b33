// The table of an expression's operations, and small questions about expressions.
#include "jobs/sweep/expression/expression.h"

#include "support/array.h"
#include "support/bits.h"
#include "support/random.h"

const NodeTraits *node_traits(NodeKind kind) {
    static const NodeTraits traits[NODE_KIND_COUNT] = {
        [NODE_INPUT] = {"input", NULL, 0, NULL, false},
        [NODE_BITS] = {"bits", NULL, 0, NULL, false},
        [NODE_CONSTANT] = {"constant", NULL, 0, NULL, false},
        [NODE_SHUFFLE] = {"shuffle", NULL, 2, NULL, false},
        [NODE_BITCAST] = {"bitcast", NULL, 1, NULL, false},
        [NODE_SUM] = {"sum", "sum", 1, NULL, false},
        [NODE_ZEXT] = {"zext", "extend", 1, NULL, false},
        [NODE_SEXT] = {"sext", "extend", 1, NULL, true},
        [NODE_TRUNC] = {"trunc", "truncate", 1, NULL, false},
        [NODE_SELECT] = {"select", "select", 3, NULL, false},
        [NODE_ADD] = {"add", "add", 2, "+", false},
        [NODE_SUB] = {"sub", "add", 2, "-", false},
        [NODE_MUL] = {"mul", "multiply", 2, "*", false},
        [NODE_AND] = {"and", "logic", 2, "&", false},
        [NODE_OR] = {"or", "logic", 2, "|", false},
        [NODE_XOR] = {"xor", "logic", 2, "^", false},
        [NODE_SHL] = {"shl", "shift", 2, "<<", false},
        [NODE_LSHR] = {"lshr", "shift", 2, ">>", false},
        [NODE_ASHR] = {"ashr", "shift", 2, ">>", true},
        [NODE_EQ] = {"eq", "compare", 2, "==", false},
        [NODE_NE] = {"ne", "compare", 2, "!=", false},
        [NODE_ULT] = {"ult", "compare", 2, "<", false},
        [NODE_ULE] = {"ule", "compare", 2, "<=", false},
        [NODE_UGT] = {"ugt", "compare", 2, ">", false},
        [NODE_UGE] = {"uge", "compare", 2, ">=", false},
        [NODE_SLT] = {"slt", "compare", 2, "<", true},
        [NODE_SLE] = {"sle", "compare", 2, "<=", true},
        [NODE_SGT] = {"sgt", "compare", 2, ">", true},
        [NODE_SGE] = {"sge", "compare", 2, ">=", true},
        [NODE_SMIN] = {"smin", "clamp", 2, NULL, true},
        [NODE_SMAX] = {"smax", "clamp", 2, NULL, true},
        [NODE_UMIN] = {"umin", "clamp", 2, NULL, false},
        [NODE_UMAX] = {"umax", "clamp", 2, NULL, false},
        [NODE_UADD_SAT] = {"uadd.sat", "saturate", 2, NULL, false},
        [NODE_USUB_SAT] = {"usub.sat", "saturate", 2, NULL, false},
        [NODE_SADD_SAT] = {"sadd.sat", "saturate", 2, NULL, true},
        [NODE_SSUB_SAT] = {"ssub.sat", "saturate", 2, NULL, true},
        [NODE_ABS] = {"abs", "absolute", 1, NULL, true},
        [NODE_FSHL] = {"fshl", "funnel", 3, NULL, false},
        [NODE_FSHR] = {"fshr", "funnel", 3, NULL, false},
        [NODE_CTPOP] = {"ctpop", "bits", 1, NULL, false},
        [NODE_BITREVERSE] = {"bitreverse", "bits", 1, NULL, false},
    };
    return &traits[kind];
}

uint64_t node_constant_lane(const ExpressionNode *constant, unsigned lane) {
    return constant->value[constant->lane[lane]] & low_bits(constant->type.lane_bits);
}

bool node_is_splat(const ExpressionNode *node) {
    bool is_splat = node->kind == NODE_CONSTANT;
    for (unsigned lane = 1; is_splat && lane < node->type.lanes; lane++)
        is_splat = node_constant_lane(node, lane) == node_constant_lane(node, 0);
    return is_splat;
}

bool node_is_small_count(const ExpressionNode *node) {
    bool is_small = node->kind == NODE_CONSTANT;
    for (unsigned lane = 0; is_small && lane < node->type.lanes; lane++)
        is_small = node_constant_lane(node, lane) < node->type.lane_bits;
    return is_small;
}

bool shuffle_has_one_source(const CaseExpression *expression, const ExpressionNode *shuffle) {
    bool has_one = shuffle->operand[0] == shuffle->operand[1];
    for (unsigned lane = 0; has_one && lane < shuffle->type.lanes; lane++)
        has_one = shuffle->lane[lane] < (int)expression->node[shuffle->operand[0]].type.lanes;
    return has_one;
}

unsigned place_alignment(OperandPlace place, VectorType type) {
    return place == OPERAND_ALIGNED     ? type_bytes(type)
           : place == OPERAND_BROADCAST ? type.lane_bits / 8
                                        : 1;
}

unsigned expression_inputs(const CaseExpression *expression, unsigned count) {
    unsigned inputs = 0;
    for (unsigned i = 0; i < count; i++)
        inputs += expression->node[i].kind == NODE_INPUT;
    return inputs;
}

unsigned expression_mask_bits(const CaseExpression *expression) {
    unsigned bits = 0;
    for (unsigned i = 0; i < expression->count; i++)
        if (expression->node[i].kind == NODE_BITS)
            bits = MAXIMUM(bits, MAXIMUM(8, expression->node[i].type.lanes));
    return bits;
}

void expression_prune(CaseExpression *expression, NodeIndex result) {
    bool needed[EXPRESSION_MAX_NODES] = {0};
    needed[result] = true;
    for (unsigned i = result + 1U; i-- > 0;) {
        const ExpressionNode *node = &expression->node[i];
        for (unsigned j = 0; needed[i] && j < node_traits(node->kind)->operand_count; j++)
            needed[node->operand[j]] = true;
    }
    NodeIndex moved[EXPRESSION_MAX_NODES] = {0};
    expression->count = 0;
    for (unsigned i = 0; i <= result; i++) {
        if (!needed[i])
            continue;
        ExpressionNode node = expression->node[i];
        for (unsigned j = 0; j < node_traits(node.kind)->operand_count; j++)
            node.operand[j] = moved[node.operand[j]];
        moved[i] = (NodeIndex)expression->count;
        expression->node[expression->count++] = node;
    }
}

void expression_limit_registers(CaseExpression *expression, unsigned least, unsigned most) {
    for (unsigned i = 0; i < expression->count; i++) {
        ExpressionNode *node = &expression->node[i];
        if (type_bytes(node->type) >= least && type_bytes(node->type) <= most)
            continue;
        if (node->kind == NODE_INPUT && node->place == OPERAND_REGISTER)
            node->place = OPERAND_UNALIGNED;
        if (i + 1 == expression->count && expression->result == OPERAND_REGISTER)
            expression->result = OPERAND_UNALIGNED;
    }
}

uint64_t expression_hash(const CaseExpression *expression) {
    uint64_t hash = scramble(expression->result << 1 | expression->in_loops);
    for (unsigned i = 0; i < expression->count; i++) {
        const ExpressionNode *node = &expression->node[i];
        const uint64_t fields[] = {node->kind,       node->type.kind,  node->type.lane_bits,
                                   node->type.lanes, node->operand[0], node->operand[1],
                                   node->operand[2], node->place,      node->no_signed_wrap};
        for (size_t field = 0; field < LENGTH(fields); field++)
            hash = scramble(hash + fields[field] + 1);
        for (unsigned lane = 0; node->kind == NODE_CONSTANT && lane < node->type.lanes; lane++)
            hash = scramble(hash + node_constant_lane(node, lane));
        for (unsigned lane = 0; node->kind == NODE_SHUFFLE && lane < node->type.lanes; lane++)
            hash = scramble(hash + (uint8_t)node->lane[lane]);
    }
    return hash;
}
