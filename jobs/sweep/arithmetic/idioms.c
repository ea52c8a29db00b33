// The patterns for which back ends have an instruction, each in the spellings that they look for.
#include "jobs/sweep/arithmetic/drawing.h"
#include "support/array.h"
#include "support/bits.h"

typedef struct {
    NodeIndex x, y;
} NodePair;

static NodePair draw_operands(Drawing *drawing, VectorType type) {
    NodeIndex x = draw_operand(drawing, type);
    return (NodePair){x, draw_operand(drawing, type)};
}

static NodePair draw_widened_pair(Drawing *drawing, VectorType type, unsigned bits, bool x_signed,
                                  bool y_signed) {
    NodeIndex x = draw_widened(drawing, type, bits, x_signed);
    return (NodePair){x, draw_widened(drawing, type, bits, y_signed)};
}

static NodeIndex combine(Drawing *drawing, NodeKind kind, NodePair pair) {
    return draw_spelling(drawing, kind, pair.x, pair.y);
}

static NodeIndex immediate(Drawing *drawing, NodeKind kind, NodeIndex node, uint64_t value) {
    ExpressionBuilder *builder = &drawing->builder;
    return draw_spelling(drawing, kind, node,
                         build_splat(builder, built_type(builder, node), value));
}

static NodeIndex with_operand(Drawing *drawing, NodeKind kind, NodeIndex node) {
    return draw_spelling(drawing, kind, node,
                         draw_operand(drawing, built_type(&drawing->builder, node)));
}

static NodeIndex shift_right(Drawing *drawing, NodeIndex node, unsigned count) {
    return immediate(drawing, draw_kind(drawing, NODE_LSHR, NODE_ASHR), node, count);
}

static NodeIndex every_nth(Drawing *drawing, NodeIndex node, unsigned first, unsigned step) {
    return build_stride(&drawing->builder, node, node, first, step,
                        built_type(&drawing->builder, node).lanes / step);
}

// To the range of `bits`, with the two bounds in either order.
static NodeIndex clamp(Drawing *drawing, NodeIndex node, unsigned bits, bool to_signed) {
    uint64_t most = low_bits(bits - to_signed), least = to_signed ? ~most : 0;
    if (draw_one_in(drawing, 2))
        return immediate(drawing, NODE_SMAX, immediate(drawing, NODE_SMIN, node, most), least);
    NodeKind minimum = !to_signed && draw_one_in(drawing, 2) ? NODE_UMIN : NODE_SMIN;
    return immediate(drawing, minimum, immediate(drawing, NODE_SMAX, node, least), most);
}

static NodeIndex multiply_lanes_apart(Drawing *drawing, NodePair pair, unsigned first,
                                      unsigned step, unsigned bits, const bool is_signed[2]) {
    ExpressionBuilder *builder = &drawing->builder;
    NodeIndex x =
        build_resize(builder, every_nth(drawing, pair.x, first, step), bits, is_signed[0]);
    NodeIndex y =
        build_resize(builder, every_nth(drawing, pair.y, first, step), bits, is_signed[1]);
    return build_binary(builder, NODE_MUL, x, y);
}

// pmaddwd, pmaddubsw, vpdpwssd, vpdpbusd.
static NodeIndex multiply_add(Drawing *drawing, VectorType type) {
    ExpressionBuilder *builder = &drawing->builder;
    bool of_bytes = type.lane_bits == 8, shuffles_first = draw_one_in(drawing, 2);
    const bool is_signed[2] = {of_bytes == draw_one_in(drawing, 6), true};
    unsigned bits = of_bytes && !draw_one_in(drawing, 3) ? 32 : draw_wider_bits(drawing, type);
    unsigned step = draw_one_in(drawing, of_bytes ? 4 : 12) ? 4 : 2;
    NodePair pair = shuffles_first
                        ? draw_operands(drawing, type)
                        : draw_widened_pair(drawing, type, bits, is_signed[0], is_signed[1]);
    NodeIndex products = shuffles_first ? 0 : combine(drawing, NODE_MUL, pair), sum = 0;
    if (!shuffles_first && draw_one_in(drawing, 6))
        return build_sum(builder, products);
    for (unsigned i = 0; i < step; i++) {
        NodeIndex part = shuffles_first
                             ? multiply_lanes_apart(drawing, pair, i, step, bits, is_signed)
                             : every_nth(drawing, products, i, step);
        NodeKind add = bits == 16 && draw_one_in(drawing, 2) ? NODE_SADD_SAT : NODE_ADD;
        sum = i == 0 ? part : draw_spelling(drawing, add, sum, part);
    }
    if (bits > 2 * type.lane_bits && !draw_one_in(drawing, 3))
        return draw_narrowed(drawing, clamp(drawing, sum, 2 * type.lane_bits, true),
                             2 * type.lane_bits);
    return draw_one_in(drawing, 4) ? with_operand(drawing, NODE_ADD, sum) : sum;
}

