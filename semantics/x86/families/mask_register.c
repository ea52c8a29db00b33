// Mask registers: their own instructions, and conversions between mask bits and lanes.
//
// To the k instructions a mask is one lane, and the bits above it come out zero.
#include "semantics/arithmetic/bit_functions.h"
#include "semantics/x86/definition.h"

enum { INVERT_FIRST = 1 << 8 }; // beside a TermKind

static void kmov(Operation *op) {
    lane_out(op, 0, lane_in(op, 0, 0));
}

static void knot(Operation *op) {
    lane_out(op, 0, term_not(op->terms, lane_in(op, 0, 0)));
}

static void kbinary(Operation *op) {
    Term first = lane_in(op, 0, 0);
    if (op->definition->variant & INVERT_FIRST)
        first = term_not(op->terms, first);
    lane_out(op, 0,
             term_binary(op->terms, op->definition->variant & 0xFF, first, lane_in(op, 1, 0)));
}

static void kshift(Operation *op) {
    Term count = term_zero_extend(op->terms, op->immediate[0], op->lane_bits);
    lane_out(op, 0, term_binary(op->terms, op->definition->variant, lane_in(op, 0, 0), count));
}

static void kunpck(Operation *op) {
    unsigned half = op->lane_bits / 2;
    lane_out(op, 0,
             term_concat(op->terms, vector_lane(op->terms, &op->in[0], half, 0),
                         vector_lane(op->terms, &op->in[1], half, 0)));
}

static void kortest(Operation *op) {
    Term either = term_or(op->terms, lane_in(op, 0, 0), lane_in(op, 1, 0));
    test_flags_out(op, term_is_zero(op->terms, either),
                   term_is_zero(op->terms, term_not(op->terms, either)));
}

static void ktest(Operation *op) {
    Terms *terms = op->terms;
    Term a = lane_in(op, 0, 0), b = lane_in(op, 1, 0);
    test_flags_out(op, term_is_zero(terms, term_and(terms, a, b)),
                   term_is_zero(terms, term_and(terms, term_not(terms, a), b)));
}

static void movmsk(Operation *op) {
    Term signs[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < op->lanes; i++)
        signs[i] = term_sign(op->terms, lane_in(op, 0, i));
    bits_out(op, signs);
}

static void vpmovm2(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        Term bit = term_bit(op->terms, op->in[0].byte[i / 8], i % 8);
        lane_out(op, i, term_spread(op->terms, bit, op->lane_bits));
    }
}

// The variant is the mask's width.
static void vpbroadcastm(Operation *op) {
    Term mask = vector_lane(op->terms, &op->in[0], op->definition->variant, 0);
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, term_zero_extend(op->terms, mask, op->lane_bits));
}

