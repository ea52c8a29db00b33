// Writes an expression on one line, for a person.
#include "formats/text/mask/mask_text.h"
#include "jobs/sweep/expression/writer.h"
#include "semantics/term/interval.h"
#include "support/bits.h"

#include <inttypes.h>

typedef struct {
    SourceWriter *writer;
    const CaseExpression *expression;
    unsigned label[EXPRESSION_MAX_NODES]; // from 1, for a value that is used twice
} SweepFormula;

static unsigned shown_operands(const CaseExpression *expression, const ExpressionNode *node) {
    return node->kind == NODE_SHUFFLE && shuffle_has_one_source(expression, node)
               ? 1
               : node_traits(node->kind)->operand_count;
}

static void write_constant(SourceWriter *writer, const ExpressionNode *node) {
    bool is_splat = node_is_splat(node);
    for (unsigned lane = 0; lane < (is_splat ? 1 : node->type.lanes); lane++)
        WRITE(writer, "%s%" PRId64,
              is_splat ? ""
              : lane   ? ","
                       : "[",
              signed_bits(node_constant_lane(node, lane), node->type.lane_bits));
    WRITE(writer, "%s", is_splat ? "" : "]");
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the expression has nodes
static void write_value(SweepFormula *formula, NodeIndex index, bool defines) {
    SourceWriter *writer = formula->writer;
    const ExpressionNode *node = &formula->expression->node[index];
    if (formula->label[index] && !defines) {
        WRITE(writer, "t%u", formula->label[index]);
    } else if (node->kind == NODE_INPUT || node->kind == NODE_BITS) {
        WRITE(writer, "%c",
              node->kind == NODE_BITS ? 'k' : 'a' + expression_inputs(formula->expression, index));
    } else if (node->kind == NODE_CONSTANT) {
        write_constant(writer, node);
    } else {
        char type[TYPE_TEXT_SIZE] = "";
        if (node->kind == NODE_BITCAST || (node->kind >= NODE_ZEXT && node->kind <= NODE_TRUNC))
            type_text(node->type, type);
        WRITE(writer, "%s%s%s%s", node_traits(node->kind)->name, *type ? "." : "", type,
              node->no_signed_wrap ? ".nsw" : "");
        for (unsigned i = 0; i < shown_operands(formula->expression, node); i++) {
            WRITE(writer, "%s", i ? ", " : "(");
            write_value(formula, node->operand[i], false);
        }
        for (unsigned lane = 0; node->kind == NODE_SHUFFLE && lane < node->type.lanes; lane++)
            WRITE(writer, node->lane[lane] < 0 ? "%su" : "%s%d", lane ? "," : ", ",
                  node->lane[lane]);
        WRITE(writer, ")");
    }
}

void formula_write_place(SourceWriter *writer, char input, OperandPlace place) {
    static const char *const places[] = {NULL, "aligned memory", "unaligned memory",
                                         "one element in memory"};
    if (place != OPERAND_REGISTER && input)
        WRITE(writer, "; %c from %s", input, places[place]);
    else if (place != OPERAND_REGISTER)
        WRITE(writer, "; stored to %s", places[place]);
}

// "a, b: v8i16; c: v4i32; "
static void write_input_types(SourceWriter *writer, const CaseExpression *expression) {
    const ExpressionNode *previous = NULL;
    for (unsigned i = 0; i <= expression->count; i++) {
        const ExpressionNode *node = i < expression->count ? &expression->node[i] : NULL;
        if (node && node->kind != NODE_INPUT)
            continue;
        if (previous && node && types_equal(previous->type, node->type)) {
            WRITE(writer, ", ");
        } else if (previous) {
            char type[TYPE_TEXT_SIZE];
            type_text(previous->type, type);
            WRITE(writer, ": %s; ", type);
        }
        if (node)
            WRITE(writer, "%c", 'a' + expression_inputs(expression, i));
        previous = node;
    }
}

void formula_write(SourceWriter *writer, const CaseExpression *expression) {
    SweepFormula formula = {writer, .expression = expression};
    unsigned uses[EXPRESSION_MAX_NODES] = {0}, labels = 0;
    for (unsigned i = 0; i < expression->count; i++)
        for (unsigned j = 0; j < shown_operands(expression, &expression->node[i]); j++)
            uses[expression->node[i].operand[j]]++;
    write_input_types(writer, expression);
    for (NodeIndex i = 0; i < expression->count; i++)
        if (uses[i] > 1 && expression->node[i].kind > NODE_CONSTANT) {
            formula.label[i] = ++labels;
            WRITE(writer, "t%u = ", labels);
            write_value(&formula, i, true);
            WRITE(writer, "; ");
        }
    write_value(&formula, (NodeIndex)(expression->count - 1), true);
    for (unsigned i = 0; i < expression->count; i++)
        formula_write_place(writer, (char)('a' + expression_inputs(expression, i)),
                            expression->node[i].place);
    formula_write_place(writer, 0, expression->result);
    WRITE(writer, "%s", expression->in_loops ? "; in loops" : "");
}