// pmulhw, pmulhuw, pmulhrsw.
static NodeIndex multiply_high(Drawing *drawing, VectorType type) {
    bool is_signed = draw_one_in(drawing, 2);
    unsigned bits = draw_wider_bits(drawing, type), count = type.lane_bits;
    NodeIndex node =
        combine(drawing, NODE_MUL, draw_widened_pair(drawing, type, bits, is_signed, is_signed));
    unsigned rounding = draw_below(drawing, 8);
    if (rounding == 0) {
        node = immediate(drawing, NODE_ADD, shift_right(drawing, node, count - 2), 1);
        count = 1;
    } else if (rounding == 1) {
        node = immediate(drawing, NODE_ADD, node, (uint64_t)1 << (count - 2));
        count--;
    }
    return draw_narrowed(drawing, shift_right(drawing, node, count), type.lane_bits);
}

// pmuludq, pmuldq, pmaddwd as a multiply, and shifts in place of one.
static NodeIndex multiply_wide(Drawing *drawing, VectorType type) {
    bool is_signed = draw_one_in(drawing, 2);
    unsigned bits = draw_wider_bits(drawing, type);
    NodeIndex x = draw_widened(drawing, type, bits, is_signed);
    NodeIndex y = draw_one_in(drawing, 3) ? draw_constant(drawing, integer_vector(bits, type.lanes),
                                                          type.lane_bits, true)
                                          : draw_widened(drawing, type, bits, is_signed);
    NodeIndex product = combine(drawing, NODE_MUL, (NodePair){x, y});
    return draw_one_in(drawing, 3) ? with_operand(drawing, NODE_ADD, product) : product;
}

// pavgb, pavgw.
static NodeIndex average(Drawing *drawing, VectorType type) {
    bool rounds_up = !draw_one_in(drawing, 4), is_signed = draw_one_in(drawing, 4);
    NodeKind shift = is_signed ? NODE_ASHR : NODE_LSHR;
    if (type.lane_bits == 64 || draw_one_in(drawing, 4)) {
        NodePair pair = draw_operands(drawing, type);
        NodeIndex common = combine(drawing, rounds_up ? NODE_OR : NODE_AND, pair);
        NodeIndex half = immediate(drawing, shift, combine(drawing, NODE_XOR, pair), 1);
        return combine(drawing, rounds_up ? NODE_SUB : NODE_ADD, (NodePair){common, half});
    }
    unsigned bits = draw_wider_bits(drawing, type), way = rounds_up ? draw_below(drawing, 3) : 3;
    NodePair pair = draw_widened_pair(drawing, type, bits, is_signed, is_signed);
    if (way == 0)
        pair.x = immediate(drawing, NODE_ADD, pair.x, 1);
    if (way == 1)
        pair.y = immediate(drawing, NODE_XOR, pair.y, UINT64_MAX);
    NodeIndex sum = combine(drawing, way == 1 ? NODE_SUB : NODE_ADD, pair);
    if (way == 2)
        sum = immediate(drawing, NODE_ADD, sum, 1);
    return draw_narrowed(drawing, immediate(drawing, shift, sum, 1), type.lane_bits);
}

