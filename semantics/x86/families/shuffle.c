// Shuffles by a fixed pattern or an immediate: shuffles, unpacks, aligns and byte shifts.
#include "semantics/x86/definition.h"

static void shufps(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, lane_select(op, i % 4 / 2, i & ~3U, 4, immediate_bits(op, i % 4 * 2, 2)));
}

static void shufpd(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, lane_select(op, i % 2, i & ~1U, 2, immediate_bits(op, i, 1)));
}

static void pshufd(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, lane_select(op, 0, i & ~3U, 4, immediate_bits(op, i % 4 * 2, 2)));
}

enum { LOW, HIGH };

static void pshuflw(Operation *op) {
    pshufd(op);
    for (unsigned i = 0; i < op->lanes; i++)
        if (i / 4 % 2 != op->definition->variant)
            lane_out(op, i, lane_in(op, 0, i));
}

static void unpack(Operation *op) {
    unsigned block = block_lanes(op), half = op->definition->variant * block / 2;
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, lane_in(op, i % 2, i - i % block + half + i % block / 2));
}

// Byte `position` + the immediate of a row of bytes that has zeros beyond its ends.
static Term byte_shifted(const Operation *op, const Term row[32], unsigned position,
                         int direction) {
    Terms *terms = op->terms;
    Term zero = term_constant(terms, 8, 0), candidates[32];
    for (unsigned shift = 0; shift < 32; shift++) {
        unsigned from = position + (unsigned)direction * shift;
        candidates[shift] = from < 32 ? row[from] : zero;
    }
    Term in_range = term_eq(terms, immediate_bits(op, 5, 3), term_constant(terms, 3, 0));
    return term_ite(terms, in_range, term_select(terms, op->immediate[0], candidates, 32), zero);
}

static void shift_blocks(Operation *op, const Vector *high, const Vector *low, int direction) {
    unsigned size = block_lanes(op);
    for (unsigned block = 0; block < op->out.size; block += size) {
        Term row[32];
        for (unsigned i = 0; i < 32; i++)
            row[i] = i < size               ? low->byte[block + i]
                     : i < 2 * size && high ? high->byte[block + i - size]
                                            : lane_zero(op);
        for (unsigned i = 0; i < size; i++)
            op->out.byte[block + i] = byte_shifted(op, row, i, direction);
    }
}

static void palignr(Operation *op) {
    shift_blocks(op, &op->in[0], &op->in[1], 1);
}

static void psrldq(Operation *op) {
    shift_blocks(op, NULL, &op->in[0], 1);
}

static void pslldq(Operation *op) {
    shift_blocks(op, NULL, &op->in[0], -1);
}

static void valign(Operation *op) {
    Term row[32];
    for (unsigned i = 0; i < op->lanes; i++) {
        row[i] = lane_in(op, 1, i);
        row[op->lanes + i] = lane_in(op, 0, i);
    }
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, term_select(op->terms, op->immediate[0], row + i, op->lanes));
}

static void vperm2f128(Operation *op) {
    for (unsigned i = 0; i < 32; i++) {
        unsigned byte = i % 16, control = i / 16 * 4;
        Term halves[4] = {op->in[0].byte[byte], op->in[0].byte[16 + byte], op->in[1].byte[byte],
                          op->in[1].byte[16 + byte]};
        Term chosen = term_select(op->terms, immediate_bits(op, control, 2), halves, 4);
        op->out.byte[i] = term_ite(op->terms, immediate_bits(op, control + 3, 1),
                                   term_constant(op->terms, 8, 0), chosen);
    }
}

static void vshuff32x4(Operation *op) {
    unsigned blocks = op->out.size / 16, bits = blocks / 2;
    for (unsigned i = 0; i < op->out.size; i++) {
        const Vector *source = &op->in[i >= op->out.size / 2];
        Term candidates[4];
        for (unsigned block = 0; block < blocks; block++)
            candidates[block] = source->byte[16 * block + i % 16];
        op->out.byte[i] =
            term_select(op->terms, immediate_bits(op, i / 16 * bits, bits), candidates, blocks);
    }
}

static const Definition rows[] = {
    {SSE(SHUFPS), shufps, SINGLES, .inputs = 3},
    {SSE(SHUFPD), shufpd, DOUBLES, .inputs = 3},
    {SSE(PSHUFD), pshufd, .lane_bits = 32, .inputs = 2},
    {ONLY(PSHUFW), pshufd, .lane_bits = 16, .inputs = 2, .flags = ROW_UNSEARCHED},
    {SSE(PSHUFLW), pshuflw, .lane_bits = 16, .inputs = 2, .variant = LOW},
    {SSE(PSHUFHW), pshuflw, .lane_bits = 16, .inputs = 2, .variant = HIGH},
    {SSE(UNPCKLPS), unpack, SINGLES, .inputs = 2, .variant = LOW},
    {SSE(UNPCKLPD), unpack, DOUBLES, .inputs = 2, .variant = LOW},
    {SSE(PUNPCKLBW), unpack, .lane_bits = 8, .inputs = 2, .variant = LOW},
    {SSE(PUNPCKLWD), unpack, .lane_bits = 16, .inputs = 2, .variant = LOW},
    {SSE(PUNPCKLDQ), unpack, .lane_bits = 32, .inputs = 2, .variant = LOW},
    {SSE(PUNPCKLQDQ), unpack, .lane_bits = 64, .inputs = 2, .variant = LOW},
    {SSE(UNPCKHPS), unpack, SINGLES, .inputs = 2, .variant = HIGH},
    {SSE(UNPCKHPD), unpack, DOUBLES, .inputs = 2, .variant = HIGH},
    {SSE(PUNPCKHBW), unpack, .lane_bits = 8, .inputs = 2, .variant = HIGH},
    {SSE(PUNPCKHWD), unpack, .lane_bits = 16, .inputs = 2, .variant = HIGH},
    {SSE(PUNPCKHDQ), unpack, .lane_bits = 32, .inputs = 2, .variant = HIGH},
    {SSE(PUNPCKHQDQ), unpack, .lane_bits = 64, .inputs = 2, .variant = HIGH},
    {SSE(PALIGNR), palignr, .lane_bits = 8, .inputs = 3},
    {SSE(PSRLDQ), psrldq, .lane_bits = 8, .inputs = 2},
    {SSE(PSLLDQ), pslldq, .lane_bits = 8, .inputs = 2},
    {ONLY(VALIGND), valign, .lane_bits = 32, .inputs = 3, .flags = ROW_CROSSES},
    {ONLY(VALIGNQ), valign, .lane_bits = 64, .inputs = 3, .flags = ROW_CROSSES},
    {ONLY(VPERM2F128), vperm2f128, .lane_bits = 64, .inputs = 3, .domain = DOMAIN_SINGLE,
     .flags = ROW_CROSSES},
    {ONLY(VSHUFF32X4), vshuff32x4, SINGLES, .inputs = 3, .flags = ROW_CROSSES},
    {ONLY(VSHUFF64X2), vshuff32x4, DOUBLES, .inputs = 3, .flags = ROW_CROSSES},
    {ONLY(VPERM2I128), vperm2f128, .lane_bits = 64, .inputs = 3, .flags = ROW_CROSSES},
    {ONLY(VSHUFI32X4), vshuff32x4, .lane_bits = 32, .inputs = 3, .flags = ROW_CROSSES},
    {ONLY(VSHUFI64X2), vshuff32x4, .lane_bits = 64, .inputs = 3, .flags = ROW_CROSSES},
};

FAMILY(shuffle_family, "shuffle", rows);
