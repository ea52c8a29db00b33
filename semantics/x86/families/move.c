// Whole and partial moves, broadcasts, and inserts and extracts of lanes and blocks.
#include "semantics/x86/definition.h"

#include <string.h>

static void copy_bytes(Operation *op, unsigned to, const Vector *source, unsigned from,
                       unsigned count) {
    memmove(&op->out.byte[to], &source->byte[from], count * sizeof(Term));
}

static const Vector *last_input(const Operation *op) {
    return &op->in[op->input_count - 1];
}

static void move(Operation *op) {
    copy_bytes(op, 0, &op->in[0], 0, op->out.size);
}

static void move_low_lane(Operation *op) {
    copy_bytes(op, 0, &op->in[0], 0, op->lane_bits / 8);
}

// From a register, the other lanes come from the first input; from memory, they are zero.
static void movss(Operation *op) {
    if (!op->from_memory && !op->to_memory)
        move(op);
    copy_bytes(op, 0, last_input(op), 0, op->lane_bits / 8);
    op->lanes = 1;
}

// The variant is the byte offset of the half that is loaded or stored.
static void move_half(Operation *op) {
    if (op->to_memory) {
        copy_bytes(op, 0, &op->in[0], op->definition->variant, 8);
        return;
    }
    move(op);
    copy_bytes(op, op->definition->variant, &op->in[1], 0, 8);
}

static void movhlps(Operation *op) {
    move(op);
    copy_bytes(op, 0, &op->in[1], 8, 8);
}

// The variant picks the even or the odd lanes.
static void duplicate(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, lane_in(op, 0, (i & ~1U) + op->definition->variant));
}

// Here and below, the variant is the size of the piece in bytes.
static void broadcast(Operation *op) {
    for (unsigned i = 0; i < op->out.size; i++)
        op->out.byte[i] = op->in[0].byte[i % op->definition->variant];
}

static void insert(Operation *op) {
    Terms *terms = op->terms;
    unsigned size = op->definition->variant, pieces = op->out.size / size;
    Term position = immediate_bits(op, 0, (unsigned)__builtin_ctz(pieces));
    for (unsigned i = 0; i < op->out.size; i++) {
        Term here = term_eq(terms, position, term_like(terms, position, i / size));
        op->out.byte[i] = term_ite(terms, here, op->in[1].byte[i % size], op->in[0].byte[i]);
    }
}

static void extract(Operation *op) {
    unsigned size = op->definition->variant, pieces = op->in[0].size / size;
    for (unsigned i = 0; i < size; i++) {
        Term candidates[16];
        for (unsigned piece = 0; piece < pieces; piece++)
            candidates[piece] = op->in[0].byte[piece * size + i];
        op->out.byte[i] = term_select(op->terms, op->immediate[0], candidates, pieces);
    }
}

static void insertps(Operation *op) {
    Terms *terms = op->terms;
    Term value =
        op->from_memory ? lane_in(op, 1, 0) : lane_select(op, 1, 0, 4, immediate_bits(op, 6, 2));
    for (unsigned i = 0; i < 4; i++) {
        Term here = term_eq(terms, immediate_bits(op, 4, 2), term_constant(terms, 2, i));
        Term lane = term_ite(terms, here, value, lane_in(op, 0, i));
        lane_out(op, i, term_ite(terms, immediate_bits(op, i, 1), lane_zero(op), lane));
    }
}

#define COPY move, .inputs = 1, .role = ROLE_COPY
#define STREAM move, .inputs = 1, .role = ROLE_LOAD, .flags = ROW_ALIGNED | ROW_UNSEARCHED
#define BROADCAST broadcast, .inputs = 1, .role = ROLE_LOAD, .flags = ROW_CROSSES
#define INSERT_BLOCK insert, .inputs = 3, .flags = ROW_CROSSES
#define EXTRACT_BLOCK extract, .inputs = 2, .flags = ROW_CROSSES

