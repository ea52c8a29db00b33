// Makes one small change to an expression, after which a careless matcher still takes it for its
// idiom. No type changes, and the function stays defined.
#include "jobs/sweep/arithmetic/drawing.h"
#include "support/array.h"

#include <string.h>

static bool change_kind(Drawing *drawing, ExpressionNode *node) {
    const char *family = node_traits(node->kind)->family;
    NodeKind siblings[NODE_KIND_COUNT];
    unsigned count = 0;
    for (NodeKind kind = 0; family && kind < NODE_KIND_COUNT; kind++)
        if (kind != node->kind && node_traits(kind)->family &&
            strcmp(node_traits(kind)->family, family) == 0)
            siblings[count++] = kind;
    if (count == 0)
        return false;
    node->kind = siblings[draw_below(drawing, count)];
    node->no_signed_wrap = false;
    return true;
}

// Either all lanes that have one of the values, or a single lane.
static void change_constant(Drawing *drawing, ExpressionNode *node) {
    unsigned lane = draw_below(drawing, node->type.lanes);
    uint64_t value = node->value[node->lane[lane]];
    const uint64_t near[] = {value + 1, value - 1, 2 * value, 2 * value + 1, value >> 1, ~value};
    if (draw_one_in(drawing, 3))
        node->lane[lane] = CONSTANT_MAX_VALUES - 1;
    node->value[node->lane[lane]] = near[draw_below(drawing, LENGTH(near))];
}

// A matcher that pairs the lanes of two shuffles is fooled only if both change alike.
static void change_lanes(Drawing *drawing, ExpressionNode *node) {
    CaseExpression *expression = drawing->builder.expression;
    unsigned lanes = node->type.lanes, way = draw_below(drawing, 6);
    unsigned first = draw_below(drawing, lanes);
    unsigned second = (first + 1 + draw_below(drawing, lanes - 1)) % lanes;
    if (way == 0) {
        node->lane[first] =
            (int8_t)draw_below(drawing, expression->node[node->operand[0]].type.lanes);
        return;
    }
    bool changes_all = !draw_one_in(drawing, 3);
    for (ExpressionNode *other = expression->node; other < expression->node + expression->count;
         other++) {
        if (other != node &&
            !(changes_all && other->kind == NODE_SHUFFLE && other->type.lanes == lanes))
            continue;
        int8_t moved = other->lane[first];
        other->lane[first] = (int8_t)(way == 1 ? MASK_ANY : other->lane[second]);
        if (way > 2)
            other->lane[second] = moved;
    }
}

static bool change_operand(Drawing *drawing, ExpressionNode *node) {
    const ExpressionNode *nodes = drawing->builder.expression->node;
    unsigned count = node_traits(node->kind)->operand_count;
    if (count == 0)
        return false;
    NodeIndex *operand = &node->operand[draw_below(drawing, count)];
    NodeIndex *last = &node->operand[count - 1], replaced = *operand;
    bool swaps = draw_one_in(drawing, 2);
    NodeIndex other = swaps ? *last : (NodeIndex)draw_below(drawing, (unsigned)(node - nodes));
    if (other == replaced || !types_equal(nodes[other].type, nodes[replaced].type))
        return false;
    *operand = other;
    if (swaps)
        *last = replaced;
    return true;
}

static bool change(Drawing *drawing, ExpressionNode *node) {
    if (node->kind == NODE_CONSTANT && node->type.kind == ELEMENT_INTEGER) {
        change_constant(drawing, node);
        return true;
    }
    if (draw_one_in(drawing, 4))
        return change_operand(drawing, node);
    if (node->kind == NODE_SHUFFLE) {
        change_lanes(drawing, node);
        return true;
    }
    if ((node->kind == NODE_ADD || node->kind == NODE_SUB) && draw_one_in(drawing, 4) &&
        drawing->options.language == LANGUAGE_IR) {
        node->no_signed_wrap = true;
        return true;
    }
    return change_kind(drawing, node);
}

void draw_near_miss(Drawing *drawing) {
    enum { ATTEMPTS = 16 };
    CaseExpression *expression = drawing->builder.expression;
    bool wants_shuffle = draw_one_in(drawing, 3);
    for (unsigned attempt = 0; attempt < 2 * ATTEMPTS; attempt++) {
        ExpressionNode *node = &expression->node[draw_below(drawing, expression->count)];
        if ((!wants_shuffle || node->kind == NODE_SHUFFLE || attempt >= ATTEMPTS) &&
            change(drawing, node))
            return;
    }
}
