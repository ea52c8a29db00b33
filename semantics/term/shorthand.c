// Operations that are spelled with the term constructors.
#include "semantics/term/term.h"

#include <assert.h>

Term term_bit(Terms *terms, Term term, unsigned position) {
    return term_extract(terms, term, position, 1);
}

Term term_sign(Terms *terms, Term term) {
    return term_bit(terms, term, term_width(terms, term) - 1);
}

Term term_like(Terms *terms, Term like, uint64_t value) {
    return term_constant(terms, term_width(terms, like), value);
}

Term term_spread(Terms *terms, Term condition, unsigned width) {
    return term_ite(terms, condition, term_constant(terms, width, UINT64_MAX),
                    term_constant(terms, width, 0));
}

Term term_zero_extend(Terms *terms, Term term, unsigned width) {
    unsigned old = term_width(terms, term);
    if (width <= old)
        return term_extract(terms, term, 0, width);
    return term_concat(terms, term_constant(terms, width - old, 0), term);
}

Term term_sign_extend(Terms *terms, Term term, unsigned width) {
    unsigned old = term_width(terms, term);
    if (width <= old)
        return term_extract(terms, term, 0, width);
    return term_concat(terms, term_spread(terms, term_sign(terms, term), width - old), term);
}

// Whether the bits that saturation drops are redundant. This folds where they are known.
static Term is_narrow(Terms *terms, Term term, bool extends, unsigned kept) {
    unsigned total = term_width(terms, term);
    Term fill = extends ? term_bit(terms, term, kept) : term_constant(terms, 1, 0);
    Term fits = term_constant(terms, 1, 1);
    for (unsigned low = kept + extends; low < total; low += 8) {
        unsigned size = total - low < 8 ? total - low : 8;
        Term dropped = term_extract(terms, term, low, size);
        fits = term_and(terms, fits, term_eq(terms, dropped, term_spread(terms, fill, size)));
    }
    return fits;
}

// A maximum and a minimum, which the normal form knows.
Term term_saturate(Terms *terms, Term term, bool from_signed, bool to_signed, unsigned width) {
    unsigned kept = to_signed ? width - 1 : width;
    Term fits = is_narrow(terms, term, from_signed && to_signed, kept), clamped = term;
    Term most = term_like(terms, term, low_bits(kept));
    Term least = term_like(terms, term, to_signed ? ~low_bits(kept) : 0);
    if (from_signed)
        clamped = term_ite(terms, term_slt(terms, clamped, least), least, clamped);
    Term exceeds = term_binary(terms, from_signed ? TERM_SLT : TERM_ULT, most, clamped);
    clamped = term_extract(terms, term_ite(terms, exceeds, most, clamped), 0, width);
    return term_is(terms, fits, 1)
               ? term_ite(terms, fits, term_extract(terms, term, 0, width), clamped)
               : clamped;
}

static Term modulo_width(Terms *terms, Term count, unsigned width) {
    return term_and(terms, term_zero_extend(terms, count, width),
                    term_constant(terms, width, width - 1));
}

Term term_funnel_left(Terms *terms, Term high, Term low, Term count) {
    unsigned width = term_width(terms, high);
    count = modulo_width(terms, count, width);
    Term rest = term_sub(terms, term_constant(terms, width, width), count);
    Term from_high = term_shl(terms, high, count);
    return term_or(terms, from_high, term_lshr(terms, low, rest));
}

Term term_funnel_right(Terms *terms, Term high, Term low, Term count) {
    unsigned width = term_width(terms, high);
    count = modulo_width(terms, count, width);
    Term rest = term_sub(terms, term_constant(terms, width, width), count);
    Term from_high = term_shl(terms, high, rest);
    return term_or(terms, from_high, term_lshr(terms, low, count));
}

Term term_population(Terms *terms, Term term) {
    unsigned width = term_width(terms, term);
    Term sum = term_constant(terms, 7, 0);
    for (unsigned i = 0; i < width; i++)
        sum = term_add(terms, sum, term_zero_extend(terms, term_bit(terms, term, i), 7));
    return term_zero_extend(terms, sum, width);
}

Term term_select(Terms *terms, Term index, const Term *items, unsigned count) {
    assert(count > 0 && (count & (count - 1)) == 0);
    if (count == 1)
        return items[0];
    unsigned half = count / 2, position = (unsigned)__builtin_ctz(half);
    if (position >= term_width(terms, index))
        return term_select(terms, index, items, half);
    TermNode node = term_node(terms, index);
    if (node.kind == TERM_CONSTANT)
        return items[node.value % count];
    Term low = term_select(terms, index, items, half);
    Term high = term_select(terms, index, items + half, half);
    return term_ite(terms, term_bit(terms, index, position), high, low);
}