// packsswb, packusdw, vpmovusdb and their kin.
static NodeIndex saturating_pack(Drawing *drawing, VectorType type) {
    ExpressionBuilder *builder = &drawing->builder;
    unsigned bits = type.lane_bits / 2, way = draw_below(drawing, 6);
    while (bits > 8 && draw_one_in(drawing, 4))
        bits /= 2;
    NodeIndex node = draw_operand(drawing, type);
    if (!draw_one_in(drawing, 3)) {
        unsigned block = draw_one_in(drawing, 2) ? 128 / type.lane_bits : type.lanes;
        block = MINIMUM(block, type.lanes);
        int16_t lanes[MASK_MAX_LANES];
        for (unsigned lane = 0; lane < MASK_MAX_LANES; lane++)
            lanes[lane] = (int16_t)(lane / block % 2 * type.lanes + lane / (2 * block) * block +
                                    lane % block);
        node = build_shuffle(builder, node, draw_operand(drawing, type), lanes, 2 * type.lanes);
    }
    if (way == 0 || draw_one_in(drawing, 6))
        node = shift_right(drawing, node, type.lane_bits - bits - (way ? 1 : 0));
    if (way == 1)
        node = immediate(drawing, NODE_UMIN, node, low_bits(bits));
    else if (way > 1)
        node = clamp(drawing, node, bits, way % 2);
    return draw_one_in(drawing, 8) ? draw_narrowed(drawing, node, bits)
                                   : build_resize(builder, node, bits, false);
}

// paddusb, psubsw and their kin.
static NodeIndex saturating_add(Drawing *drawing, VectorType type) {
    unsigned way = draw_below(drawing, type.lane_bits == 64 ? 4 : 6);
    if (way >= 4) {
        bool is_signed = draw_one_in(drawing, 2);
        unsigned bits = draw_wider_bits(drawing, type);
        NodePair pair = draw_widened_pair(drawing, type, bits, is_signed, is_signed);
        if (draw_one_in(drawing, 4))
            return draw_narrowed(drawing, with_operand(drawing, NODE_USUB_SAT, pair.x),
                                 type.lane_bits);
        NodeIndex node = combine(drawing, draw_kind(drawing, NODE_ADD, NODE_SUB), pair);
        return draw_narrowed(drawing, clamp(drawing, node, type.lane_bits, is_signed),
                             type.lane_bits);
    }
    NodePair pair = {draw_operand(drawing, type), 0};
    pair.y = draw_one_in(drawing, 3) ? draw_constant(drawing, type, type.lane_bits, false)
                                     : draw_operand(drawing, type);
    if (way == 0)
        return combine(drawing, NODE_SUB, (NodePair){combine(drawing, NODE_UMAX, pair), pair.y});
    if (way == 1) {
        NodeIndex room = immediate(drawing, NODE_XOR, pair.y, UINT64_MAX);
        room = combine(drawing, NODE_UMIN, (NodePair){pair.x, room});
        return combine(drawing, NODE_ADD, (NodePair){room, pair.y});
    }
    return combine(drawing, draw_kind(drawing, NODE_UADD_SAT, NODE_SSUB_SAT), pair);
}

// phaddw, phsubd, phaddsw, and XOP's widening ones.
static NodeIndex horizontal(Drawing *drawing, VectorType type) {
    static const NodeKind kinds[] = {NODE_ADD, NODE_ADD,      NODE_ADD,     NODE_SUB,
                                     NODE_SUB, NODE_SADD_SAT, NODE_SSUB_SAT};
    ExpressionBuilder *builder = &drawing->builder;
    NodePair pair = draw_operands(drawing, type);
    if (draw_one_in(drawing, 4))
        pair.y = pair.x;
    unsigned block = draw_one_in(drawing, 3) ? type.lanes : 128 / type.lane_bits;
    block = MINIMUM(block, type.lanes);
    unsigned count = draw_one_in(drawing, 5) ? type.lanes / 2 : type.lanes;
    unsigned bits =
        type.lane_bits < 64 && draw_one_in(drawing, 8) ? 2 * type.lane_bits : type.lane_bits;
    bool is_signed = draw_one_in(drawing, 2);
    NodeIndex side[2];
    for (unsigned odd = 0; odd < 2; odd++) {
        int16_t lanes[MASK_MAX_LANES];
        for (unsigned lane = 0; lane < MASK_MAX_LANES; lane++) {
            unsigned index = lane % block * 2 + odd;
            lanes[lane] =
                (int16_t)(index / block * type.lanes + lane - lane % block + index % block);
        }
        side[odd] = build_resize(builder, build_shuffle(builder, pair.x, pair.y, lanes, count),
                                 bits, is_signed);
    }
    NodeIndex node =
        draw_spelling(drawing, kinds[draw_below(drawing, LENGTH(kinds))], side[0], side[1]);
    return draw_one_in(drawing, 3) ? draw_shuffle(drawing, node, node) : node;
}

