// Integer functions that scalar instructions, vector instructions and the IR reader share.
#ifndef VSHUF_SEMANTICS_ARITHMETIC_BIT_FUNCTIONS_H
#define VSHUF_SEMANTICS_ARITHMETIC_BIT_FUNCTIONS_H

#include "semantics/term/term.h"

static inline Term term_extend(Terms *terms, Term term, bool is_signed, unsigned width) {
    return (is_signed ? term_sign_extend : term_zero_extend)(terms, term, width);
}

static inline Term term_less(Terms *terms, Term a, Term b, bool is_signed) {
    return term_binary(terms, is_signed ? TERM_SLT : TERM_ULT, a, b);
}

static inline Term term_is_zero(Terms *terms, Term term) {
    return term_eq(terms, term, term_like(terms, term, 0));
}

static inline Term term_negate(Terms *terms, Term term) {
    return term_sub(terms, term_like(terms, term, 0), term);
}

static inline Term term_absolute(Terms *terms, Term term) {
    return term_ite(terms, term_sign(terms, term), term_negate(terms, term), term);
}

// Whether a - b - borrow is negative, without signs. A sum carries if it less an addend does.
static inline Term term_borrows(Terms *terms, Term a, Term b, Term borrow) {
    return term_ite(terms, borrow, term_not(terms, term_ult(terms, b, a)), term_ult(terms, a, b));
}

// Both give the width for zero.
Term term_leading_zeros(Terms *terms, Term term);
Term term_trailing_zeros(Terms *terms, Term term);

// Whether an odd number of bits is set.
Term term_parity(Terms *terms, Term term);

Term term_reverse_bytes(Terms *terms, Term term);

// TERM_ADD or TERM_SUB, for a width of at most 32.
Term term_saturating(Terms *terms, TermKind kind, Term a, Term b, bool is_signed);

// The upper half of the full product, for a width of 64 or at most 32.
Term term_multiply_high(Terms *terms, Term a, Term b, bool is_signed);

// One to 64 conditions as the bits of a term, the first lowest.
Term term_of_bits(Terms *terms, const Term *bits, unsigned count);

// Whether two spans of `size` bytes, at least one, overlap without being the same.
Term term_overlap_partly(Terms *terms, Term a, Term b, uint64_t size);

#endif
