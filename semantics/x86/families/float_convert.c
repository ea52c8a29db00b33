// Conversions between floats and integers, between float formats, and to whole numbers.
#include "semantics/arithmetic/float_functions.h"
#include "semantics/x86/definition.h"

// A variant is the width of a source lane, or 0 for a whole general register, with these.
enum {
    SOURCE_BITS = 0xFF,
    UNSIGNED = 1 << 8,
    TRUNCATE = 1 << 9,
    SCALAR = 1 << 10,
    MERGES = 1 << 11
};

static void convert_lanes(Operation *op, Term (*convert)(const Operation *, Term)) {
    const Vector *source = &op->in[op->input_count - 1];
    unsigned bits =
        has_option(op, SOURCE_BITS) ? op->definition->variant & SOURCE_BITS : 8 * source->size;
    if (has_option(op, SCALAR))
        scalar_lane_only(op);
    if (has_option(op, MERGES))
        op->out = op->in[0];
    if (op->lanes > 8 * source->size / bits)
        op->lanes = 8 * source->size / bits;
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, convert(op, vector_lane(op->terms, source, bits, i)));
}

// Out of range, x86 gives the least signed or the greatest unsigned integer.
static Term integer_of_width(const Operation *op, Term a, unsigned width) {
    Terms *terms = op->terms;
    if (!has_option(op, TRUNCATE))
        a = float_round(terms, a, ROUND_NEAREST);
    uint64_t indefinite = has_option(op, UNSIGNED) ? UINT64_MAX : (uint64_t)1 << (width - 1);
    return term_ite(terms, float_fits_integer(terms, a, !has_option(op, UNSIGNED), width),
                    float_to_integer(terms, a, width), term_constant(terms, width, indefinite));
}

static Term integer_of(const Operation *op, Term a) {
    return integer_of_width(op, a, op->lane_bits);
}

static Term float_of(const Operation *op, Term integer) {
    return float_from_integer(op->terms, integer, !has_option(op, UNSIGNED), op->lane_bits);
}

static Term rounded_as(const Operation *op, Term a, Rounding rounding) {
    return term_width(op->terms, a) == op->lane_bits
               ? float_round(op->terms, a, rounding)
               : float_convert(op->terms, a, op->lane_bits, rounding);
}

// Bit 2 of an immediate defers to MXCSR, which is taken to say nearest.
static Term rounded(const Operation *op, Term a) {
    if (!op->immediate[0])
        return rounded_as(op, a, ROUND_NEAREST);
    Term cases[4];
    for (Rounding rounding = ROUND_NEAREST; rounding <= ROUND_TOWARD_ZERO; rounding++)
        cases[rounding] = rounded_as(op, a, rounding);
    return term_ite(op->terms, immediate_bits(op, 2, 1), cases[ROUND_NEAREST],
                    term_select(op->terms, immediate_bits(op, 0, 2), cases, 4));
}

static void to_integers(Operation *op) {
    convert_lanes(op, integer_of);
}

static void from_integers(Operation *op) {
    convert_lanes(op, float_of);
}

static void to_floats(Operation *op) {
    convert_lanes(op, rounded);
}

static void to_general(Operation *op) {
    lane_out(op, 0, integer_of_width(op, lane_in(op, 0, 0), 8 * op->out.size));
}

