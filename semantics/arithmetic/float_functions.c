// IEEE arithmetic as terms. Each rewriting here is exact but for the payload of a NaN result.
#include "semantics/arithmetic/float_functions.h"

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/arithmetic/float_values.h"
#include "semantics/arithmetic/float_whole.h"

#include <math.h>

static Term apply(Terms *terms, FloatFunction function, Rounding rounding, unsigned width, Term a,
                  Term b, Term c) {
    return term_apply(terms, width,
                      float_function_name(function, rounding, term_width(terms, a), width), a, b,
                      c);
}

static Term float_constant(Terms *terms, unsigned width, long double value, Rounding rounding) {
    return term_constant(terms, width, float_bits(width, value, rounding));
}

static Term magnitude(Terms *terms, Term a) {
    return term_extract(terms, a, 0, term_width(terms, a) - 1);
}

Term float_negate(Terms *terms, Term a) {
    return term_concat(terms, term_not(terms, term_sign(terms, a)), magnitude(terms, a));
}

Term float_absolute(Terms *terms, Term a) {
    return term_zero_extend(terms, magnitude(terms, a), term_width(terms, a));
}

Term float_is_nan(Terms *terms, Term a) {
    Term size = magnitude(terms, a);
    return term_ult(terms, term_like(terms, size, infinity_bits(term_width(terms, a))), size);
}

// Quieting twice gives the term that quieting once does. No integer converts to a NaN.
Term float_quiet(Terms *terms, Term a) {
    TermNode node = term_node(terms, term_folded(terms, a));
    if (node.kind == TERM_APPLY &&
        node.value == float_function_name(FLOAT_FROM_SIGNED, ROUND_NEAREST, 64, node.width))
        return a;
    unsigned width = term_width(terms, a), at = (unsigned)__builtin_ctzll(infinity_bits(width)) - 1;
    Term high = term_extract(terms, a, at + 1, width - at - 1), low = term_extract(terms, a, 0, at);
    Term exponent = term_extract(terms, high, 0, width - at - 2), bit = term_bit(terms, a, at);
    Term signals = term_and(terms, term_eq(terms, exponent, term_like(terms, exponent, UINT64_MAX)),
                            term_not(terms, term_eq(terms, low, term_like(terms, low, 0))));
    Term quiet = term_ite(terms, signals, term_constant(terms, 1, 1), bit);
    return term_concat(terms, high, term_concat(terms, quiet, low));
}

// An integer that orders as the float does, with both zeros alike.
static Term rank(Terms *terms, Term a) {
    Term size = float_absolute(terms, a);
    return term_ite(terms, term_sign(terms, a), term_sub(terms, term_like(terms, a, 0), size),
                    size);
}

Term float_compare(Terms *terms, unsigned predicate, Term a, Term b) {
    if (predicate & FLOAT_UNORDERED)
        return term_not(terms, float_compare(terms, ~predicate & 7, a, b));
    // Of the three outcomes that remain, two are the negation of the other one.
    bool negated = count_bits(predicate) >= 2;
    unsigned outcome = negated ? ~predicate & 7 : predicate;
    Term left = rank(terms, a), right = rank(terms, b);
    Term holds = outcome == FLOAT_EQUAL     ? term_eq(terms, left, right)
                 : outcome == FLOAT_LESS    ? term_slt(terms, left, right)
                 : outcome == FLOAT_GREATER ? term_slt(terms, right, left)
                                            : term_constant(terms, 1, 0);
    Term unordered = term_or(terms, float_is_nan(terms, a), float_is_nan(terms, b));
    return term_and(terms, term_not(terms, unordered), negated ? term_not(terms, holds) : holds);
}

unsigned float_predicate_of_immediate(unsigned immediate) {
    // Bit 2 negates, bit 3 flips the answer for NaNs, and bit 4 only changes what signals.
    static const uint8_t basic[] = {FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS | FLOAT_EQUAL,
                                    FLOAT_UNORDERED};
    return basic[immediate & 3] ^ (immediate & 4 ? 15 : 0) ^ (immediate & FLOAT_UNORDERED);
}

Term float_minimum(Terms *terms, Term a, Term b) {
    return term_ite(terms, float_compare(terms, FLOAT_LESS, a, b), a, b);
}

Term float_maximum(Terms *terms, Term a, Term b) {
    return term_ite(terms, float_compare(terms, FLOAT_GREATER, a, b), a, b);
}

// Sorts by value, so that a function of the pair commutes however its arguments are written.
static void sort_pair(Terms *terms, Term *a, Term *b) {
    Term first = *a < *b ? *a : *b, second = *a < *b ? *b : *a;
    Term in_order = term_ult(terms, first, second);
    *a = term_ite(terms, in_order, first, second);
    *b = term_ite(terms, in_order, second, first);
}

static bool has_exact_reciprocal(const Terms *terms, Term a, long double *reciprocal) {
    unsigned width = term_width(terms, a);
    uint64_t bits;
    if (!term_value(terms, a, &bits) || bits & low_bits(fraction_bits(width)))
        return false;
    *reciprocal = 1 / float_value(width, bits);
    return isnormal(*reciprocal);
}

