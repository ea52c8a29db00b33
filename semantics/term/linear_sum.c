// Arithmetic on linear forms, and the term that spells one.
#include "semantics/term/pool.h"

#include <string.h>

static uint64_t order_of(const Addend *addend) {
    return (uint64_t)addend->atom << 1 | (addend->range.low < 0);
}

bool linear_add(Linear *sum, const Linear *other, uint64_t factor) {
    Addend merged[LINEAR_MAX_ADDENDS];
    unsigned count = 0;
    for (unsigned i = 0, j = 0; i < sum->count || j < other->count;) {
        uint64_t left = i < sum->count ? order_of(&sum->addend[i]) : UINT64_MAX;
        uint64_t right = j < other->count ? order_of(&other->addend[j]) : UINT64_MAX;
        Addend next = left <= right ? sum->addend[i] : other->addend[j];
        uint64_t coefficient = left <= right ? (uint64_t)sum->addend[i++].coefficient : 0;
        if (right <= left)
            coefficient += factor * (uint64_t)other->addend[j++].coefficient;
        next.coefficient = signed_bits(coefficient, sum->width);
        if (next.coefficient == 0)
            continue;
        if (count == LINEAR_MAX_ADDENDS)
            return false;
        merged[count++] = next;
    }
    sum->constant =
        signed_bits((uint64_t)sum->constant + factor * (uint64_t)other->constant, sum->width);
    sum->count = count;
    memcpy(sum->addend, merged, count * sizeof *merged);
    return true;
}

Interval linear_range(const Linear *form) {
    Interval range = interval_of(form->constant);
    for (unsigned i = 0; i < form->count; i++) {
        const Addend *addend = &form->addend[i];
        range =
            interval_add(range, interval_multiply(addend->range, interval_of(addend->coefficient)));
    }
    return range;
}

// Atoms that lie side by side, such as the bytes of an argument, times one coefficient.
typedef struct {
    Term bits;
    bool is_signed;
    uint64_t coefficient;
} LinearWord;

static bool extend_word(Terms *terms, const Linear *form, LinearWord *word, uint32_t *unused) {
    unsigned width = term_width(terms, word->bits);
    if (word->is_signed || width >= form->width)
        return false;
    int64_t next = signed_bits(word->coefficient << width, form->width);
    FOR_EACH_BIT(i, *unused) {
        const Addend *addend = &form->addend[i];
        bool is_sign = addend->coefficient == signed_bits(-(uint64_t)next, form->width) &&
                       addend->range.low >= 0 &&
                       addend->atom == fold_extract(terms, word->bits, width - 1, 1);
        if (!is_sign &&
            (addend->coefficient != next || width + term_width(terms, addend->atom) > 64))
            continue;
        if (!is_sign)
            word->bits = fold_concat(terms, addend->atom, word->bits);
        word->is_signed = is_sign || addend->range.low < 0;
        *unused &= ~(1U << i);
        return true;
    }
    return false;
}

static LinearWord take_word(Terms *terms, const Linear *form, uint32_t *unused) {
    const Addend *lowest = &form->addend[__builtin_ctz(*unused)];
    FOR_EACH_BIT(i, *unused)
    if (__builtin_ctzll((uint64_t)form->addend[i].coefficient) <
        __builtin_ctzll((uint64_t)lowest->coefficient))
        lowest = &form->addend[i];
    *unused &= ~(1U << (lowest - form->addend));
    LinearWord word = {lowest->atom, lowest->range.low < 0, (uint64_t)lowest->coefficient};
    while (extend_word(terms, form, &word, unused))
        continue;
    return word;
}

// The power of two is a shift of its own, so that the zeros below it are plain to see.
static Term multiple_of(Terms *terms, LinearWord word, uint64_t factor, unsigned width) {
    unsigned zeros = (unsigned)__builtin_ctzll(factor);
    Term value = (word.is_signed ? term_sign_extend : term_zero_extend)(terms, word.bits, width);
    value = term_mul(terms, value, term_constant(terms, width, factor >> zeros));
    return term_shl(terms, value, term_constant(terms, width, zeros));
}

Term linear_term(Terms *terms, const Linear *form) {
    enum { FEW_BITS = 12 };
    Term sum = term_constant(terms, form->width, 0);
    uint64_t constant = (uint64_t)form->constant;
    for (uint32_t unused = (uint32_t)low_bits(form->count); unused;) {
        LinearWord word = take_word(terms, form, &unused);
        unsigned width = term_width(terms, word.bits);
        bool subtracts = signed_bits(-word.coefficient, form->width) > 0;
        uint64_t factor = subtracts ? -word.coefficient : word.coefficient;
        // -x is ~x less all ones, which keeps the upper bits of a small index zero.
        if (subtracts && !word.is_signed && width <= FEW_BITS) {
            word.bits = fold_not(terms, word.bits);
            constant -= factor * low_bits(width);
            subtracts = false;
        }
        sum = term_binary(terms, subtracts ? TERM_SUB : TERM_ADD, sum,
                          multiple_of(terms, word, factor, form->width));
    }
    return term_folded(terms, term_add(terms, sum, term_constant(terms, form->width, constant)));
}
