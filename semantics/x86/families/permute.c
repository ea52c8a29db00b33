// Permutes by a vector of indices or a mask, and the immediate forms that share their names.
#include "semantics/x86/definition.h"

static void pshufb(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        Term control = lane_in(op, 1, i);
        Term chosen = lane_select(op, 0, i & ~15U, block_lanes(op), control);
        lane_out(op, i, term_ite(op->terms, term_sign(op->terms, control), lane_zero(op), chosen));
    }
}

// A 64-bit lane's index starts at bit 1 of its control.
static Term block_index(const Operation *op, Term control) {
    return op->lane_bits == 64 ? term_bit(op->terms, control, 1) : control;
}

static void vpermilps(Operation *op) {
    unsigned block = block_lanes(op), bits = block / 2;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term index = op->immediate[0] ? immediate_bits(op, i * bits % 8, bits)
                                      : block_index(op, lane_in(op, 1, i));
        lane_out(op, i, lane_select(op, 0, i - i % block, block, index));
    }
}

static void vperm(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i,
                 op->immediate[0] ? lane_select(op, 0, i & ~3U, 4, immediate_bits(op, i % 4 * 2, 2))
                                  : lane_select(op, 1, 0, op->lanes, lane_in(op, 0, i)));
}

// Lane `index` of two inputs' lanes first..first + count, laid end to end.
static Term select_from_pair(const Operation *op, unsigned low, unsigned high, unsigned first,
                             unsigned count, Term index) {
    Term from_low = lane_select(op, low, first, count, index);
    Term from_high = lane_select(op, high, first, count, index);
    Term upper = term_bit(op->terms, index, (unsigned)__builtin_ctz(count));
    return term_ite(op->terms, upper, from_high, from_low);
}

// The variant says which of the first two inputs holds the indices.
static void vpermt2(Operation *op) {
    unsigned indices = op->definition->variant;
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i,
                 select_from_pair(op, 1 - indices, 2, 0, op->lanes, lane_in(op, indices, i)));
}

static void vpermil2ps(Operation *op) {
    Terms *terms = op->terms;
    unsigned block = block_lanes(op);
    for (unsigned i = 0; i < op->lanes; i++) {
        Term control = lane_in(op, 2, i);
        Term index = term_extract(terms, control, op->lane_bits == 64, 3);
        Term mismatch = term_xor(terms, term_bit(terms, control, 3), immediate_bits(op, 0, 1));
        Term cleared = term_and(terms, immediate_bits(op, 1, 1), mismatch);
        Term chosen = select_from_pair(op, 0, 1, i - i % block, block, index);
        lane_out(op, i, term_ite(terms, cleared, lane_zero(op), chosen));
    }
}

static void vpperm(Operation *op) {
    Terms *terms = op->terms;
    for (unsigned i = 0; i < 16; i++) {
        Term control = lane_in(op, 2, i);
        Term byte = select_from_pair(op, 0, 1, 0, 16, control);
        Term reversed = term_sign(terms, byte);
        for (unsigned bit = 7; bit-- > 0;)
            reversed = term_concat(terms, term_bit(terms, byte, bit), reversed);
        Term variants[4] = {byte, reversed, lane_zero(op),
                            term_spread(terms, term_sign(terms, byte), 8)};
        Term value = term_select(terms, term_extract(terms, control, 6, 2), variants, 4);
        lane_out(op, i,
                 term_ite(terms, term_bit(terms, control, 5), term_not(terms, value), value));
    }
}

// rank[i] counts the selected lanes below lane i.
static void rank_lanes(const Operation *op, Term rank[VECTOR_MAX_BYTES]) {
    Terms *terms = op->terms;
    rank[0] = term_constant(terms, 7, 0);
    for (unsigned i = 1; i < op->lanes; i++)
        rank[i] = term_add(terms, rank[i - 1],
                           term_zero_extend(terms, term_bit(terms, op->mask, i - 1), 7));
}

static void expand(Operation *op) {
    Term rank[VECTOR_MAX_BYTES];
    rank_lanes(op, rank);
    for (unsigned i = 0; i < op->lanes; i++) {
        Term kept = vector_lane(op->terms, &op->under, op->lane_bits, i);
        Term taken = lane_select(op, 0, 0, op->lanes, rank[i]);
        lane_out(op, i, term_ite(op->terms, term_bit(op->terms, op->mask, i), taken, kept));
    }
}