// psadbw, and the minimum, maximum and subtraction that stand in for an instruction.
static NodeIndex absolute_difference(Drawing *drawing, VectorType type) {
    ExpressionBuilder *builder = &drawing->builder;
    bool is_signed = draw_one_in(drawing, 3);
    unsigned way = draw_below(drawing, type.lane_bits == 64 ? 3 : 6);
    if (way >= 3) {
        unsigned bits = draw_wider_bits(drawing, type);
        NodeIndex node = combine(drawing, NODE_SUB,
                                 draw_widened_pair(drawing, type, bits, is_signed, is_signed));
        node = draw_spelling(drawing, NODE_ABS, node, node);
        return draw_one_in(drawing, 3) ? build_sum(builder, node)
                                       : draw_narrowed(drawing, node, type.lane_bits);
    }
    NodePair pair = draw_operands(drawing, type), swapped = {pair.y, pair.x};
    const NodeKind kinds[][3] = {
        {is_signed ? NODE_SMAX : NODE_UMAX, is_signed ? NODE_SMIN : NODE_UMIN, NODE_SUB},
        {NODE_USUB_SAT, NODE_USUB_SAT, NODE_OR},
        {NODE_SUB, NODE_SUB, is_signed ? NODE_SGT : NODE_UGT}};
    NodeIndex first = combine(drawing, kinds[way][0], pair);
    NodeIndex second = combine(drawing, kinds[way][1], swapped);
    if (way == 2)
        return build_select(builder, combine(drawing, kinds[way][2], pair), first, second);
    return combine(drawing, kinds[way][2], (NodePair){first, second});
}

static NodeIndex resize(Drawing *drawing, NodeIndex node) {
    VectorType type = built_type(&drawing->builder, node);
    unsigned bits = 8U << (__builtin_ctz(type.lane_bits / 8) + 1 + draw_below(drawing, 3)) % 4;
    while (type.lanes * bits > 1024 || (bits > type.lane_bits && draw_one_in(drawing, 3))) {
        type.lanes /= 2;
        if (type.lanes < 2)
            return node;
        unsigned way = draw_below(drawing, 4);
        node = way == 0 ? every_nth(drawing, node, draw_below(drawing, 2), 2)
                        : build_stride(&drawing->builder, node, node, way == 1 ? type.lanes : 0, 1,
                                       type.lanes);
    }
    return build_resize(&drawing->builder, node, bits, draw_one_in(drawing, 2));
}

// pmovsx, pmovzx, vpmov, and the packs that known bits allow.
static NodeIndex extend_and_truncate(Drawing *drawing, VectorType type) {
    NodeIndex node = draw_operand(drawing, type);
    if (draw_one_in(drawing, 2))
        node = draw_free_step(drawing, node);
    node = draw_free_step(drawing, resize(drawing, node));
    return draw_one_in(drawing, 3) ? node : resize(drawing, node);
}

static NodeIndex compare(Drawing *drawing, NodeIndex node) {
    VectorType type = built_type(&drawing->builder, node);
    NodeKind kind = draw_kind(drawing, NODE_EQ, NODE_SGE);
    switch (draw_below(drawing, 6)) {
    case 0:
        return draw_one_in(drawing, 2) ? immediate(drawing, NODE_SLT, node, 0)
                                       : immediate(drawing, NODE_SGT, node, UINT64_MAX);
    case 1: {
        uint64_t bit = (uint64_t)1 << draw_below(drawing, type.lane_bits);
        node = immediate(drawing, NODE_AND, node, bit);
        kind = draw_kind(drawing, NODE_EQ, NODE_NE);
        return immediate(drawing, kind, node, draw_one_in(drawing, 2) ? bit : 0);
    }
    case 2:
        return draw_spelling(drawing, kind, node,
                             draw_constant(drawing, type, type.lane_bits, false));
    default:
        return with_operand(drawing, kind, node);
    }
}

static NodeIndex blend_side(Drawing *drawing, VectorType type) {
    unsigned way = draw_below(drawing, 6);
    if (way == 0)
        return build_splat(&drawing->builder, type, draw_one_in(drawing, 2) ? 0 : UINT64_MAX);
    return way == 1 ? draw_constant(drawing, type, type.lane_bits, false)
                    : draw_operand(drawing, type);
}

