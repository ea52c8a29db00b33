// Integer vector arithmetic, lane by lane and across neighbouring lanes.
#include "semantics/arithmetic/bit_functions.h"
#include "semantics/x86/definition.h"

// With none of these, a row adds unsigned lanes and wraps around.
enum { SIGNED = 1, SUBTRACT = 2, SATURATE = 4, LARGER = 8 };

static Term combine(const Operation *op, Term a, Term b) {
    Terms *terms = op->terms;
    TermKind kind = has_option(op, SUBTRACT) ? TERM_SUB : TERM_ADD;
    return has_option(op, SATURATE) ? term_saturating(terms, kind, a, b, has_option(op, SIGNED))
                                    : term_binary(terms, kind, a, b);
}

static void padd(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, combine(op, lane_in(op, 0, i), lane_in(op, 1, i)));
}

static void phadd(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        LanePair pair = horizontal_pair(op, i);
        lane_out(op, i, combine(op, pair.even, pair.odd));
    }
}

// XOP's horizontal forms widen: each lane combines the narrower lanes that lay in its place.
#define FROM(bits) ((bits) << 8)
static void vphadd(Operation *op) {
    unsigned part_bits = op->definition->variant >> 8;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term total = NO_TERM;
        for (unsigned low = 0; low < op->lane_bits; low += part_bits) {
            Term part = term_extract(op->terms, lane_in(op, 0, i), low, part_bits);
            part = term_extend(op->terms, part, has_option(op, SIGNED), op->lane_bits);
            total = total ? combine(op, total, part) : part;
        }
        lane_out(op, i, total);
    }
}

static void pavg(Operation *op) {
    Terms *terms = op->terms;
    unsigned wide = 2 * op->lane_bits;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term sum = term_add(terms, term_zero_extend(terms, lane_in(op, 0, i), wide),
                            term_zero_extend(terms, lane_in(op, 1, i), wide));
        sum = term_add(terms, sum, term_like(terms, sum, 1));
        lane_out(op, i, term_extract(terms, sum, 1, op->lane_bits));
    }
}

static void pminmax(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        Term a = lane_in(op, 0, i), b = lane_in(op, 1, i);
        Term less = term_less(op->terms, a, b, has_option(op, SIGNED));
        lane_out(op, i,
                 term_ite(op->terms, less, has_option(op, LARGER) ? b : a,
                          has_option(op, LARGER) ? a : b));
    }
}

static void phminposuw(Operation *op) {
    Term least = lane_in(op, 0, 0), position = lane_zero(op);
    for (unsigned i = 1; i < 8; i++) {
        Term less = term_ult(op->terms, lane_in(op, 0, i), least);
        least = term_ite(op->terms, less, lane_in(op, 0, i), least);
        position = term_ite(op->terms, less, term_constant(op->terms, 16, i), position);
    }
    lane_out(op, 0, least);
    lane_out(op, 1, position);
}

static void map_lanes(Operation *op, Term (*function)(Terms *, Term)) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, function(op->terms, lane_in(op, 0, i)));
}

static void pabs(Operation *op) {
    map_lanes(op, term_absolute);
}

static void vpopcnt(Operation *op) {
    map_lanes(op, term_population);
}

static void vplzcnt(Operation *op) {
    map_lanes(op, term_leading_zeros);
}

static void psign(Operation *op) {
    Terms *terms = op->terms;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term a = lane_in(op, 0, i), b = lane_in(op, 1, i);
        Term kept = term_ite(terms, term_is_zero(terms, b), lane_zero(op), a);
        lane_out(op, i, term_ite(terms, term_sign(terms, b), term_negate(terms, a), kept));
    }
}

// The sum of absolute differences of two runs of bytes, in 16 bits.
static Term distance(Terms *terms, const Term *a, const Term *b, unsigned count) {
    Term sum = term_constant(terms, 16, 0);
    for (unsigned i = 0; i < count; i++) {
        Term difference = term_ite(terms, term_ult(terms, a[i], b[i]), term_sub(terms, b[i], a[i]),
                                   term_sub(terms, a[i], b[i]));
        sum = term_add(terms, sum, term_zero_extend(terms, difference, 16));
    }
    return sum;
}

static void psadbw(Operation *op) {
    for (size_t i = 0; i < op->lanes; i++) {
        Term sum = distance(op->terms, op->in[0].byte + 8 * i, op->in[1].byte + 8 * i, 8);
        lane_out(op, i, term_zero_extend(op->terms, sum, 64));
    }
}

// Byte `offset` of the doubleword that `index` picks from the four that start at byte `first`.
static Term byte_of_doubleword(const Operation *op, unsigned input, unsigned first, Term index,
                               unsigned offset) {
    const Term *byte = op->in[input].byte + first + offset;
    return term_select(op->terms, index, (Term[]){byte[0], byte[4], byte[8], byte[12]}, 4);
}