// Compilers subtract by adding the negation, double by adding, and halve by multiplying.
static Term uninterpreted(Terms *terms, FloatFunction function, Term a, Term b) {
    unsigned width = term_width(terms, a);
    uint64_t two = float_bits(width, 2, ROUND_NEAREST);
    long double reciprocal;
    if (function == FLOAT_SUBTRACT)
        return float_add(terms, a, float_negate(terms, b));
    if (function == FLOAT_DIVIDE && has_exact_reciprocal(terms, b, &reciprocal))
        return float_multiply(terms, a, float_constant(terms, width, reciprocal, ROUND_NEAREST));
    if (function == FLOAT_MULTIPLY && term_is(terms, b, two))
        return float_add(terms, a, a);
    if (function == FLOAT_MULTIPLY && term_is(terms, a, two))
        return float_add(terms, b, b);
    Term sum = function == FLOAT_ADD ? float_whole_sum(terms, a, b) : NO_TERM;
    if (sum != NO_TERM)
        return float_from_integer(terms, sum, false, width);
    if (function == FLOAT_ADD || function == FLOAT_MULTIPLY)
        sort_pair(terms, &a, &b);
    return apply(terms, function, ROUND_NEAREST, width, a, b, NO_TERM);
}

static Term arithmetic(Terms *terms, FloatFunction function, Term a, Term b) {
    unsigned width = term_width(terms, a);
    if (width == 16) { // floats are wide enough that this does not round twice
        Term wide_a = float_convert(terms, a, 32, ROUND_NEAREST);
        Term wide_b = b ? float_convert(terms, b, 32, ROUND_NEAREST) : NO_TERM;
        return float_convert(terms, arithmetic(terms, function, wide_a, wide_b), 16, ROUND_NEAREST);
    }
    uint64_t bits[3] = {0};
    if (term_value(terms, a, &bits[0]) && (!b || term_value(terms, b, &bits[1])))
        return term_constant(terms, width, float_calculate(function, width, bits));
    return uninterpreted(terms, function, a, b);
}

Term float_add(Terms *terms, Term a, Term b) {
    return arithmetic(terms, FLOAT_ADD, a, b);
}

Term float_subtract(Terms *terms, Term a, Term b) {
    return arithmetic(terms, FLOAT_SUBTRACT, a, b);
}

Term float_multiply(Terms *terms, Term a, Term b) {
    return arithmetic(terms, FLOAT_MULTIPLY, a, b);
}

Term float_divide(Terms *terms, Term a, Term b) {
    return arithmetic(terms, FLOAT_DIVIDE, a, b);
}

Term float_square_root(Terms *terms, Term a) {
    return arithmetic(terms, FLOAT_SQUARE_ROOT, a, NO_TERM);
}

Term float_estimate(Terms *terms, Term a, bool of_root) {
    return apply(terms, of_root ? FLOAT_ROOT_ESTIMATE : FLOAT_RECIPROCAL_ESTIMATE, ROUND_NEAREST,
                 term_width(terms, a), a, NO_TERM, NO_TERM);
}

Term float_fused(Terms *terms, Term a, Term b, Term c, bool negate_product, bool negate_addend) {
    unsigned width = term_width(terms, a);
    uint64_t bits[3];
    if (term_value(terms, a, &bits[0]) && term_value(terms, b, &bits[1]) &&
        term_value(terms, c, &bits[2])) {
        bits[0] ^= (uint64_t)(negate_product && !bits_are_nan(width, bits[0])) << (width - 1);
        bits[2] ^= (uint64_t)(negate_addend && !bits_are_nan(width, bits[2])) << (width - 1);
        return term_constant(terms, width, float_calculate(FLOAT_FUSED, width, bits));
    }
    // It does not matter which factor carries the product's sign.
    Term sign = term_xor(terms, term_sign(terms, a), term_sign(terms, b));
    Term small = magnitude(terms, a), large = magnitude(terms, b);
    sort_pair(terms, &small, &large);
    return apply(terms, FLOAT_FUSED, ROUND_NEAREST, width,
                 term_concat(terms, negate_product ? term_not(terms, sign) : sign, small),
                 term_zero_extend(terms, large, width), negate_addend ? float_negate(terms, c) : c);
}

Term float_round(Terms *terms, Term a, Rounding rounding) {
    unsigned width = term_width(terms, a);
    uint64_t bits;
    if (!term_value(terms, a, &bits))
        return apply(terms, FLOAT_ROUND, rounding, width, a, NO_TERM, NO_TERM);
    if (bits_are_nan(width, bits))
        return term_constant(terms, width, nan_converted(width, bits, width));
    return float_constant(terms, width, whole_value(float_value(width, bits), rounding), rounding);
}

