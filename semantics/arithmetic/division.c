// Division as on paper, one bit of the quotient at a time.
#include "semantics/arithmetic/division.h"

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/term/linear.h"

// Skips the bits that the dividend cannot have. Without a high half, the remainder is never more
// than the bits taken so far, so doubling it cannot overflow.
static Divided divide_long(Terms *terms, Term high, Term low, Term b) {
    unsigned width = term_width(terms, low);
    bool is_single = term_is(terms, high, 0);
    uint64_t most = is_single ? (uint64_t)term_range(terms, low, false).high : UINT64_MAX;
    Term rest = high, one = term_like(terms, low, 1), fits[64];
    for (unsigned bit = width; bit-- > 0;) {
        fits[bit] = term_constant(terms, 1, 0);
        if (most >> bit == 0)
            continue;
        Term carry = is_single ? fits[bit] : term_sign(terms, rest);
        rest = term_or(terms, term_shl(terms, rest, one),
                       term_zero_extend(terms, term_bit(terms, low, bit), width));
        fits[bit] = term_or(terms, carry, term_not(terms, term_ult(terms, rest, b)));
        rest = term_ite(terms, fits[bit], term_sub(terms, rest, b), rest);
    }
    return (Divided){term_of_bits(terms, fits, width), rest,
                     is_single ? term_is_zero(terms, b)
                               : term_not(terms, term_ult(terms, high, b))};
}

static Divided divide_unsigned(Terms *terms, Term a, Term b) {
    Term never = term_constant(terms, 1, 0);
    uint64_t x, y;
    if (term_value(terms, b, &y) && y > 0 && term_value(terms, a, &x))
        return (Divided){term_like(terms, a, x / y), term_like(terms, a, x % y), never};
    if (term_value(terms, b, &y) && count_bits(y) == 1)
        return (Divided){term_lshr(terms, a, term_like(terms, a, (uint64_t)__builtin_ctzll(y))),
                         term_and(terms, a, term_like(terms, a, y - 1)), never};
    return divide_long(terms, term_like(terms, a, 0), a, b);
}

static Term is_negative(Terms *terms, Term term) {
    return term_range(terms, term, true).low >= 0 ? term_constant(terms, 1, 0)
                                                  : term_sign(terms, term);
}

static Term negate_if(Terms *terms, Term condition, Term term) {
    return term_ite(terms, condition, term_negate(terms, term), term);
}

static Term least_like(Terms *terms, Term term) {
    return term_like(terms, term, (uint64_t)1 << (term_width(terms, term) - 1));
}

static Divided with_signs(Terms *terms, Divided sizes, Term a_is_negative, Term b_is_negative) {
    return (Divided){
        negate_if(terms, term_xor(terms, a_is_negative, b_is_negative), sizes.quotient),
        negate_if(terms, a_is_negative, sizes.remainder), sizes.fails};
}

static Divided divide_signed(Terms *terms, Term a, Term b) {
    Term a_is_negative = is_negative(terms, a), b_is_negative = is_negative(terms, b);
    Divided sizes = divide_unsigned(terms, negate_if(terms, a_is_negative, a),
                                    negate_if(terms, b_is_negative, b));
    Term overflows = term_and(terms, term_eq(terms, a, least_like(terms, a)),
                              term_eq(terms, b, term_like(terms, b, UINT64_MAX)));
    sizes.fails = term_or(terms, term_is_zero(terms, b), overflows);
    return with_signs(terms, sizes, a_is_negative, b_is_negative);
}

// llc divides in 32 bits where both operands fit. Z3 cannot match dividers of two widths, so the
// same choice is spelled out here.
Divided term_divide(Terms *terms, Term a, Term b, bool is_signed) {
    Divided whole = (is_signed ? divide_signed : divide_unsigned)(terms, a, b);
    uint64_t known;
    if (term_width(terms, a) < 64 || term_value(terms, b, &known))
        return whole;
    Term is_small = term_is_zero(terms, term_extract(terms, term_or(terms, a, b), 32, 32));
    Divided small =
        divide_unsigned(terms, term_extract(terms, a, 0, 32), term_extract(terms, b, 0, 32));
    return (Divided){
        term_ite(terms, is_small, term_zero_extend(terms, small.quotient, 64), whole.quotient),
        term_ite(terms, is_small, term_zero_extend(terms, small.remainder, 64), whole.remainder),
        whole.fails};
}

Divided term_divide_pair(Terms *terms, Term high, Term low, Term b, bool is_signed) {
    Term fill = is_signed ? term_sign(terms, low) : term_constant(terms, 1, 0);
    if (term_folded(terms, high) ==
        term_folded(terms, term_spread(terms, fill, term_width(terms, low))))
        return term_divide(terms, low, b, is_signed);
    if (!is_signed)
        return divide_long(terms, high, low, b);
    Term a_is_negative = term_sign(terms, high), b_is_negative = term_sign(terms, b);
    Term negated =
        term_ite(terms, term_is_zero(terms, low), term_negate(terms, high), term_not(terms, high));
    Divided sizes =
        divide_long(terms, term_ite(terms, a_is_negative, negated, high),
                    negate_if(terms, a_is_negative, low), negate_if(terms, b_is_negative, b));
    Term overflows = term_ite(terms, term_xor(terms, a_is_negative, b_is_negative),
                              term_ult(terms, least_like(terms, low), sizes.quotient),
                              term_sign(terms, sizes.quotient));
    sizes.fails = term_or(terms, sizes.fails, overflows);
    return with_signs(terms, sizes, a_is_negative, b_is_negative);
}