// pblendvb, psign, masked operations, and selects that become logic.
static NodeIndex compare_and_blend(Drawing *drawing, VectorType type) {
    ExpressionBuilder *builder = &drawing->builder;
    NodeIndex tested = draw_operand(drawing, type), condition = compare(drawing, tested);
    if (draw_one_in(drawing, 4)) {
        NodeIndex other =
            compare(drawing, draw_one_in(drawing, 2) ? tested : draw_operand(drawing, type));
        condition = build_binary(builder, draw_kind(drawing, NODE_AND, NODE_XOR), condition, other);
    }
    if (draw_one_in(drawing, 4))
        type.lane_bits = type.lane_bits == 64 || (type.lane_bits > 8 && draw_one_in(drawing, 2))
                             ? type.lane_bits / 2
                             : type.lane_bits * 2;
    bool reuses = types_equal(type, built_type(builder, tested)) && draw_one_in(drawing, 3);
    NodeIndex x = reuses ? tested : blend_side(drawing, type), y = blend_side(drawing, type);
    unsigned way = draw_below(drawing, 8);
    if (way == 0)
        y = build_binary(builder, NODE_SUB, build_splat(builder, type, 0), x);
    if (way == 1)
        y = draw_spelling(drawing, draw_kind(drawing, NODE_ADD, NODE_ASHR), x, y);
    if (way <= 4)
        return draw_one_in(drawing, 2) ? build_select(builder, condition, x, y)
                                       : build_select(builder, condition, y, x);
    NodeIndex mask = build_resize(builder, condition, type.lane_bits, !draw_one_in(drawing, 6));
    if (way == 5)
        return build_binary(builder, draw_kind(drawing, NODE_ADD, NODE_XOR), x, mask);
    if (draw_one_in(drawing, 3))
        mask = draw_shuffle(drawing, mask, mask);
    x = build_binary(builder, NODE_AND, mask, x);
    y = build_binary(builder, NODE_AND, immediate(drawing, NODE_XOR, mask, UINT64_MAX), y);
    return build_binary(builder, NODE_OR, x, y);
}

// vpternlog, whose immediate must be permuted to fold a load or to merge under a mask.
static NodeIndex ternary_logic(Drawing *drawing, VectorType type) {
    ExpressionBuilder *builder = &drawing->builder;
    NodeIndex values[8];
    unsigned count = 0, total = 5 + draw_below(drawing, 3);
    while (count < 3)
        values[count++] = draw_operand(drawing, type);
    if (draw_one_in(drawing, 6))
        values[2] = draw_constant(drawing, type, type.lane_bits, false);
    if (!draw_one_in(drawing, 3)) {
        OperandPlace place = (OperandPlace)(OPERAND_ALIGNED + draw_below(drawing, 3));
        builder->expression->node[draw_below(drawing, 3)].place = place;
    }
    for (; count < total; count++) {
        unsigned other = count == 3 ? 1 : count == 4 ? 0 : draw_below(drawing, count - 1);
        NodeIndex side[2] = {values[count - 1], values[other]};
        for (unsigned i = 0; i < 2; i++)
            if (draw_one_in(drawing, 4))
                side[i] = immediate(drawing, NODE_XOR, side[i], UINT64_MAX);
        values[count] =
            build_binary(builder, draw_kind(drawing, NODE_AND, NODE_XOR), side[0], side[1]);
    }
    NodeIndex node = values[total - 1];
    unsigned masking = draw_below(drawing, 4);
    if (masking == 0)
        return node;
    NodeIndex otherwise =
        draw_one_in(drawing, 4) ? build_splat(builder, type, 0) : values[draw_below(drawing, 3)];
    if (draw_one_in(drawing, 4)) {
        unsigned bits = 32U << draw_below(drawing, 2);
        type = integer_vector(bits, type.lanes * type.lane_bits / bits);
        node = build_bitcast(builder, node, type);
        otherwise = build_bitcast(builder, otherwise, type);
    }
    if (masking > 1)
        return build_write_mask(builder, node, otherwise);
    return build_select(builder, compare(drawing, draw_operand(drawing, type)), node, otherwise);
}

