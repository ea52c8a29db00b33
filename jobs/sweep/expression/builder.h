// Appends nodes to an expression.
#ifndef VSHUF_JOBS_SWEEP_EXPRESSION_BUILDER_H
#define VSHUF_JOBS_SWEEP_EXPRESSION_BUILDER_H

#include "jobs/sweep/expression/expression.h"

// The first node must be an input. Once the nodes run out or a type is too large, `failed` is set,
// the functions return that node, and the expression means nothing.
//
// C leaves the order of a call's arguments open, so at most one of them may append a node.
typedef struct {
    CaseExpression *expression;
    bool spells_out; // intrinsics become plain operations, as C needs
    bool failed;
} ExpressionBuilder;

VectorType built_type(const ExpressionBuilder *builder, NodeIndex node);

NodeIndex build_node(ExpressionBuilder *builder, ExpressionNode node);
NodeIndex build_input(ExpressionBuilder *builder, VectorType type, OperandPlace place);
NodeIndex build_splat(ExpressionBuilder *builder, VectorType type, uint64_t value);

// Lane i is lanes[i] of a and b laid end to end.
NodeIndex build_shuffle(ExpressionBuilder *builder, NodeIndex a, NodeIndex b, const int16_t *lanes,
                        unsigned count);

// Lane i is `first + i * step` of them.
NodeIndex build_stride(ExpressionBuilder *builder, NodeIndex a, NodeIndex b, unsigned first,
                       unsigned step, unsigned count);

// The mask may have MASK_ZERO.
NodeIndex build_mask(ExpressionBuilder *builder, const Mask *mask, NodeIndex a, NodeIndex b);

// These return the node itself if there is nothing to do.
NodeIndex build_bitcast(ExpressionBuilder *builder, NodeIndex node, VectorType type);
NodeIndex build_resize(ExpressionBuilder *builder, NodeIndex node, unsigned lane_bits,
                       bool is_signed);

NodeIndex build_absolute(ExpressionBuilder *builder, NodeIndex node);
NodeIndex build_sum(ExpressionBuilder *builder, NodeIndex node);

// Any kind with two operands from NODE_ADD on.
NodeIndex build_binary(ExpressionBuilder *builder, NodeKind kind, NodeIndex a, NodeIndex b);
NodeIndex build_immediate(ExpressionBuilder *builder, NodeKind kind, NodeIndex a, uint64_t value);

NodeIndex build_select(ExpressionBuilder *builder, NodeIndex condition, NodeIndex then,
                       NodeIndex otherwise);

// Takes `otherwise` where k has a zero.
NodeIndex build_write_mask(ExpressionBuilder *builder, NodeIndex node, NodeIndex otherwise);

#endif