Term float_convert(Terms *terms, Term a, unsigned width, Rounding rounding) {
    unsigned from = term_width(terms, a);
    if (from == 16 && width == 64)
        return float_convert(terms, float_convert(terms, a, 32, rounding), 64, rounding);
    uint64_t bits;
    if (!term_value(terms, a, &bits))
        return apply(terms, FLOAT_CONVERT, width > from ? ROUND_NEAREST : rounding, width, a,
                     NO_TERM, NO_TERM);
    if (bits_are_nan(from, bits))
        return term_constant(terms, width, nan_converted(from, bits, width));
    return float_constant(terms, width, float_value(from, bits), rounding);
}

// Halving it with the lowest bit kept sticky changes no rounding, as that bit is far below the
// float's last. This is how compilers convert without AVX-512.
static Term from_unsigned(Terms *terms, Term wide, unsigned width) {
    Term one = term_like(terms, wide, 1);
    Term half = float_from_integer(
        terms, term_or(terms, term_lshr(terms, wide, one), term_and(terms, wide, one)), true,
        width);
    return term_ite(terms, term_sign(terms, wide), float_add(terms, half, half),
                    float_from_integer(terms, wide, true, width));
}

Term float_from_integer(Terms *terms, Term integer, bool is_signed, unsigned width) {
    // Every integer that a half can approach is exact as a float.
    if (width == 16)
        return float_convert(terms, float_from_integer(terms, integer, is_signed, 32), 16,
                             ROUND_NEAREST);
    Term wide = (is_signed ? term_sign_extend : term_zero_extend)(terms, integer, 64);
    is_signed |= term_is(terms, term_sign(terms, wide), 0);
    uint64_t bits = possible_bits(terms, term_folded(terms, wide));
    // Without AVX2, llc tests one bit of each lane by converting it and comparing floats.
    if (count_bits(bits) == 1 && term_node(terms, term_folded(terms, wide)).kind != TERM_CONSTANT)
        return term_ite(terms, term_bit(terms, wide, __builtin_ctzll(bits)),
                        float_from_integer(terms, term_like(terms, wide, bits), is_signed, width),
                        term_constant(terms, width, 0));
    if (!term_value(terms, wide, &bits))
        return is_signed
                   ? apply(terms, FLOAT_FROM_SIGNED, ROUND_NEAREST, width, wide, NO_TERM, NO_TERM)
                   : from_unsigned(terms, wide, width);
    long double value = is_signed ? (long double)(int64_t)bits : (long double)bits;
    return float_constant(terms, width, value, ROUND_NEAREST);
}

// The whole part modulo 2^64 serves every width and signedness.
static Term whole_part(Terms *terms, Term a) {
    unsigned width = term_width(terms, a), fraction = fraction_bits(width);
    Term digits = term_concat(terms, term_constant(terms, 64 - fraction, 1),
                              term_extract(terms, a, 0, fraction));
    Term exponent =
        term_zero_extend(terms, term_extract(terms, a, fraction, width - fraction - 1), 16);
    Term unit = term_like(terms, exponent, low_bits(width - fraction - 2) + fraction);
    Term size = term_ite(
        terms, term_ult(terms, exponent, unit),
        term_lshr(terms, digits, term_zero_extend(terms, term_sub(terms, unit, exponent), 64)),
        term_shl(terms, digits, term_zero_extend(terms, term_sub(terms, exponent, unit), 64)));
    return term_ite(terms, term_sign(terms, a), term_negate(terms, size), size);
}

Term float_to_integer(Terms *terms, Term a, unsigned width) {
    if (term_width(terms, a) == 16)
        a = float_convert(terms, a, 32, ROUND_NEAREST);
    Term whole = whole_part(terms, a);
    ExactDifference difference;
    if (float_exact_difference(terms, a, &difference))
        whole = term_ite(terms, difference.is_exact,
                         term_and(terms, whole_part(terms, difference.minuend),
                                  term_constant(terms, 64, low_bits(difference.power))),
                         whole);
    return term_extract(terms, whole, 0, width);
}

Term float_fits_integer(Terms *terms, Term a, bool is_signed, unsigned width) {
    if (term_width(terms, a) == 16)
        a = float_convert(terms, a, 32, ROUND_NEAREST);
    unsigned format = term_width(terms, a);
    long double limit = ldexpl(1, (int)width - is_signed);
    Term below = float_constant(terms, format, is_signed ? -limit - 1 : -1, ROUND_DOWN);
    Term above = float_constant(terms, format, limit, ROUND_UP);
    // A NaN's magnitude is above both.
    Term fits = term_ite(terms, term_sign(terms, a),
                         term_ult(terms, magnitude(terms, a), magnitude(terms, below)),
                         term_ult(terms, magnitude(terms, a), magnitude(terms, above)));
    ExactDifference difference;
    return float_exact_difference(terms, a, &difference) && difference.power + is_signed <= width
               ? term_or(terms, difference.is_exact, fits)
               : fits;
}

Term float_hide_nan(Terms *terms, Term result) {
    if (!term_is(terms, float_is_nan(terms, result), 1))
        return result;
    return apply(terms, FLOAT_SOME_NAN, ROUND_NEAREST, term_width(terms, result), result, NO_TERM,
                 NO_TERM);
}
