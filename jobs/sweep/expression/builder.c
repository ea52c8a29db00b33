// Appends nodes to an expression, and spells intrinsics out.
#include "jobs/sweep/expression/builder.h"

#include "support/bits.h"

enum { LARGEST_VECTOR_BYTES = 256 };

VectorType built_type(const ExpressionBuilder *builder, NodeIndex node) {
    return builder->expression->node[node].type;
}

NodeIndex build_node(ExpressionBuilder *builder, ExpressionNode node) {
    CaseExpression *expression = builder->expression;
    builder->failed |= expression->count == EXPRESSION_MAX_NODES || node.type.lanes < 2 ||
                       node.type.lanes > MASK_MAX_LANES || node.type.lane_bits > 64 ||
                       type_bytes(node.type) > LARGEST_VECTOR_BYTES;
    if (builder->failed)
        return 0;
    expression->node[expression->count] = node;
    return (NodeIndex)expression->count++;
}

NodeIndex build_input(ExpressionBuilder *builder, VectorType type, OperandPlace place) {
    return build_node(builder, (ExpressionNode){NODE_INPUT, type, .place = place});
}

NodeIndex build_splat(ExpressionBuilder *builder, VectorType type, uint64_t value) {
    return build_node(builder, (ExpressionNode){NODE_CONSTANT, type, .value = {value}});
}

NodeIndex build_shuffle(ExpressionBuilder *builder, NodeIndex a, NodeIndex b, const int16_t *lanes,
                        unsigned count) {
    ExpressionNode node = {NODE_SHUFFLE, built_type(builder, a), .operand = {a, b}};
    node.type.lanes = count;
    for (unsigned lane = 0; lane < count && lane < MASK_MAX_LANES; lane++)
        node.lane[lane] = (int8_t)(lanes[lane] < 0 ? MASK_ANY : lanes[lane]);
    return build_node(builder, node);
}

NodeIndex build_stride(ExpressionBuilder *builder, NodeIndex a, NodeIndex b, unsigned first,
                       unsigned step, unsigned count) {
    int16_t lanes[MASK_MAX_LANES];
    for (unsigned lane = 0; lane < MASK_MAX_LANES; lane++)
        lanes[lane] = (int16_t)((first + lane * step) % (2 * built_type(builder, a).lanes));
    return build_shuffle(builder, a, b, lanes, count);
}

// Zeros take the place of b if the mask does not use it, and else need a second shuffle.
NodeIndex build_mask(ExpressionBuilder *builder, const Mask *mask, NodeIndex a, NodeIndex b) {
    int lanes = (int)mask->type.lanes;
    bool uses_b = false, uses_zero = false;
    for (int lane = 0; lane < lanes; lane++) {
        uses_b |= mask->lane[lane] >= lanes;
        uses_zero |= mask->lane[lane] == MASK_ZERO;
    }
    if (uses_b || !uses_zero)
        a = build_shuffle(builder, a, b, mask->lane, lanes);
    if (!uses_zero)
        return a;
    int16_t zeroing[MASK_MAX_LANES] = {0};
    for (int lane = 0; lane < lanes; lane++) {
        int source = mask->lane[lane];
        zeroing[lane] = (int16_t)(source == MASK_ZERO     ? lanes + lane
                                  : uses_b && source >= 0 ? lane
                                                          : source);
    }
    return build_shuffle(builder, a, build_splat(builder, mask->type, 0), zeroing, lanes);
}

NodeIndex build_bitcast(ExpressionBuilder *builder, NodeIndex node, VectorType type) {
    if (types_equal(built_type(builder, node), type))
        return node;
    return build_node(builder, (ExpressionNode){NODE_BITCAST, type, .operand = {node}});
}

NodeIndex build_resize(ExpressionBuilder *builder, NodeIndex node, unsigned lane_bits,
                       bool is_signed) {
    VectorType from = built_type(builder, node), to = integer_vector(lane_bits, from.lanes);
    if (lane_bits == from.lane_bits)
        return node;
    NodeKind kind = lane_bits < from.lane_bits ? NODE_TRUNC : is_signed ? NODE_SEXT : NODE_ZEXT;
    return build_node(builder, (ExpressionNode){kind, to, .operand = {node}});
}

