// Integer functions that scalar instructions, vector instructions and the IR reader share.
#include "semantics/arithmetic/bit_functions.h"

static Term count_zeros(Terms *terms, Term term, bool from_top) {
    unsigned width = term_width(terms, term);
    Term count = term_like(terms, term, width);
    for (unsigned zeros = width; zeros-- > 0;)
        count = term_ite(terms, term_bit(terms, term, from_top ? width - 1 - zeros : zeros),
                         term_like(terms, term, zeros), count);
    return count;
}

Term term_leading_zeros(Terms *terms, Term term) {
    return count_zeros(terms, term, true);
}

Term term_trailing_zeros(Terms *terms, Term term) {
    return count_zeros(terms, term, false);
}

Term term_parity(Terms *terms, Term term) {
    Term odd = term_bit(terms, term, 0);
    for (unsigned i = 1; i < term_width(terms, term); i++)
        odd = term_xor(terms, odd, term_bit(terms, term, i));
    return odd;
}

Term term_reverse_bytes(Terms *terms, Term term) {
    Term reversed = term_extract(terms, term, 0, 8);
    for (unsigned low = 8; low < term_width(terms, term); low += 8)
        reversed = term_concat(terms, reversed, term_extract(terms, term, low, 8));
    return reversed;
}

Term term_saturating(Terms *terms, TermKind kind, Term a, Term b, bool is_signed) {
    unsigned width = term_width(terms, a);
    Term exact = term_binary(terms, kind, term_extend(terms, a, is_signed, 2 * width),
                             term_extend(terms, b, is_signed, 2 * width));
    return term_saturate(terms, exact, true, is_signed, width);
}

static Term half_of(Terms *terms, Term term, unsigned half) {
    return term_zero_extend(terms, term_extract(terms, term, 32 * half, 32), 64);
}

Term term_multiply_high(Terms *terms, Term a, Term b, bool is_signed) {
    unsigned width = term_width(terms, a);
    if (width <= 32) {
        Term product = term_mul(terms, term_extend(terms, a, is_signed, 2 * width),
                                term_extend(terms, b, is_signed, 2 * width));
        return term_extract(terms, product, width, width);
    }
    // Long multiplication in 32-bit digits.
    Term product[2][2];
    for (unsigned i = 0; i < 2; i++)
        for (unsigned j = 0; j < 2; j++)
            product[i][j] = term_mul(terms, half_of(terms, a, i), half_of(terms, b, j));
    Term first = term_add(terms, product[1][0], half_of(terms, product[0][0], 1));
    Term second = term_add(terms, product[0][1], half_of(terms, first, 0));
    Term high = term_add(terms, product[1][1],
                         term_add(terms, half_of(terms, first, 1), half_of(terms, second, 1)));
    if (!is_signed)
        return high;
    // A negative factor was read as 2^64 too large.
    high = term_sub(terms, high, term_and(terms, term_spread(terms, term_sign(terms, a), 64), b));
    return term_sub(terms, high, term_and(terms, term_spread(terms, term_sign(terms, b), 64), a));
}

Term term_of_bits(Terms *terms, const Term *bits, unsigned count) {
    Term word = bits[0];
    for (unsigned i = 1; i < count; i++)
        word = term_concat(terms, bits[i], word);
    return word;
}

Term term_overlap_partly(Terms *terms, Term a, Term b, uint64_t size) {
    Term distance = term_sub(terms, a, b);
    Term near = term_ult(terms, term_add(terms, distance, term_like(terms, a, size - 1)),
                         term_like(terms, a, 2 * size - 1));
    return term_and(terms, near, term_not(terms, term_is_zero(terms, distance)));
}