static const Definition rows[] = {
    {SSE(CVTDQ2PS), from_integers, .lane_bits = 32, .inputs = 1, .variant = 32},
    {SSE(CVTPS2DQ), to_integers, .lane_bits = 32, .inputs = 1, .variant = 32},
    {SSE(CVTTPS2DQ), to_integers, .lane_bits = 32, .inputs = 1, .variant = 32 | TRUNCATE},
    {SSE(CVTDQ2PD), from_integers, .lane_bits = 64, .inputs = 1, .variant = 32},
    {SSE(CVTPD2DQ), to_integers, .lane_bits = 32, .inputs = 1, .variant = 64},
    {SSE(CVTTPD2DQ), to_integers, .lane_bits = 32, .inputs = 1, .variant = 64 | TRUNCATE},
    {ONLY(CVTPI2PS), from_integers, .lane_bits = 32, .inputs = 2, .variant = 32 | MERGES},
    {ONLY(CVTPS2PI), to_integers, .lane_bits = 32, .inputs = 1, .variant = 32},
    {ONLY(CVTTPS2PI), to_integers, .lane_bits = 32, .inputs = 1, .variant = 32 | TRUNCATE},
    {ONLY(CVTPI2PD), from_integers, .lane_bits = 64, .inputs = 1, .variant = 32},
    {ONLY(CVTPD2PI), to_integers, .lane_bits = 32, .inputs = 1, .variant = 64},
    {ONLY(CVTTPD2PI), to_integers, .lane_bits = 32, .inputs = 1, .variant = 64 | TRUNCATE},
    {ONLY(VCVTQQ2PS), from_integers, .lane_bits = 32, .inputs = 1, .variant = 64},
    {ONLY(VCVTPS2QQ), to_integers, .lane_bits = 64, .inputs = 1, .variant = 32},
    {ONLY(VCVTTPS2QQ), to_integers, .lane_bits = 64, .inputs = 1, .variant = 32 | TRUNCATE},
    {ONLY(VCVTQQ2PD), from_integers, .lane_bits = 64, .inputs = 1, .variant = 64},
    {ONLY(VCVTPD2QQ), to_integers, .lane_bits = 64, .inputs = 1, .variant = 64},
    {ONLY(VCVTTPD2QQ), to_integers, .lane_bits = 64, .inputs = 1, .variant = 64 | TRUNCATE},
    {ONLY(VCVTUDQ2PS), from_integers, .lane_bits = 32, .inputs = 1, .variant = 32 | UNSIGNED},
    {ONLY(VCVTPS2UDQ), to_integers, .lane_bits = 32, .inputs = 1, .variant = 32 | UNSIGNED},
    {ONLY(VCVTTPS2UDQ), to_integers, .lane_bits = 32, .inputs = 1,
     .variant = 32 | UNSIGNED | TRUNCATE},
    {ONLY(VCVTUDQ2PD), from_integers, .lane_bits = 64, .inputs = 1, .variant = 32 | UNSIGNED},
    {ONLY(VCVTPD2UDQ), to_integers, .lane_bits = 32, .inputs = 1, .variant = 64 | UNSIGNED},
    {ONLY(VCVTTPD2UDQ), to_integers, .lane_bits = 32, .inputs = 1,
     .variant = 64 | UNSIGNED | TRUNCATE},
    {ONLY(VCVTUQQ2PS), from_integers, .lane_bits = 32, .inputs = 1, .variant = 64 | UNSIGNED},
    {ONLY(VCVTPS2UQQ), to_integers, .lane_bits = 64, .inputs = 1, .variant = 32 | UNSIGNED},
    {ONLY(VCVTTPS2UQQ), to_integers, .lane_bits = 64, .inputs = 1,
     .variant = 32 | UNSIGNED | TRUNCATE},
    {ONLY(VCVTUQQ2PD), from_integers, .lane_bits = 64, .inputs = 1, .variant = 64 | UNSIGNED},
    {ONLY(VCVTPD2UQQ), to_integers, .lane_bits = 64, .inputs = 1, .variant = 64 | UNSIGNED},
    {ONLY(VCVTTPD2UQQ), to_integers, .lane_bits = 64, .inputs = 1,
     .variant = 64 | UNSIGNED | TRUNCATE},
    {SSE(CVTSI2SS), from_integers, .lane_bits = 32, .inputs = 2, .variant = SCALAR},
    {SSE(CVTSS2SI), to_general, .lane_bits = 32, .inputs = 1},
    {SSE(CVTTSS2SI), to_general, .lane_bits = 32, .inputs = 1, .variant = TRUNCATE},
    {SSE(CVTSI2SD), from_integers, .lane_bits = 64, .inputs = 2, .variant = SCALAR},
    {SSE(CVTSD2SI), to_general, .lane_bits = 64, .inputs = 1},
    {SSE(CVTTSD2SI), to_general, .lane_bits = 64, .inputs = 1, .variant = TRUNCATE},
    {ONLY(VCVTUSI2SS), from_integers, .lane_bits = 32, .inputs = 2, .variant = SCALAR | UNSIGNED},
    {ONLY(VCVTSS2USI), to_general, .lane_bits = 32, .inputs = 1, .variant = UNSIGNED},
    {ONLY(VCVTTSS2USI), to_general, .lane_bits = 32, .inputs = 1, .variant = UNSIGNED | TRUNCATE},
    {ONLY(VCVTUSI2SD), from_integers, .lane_bits = 64, .inputs = 2, .variant = SCALAR | UNSIGNED},
    {ONLY(VCVTSD2USI), to_general, .lane_bits = 64, .inputs = 1, .variant = UNSIGNED},
    {ONLY(VCVTTSD2USI), to_general, .lane_bits = 64, .inputs = 1, .variant = UNSIGNED | TRUNCATE},
    {SSE(CVTPS2PD), to_floats, .lane_bits = 64, .inputs = 1, .variant = 32},
    {SSE(CVTPD2PS), to_floats, .lane_bits = 32, .inputs = 1, .variant = 64},
    {SSE(CVTSS2SD), to_floats, .lane_bits = 64, .inputs = 2, .variant = 32 | SCALAR},
    {SSE(CVTSD2SS), to_floats, .lane_bits = 32, .inputs = 2, .variant = 64 | SCALAR},
    {ONLY(VCVTPH2PS), to_floats, .lane_bits = 32, .inputs = 1, .variant = 16},
    {ONLY(VCVTPS2PH), to_floats, .lane_bits = 16, .inputs = 2, .variant = 32},
    {SSE(ROUNDPS), to_floats, .lane_bits = 32, .inputs = 2, .variant = 32},
    {SSE(ROUNDPD), to_floats, .lane_bits = 64, .inputs = 2, .variant = 64},
    {SSE(ROUNDSS), to_floats, .lane_bits = 32, .inputs = 3, .variant = 32 | SCALAR},
    {SSE(ROUNDSD), to_floats, .lane_bits = 64, .inputs = 3, .variant = 64 | SCALAR},
};

FAMILY(float_convert_family, "float conversion", rows);
