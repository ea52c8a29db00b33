// Integer vector multiplication, with and without sums of the products.
#include "semantics/arithmetic/bit_functions.h"
#include "semantics/x86/definition.h"

enum { SIGNED = 1, SATURATE = 2, LOW_HALF = 4, HIGH_HALF = 8 };

static void pmull(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, term_mul(op->terms, lane_in(op, 0, i), lane_in(op, 1, i)));
}

static void pmulh(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i,
                 term_multiply_high(op->terms, lane_in(op, 0, i), lane_in(op, 1, i),
                                    has_option(op, SIGNED)));
}

static void pmulhrsw(Operation *op) {
    Terms *terms = op->terms;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term product = term_mul(terms, term_sign_extend(terms, lane_in(op, 0, i), 32),
                                term_sign_extend(terms, lane_in(op, 1, i), 32));
        Term rounded = term_add(terms, product, term_constant(terms, 32, 0x4000));
        lane_out(op, i, term_extract(terms, rounded, 15, 16));
    }
}

// One half of a lane, widened to a whole lane.
static Term half_in(const Operation *op, unsigned input, unsigned lane, unsigned half,
                    bool is_signed) {
    Term part = vector_lane(op->terms, &op->in[input], op->lane_bits / 2, 2 * lane + half);
    return term_extend(op->terms, part, is_signed, op->lane_bits);
}

static Term half_product(const Operation *op, unsigned lane, unsigned half) {
    return term_mul(op->terms, half_in(op, 0, lane, half, has_option(op, SIGNED)),
                    half_in(op, 1, lane, half, has_option(op, SIGNED)));
}

static void pmuldq(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, half_product(op, i, 0));
}

static void pmaddwd(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, term_add(op->terms, half_product(op, i, 0), half_product(op, i, 1)));
}

static void pmaddubsw(Operation *op) {
    Terms *terms = op->terms;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term product[2];
        for (unsigned half = 0; half < 2; half++)
            product[half] = term_sign_extend(
                terms,
                term_mul(terms, half_in(op, 0, i, half, false), half_in(op, 1, i, half, true)), 32);
        lane_out(op, i,
                 term_saturate(terms, term_add(terms, product[0], product[1]), true, true, 16));
    }
}

// XOP adds the third source to the product of whole lanes, or to those of the halves named.
static void vpmacs(Operation *op) {
    Terms *terms = op->terms;
    unsigned width = op->lane_bits << has_option(op, SATURATE);
    for (unsigned i = 0; i < op->lanes; i++) {
        Term sum = term_sign_extend(terms, lane_in(op, 2, i), width);
        if (!has_option(op, LOW_HALF | HIGH_HALF))
            sum = term_add(terms, sum,
                           term_mul(terms, term_sign_extend(terms, lane_in(op, 0, i), width),
                                    term_sign_extend(terms, lane_in(op, 1, i), width)));
        for (unsigned half = 0; half < 2; half++)
            if (has_option(op, LOW_HALF << half))
                sum =
                    term_add(terms, sum, term_sign_extend(terms, half_product(op, i, half), width));
        lane_out(op, i,
                 has_option(op, SATURATE) ? term_saturate(terms, sum, true, true, op->lane_bits)
                                          : sum);
    }
}

static const Definition rows[] = {
    {SSE(PMULLW), pmull, .lane_bits = 16, .inputs = 2},
    {SSE(PMULLD), pmull, .lane_bits = 32, .inputs = 2},
    {ONLY(VPMULLQ), pmull, .lane_bits = 64, .inputs = 2},
    {SSE(PMULHUW), pmulh, .lane_bits = 16, .inputs = 2},
    {SSE(PMULHW), pmulh, .lane_bits = 16, .inputs = 2, .variant = SIGNED},
    {SSE(PMULHRSW), pmulhrsw, .lane_bits = 16, .inputs = 2},
    {SSE(PMULUDQ), pmuldq, .lane_bits = 64, .inputs = 2},
    {SSE(PMULDQ), pmuldq, .lane_bits = 64, .inputs = 2, .variant = SIGNED},
    {SSE(PMADDWD), pmaddwd, .lane_bits = 32, .inputs = 2, .variant = SIGNED},
    {SSE(PMADDUBSW), pmaddubsw, .lane_bits = 16, .inputs = 2},
    {ONLY(VPMACSWW), vpmacs, .lane_bits = 16, .inputs = 3},
    {ONLY(VPMACSDD), vpmacs, .lane_bits = 32, .inputs = 3},
    {ONLY(VPMACSSWW), vpmacs, .lane_bits = 16, .inputs = 3, .variant = SATURATE},
    {ONLY(VPMACSSDD), vpmacs, .lane_bits = 32, .inputs = 3, .variant = SATURATE},
    {ONLY(VPMACSDQL), vpmacs, .lane_bits = 64, .inputs = 3, .variant = SIGNED | LOW_HALF},
    {ONLY(VPMACSDQH), vpmacs, .lane_bits = 64, .inputs = 3, .variant = SIGNED | HIGH_HALF},
    {ONLY(VPMADCSWD), vpmacs, .lane_bits = 32, .inputs = 3,
     .variant = SIGNED | LOW_HALF | HIGH_HALF},
};

FAMILY(multiply_family, "integer multiplication", rows);
