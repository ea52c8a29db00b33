// Composes a case: an idiom, perhaps a neighbour before or after it, near misses, and the extras.
#include "jobs/sweep/arithmetic/drawing.h"
#include "support/array.h"

// Mostly the sweep's own type, as far as the idiom has a use for it.
static VectorType draw_type(Drawing *drawing, const Idiom *idiom, VectorType type) {
    unsigned bits = type.lane_bits, total = 8 * type_bytes(type);
    if (draw_one_in(drawing, 6))
        bits = 0;
    while (!(bits & idiom->widths))
        bits = 8U << draw_below(drawing, 4);
    static const unsigned quarters[] = {1, 2, 2, 2, 4, 4, 4, 4, 4, 4, 4, 4, 4, 8, 8, 16};
    unsigned size = draw_below(drawing, LENGTH(quarters));
    total = total * quarters[size] / 4;
    return integer_vector(bits, total / bits);
}

static NodeIndex add_idiom(Drawing *drawing, const Idiom *idiom, NodeIndex previous) {
    VectorType type = draw_type(drawing, idiom, built_type(&drawing->builder, previous));
    drawing->builder.failed |=
        type.lanes < 2 || type.lanes > MASK_MAX_LANES || type_bytes(type) > 128;
    drawing->previous = previous < DRAWN_INPUTS ? 0 : previous;
    return drawing->builder.failed ? 0 : idiom->draw(drawing, type);
}

static NodeIndex add_extras(Drawing *drawing, NodeIndex node) {
    ExpressionBuilder *builder = &drawing->builder;
    unsigned added = 0;
    while (drawing->options.extras && !added)
        added = drawing->options.extras & random_next(&drawing->random);
    for (unsigned i = 0; added & EXTRA_CHAINS && i < 2 && (i == 0 || draw_one_in(drawing, 2)); i++)
        node = draw_shuffle(drawing, node, draw_operand(drawing, built_type(builder, node)));
    VectorType type = built_type(builder, node);
    if (added & EXTRA_WRITE_MASKS)
        node = build_write_mask(builder, node,
                                draw_one_in(drawing, 2) ? draw_operand(drawing, type)
                                                        : build_splat(builder, type, 0));
    if (added & EXTRA_MEMORY) {
        for (unsigned i = 0; i < DRAWN_INPUTS; i++)
            if (i == 0 || draw_one_in(drawing, 2))
                builder->expression->node[i].place =
                    (OperandPlace)(OPERAND_ALIGNED + draw_below(drawing, 3));
        if (draw_one_in(drawing, 4))
            builder->expression->result = (OperandPlace)(OPERAND_ALIGNED + draw_below(drawing, 2));
    }
    return node;
}

static bool draw_function(Drawing *drawing, SweepCase *sweep_case) {
    ExpressionBuilder *builder = &drawing->builder;
    CaseExpression *expression = builder->expression;
    VectorType type = drawing->options.type;
    *expression = (CaseExpression){.in_loops = builder->spells_out && draw_one_in(drawing, 2)};
    for (unsigned i = 0; i < DRAWN_INPUTS; i++)
        build_input(builder, type, OPERAND_REGISTER);

    NodeIndex node = 0;
    unsigned company = draw_below(drawing, 10);
    if (company == 0)
        node = draw_free_step(drawing,
                              draw_operand(drawing, integer_vector(type.lane_bits, type.lanes)));
    for (unsigned i = 0; i < (company == 1 ? 2 : 1); i++) {
        const Idiom *idiom = draw_idiom(drawing);
        sweep_case->idiom[i] = idiom->name;
        node = add_idiom(drawing, idiom, node);
    }
    if (builder->failed)
        return false;
    if (company == 2 || company == 3)
        node = draw_free_step(drawing, node);
    node = add_extras(drawing, node);
    if (type.kind != ELEMENT_INTEGER && type_bytes(built_type(builder, node)) == type_bytes(type))
        node = build_bitcast(builder, node, type);
    if (builder->failed)
        return false;

    expression_prune(expression, node);
    static const unsigned misses[] = {0, 0, 1, 1, 1, 2};
    for (unsigned left = misses[draw_below(drawing, LENGTH(misses))]; left > 0; left--)
        draw_near_miss(drawing);
    expression_prune(expression, (NodeIndex)(expression->count - 1));
    unsigned inputs = expression_inputs(expression, expression->count);
    return expression->count > 1 && inputs > 0 && inputs <= EXPRESSION_MAX_INPUTS;
}

void case_of_arithmetic(SweepCase *sweep_case, CaseExpression *expression,
                        ArithmeticOptions options, uint64_t seed) {
    Drawing drawing = {.random = {seed}};
    do {
        *sweep_case = (SweepCase){.stage[0].type = options.type, .expression = expression};
        drawing = (Drawing){{expression, options.language == LANGUAGE_C, false},
                            drawing.random,
                            .options = options};
    } while (!draw_function(&drawing, sweep_case));
}
