// Settles branch conditions by linear forms and stated bounds.
#include "semantics/spec/condition.h"

#include "semantics/spec/address.h"

// A branch tests a few flags. What lies deeper is left as it is.
enum { MAX_CONNECTIVES = 32, NEAR_BITS = 40, NARROW_NEAR_BITS = 24 };

typedef struct {
    Terms *terms;
    bool *assumed_no_wrap;
    unsigned connectives;
} Settling;

// A difference is not zero if its range holds no multiple of 2^width, or if its constant has a bit
// set below those that the addends can change.
static bool may_be_zero(const Linear *form) {
    Interval range = linear_range(form);
    Integer excess;
    if (interval_fits(range, form->width, false, &excess) && range.low != excess)
        return false;
    uint64_t changing = 0;
    for (unsigned i = 0; i < form->count; i++)
        changing |= (uint64_t)form->addend[i].coefficient;
    return ((uint64_t)form->constant & ((changing & -changing) - 1)) == 0;
}

static Term settle_equality(Terms *terms, Term condition, Linear *a, const Linear *b) {
    unsigned count = a->count + b->count;
    if (!linear_add(a, b, UINT64_MAX))
        return condition;
    if (a->count == 0 || !may_be_zero(a))
        return term_constant(terms, 1, may_be_zero(a));
    if (a->count == count)
        return condition;
    Term wanted = term_constant(terms, a->width, -(uint64_t)a->constant);
    a->constant = 0;
    return term_eq(terms, linear_term(terms, a), wanted);
}

// Decides a + lead < b for forms that do not wrap around, or gives `otherwise`. The difference is
// taken in 64 bits, where it is exact if it is small.
static Term settle_order(Terms *terms, Linear *a, const Linear *b, Integer lead, Term otherwise) {
    Interval range = interval_add(linear_range(a), interval_negate(linear_range(b)));
    range = interval_add(range, interval_of(lead));
    Integer excess;
    a->width = 64;
    a->constant = (int64_t)((uint64_t)a->constant + (uint64_t)lead);
    if (interval_within(range, interval_of_width(64, true)) && linear_add(a, b, UINT64_MAX) &&
        interval_fits(linear_range(a), 64, true, &excess))
        range = interval_meet(range, interval_add(linear_range(a), interval_of(-excess)));
    return range.high < 0 || range.low >= 0 ? term_constant(terms, 1, range.high < 0) : otherwise;
}

static bool is_near(const Linear *offset) {
    return interval_within(
        linear_range(offset),
        interval_of_width((offset->width == 64 ? NEAR_BITS : NARROW_NEAR_BITS) + 1, true));
}

static Term settle_comparison(Settling *settling, Term condition, TermNode node) {
    Terms *terms = settling->terms;
    Linear a, b;
    linear_of(terms, node.argument[0], &a);
    linear_of(terms, node.argument[1], &b);
    if (node.kind == TERM_EQ)
        return settle_equality(terms, condition, &a, &b);
    bool is_signed = node.kind == TERM_SLT;
    Interval left = term_range(terms, node.argument[0], is_signed);
    Interval right = term_range(terms, node.argument[1], is_signed);
    if (left.high < right.low || left.low >= right.high)
        return term_constant(terms, 1, left.high < right.low);
    Integer excess_a, excess_b;
    if (interval_fits(linear_range(&a), a.width, is_signed, &excess_a) &&
        interval_fits(linear_range(&b), b.width, is_signed, &excess_b))
        return settle_order(terms, &a, &b, excess_b - excess_a, condition);
    // A buffer may lie across the middle of a 32-bit address space, where the sign changes.
    if (is_signed && a.width < 64)
        return condition;
    Term base = address_take_base(terms, &a);
    if (!settling->assumed_no_wrap || base == NO_TERM || base != address_take_base(terms, &b) ||
        !is_near(&a) || !is_near(&b))
        return condition;
    *settling->assumed_no_wrap = true;
    Term by_offsets = term_slt(terms, linear_term(terms, &a), linear_term(terms, &b));
    return settle_order(terms, &a, &b, 0, by_offsets);
}

static Term settle(Settling *settling, Term condition) {
    Terms *terms = settling->terms;
    TermNode node = term_node(terms, condition);
    // Flags that `setcc` made into bytes, and that were combined as such.
    if (node.kind == TERM_EQ && term_width(terms, node.argument[0]) > 1 &&
        term_is(terms, node.argument[1], 0) && possible_bits(terms, node.argument[0]) == 1 &&
        settling->connectives++ < MAX_CONNECTIVES) {
        Term flag = term_folded(terms, term_bit(terms, node.argument[0], 0));
        return term_folded(terms, term_not(terms, settle(settling, flag)));
    }
    if (node.kind >= TERM_EQ)
        return term_folded(terms, settle_comparison(settling, condition, node));
    if (node.kind >= TERM_ITE && node.kind <= TERM_XOR && settling->connectives < MAX_CONNECTIVES) {
        settling->connectives++;
        Term argument[3] = {NO_TERM};
        for (unsigned i = 0; i < 3 && node.argument[i] != NO_TERM; i++)
            argument[i] = settle(settling, node.argument[i]);
        return term_folded(terms, term_rebuild(terms, node, argument));
    }
    Interval range = term_range(terms, condition, false);
    if (range.low == range.high)
        return term_constant(terms, 1, (uint64_t)range.low);
    if (node.kind != TERM_EXTRACT)
        return condition;
    Term whole = term_simplify_linear(terms, node.argument[0]);
    return term_folded(terms, term_bit(terms, whole, (unsigned)node.value));
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the copy
Term condition_simplify(Terms *terms, Term condition, bool *assumed_no_wrap) {
    Settling settling = {terms, assumed_no_wrap, 0};
    return settle(&settling, term_folded(terms, condition));
}