NodeIndex build_select(ExpressionBuilder *builder, NodeIndex condition, NodeIndex then,
                       NodeIndex otherwise) {
    return build_node(builder, (ExpressionNode){NODE_SELECT, built_type(builder, then),
                                                .operand = {condition, then, otherwise}});
}

NodeIndex build_write_mask(ExpressionBuilder *builder, NodeIndex node, NodeIndex otherwise) {
    VectorType type = integer_vector(1, built_type(builder, node).lanes);
    NodeIndex bits = build_node(builder, (ExpressionNode){NODE_BITS, .type = type});
    return build_select(builder, bits, node, otherwise);
}

static NodeIndex plain(ExpressionBuilder *builder, NodeKind kind, NodeIndex a, NodeIndex b) {
    VectorType type = built_type(builder, a);
    if (node_is_comparison(kind))
        type.lane_bits = 1;
    return build_node(builder, (ExpressionNode){kind, type, .operand = {a, b}});
}

static NodeIndex plain_immediate(ExpressionBuilder *builder, NodeKind kind, NodeIndex a,
                                 uint64_t value) {
    return plain(builder, kind, a, build_splat(builder, built_type(builder, a), value));
}

static NodeIndex spell_unsigned_saturation(ExpressionBuilder *builder, bool adds, NodeIndex a,
                                           NodeIndex b) {
    NodeIndex wrapped = plain(builder, adds ? NODE_ADD : NODE_SUB, a, b);
    NodeIndex overflows =
        adds ? plain(builder, NODE_ULT, wrapped, a) : plain(builder, NODE_ULT, a, b);
    NodeIndex limit = build_splat(builder, built_type(builder, a), adds ? UINT64_MAX : 0);
    return build_select(builder, overflows, limit, wrapped);
}

// It overflows if the result's sign is not a's, though b pushes the way of a's sign.
static NodeIndex spell_signed_saturation(ExpressionBuilder *builder, bool adds, NodeIndex a,
                                         NodeIndex b) {
    unsigned bits = built_type(builder, a).lane_bits;
    NodeIndex wrapped = plain(builder, adds ? NODE_ADD : NODE_SUB, a, b);
    NodeIndex changed = plain(builder, NODE_XOR, wrapped, a);
    NodeIndex pushed = plain(builder, NODE_XOR, adds ? wrapped : a, b);
    NodeIndex overflows =
        plain_immediate(builder, NODE_SLT, plain(builder, NODE_AND, changed, pushed), 0);
    NodeIndex sign = plain_immediate(builder, NODE_ASHR, a, bits - 1);
    NodeIndex limit = plain_immediate(builder, NODE_XOR, sign, low_bits(bits) >> 1);
    return build_select(builder, overflows, limit, wrapped);
}

NodeIndex build_binary(ExpressionBuilder *builder, NodeKind kind, NodeIndex a, NodeIndex b) {
    static const NodeKind takes_first[] = {NODE_SLT, NODE_SGT, NODE_ULT, NODE_UGT};
    if (kind < NODE_SMIN || !builder->spells_out)
        return plain(builder, kind, a, b);
    if (kind <= NODE_UMAX)
        return build_select(builder, plain(builder, takes_first[kind - NODE_SMIN], a, b), a, b);
    if (kind <= NODE_USUB_SAT)
        return spell_unsigned_saturation(builder, kind == NODE_UADD_SAT, a, b);
    return spell_signed_saturation(builder, kind == NODE_SADD_SAT, a, b);
}

NodeIndex build_immediate(ExpressionBuilder *builder, NodeKind kind, NodeIndex a, uint64_t value) {
    return build_binary(builder, kind, a, build_splat(builder, built_type(builder, a), value));
}

NodeIndex build_absolute(ExpressionBuilder *builder, NodeIndex node) {
    VectorType type = built_type(builder, node);
    if (!builder->spells_out)
        return build_node(builder, (ExpressionNode){NODE_ABS, type, .operand = {node}});
    NodeIndex negated = plain(builder, NODE_SUB, build_splat(builder, type, 0), node);
    return build_select(builder, plain_immediate(builder, NODE_SLT, node, 0), negated, node);
}

NodeIndex build_sum(ExpressionBuilder *builder, NodeIndex node) {
    return build_node(builder,
                      (ExpressionNode){NODE_SUM, built_type(builder, node), .operand = {node}});
}