static void compress(Operation *op) {
    Terms *terms = op->terms;
    Term rank[VECTOR_MAX_BYTES], selected[VECTOR_MAX_BYTES], source[VECTOR_MAX_BYTES];
    rank_lanes(op, rank);
    for (unsigned i = 0; i < op->lanes; i++) {
        selected[i] = term_bit(terms, op->mask, i);
        source[i] = lane_in(op, 0, i);
    }
    for (unsigned i = 0; i < op->lanes; i++) {
        Term lane = vector_lane(terms, &op->under, op->lane_bits, i);
        Term position = term_constant(terms, 7, i);
        for (unsigned from = op->lanes; from-- > i;) {
            Term lands = term_and(terms, selected[from], term_eq(terms, rank[from], position));
            lane = term_ite(terms, lands, source[from], lane);
        }
        lane_out(op, i, lane);
    }
}

#define OVER_TABLE vpermt2, .inputs = 3, .variant = 1, .flags = ROW_CROSSES
#define OVER_INDEX vpermt2, .inputs = 3, .role = ROLE_INDEX_FIRST, .flags = ROW_CROSSES
#define EXPAND expand, .inputs = 1, .flags = ROW_USES_MASK | ROW_PACKED
#define COMPRESS compress, .inputs = 1, .flags = ROW_USES_MASK | ROW_PACKED

static const Definition rows[] = {
    {SSE(PSHUFB), pshufb, .lane_bits = 8, .inputs = 2},
    {ONLY(VPERMILPS), vpermilps, SINGLES, .inputs = 2},
    {ONLY(VPERMILPD), vpermilps, DOUBLES, .inputs = 2},
    {ONLY(VPERMB), vperm, .lane_bits = 8, .inputs = 2, .flags = ROW_CROSSES},
    {ONLY(VPERMW), vperm, .lane_bits = 16, .inputs = 2, .flags = ROW_CROSSES},
    {ONLY(VPERMD), vperm, .lane_bits = 32, .inputs = 2, .flags = ROW_CROSSES},
    {ONLY(VPERMQ), vperm, .lane_bits = 64, .inputs = 2, .flags = ROW_CROSSES},
    {ONLY(VPERMPS), vperm, SINGLES, .inputs = 2, .flags = ROW_CROSSES},
    {ONLY(VPERMPD), vperm, DOUBLES, .inputs = 2, .flags = ROW_CROSSES},
    {ONLY(VPERMT2B), OVER_TABLE, .lane_bits = 8},
    {ONLY(VPERMT2W), OVER_TABLE, .lane_bits = 16},
    {ONLY(VPERMT2D), OVER_TABLE, .lane_bits = 32},
    {ONLY(VPERMT2Q), OVER_TABLE, .lane_bits = 64},
    {ONLY(VPERMT2PS), OVER_TABLE, SINGLES},
    {ONLY(VPERMT2PD), OVER_TABLE, DOUBLES},
    {ONLY(VPERMI2B), OVER_INDEX, .lane_bits = 8},
    {ONLY(VPERMI2W), OVER_INDEX, .lane_bits = 16},
    {ONLY(VPERMI2D), OVER_INDEX, .lane_bits = 32},
    {ONLY(VPERMI2Q), OVER_INDEX, .lane_bits = 64},
    {ONLY(VPERMI2PS), OVER_INDEX, SINGLES},
    {ONLY(VPERMI2PD), OVER_INDEX, DOUBLES},
    {ONLY(VPERMIL2PS), vpermil2ps, SINGLES, .inputs = 4},
    {ONLY(VPERMIL2PD), vpermil2ps, DOUBLES, .inputs = 4},
    {ONLY(VPPERM), vpperm, .lane_bits = 8, .inputs = 3},
    {ONLY(VPEXPANDB), EXPAND, .lane_bits = 8},
    {ONLY(VPEXPANDW), EXPAND, .lane_bits = 16},
    {ONLY(VPEXPANDD), EXPAND, .lane_bits = 32},
    {ONLY(VPEXPANDQ), EXPAND, .lane_bits = 64},
    {ONLY(VEXPANDPS), EXPAND, SINGLES},
    {ONLY(VEXPANDPD), EXPAND, DOUBLES},
    {ONLY(VPCOMPRESSB), COMPRESS, .lane_bits = 8},
    {ONLY(VPCOMPRESSW), COMPRESS, .lane_bits = 16},
    {ONLY(VPCOMPRESSD), COMPRESS, .lane_bits = 32},
    {ONLY(VPCOMPRESSQ), COMPRESS, .lane_bits = 64},
    {ONLY(VCOMPRESSPS), COMPRESS, SINGLES},
    {ONLY(VCOMPRESSPD), COMPRESS, DOUBLES},
};

FAMILY(permute_family, "permute", rows);