static const Definition rows[] = {
    {SSE(MOVAPS), COPY, SINGLES, .flags = ROW_ALIGNED},
    {SSE(MOVAPD), COPY, DOUBLES, .flags = ROW_ALIGNED},
    {SSE(MOVDQA), COPY, .lane_bits = 32, .flags = ROW_ALIGNED},
    {ONLY(VMOVDQA32), COPY, .lane_bits = 32, .flags = ROW_ALIGNED},
    {ONLY(VMOVDQA64), COPY, .lane_bits = 64, .flags = ROW_ALIGNED},
    {SSE(MOVUPS), COPY, SINGLES, .flags = ROW_UNALIGNED},
    {SSE(MOVUPD), COPY, DOUBLES, .flags = ROW_UNALIGNED},
    {SSE(MOVDQU), COPY, .lane_bits = 32, .flags = ROW_UNALIGNED},
    {SSE(LDDQU), COPY, .lane_bits = 32, .flags = ROW_UNALIGNED | ROW_UNSEARCHED},
    {ONLY(VMOVDQU8), COPY, .lane_bits = 8, .flags = ROW_UNALIGNED},
    {ONLY(VMOVDQU16), COPY, .lane_bits = 16, .flags = ROW_UNALIGNED},
    {ONLY(VMOVDQU32), COPY, .lane_bits = 32, .flags = ROW_UNALIGNED},
    {ONLY(VMOVDQU64), COPY, .lane_bits = 64, .flags = ROW_UNALIGNED},
    {SSE(MOVNTPS), STREAM, SINGLES},
    {SSE(MOVNTPD), STREAM, DOUBLES},
    {SSE(MOVNTDQ), STREAM, .lane_bits = 32},
    {SSE(MOVNTDQA), STREAM, .lane_bits = 32},
    {ONLY(VMASKMOVPS), move, SINGLES, .inputs = 1, .flags = ROW_SIGN_MASKED},
    {ONLY(VMASKMOVPD), move, DOUBLES, .inputs = 1, .flags = ROW_SIGN_MASKED},
    {ONLY(VPMASKMOVD), move, .lane_bits = 32, .inputs = 1, .flags = ROW_SIGN_MASKED},
    {ONLY(VPMASKMOVQ), move, .lane_bits = 64, .inputs = 1, .flags = ROW_SIGN_MASKED},
    {SSE(MOVD), move_low_lane, .lane_bits = 32, .inputs = 1, .role = ROLE_LOAD},
    {SSE(MOVQ), move_low_lane, .lane_bits = 64, .inputs = 1, .role = ROLE_LOAD},
    {ONLY(VMOVW), move_low_lane, .lane_bits = 16, .inputs = 1, .role = ROLE_LOAD},
    {ONLY(MOVQ2DQ), move_low_lane, .lane_bits = 64, .inputs = 1, .flags = ROW_UNSEARCHED},
    {ONLY(MOVDQ2Q), move_low_lane, .lane_bits = 64, .inputs = 1, .flags = ROW_UNSEARCHED},
    {ONLY(MOVNTQ), move_low_lane, .lane_bits = 64, .inputs = 1, .flags = ROW_UNSEARCHED},
    {ONLY(MOVNTSS), move_low_lane, SINGLES, .inputs = 1, .flags = ROW_UNSEARCHED},
    {ONLY(MOVNTSD), move_low_lane, DOUBLES, .inputs = 1, .flags = ROW_UNSEARCHED},
    {ONLY(VMOVSH), movss, .lane_bits = 16, .inputs = 2, .role = ROLE_LOAD},
    {SSE(MOVSS), movss, SINGLES, .inputs = 2, .role = ROLE_LOAD},
    {SSE(MOVSD), movss, DOUBLES, .inputs = 2, .role = ROLE_LOAD},
    {SSE(MOVLPS), move_half, .lane_bits = 64, .inputs = 2, .domain = DOMAIN_SINGLE},
    {SSE(MOVLPD), move_half, DOUBLES, .inputs = 2},
    {SSE(MOVHPS), move_half, .lane_bits = 64, .inputs = 2, .variant = 8, .domain = DOMAIN_SINGLE},
    {SSE(MOVHPD), move_half, DOUBLES, .inputs = 2, .variant = 8},
    {SSE(MOVLHPS), move_half, .lane_bits = 64, .inputs = 2, .variant = 8, .domain = DOMAIN_SINGLE},
    {SSE(MOVHLPS), movhlps, .lane_bits = 64, .inputs = 2, .domain = DOMAIN_SINGLE},
    {SSE(MOVSLDUP), duplicate, SINGLES, .inputs = 1, .role = ROLE_LOAD},
    {SSE(MOVSHDUP), duplicate, SINGLES, .inputs = 1, .variant = 1, .role = ROLE_LOAD},
    {SSE(MOVDDUP), duplicate, DOUBLES, .inputs = 1, .role = ROLE_LOAD},
    {ONLY(VBROADCASTSS), BROADCAST, SINGLES, .variant = 4},
    {ONLY(VBROADCASTSD), BROADCAST, DOUBLES, .variant = 8},
    {ONLY(VPBROADCASTB), BROADCAST, .lane_bits = 8, .variant = 1},
    {ONLY(VPBROADCASTW), BROADCAST, .lane_bits = 16, .variant = 2},
    {ONLY(VPBROADCASTD), BROADCAST, .lane_bits = 32, .variant = 4},
    {ONLY(VPBROADCASTQ), BROADCAST, .lane_bits = 64, .variant = 8},
    {ONLY(VBROADCASTF32X2), BROADCAST, SINGLES, .variant = 8},
    {ONLY(VBROADCASTF128), BROADCAST, SINGLES, .variant = 16},
    {ONLY(VBROADCASTF32X4), BROADCAST, SINGLES, .variant = 16},
    {ONLY(VBROADCASTF64X2), BROADCAST, DOUBLES, .variant = 16},
    {ONLY(VBROADCASTF32X8), BROADCAST, SINGLES, .variant = 32},
    {ONLY(VBROADCASTF64X4), BROADCAST, DOUBLES, .variant = 32},
    {ONLY(VBROADCASTI32X2), BROADCAST, .lane_bits = 32, .variant = 8},
    {ONLY(VBROADCASTI128), BROADCAST, .lane_bits = 32, .variant = 16},
    {ONLY(VBROADCASTI32X4), BROADCAST, .lane_bits = 32, .variant = 16},
    {ONLY(VBROADCASTI64X2), BROADCAST, .lane_bits = 64, .variant = 16},
    {ONLY(VBROADCASTI32X8), BROADCAST, .lane_bits = 32, .variant = 32},
    {ONLY(VBROADCASTI64X4), BROADCAST, .lane_bits = 64, .variant = 32},
    {SSE(PINSRB), insert, .lane_bits = 8, .inputs = 3, .variant = 1},
    {SSE(PINSRW), insert, .lane_bits = 16, .inputs = 3, .variant = 2},
    {SSE(PINSRD), insert, .lane_bits = 32, .inputs = 3, .variant = 4},
    {SSE(PINSRQ), insert, .lane_bits = 64, .inputs = 3, .variant = 8},
    {ONLY(VINSERTF128), INSERT_BLOCK, SINGLES, .variant = 16},
    {ONLY(VINSERTF32X4), INSERT_BLOCK, SINGLES, .variant = 16},
    {ONLY(VINSERTF64X2), INSERT_BLOCK, DOUBLES, .variant = 16},
    {ONLY(VINSERTF32X8), INSERT_BLOCK, SINGLES, .variant = 32},
    {ONLY(VINSERTF64X4), INSERT_BLOCK, DOUBLES, .variant = 32},
    {ONLY(VINSERTI128), INSERT_BLOCK, .lane_bits = 32, .variant = 16},
    {ONLY(VINSERTI32X4), INSERT_BLOCK, .lane_bits = 32, .variant = 16},
    {ONLY(VINSERTI64X2), INSERT_BLOCK, .lane_bits = 64, .variant = 16},
    {ONLY(VINSERTI32X8), INSERT_BLOCK, .lane_bits = 32, .variant = 32},
    {ONLY(VINSERTI64X4), INSERT_BLOCK, .lane_bits = 64, .variant = 32},
    {SSE(PEXTRB), extract, .lane_bits = 8, .inputs = 2, .variant = 1},
    {SSE(PEXTRW), extract, .lane_bits = 16, .inputs = 2, .variant = 2},
    {SSE(PEXTRD), extract, .lane_bits = 32, .inputs = 2, .variant = 4},
    {SSE(PEXTRQ), extract, .lane_bits = 64, .inputs = 2, .variant = 8},
    {ONLY(VEXTRACTF128), EXTRACT_BLOCK, SINGLES, .variant = 16},
    {ONLY(VEXTRACTF32X4), EXTRACT_BLOCK, SINGLES, .variant = 16},
    {ONLY(VEXTRACTF64X2), EXTRACT_BLOCK, DOUBLES, .variant = 16},
    {ONLY(VEXTRACTF32X8), EXTRACT_BLOCK, SINGLES, .variant = 32},
    {ONLY(VEXTRACTF64X4), EXTRACT_BLOCK, DOUBLES, .variant = 32},
    {ONLY(VEXTRACTI128), EXTRACT_BLOCK, .lane_bits = 32, .variant = 16},
    {ONLY(VEXTRACTI32X4), EXTRACT_BLOCK, .lane_bits = 32, .variant = 16},
    {ONLY(VEXTRACTI64X2), EXTRACT_BLOCK, .lane_bits = 64, .variant = 16},
    {ONLY(VEXTRACTI32X8), EXTRACT_BLOCK, .lane_bits = 32, .variant = 32},
    {ONLY(VEXTRACTI64X4), EXTRACT_BLOCK, .lane_bits = 64, .variant = 32},
    {SSE(EXTRACTPS), extract, SINGLES, .inputs = 2, .variant = 4},
    {SSE(INSERTPS), insertps, SINGLES, .inputs = 3},
};

FAMILY(move_family, "move", rows);
