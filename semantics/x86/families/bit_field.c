// Instructions that rearrange the bits within a lane: SSE4a's fields, XOP's shifts, and GFNI.
#include "semantics/arithmetic/bit_functions.h"
#include "semantics/x86/definition.h"

typedef struct {
    Term ones, position; // 64 bits each; the ones start at bit 0
    Term fits;
} Field;

// Both count modulo 64, and a length of 0 means 64.
static Field field_of(Terms *terms, Term length, Term position) {
    Term spare = term_zero_extend(terms, term_negate(terms, term_extract(terms, length, 0, 6)), 64);
    position = term_zero_extend(terms, term_extract(terms, position, 0, 6), 64);
    return (Field){.ones = term_lshr(terms, term_constant(terms, 64, UINT64_MAX), spare),
                   .position = position,
                   .fits = term_not(terms, term_ult(terms, spare, position))};
}

// The field is given by immediates, or else by two bytes of the second source.
static Field field_in(const Operation *op, unsigned byte) {
    if (op->immediate[0])
        return field_of(op->terms, op->immediate[0], op->immediate[1]);
    return field_of(op->terms, op->in[1].byte[byte], op->in[1].byte[byte + 1]);
}

static void field_out(Operation *op, Field field, Term value) {
    lane_out(op, 0, term_ite(op->terms, field.fits, value, term_fresh(op->terms, 64)));
    lane_out(op, 1, term_fresh(op->terms, 64));
}

static void extrq(Operation *op) {
    Field field = field_in(op, 0);
    Term lowered = term_lshr(op->terms, lane_in(op, 0, 0), field.position);
    field_out(op, field, term_and(op->terms, lowered, field.ones));
}

static void insertq(Operation *op) {
    Terms *terms = op->terms;
    Field field = field_in(op, 8);
    Term hole = term_not(terms, term_shl(terms, field.ones, field.position));
    Term inserted = term_shl(terms, term_and(terms, lane_in(op, 1, 0), field.ones), field.position);
    field_out(op, field, term_or(terms, term_and(terms, lane_in(op, 0, 0), hole), inserted));
}

// XOP's counts are signed bytes, and negative ones go right.
// Descriptions differ on whether a count past the width wraps, so that result is left undefined.
static void vpshl(Operation *op) {
    Terms *terms = op->terms;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term a = lane_in(op, 0, i), count = op->in[1].byte[i * op->lane_bits / 8];
        Term distance = term_zero_extend(terms, term_absolute(terms, count), op->lane_bits);
        Term shifted = term_ite(terms, term_sign(terms, count),
                                term_binary(terms, op->definition->variant, a, distance),
                                term_shl(terms, a, distance));
        Term in_range = term_ult(terms, distance, term_like(terms, a, op->lane_bits));
        lane_out(op, i, term_ite(terms, in_range, shifted, term_fresh(terms, op->lane_bits)));
    }
}

static void gf2p8affineqb(Operation *op) {
    Terms *terms = op->terms;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term bits[8];
        for (unsigned bit = 0; bit < 8; bit++) {
            Term row = op->in[1].byte[(i | 7) - bit];
            bits[bit] = term_parity(terms, term_and(terms, row, lane_in(op, 0, i)));
        }
        lane_out(op, i, term_xor(terms, term_of_bits(terms, bits, 8), op->immediate[0]));
    }
}

// Modulo x^8 + x^4 + x^3 + x + 1.
static void gf2p8mulb(Operation *op) {
    Terms *terms = op->terms;
    Term zero = lane_zero(op), one = term_like(terms, zero, 1), rest = term_like(terms, zero, 0x1B);
    for (unsigned i = 0; i < op->lanes; i++) {
        Term product = zero;
        for (unsigned bit = 8; bit-- > 0;) {
            product = term_xor(terms, term_shl(terms, product, one),
                               term_ite(terms, term_sign(terms, product), rest, zero));
            product = term_xor(
                terms, product,
                term_ite(terms, term_bit(terms, lane_in(op, 1, i), bit), lane_in(op, 0, i), zero));
        }
        lane_out(op, i, product);
    }
}

static void vpshufbitqmb(Operation *op) {
    Terms *terms = op->terms;
    Term picked[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < op->lanes; i++) {
        Term position = term_zero_extend(terms, term_extract(terms, lane_in(op, 1, i), 0, 6), 64);
        picked[i] = term_bit(
            terms, term_lshr(terms, vector_lane(terms, &op->in[0], 64, i / 8), position), 0);
    }
    bits_out(op, picked);
}

static const Definition rows[] = {
    {ONLY(EXTRQ), extrq, .lane_bits = 64, .inputs = 3},
    {ONLY(INSERTQ), insertq, .lane_bits = 64, .inputs = 4},
    {ONLY(VPSHLB), vpshl, .lane_bits = 8, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(VPSHLW), vpshl, .lane_bits = 16, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(VPSHLD), vpshl, .lane_bits = 32, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(VPSHLQ), vpshl, .lane_bits = 64, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(VPSHAB), vpshl, .lane_bits = 8, .inputs = 2, .variant = TERM_ASHR},
    {ONLY(VPSHAW), vpshl, .lane_bits = 16, .inputs = 2, .variant = TERM_ASHR},
    {ONLY(VPSHAD), vpshl, .lane_bits = 32, .inputs = 2, .variant = TERM_ASHR},
    {ONLY(VPSHAQ), vpshl, .lane_bits = 64, .inputs = 2, .variant = TERM_ASHR},
    {SSE(GF2P8AFFINEQB), gf2p8affineqb, .lane_bits = 8, .inputs = 3,
     .flags = ROW_READS_ALL | ROW_UNSEARCHED},
    {SSE(GF2P8MULB), gf2p8mulb, .lane_bits = 8, .inputs = 2, .flags = ROW_UNSEARCHED},
    {ONLY(VPSHUFBITQMB), vpshufbitqmb, .lane_bits = 8, .inputs = 2},
};

FAMILY(bit_field_family, "bit field", rows);