// Rotations, double shifts, and shifts that a compare guards, as the instructions need none.
static NodeIndex shifts(Drawing *drawing, VectorType type) {
    ExpressionBuilder *builder = &drawing->builder;
    NodeIndex x = draw_operand(drawing, type);
    NodeIndex y = draw_one_in(drawing, 2) ? x : draw_operand(drawing, type);
    NodeIndex count =
        draw_one_in(drawing, 3) ? draw_operand(drawing, type) : draw_counts(drawing, type);
    if (draw_one_in(drawing, 6))
        count = build_stride(builder, count, count, 0, 0, type.lanes);
    unsigned way = draw_below(drawing, 4);
    if (way == 0 && !builder->spells_out) {
        NodeKind kind = draw_kind(drawing, NODE_FSHL, NODE_FSHR);
        return build_node(builder, (ExpressionNode){kind, type, .operand = {x, y, count}});
    }
    if (way <= 1) {
        unsigned left = 1 + draw_below(drawing, type.lane_bits - 1);
        x = immediate(drawing, NODE_SHL, x, left);
        return build_binary(builder, NODE_OR, x,
                            immediate(drawing, NODE_LSHR, y, type.lane_bits - left));
    }
    x = build_binary(builder, draw_kind(drawing, NODE_SHL, NODE_ASHR), x, count);
    if (way == 2) {
        count = draw_counts(drawing, type);
        return build_binary(builder, draw_kind(drawing, NODE_SHL, NODE_ASHR), x, count);
    }
    NodeIndex in_range = immediate(drawing, NODE_ULT, count, type.lane_bits);
    return build_select(builder, in_range, x, build_splat(builder, type, 0));
}

NodeIndex draw_free_step(Drawing *drawing, NodeIndex node) {
    ExpressionBuilder *builder = &drawing->builder;
    VectorType type = built_type(builder, node);
    unsigned way = draw_below(drawing, 16);
    if (way < 3)
        return draw_shuffle(drawing, node, draw_operand(drawing, type));
    if (way < 5)
        return draw_shuffle(drawing, node, node);
    if (way < 7) {
        NodeIndex count = draw_counts(drawing, type);
        return build_binary(builder, draw_kind(drawing, NODE_SHL, NODE_ASHR), node, count);
    }
    if (way == 7)
        return resize(drawing, node);
    if (way == 8) {
        unsigned bits = 8U << draw_below(drawing, 4);
        return build_bitcast(builder, node, integer_vector(bits, 8 * type_bytes(type) / bits));
    }
    if (way == 9)
        return build_resize(builder, compare(drawing, node), type.lane_bits, true);
    if (way == 10 && !builder->spells_out && draw_one_in(drawing, 3)) {
        NodeKind kind = draw_kind(drawing, NODE_CTPOP, NODE_BITREVERSE);
        return build_node(builder, (ExpressionNode){kind, type, .operand = {node}});
    }
    NodeKind kind = way <= 11 ? draw_kind(drawing, NODE_SMIN, NODE_ABS)
                              : draw_kind(drawing, NODE_ADD, NODE_XOR);
    if (draw_one_in(drawing, 2))
        return with_operand(drawing, kind, node);
    return draw_spelling(drawing, kind, node, draw_constant(drawing, type, type.lane_bits, false));
}

static NodeIndex free_chain(Drawing *drawing, VectorType type) {
    NodeIndex node = draw_operand(drawing, type);
    for (unsigned steps = 2 + draw_below(drawing, 4); steps > 0; steps--)
        node = draw_free_step(drawing, node);
    return node;
}

const Idiom *draw_idiom(Drawing *drawing) {
    enum { ANY = 8 | 16 | 32 | 64 };
    static const Idiom idioms[] = {
        {"multiply-add", 3, 8 | 16, multiply_add},
        {"high multiply", 2, 8 | 16 | 32, multiply_high},
        {"widening multiply", 1, 8 | 16 | 32, multiply_wide},
        {"average", 2, ANY, average},
        {"saturating pack", 2, 16 | 32 | 64, saturating_pack},
        {"saturating add", 2, ANY, saturating_add},
        {"horizontal add", 2, ANY, horizontal},
        {"absolute difference", 2, ANY, absolute_difference},
        {"extension and truncation", 2, ANY, extend_and_truncate},
        {"compare and blend", 3, ANY, compare_and_blend},
        {"ternary logic", 2, ANY, ternary_logic},
        {"shifts", 2, ANY, shifts},
        {"free chain", 4, ANY, free_chain},
    };
    unsigned total = 0;
    for (size_t i = 0; i < LENGTH(idioms); i++)
        total += idioms[i].weight;
    const Idiom *idiom = idioms;
    for (unsigned left = draw_below(drawing, total); left >= idiom->weight; idiom++)
        left -= idiom->weight;
    return idiom;
}
