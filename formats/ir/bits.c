// Carries undef and poison through the operations on bits.
#include "formats/ir/bits.h"

Bits bits_plain(Terms *terms, Term value) {
    Term none = term_like(terms, value, 0);
    return (Bits){value, none, none, none};
}

Bits bits_zero(Terms *terms, unsigned width) {
    return bits_plain(terms, term_constant(terms, width, 0));
}

Bits bits_undef(Terms *terms, unsigned width) {
    Bits bits = bits_zero(terms, width);
    bits.undef = term_constant(terms, width, UINT64_MAX);
    return bits;
}

Bits bits_poison(Terms *terms, unsigned width) {
    Bits bits = bits_zero(terms, width);
    bits.poison = term_constant(terms, width, UINT64_MAX);
    return bits;
}

static bool is_plain(const Terms *terms, Bits bits) {
    return bits.undef == bits.poison && bits.undef == bits.undecided &&
           term_is(terms, bits.undef, 0);
}

Bits bits_extract(Terms *terms, Bits bits, unsigned low, unsigned width) {
    if (width == term_width(terms, bits.value))
        return bits;
    Term value = term_extract(terms, bits.value, low, width);
    if (is_plain(terms, bits))
        return bits_plain(terms, value);
    return (Bits){value, term_extract(terms, bits.undef, low, width),
                  term_extract(terms, bits.poison, low, width),
                  term_extract(terms, bits.undecided, low, width)};
}

Bits bits_concat(Terms *terms, Bits high, Bits low) {
    Term value = term_concat(terms, high.value, low.value);
    if (is_plain(terms, high) && is_plain(terms, low))
        return bits_plain(terms, value);
    return (Bits){value, term_concat(terms, high.undef, low.undef),
                  term_concat(terms, high.poison, low.poison),
                  term_concat(terms, high.undecided, low.undecided)};
}

Bits bits_ite(Terms *terms, Term condition, Bits then, Bits otherwise) {
    Term value = term_ite(terms, condition, then.value, otherwise.value);
    if (is_plain(terms, then) && is_plain(terms, otherwise))
        return bits_plain(terms, value);
    return (Bits){value, term_ite(terms, condition, then.undef, otherwise.undef),
                  term_ite(terms, condition, then.poison, otherwise.poison),
                  term_ite(terms, condition, then.undecided, otherwise.undecided)};
}

// The bits of an operand that may let the other operand through.
static Term passing_bits(Terms *terms, TermKind kind, Bits operand) {
    if (kind == TERM_XOR)
        return term_like(terms, operand.value, UINT64_MAX);
    Term passing = kind == TERM_AND ? operand.value : term_not(terms, operand.value);
    return term_or(terms, passing, operand.undef);
}

Bits bits_logic(Terms *terms, TermKind kind, Bits a, Bits b) {
    Term value = term_binary(terms, kind, a.value, b.value);
    if (is_plain(terms, a) && is_plain(terms, b))
        return bits_plain(terms, value);
    Term a_passes = passing_bits(terms, kind, a), b_passes = passing_bits(terms, kind, b);
    Term undef =
        term_or(terms, term_and(terms, a.undef, b_passes), term_and(terms, b.undef, a_passes));
    Term undecided =
        term_or(terms, term_and(terms, a.undecided, term_or(terms, b_passes, b.undecided)),
                term_and(terms, b.undecided, a_passes));
    return (Bits){value, undef, term_or(terms, a.poison, b.poison), undecided};
}

Bits bits_shift(Terms *terms, TermKind kind, Bits bits, Term count) {
    Term value = term_binary(terms, kind, bits.value, count);
    if (is_plain(terms, bits))
        return bits_plain(terms, value);
    return (Bits){value, term_binary(terms, kind, bits.undef, count), bits.poison,
                  term_binary(terms, kind, bits.undecided, count)};
}

Term any_bit(Terms *terms, Term mask) {
    uint64_t known = 0;
    if (term_value(terms, mask, &known))
        return term_constant(terms, 1, known != 0);
    return term_not(terms, term_eq(terms, mask, term_like(terms, mask, 0)));
}

Term every_bit(Terms *terms, Term mask) {
    uint64_t known = 0;
    if (term_value(terms, mask, &known))
        return term_constant(terms, 1, known == low_bits(term_width(terms, mask)));
    return term_eq(terms, mask, term_like(terms, mask, UINT64_MAX));
}

Taint taint_none(Terms *terms) {
    Term no = term_constant(terms, 1, 0);
    return (Taint){no, no, no, term_constant(terms, 1, 1)};
}

void taint_add(Terms *terms, Taint *taint, Bits operand) {
    if (is_plain(terms, operand)) {
        taint->all_undef = term_constant(terms, 1, 0);
        return;
    }
    Term whole = every_bit(terms, operand.undef);
    Term loose = any_bit(terms, term_or(terms, operand.undef, operand.undecided));
    taint_poison_if(terms, taint, any_bit(terms, operand.poison));
    taint->undecided = term_or(terms, taint->undecided, loose);
    taint->one_undef = term_or(terms, taint->one_undef, whole);
    taint->all_undef = term_and(terms, taint->all_undef, whole);
}

void taint_poison_if(Terms *terms, Taint *taint, Term condition) {
    taint->poison = term_or(terms, taint->poison, condition);
}

Term bits_merge(Terms *terms, Term mask, Term set, Term clear) {
    return term_or(terms, term_and(terms, set, mask),
                   term_and(terms, clear, term_not(terms, mask)));
}

Term bits_settle(Spec *spec, Bits operand, Taint *taint) {
    Terms *terms = spec->terms;
    taint_add(terms, taint, operand);
    if (term_is(terms, operand.undef, 0))
        return operand.value;
    Term choice = spec_choice(spec, term_width(terms, operand.value));
    return bits_merge(terms, operand.undef, choice, operand.value);
}

static Term set_if(Terms *terms, Term condition, Term mask) {
    if (term_is(terms, condition, 0))
        return mask;
    return term_ite(terms, condition, term_like(terms, mask, UINT64_MAX), mask);
}

Bits bits_taint(Terms *terms, Bits bits, Taint taint) {
    bits.poison = set_if(terms, taint.poison, bits.poison);
    bits.undecided = set_if(terms, taint.undecided, bits.undecided);
    return bits;
}

Bits bits_result(Terms *terms, Term value, Taint taint, Onto onto) {
    Bits bits = bits_plain(terms, value);
    Term undef = onto == ONTO_IF_ONE_UNDEF ? taint.one_undef : taint.all_undef;
    if (onto != ONTO_NEVER && !term_is(terms, undef, 0)) {
        bits = bits_ite(terms, undef, bits_undef(terms, term_width(terms, value)), bits);
        taint.undecided = term_and(terms, taint.undecided, term_not(terms, undef));
    }
    return bits_taint(terms, bits, taint);
}
