// Writes an expression as a function of LLVM IR.
#include "jobs/sweep/expression/writer.h"
#include "semantics/term/interval.h"
#include "support/bits.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[32];
} IrWord;

static IrWord element_word(VectorType type) {
    IrWord word;
    if (type.kind == ELEMENT_INTEGER)
        snprintf(word.text, sizeof word.text, "i%u", type.lane_bits);
    else
        snprintf(word.text, sizeof word.text, "%s",
                 type.kind == ELEMENT_BFLOAT ? "bfloat"
                 : type.lane_bits == 16      ? "half"
                 : type.lane_bits == 32      ? "float"
                                             : "double");
    return word;
}

static IrWord type_word(VectorType type) {
    IrWord word;
    snprintf(word.text, sizeof word.text, "<%u x %.8s>", type.lanes, element_word(type).text);
    return word;
}

// Lane by lane, as LLVM before 18 has no `splat`. The only constant of floats is zero.
static void write_constant(SourceWriter *writer, const ExpressionNode *node) {
    if (node_is_splat(node) && node_constant_lane(node, 0) == 0) {
        WRITE(writer, "zeroinitializer");
        return;
    }
    unsigned bits = node->type.lane_bits;
    for (unsigned lane = 0; lane < node->type.lanes; lane++)
        WRITE(writer, "%si%u %" PRId64, lane ? ", " : "<", bits,
              signed_bits(node_constant_lane(node, lane), bits));
    WRITE(writer, ">");
}

static void write_value(SourceWriter *writer, const CaseExpression *expression, NodeIndex index) {
    const ExpressionNode *node = &expression->node[index];
    if (node->kind == NODE_CONSTANT)
        write_constant(writer, node);
    else if (node->kind == NODE_INPUT && node->place == OPERAND_REGISTER)
        WRITE(writer, "%%%c", 'a' + expression_inputs(expression, index));
    else
        WRITE(writer, "%%v%u", index);
}

static void write_typed(SourceWriter *writer, const char *before, const CaseExpression *expression,
                        NodeIndex index) {
    WRITE(writer, "%s%s ", before, type_word(expression->node[index].type).text);
    write_value(writer, expression, index);
}

static void write_indices(SourceWriter *writer, const int8_t *lanes, unsigned count) {
    WRITE(writer, ", <%u x i32> ", count);
    for (unsigned lane = 0; lane < count; lane++) {
        if (lanes[lane] < 0)
            WRITE(writer, "%si32 undef", lane ? ", " : "<");
        else
            WRITE(writer, "%si32 %d", lane ? ", " : "<", lanes[lane]);
    }
    WRITE(writer, ">");
}

static void write_load(SourceWriter *writer, const CaseExpression *expression, NodeIndex index) {
    const ExpressionNode *node = &expression->node[index];
    IrWord vector = type_word(node->type), element = element_word(node->type);
    bool broadcasts = node->place == OPERAND_BROADCAST;
    WRITE(writer, "  %%%c%u = load %s, ptr %%%c, align %u", broadcasts ? 's' : 'v', index,
          broadcasts ? element.text : vector.text, 'a' + expression_inputs(expression, index),
          place_alignment(node->place, node->type));
    if (!broadcasts)
        return;
    WRITE(writer, "\n  %%t%u = insertelement %s undef, %s %%s%u, i32 0\n", index, vector.text,
          element.text, index);
    WRITE(writer, "  %%v%u = shufflevector %s %%t%u, %s undef, <%u x i32> zeroinitializer", index,
          vector.text, index, vector.text, node->type.lanes);
}

static void write_bits(SourceWriter *writer, const CaseExpression *expression, NodeIndex index) {
    unsigned lanes = expression->node[index].type.lanes, bits = expression_mask_bits(expression);
    WRITE(writer, "  %%%c%u = bitcast i%u %%k to <%u x i1>", lanes < bits ? 't' : 'v', index, bits,
          bits);
    if (lanes == bits)
        return;
    int8_t low_lanes[MASK_MAX_LANES];
    for (int lane = 0; lane < MASK_MAX_LANES; lane++)
        low_lanes[lane] = (int8_t)lane;
    WRITE(writer, "\n  %%v%u = shufflevector <%u x i1> %%t%u, <%u x i1> undef", index, bits, index,
          bits);
    write_indices(writer, low_lanes, lanes);
}

static void write_shuffle(SourceWriter *writer, const CaseExpression *expression, NodeIndex index) {
    const ExpressionNode *node = &expression->node[index];
    WRITE(writer, "  %%v%u = ", index);
    write_typed(writer, "shufflevector ", expression, node->operand[0]);
    if (shuffle_has_one_source(expression, node))
        WRITE(writer, ", %s undef", type_word(expression->node[node->operand[0]].type).text);
    else
        write_typed(writer, ", ", expression, node->operand[1]);
    write_indices(writer, node->lane, node->type.lanes);
}

static void write_callee(SourceWriter *writer, NodeKind kind, VectorType type) {
    WRITE(writer, "%s @llvm.%s.v%ui%u(", (kind == NODE_SUM ? element_word : type_word)(type).text,
          kind == NODE_SUM ? "vector.reduce.add" : node_traits(kind)->name, type.lanes,
          type.lane_bits);
}

