// Draws the operands, constants and widths of idioms.
#include "jobs/sweep/arithmetic/drawing.h"

#include "jobs/sweep/mask_shapes.h"
#include "support/array.h"
#include "support/bits.h"

static NodeIndex next_source(Drawing *drawing) {
    NodeIndex previous = drawing->previous;
    drawing->previous = 0;
    if (previous)
        return previous;
    unsigned input = draw_one_in(drawing, 12) ? draw_below(drawing, 2) : drawing->operands++;
    return (NodeIndex)(input % DRAWN_INPUTS);
}

static NodeIndex in_lanes_of(Drawing *drawing, NodeIndex node, unsigned lane_bits) {
    unsigned bits = 8 * type_bytes(built_type(&drawing->builder, node));
    return build_bitcast(&drawing->builder, node, integer_vector(lane_bits, bits / lane_bits));
}

NodeIndex draw_operand(Drawing *drawing, VectorType type) {
    ExpressionBuilder *builder = &drawing->builder;
    if ((builder->failed |= type.lanes < 2))
        return 0;
    if (!drawing->previous && type_bytes(type) != type_bytes(drawing->options.type) &&
        draw_one_in(drawing, 3)) {
        drawing->operands++;
        bool is_loaded = draw_one_in(drawing, 3);
        return build_input(builder, type,
                           is_loaded ? (OperandPlace)(OPERAND_ALIGNED + draw_below(drawing, 3))
                                     : OPERAND_REGISTER);
    }
    NodeIndex node = in_lanes_of(drawing, next_source(drawing), type.lane_bits);
    while (!builder->failed && built_type(builder, node).lanes < type.lanes) {
        unsigned lanes = built_type(builder, node).lanes;
        NodeIndex upper = in_lanes_of(drawing, next_source(drawing), type.lane_bits);
        if (built_type(builder, upper).lanes != lanes)
            upper = node;
        node = build_stride(builder, node, upper, 0, 1, 2 * lanes);
    }
    unsigned parts = built_type(builder, node).lanes / type.lanes;
    if (parts <= 1)
        return node;
    unsigned part = draw_one_in(drawing, 3) ? draw_below(drawing, parts) : 0;
    return build_stride(builder, node, node, part * type.lanes, 1, type.lanes);
}

uint64_t draw_number(Drawing *drawing, unsigned bits) {
    if (draw_one_in(drawing, 5))
        return random_next(&drawing->random) & low_bits(bits);
    unsigned power = draw_one_in(drawing, 3) ? bits - 1 : draw_below(drawing, bits);
    uint64_t number = ((uint64_t)1 << power) + draw_below(drawing, 3) - 1;
    return (draw_one_in(drawing, 3) ? -number : number) & low_bits(bits);
}

static NodeIndex with_lanes_drawn(Drawing *drawing, ExpressionNode constant) {
    static const unsigned periods[] = {1, 1, 1, 2, 4, 0};
    unsigned period = periods[draw_below(drawing, LENGTH(periods))];
    for (unsigned lane = 0; lane < MINIMUM(constant.type.lanes, MASK_MAX_LANES); lane++)
        constant.lane[lane] =
            (int8_t)(period ? lane % period : draw_below(drawing, CONSTANT_MAX_VALUES));
    return build_node(&drawing->builder, constant);
}

NodeIndex draw_constant(Drawing *drawing, VectorType type, unsigned bits, bool is_signed) {
    ExpressionNode constant = {NODE_CONSTANT, .type = type};
    for (unsigned i = 0; i < CONSTANT_MAX_VALUES; i++) {
        uint64_t number = draw_number(drawing, bits);
        constant.value[i] = is_signed && number >> (bits - 1) ? number | ~low_bits(bits) : number;
    }
    return with_lanes_drawn(drawing, constant);
}

NodeIndex draw_counts(Drawing *drawing, VectorType type) {
    ExpressionNode constant = {NODE_CONSTANT, .type = type};
    const unsigned edges[] = {1, type.lane_bits / 2, type.lane_bits - 1, type.lane_bits - 8};
    for (unsigned i = 0; i < CONSTANT_MAX_VALUES; i++)
        constant.value[i] = draw_one_in(drawing, 2) ? edges[draw_below(drawing, LENGTH(edges))]
                                                    : draw_below(drawing, type.lane_bits);
    return with_lanes_drawn(drawing, constant);
}

unsigned draw_wider_bits(Drawing *drawing, VectorType type) {
    unsigned bits = 2 * type.lane_bits;
    while (bits < 64 && bits * type.lanes < 1024 && draw_one_in(drawing, 3))
        bits *= 2;
    return bits;
}

NodeIndex draw_widened(Drawing *drawing, VectorType narrow, unsigned bits, bool is_signed) {
    ExpressionBuilder *builder = &drawing->builder;
    VectorType wide = integer_vector(bits, narrow.lanes);
    is_signed ^= draw_one_in(drawing, 16);
    unsigned way = draw_below(drawing, 16);
    if (way == 0 && drawing->operands > 0)
        return draw_constant(drawing, wide, narrow.lane_bits, is_signed);
    if (way > 2)
        return build_resize(builder, draw_operand(drawing, narrow), bits, is_signed);
    unsigned spare = bits - narrow.lane_bits;
    if (draw_one_in(drawing, 3))
        spare += draw_below(drawing, 3) - 1;
    NodeIndex node = draw_operand(drawing, wide);
    if (way == 1 && !is_signed)
        return build_immediate(builder, NODE_AND, node, low_bits(bits - spare));
    if (way == 1)
        node = build_immediate(builder, NODE_SHL, node, spare);
    return build_immediate(builder, is_signed ? NODE_ASHR : NODE_LSHR, node, spare);
}

NodeIndex draw_narrowed(Drawing *drawing, NodeIndex node, unsigned bits) {
    if (draw_one_in(drawing, 4))
        return node;
    if (draw_one_in(drawing, 6))
        bits = 8U << draw_below(drawing, 4);
    return build_resize(&drawing->builder, node, bits, draw_one_in(drawing, 2));
}

NodeIndex draw_spelling(Drawing *drawing, NodeKind kind, NodeIndex a, NodeIndex b) {
    ExpressionBuilder *builder = &drawing->builder;
    bool must_spell_out = builder->spells_out;
    builder->spells_out |= draw_one_in(drawing, 4);
    NodeIndex node =
        kind == NODE_ABS ? build_absolute(builder, a) : build_binary(builder, kind, a, b);
    builder->spells_out = must_spell_out;
    return node;
}

NodeIndex draw_shuffle(Drawing *drawing, NodeIndex a, NodeIndex b) {
    Mask mask;
    mask_draw(&mask, built_type(&drawing->builder, a), drawing->options.zeros, &drawing->random);
    // With few lanes in use, a compiler narrows what feeds them.
    for (unsigned lane = draw_one_in(drawing, 8) ? 0 : mask.type.lanes; lane < mask.type.lanes;
         lane++)
        if (!draw_one_in(drawing, 4))
            mask.lane[lane] = MASK_ANY;
    return build_mask(&drawing->builder, &mask, a, b);
}