static void mpsadbw(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        unsigned block = i / 8;
        const Term *window = &op->in[0].byte[16 * block + i % 8];
        Term a[4], b[4];
        for (unsigned j = 0; j < 4; j++) {
            a[j] =
                term_ite(op->terms, immediate_bits(op, 3 * block + 2, 1), window[4 + j], window[j]);
            b[j] = byte_of_doubleword(op, 1, 16 * block, immediate_bits(op, 3 * block, 2), j);
        }
        lane_out(op, i, distance(op->terms, a, b, 4));
    }
}

static void vdbpsadbw(Operation *op) {
    Term shuffled[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < VECTOR_MAX_BYTES; i++)
        shuffled[i] =
            byte_of_doubleword(op, 1, i & ~15U, immediate_bits(op, i / 4 % 4 * 2, 2), i % 4);
    for (size_t i = 0; i < op->lanes; i++)
        lane_out(op, i,
                 distance(op->terms, &op->in[0].byte[i / 2 * 4], &shuffled[i / 4 * 8 + i % 4], 4));
}

static const Definition rows[] = {
    {SSE(PADDB), padd, .lane_bits = 8, .inputs = 2},
    {SSE(PADDW), padd, .lane_bits = 16, .inputs = 2},
    {SSE(PADDD), padd, .lane_bits = 32, .inputs = 2},
    {SSE(PADDQ), padd, .lane_bits = 64, .inputs = 2},
    {SSE(PSUBB), padd, .lane_bits = 8, .inputs = 2, .variant = SUBTRACT},
    {SSE(PSUBW), padd, .lane_bits = 16, .inputs = 2, .variant = SUBTRACT},
    {SSE(PSUBD), padd, .lane_bits = 32, .inputs = 2, .variant = SUBTRACT},
    {SSE(PSUBQ), padd, .lane_bits = 64, .inputs = 2, .variant = SUBTRACT},
    {SSE(PADDSB), padd, .lane_bits = 8, .inputs = 2, .variant = SATURATE | SIGNED},
    {SSE(PADDSW), padd, .lane_bits = 16, .inputs = 2, .variant = SATURATE | SIGNED},
    {SSE(PADDUSB), padd, .lane_bits = 8, .inputs = 2, .variant = SATURATE},
    {SSE(PADDUSW), padd, .lane_bits = 16, .inputs = 2, .variant = SATURATE},
    {SSE(PSUBSB), padd, .lane_bits = 8, .inputs = 2, .variant = SUBTRACT | SATURATE | SIGNED},
    {SSE(PSUBSW), padd, .lane_bits = 16, .inputs = 2, .variant = SUBTRACT | SATURATE | SIGNED},
    {SSE(PSUBUSB), padd, .lane_bits = 8, .inputs = 2, .variant = SUBTRACT | SATURATE},
    {SSE(PSUBUSW), padd, .lane_bits = 16, .inputs = 2, .variant = SUBTRACT | SATURATE},
    {SSE(PHADDW), phadd, .lane_bits = 16, .inputs = 2},
    {SSE(PHADDD), phadd, .lane_bits = 32, .inputs = 2},
    {SSE(PHADDSW), phadd, .lane_bits = 16, .inputs = 2, .variant = SATURATE | SIGNED},
    {SSE(PHSUBW), phadd, .lane_bits = 16, .inputs = 2, .variant = SUBTRACT},
    {SSE(PHSUBD), phadd, .lane_bits = 32, .inputs = 2, .variant = SUBTRACT},
    {SSE(PHSUBSW), phadd, .lane_bits = 16, .inputs = 2, .variant = SUBTRACT | SATURATE | SIGNED},
    {ONLY(VPHADDBW), vphadd, .lane_bits = 16, .inputs = 1, .variant = FROM(8) | SIGNED},
    {ONLY(VPHADDBD), vphadd, .lane_bits = 32, .inputs = 1, .variant = FROM(8) | SIGNED},
    {ONLY(VPHADDBQ), vphadd, .lane_bits = 64, .inputs = 1, .variant = FROM(8) | SIGNED},
    {ONLY(VPHADDWD), vphadd, .lane_bits = 32, .inputs = 1, .variant = FROM(16) | SIGNED},
    {ONLY(VPHADDWQ), vphadd, .lane_bits = 64, .inputs = 1, .variant = FROM(16) | SIGNED},
    {ONLY(VPHADDDQ), vphadd, .lane_bits = 64, .inputs = 1, .variant = FROM(32) | SIGNED},
    {ONLY(VPHADDUBW), vphadd, .lane_bits = 16, .inputs = 1, .variant = FROM(8)},
    {ONLY(VPHADDUBD), vphadd, .lane_bits = 32, .inputs = 1, .variant = FROM(8)},
    {ONLY(VPHADDUBQ), vphadd, .lane_bits = 64, .inputs = 1, .variant = FROM(8)},
    {ONLY(VPHADDUWD), vphadd, .lane_bits = 32, .inputs = 1, .variant = FROM(16)},
    {ONLY(VPHADDUWQ), vphadd, .lane_bits = 64, .inputs = 1, .variant = FROM(16)},
    {ONLY(VPHADDUDQ), vphadd, .lane_bits = 64, .inputs = 1, .variant = FROM(32)},
    {ONLY(VPHSUBBW), vphadd, .lane_bits = 16, .inputs = 1, .variant = FROM(8) | SIGNED | SUBTRACT},
    {ONLY(VPHSUBWD), vphadd, .lane_bits = 32, .inputs = 1, .variant = FROM(16) | SIGNED | SUBTRACT},
    {ONLY(VPHSUBDQ), vphadd, .lane_bits = 64, .inputs = 1, .variant = FROM(32) | SIGNED | SUBTRACT},
    {SSE(PAVGB), pavg, .lane_bits = 8, .inputs = 2},
    {SSE(PAVGW), pavg, .lane_bits = 16, .inputs = 2},
    {SSE(PMINUB), pminmax, .lane_bits = 8, .inputs = 2},
    {SSE(PMINUW), pminmax, .lane_bits = 16, .inputs = 2},
    {SSE(PMINUD), pminmax, .lane_bits = 32, .inputs = 2},
    {ONLY(VPMINUQ), pminmax, .lane_bits = 64, .inputs = 2},
    {SSE(PMINSB), pminmax, .lane_bits = 8, .inputs = 2, .variant = SIGNED},
    {SSE(PMINSW), pminmax, .lane_bits = 16, .inputs = 2, .variant = SIGNED},
    {SSE(PMINSD), pminmax, .lane_bits = 32, .inputs = 2, .variant = SIGNED},
    {ONLY(VPMINSQ), pminmax, .lane_bits = 64, .inputs = 2, .variant = SIGNED},
    {SSE(PMAXUB), pminmax, .lane_bits = 8, .inputs = 2, .variant = LARGER},
    {SSE(PMAXUW), pminmax, .lane_bits = 16, .inputs = 2, .variant = LARGER},
    {SSE(PMAXUD), pminmax, .lane_bits = 32, .inputs = 2, .variant = LARGER},
    {ONLY(VPMAXUQ), pminmax, .lane_bits = 64, .inputs = 2, .variant = LARGER},
    {SSE(PMAXSB), pminmax, .lane_bits = 8, .inputs = 2, .variant = LARGER | SIGNED},
    {SSE(PMAXSW), pminmax, .lane_bits = 16, .inputs = 2, .variant = LARGER | SIGNED},
    {SSE(PMAXSD), pminmax, .lane_bits = 32, .inputs = 2, .variant = LARGER | SIGNED},
    {ONLY(VPMAXSQ), pminmax, .lane_bits = 64, .inputs = 2, .variant = LARGER | SIGNED},
    {SSE(PHMINPOSUW), phminposuw, .lane_bits = 16, .inputs = 1},
    {SSE(PABSB), pabs, .lane_bits = 8, .inputs = 1},
    {SSE(PABSW), pabs, .lane_bits = 16, .inputs = 1},
    {SSE(PABSD), pabs, .lane_bits = 32, .inputs = 1},
    {ONLY(VPABSQ), pabs, .lane_bits = 64, .inputs = 1},
    {ONLY(VPOPCNTB), vpopcnt, .lane_bits = 8, .inputs = 1},
    {ONLY(VPOPCNTW), vpopcnt, .lane_bits = 16, .inputs = 1},
    {ONLY(VPOPCNTD), vpopcnt, .lane_bits = 32, .inputs = 1},
    {ONLY(VPOPCNTQ), vpopcnt, .lane_bits = 64, .inputs = 1},
    {ONLY(VPLZCNTD), vplzcnt, .lane_bits = 32, .inputs = 1},
    {ONLY(VPLZCNTQ), vplzcnt, .lane_bits = 64, .inputs = 1},
    {SSE(PSIGNB), psign, .lane_bits = 8, .inputs = 2},
    {SSE(PSIGNW), psign, .lane_bits = 16, .inputs = 2},
    {SSE(PSIGND), psign, .lane_bits = 32, .inputs = 2},
    {SSE(PSADBW), psadbw, .lane_bits = 64, .inputs = 2},
    {SSE(MPSADBW), mpsadbw, .lane_bits = 16, .inputs = 3},
    {ONLY(VDBPSADBW), vdbpsadbw, .lane_bits = 16, .inputs = 3, .flags = ROW_READS_ALL},
};

FAMILY(arithmetic_family, "integer arithmetic", rows);