static void write_call(SourceWriter *writer, const CaseExpression *expression, NodeIndex index) {
    const ExpressionNode *node = &expression->node[index];
    writer->used[node->kind] |= writer_type_bit(node->type);
    WRITE(writer, "  %%%c%u = call ", node->kind == NODE_SUM ? 's' : 'v', index);
    write_callee(writer, node->kind, node->type);
    for (unsigned i = 0; i < node_traits(node->kind)->operand_count; i++)
        write_typed(writer, i ? ", " : "", expression, node->operand[i]);
    WRITE(writer, "%s)", node->kind == NODE_ABS ? ", i1 false" : "");
    if (node->kind == NODE_SUM)
        WRITE(writer, "\n  %%v%u = insertelement %s zeroinitializer, i%u %%s%u, i32 0", index,
              type_word(node->type).text, node->type.lane_bits, index);
}

static void write_binary(SourceWriter *writer, const CaseExpression *expression, NodeIndex index) {
    const ExpressionNode *node = &expression->node[index];
    bool masks_count =
        node_is_shift(node->kind) && !node_is_small_count(&expression->node[node->operand[1]]);
    if (masks_count) {
        WRITE(writer, "  %%t%u = ", index);
        write_typed(writer, "and ", expression, node->operand[1]);
        WRITE(writer, ", ");
        write_constant(writer, &(ExpressionNode){NODE_CONSTANT, node->type,
                                                 .value = {node->type.lane_bits - 1}});
        WRITE(writer, "\n");
    }
    WRITE(writer, "  %%v%u = %s%s", index, node_is_comparison(node->kind) ? "icmp " : "",
          node_traits(node->kind)->name);
    write_typed(writer, node->no_signed_wrap ? " nsw " : " ", expression, node->operand[0]);
    WRITE(writer, ", ");
    if (masks_count)
        WRITE(writer, "%%t%u", index);
    else
        write_value(writer, expression, node->operand[1]);
}

// A cast or a select.
static void write_other(SourceWriter *writer, const CaseExpression *expression, NodeIndex index) {
    const ExpressionNode *node = &expression->node[index];
    const NodeTraits *traits = node_traits(node->kind);
    WRITE(writer, "  %%v%u = %s", index, traits->name);
    for (unsigned i = 0; i < traits->operand_count; i++)
        write_typed(writer, i ? ", " : " ", expression, node->operand[i]);
    if (traits->operand_count == 1)
        WRITE(writer, " to %s", type_word(node->type).text);
}

static void write_node(SourceWriter *writer, const CaseExpression *expression, NodeIndex index) {
    const ExpressionNode *node = &expression->node[index];
    if (node->kind == NODE_CONSTANT ||
        (node->kind == NODE_INPUT && node->place == OPERAND_REGISTER))
        return;
    if (node->kind == NODE_INPUT)
        write_load(writer, expression, index);
    else if (node->kind == NODE_BITS)
        write_bits(writer, expression, index);
    else if (node->kind == NODE_SHUFFLE)
        write_shuffle(writer, expression, index);
    else if (node->kind == NODE_SUM || node->kind >= NODE_SMIN)
        write_call(writer, expression, index);
    else if (node_traits(node->kind)->symbol)
        write_binary(writer, expression, index);
    else
        write_other(writer, expression, index);
    WRITE(writer, "\n");
}

void ir_write_function(SourceWriter *writer, const CaseExpression *expression, const char *name) {
    NodeIndex last = (NodeIndex)(expression->count - 1);
    VectorType result = expression->node[last].type;
    bool stores = expression->result != OPERAND_REGISTER;
    WRITE(writer, "\ndefine %s @%s(", stores ? "void" : type_word(result).text, name);
    const char *comma = "";
    for (unsigned i = 0; i < expression->count; i++) {
        const ExpressionNode *node = &expression->node[i];
        if (node->kind != NODE_INPUT)
            continue;
        WRITE(writer, "%s%s %%%c", comma,
              node->place == OPERAND_REGISTER ? type_word(node->type).text : "ptr",
              'a' + expression_inputs(expression, i));
        comma = ", ";
    }
    if (expression_mask_bits(expression)) {
        WRITE(writer, "%si%u %%k", comma, expression_mask_bits(expression));
        comma = ", ";
    }
    WRITE(writer, "%s%s) nounwind {\n", stores ? comma : "", stores ? "ptr %out" : "");
    for (NodeIndex i = 0; i <= last; i++)
        write_node(writer, expression, i);
    write_typed(writer, stores ? "  store " : "  ret ", expression, last);
    if (stores)
        WRITE(writer, ", ptr %%out, align %u\n  ret void",
              place_alignment(expression->result, result));
    WRITE(writer, "\n}\n");
}

void ir_write_declarations(SourceWriter *writer) {
    for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++)
        FOR_EACH_BIT(number, writer->used[kind]) {
            VectorType type = writer_type(number);
            WRITE(writer, "declare ");
            write_callee(writer, kind, type);
            for (unsigned i = 0; i < node_traits(kind)->operand_count; i++)
                WRITE(writer, "%s%s", i ? ", " : "", type_word(type).text);
            WRITE(writer, "%s)\n", kind == NODE_ABS ? ", i1" : "");
        }
}