static const Definition rows[] = {
    {ONLY(KMOVB), kmov, .lane_bits = 8, .inputs = 1, .role = ROLE_MASK_COPY},
    {ONLY(KMOVW), kmov, .lane_bits = 16, .inputs = 1, .role = ROLE_MASK_COPY},
    {ONLY(KMOVD), kmov, .lane_bits = 32, .inputs = 1, .role = ROLE_MASK_COPY},
    {ONLY(KMOVQ), kmov, .lane_bits = 64, .inputs = 1, .role = ROLE_MASK_COPY},
    {ONLY(KNOTB), knot, .lane_bits = 8, .inputs = 1},
    {ONLY(KNOTW), knot, .lane_bits = 16, .inputs = 1},
    {ONLY(KNOTD), knot, .lane_bits = 32, .inputs = 1},
    {ONLY(KNOTQ), knot, .lane_bits = 64, .inputs = 1},
    {ONLY(KANDB), kbinary, .lane_bits = 8, .inputs = 2, .variant = TERM_AND},
    {ONLY(KANDW), kbinary, .lane_bits = 16, .inputs = 2, .variant = TERM_AND},
    {ONLY(KANDD), kbinary, .lane_bits = 32, .inputs = 2, .variant = TERM_AND},
    {ONLY(KANDQ), kbinary, .lane_bits = 64, .inputs = 2, .variant = TERM_AND},
    {ONLY(KANDNB), kbinary, .lane_bits = 8, .inputs = 2, .variant = TERM_AND | INVERT_FIRST},
    {ONLY(KANDNW), kbinary, .lane_bits = 16, .inputs = 2, .variant = TERM_AND | INVERT_FIRST},
    {ONLY(KANDND), kbinary, .lane_bits = 32, .inputs = 2, .variant = TERM_AND | INVERT_FIRST},
    {ONLY(KANDNQ), kbinary, .lane_bits = 64, .inputs = 2, .variant = TERM_AND | INVERT_FIRST},
    {ONLY(KORB), kbinary, .lane_bits = 8, .inputs = 2, .variant = TERM_OR},
    {ONLY(KORW), kbinary, .lane_bits = 16, .inputs = 2, .variant = TERM_OR},
    {ONLY(KORD), kbinary, .lane_bits = 32, .inputs = 2, .variant = TERM_OR},
    {ONLY(KORQ), kbinary, .lane_bits = 64, .inputs = 2, .variant = TERM_OR},
    {ONLY(KXORB), kbinary, .lane_bits = 8, .inputs = 2, .variant = TERM_XOR},
    {ONLY(KXORW), kbinary, .lane_bits = 16, .inputs = 2, .variant = TERM_XOR},
    {ONLY(KXORD), kbinary, .lane_bits = 32, .inputs = 2, .variant = TERM_XOR},
    {ONLY(KXORQ), kbinary, .lane_bits = 64, .inputs = 2, .variant = TERM_XOR},
    {ONLY(KXNORB), kbinary, .lane_bits = 8, .inputs = 2, .variant = TERM_XOR | INVERT_FIRST},
    {ONLY(KXNORW), kbinary, .lane_bits = 16, .inputs = 2, .variant = TERM_XOR | INVERT_FIRST},
    {ONLY(KXNORD), kbinary, .lane_bits = 32, .inputs = 2, .variant = TERM_XOR | INVERT_FIRST},
    {ONLY(KXNORQ), kbinary, .lane_bits = 64, .inputs = 2, .variant = TERM_XOR | INVERT_FIRST},
    {ONLY(KADDB), kbinary, .lane_bits = 8, .inputs = 2, .variant = TERM_ADD},
    {ONLY(KADDW), kbinary, .lane_bits = 16, .inputs = 2, .variant = TERM_ADD},
    {ONLY(KADDD), kbinary, .lane_bits = 32, .inputs = 2, .variant = TERM_ADD},
    {ONLY(KADDQ), kbinary, .lane_bits = 64, .inputs = 2, .variant = TERM_ADD},
    {ONLY(KSHIFTLB), kshift, .lane_bits = 8, .inputs = 2, .variant = TERM_SHL},
    {ONLY(KSHIFTLW), kshift, .lane_bits = 16, .inputs = 2, .variant = TERM_SHL},
    {ONLY(KSHIFTLD), kshift, .lane_bits = 32, .inputs = 2, .variant = TERM_SHL},
    {ONLY(KSHIFTLQ), kshift, .lane_bits = 64, .inputs = 2, .variant = TERM_SHL},
    {ONLY(KSHIFTRB), kshift, .lane_bits = 8, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(KSHIFTRW), kshift, .lane_bits = 16, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(KSHIFTRD), kshift, .lane_bits = 32, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(KSHIFTRQ), kshift, .lane_bits = 64, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(KUNPCKBW), kunpck, .lane_bits = 16, .inputs = 2},
    {ONLY(KUNPCKWD), kunpck, .lane_bits = 32, .inputs = 2},
    {ONLY(KUNPCKDQ), kunpck, .lane_bits = 64, .inputs = 2},
    {ONLY(KORTESTB), kortest, .lane_bits = 8, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {ONLY(KORTESTW), kortest, .lane_bits = 16, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {ONLY(KORTESTD), kortest, .lane_bits = 32, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {ONLY(KORTESTQ), kortest, .lane_bits = 64, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {ONLY(KTESTB), ktest, .lane_bits = 8, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {ONLY(KTESTW), ktest, .lane_bits = 16, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {ONLY(KTESTD), ktest, .lane_bits = 32, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {ONLY(KTESTQ), ktest, .lane_bits = 64, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {SSE(PMOVMSKB), movmsk, .lane_bits = 8, .inputs = 1},
    {SSE(MOVMSKPS), movmsk, SINGLES, .inputs = 1},
    {SSE(MOVMSKPD), movmsk, DOUBLES, .inputs = 1},
    {ONLY(VPMOVB2M), movmsk, .lane_bits = 8, .inputs = 1},
    {ONLY(VPMOVW2M), movmsk, .lane_bits = 16, .inputs = 1},
    {ONLY(VPMOVD2M), movmsk, .lane_bits = 32, .inputs = 1},
    {ONLY(VPMOVQ2M), movmsk, .lane_bits = 64, .inputs = 1},
    {ONLY(VPMOVM2B), vpmovm2, .lane_bits = 8, .inputs = 1},
    {ONLY(VPMOVM2W), vpmovm2, .lane_bits = 16, .inputs = 1},
    {ONLY(VPMOVM2D), vpmovm2, .lane_bits = 32, .inputs = 1},
    {ONLY(VPMOVM2Q), vpmovm2, .lane_bits = 64, .inputs = 1},
    {ONLY(VPBROADCASTMB2Q), vpbroadcastm, .lane_bits = 64, .inputs = 1, .variant = 8},
    {ONLY(VPBROADCASTMW2D), vpbroadcastm, .lane_bits = 32, .inputs = 1, .variant = 16},
};

FAMILY(mask_register_family, "mask register", rows);
