// Translates terms into sums.
#include "semantics/normal/normal.h"

#include "semantics/normal/operations.h"
#include "semantics/spec/spec.h"

// Folding cuts a choice into the bytes that are read, which hides that it is a clamp. The pool
// still has each extract that was asked for, with what it folded to. Only a piece that is newer
// than its whole is led back to it, so that no meaning waits for itself.
static void note_origins(NormalForms *forms) {
    const Terms *terms = forms->terms;
    for (Term term = 1; term < terms_count(terms); term++) {
        TermNode node = term_node(terms, term);
        if (node.kind != TERM_EXTRACT || node.folded <= node.argument[0])
            continue;
        TermNode whole = term_node(terms, node.argument[0]), piece = term_node(terms, node.folded);
        uint64_t value;
        if (whole.kind == TERM_ITE && whole.folded == node.argument[0] && piece.kind == TERM_ITE &&
            !term_map_get(&forms->origin, node.folded) &&
            !(term_value(terms, whole.argument[1], &value) &&
              term_value(terms, whole.argument[2], &value)))
            term_map_set(&forms->origin, node.folded, term);
    }
}

bool normal_forms_start(NormalForms *forms, Terms *terms) {
    forms->terms = terms;
    forms->meanings.count = 0;
    term_map_clear(&forms->position);
    term_map_clear(&forms->origin);
    key_table_clear(&forms->functions);
    note_origins(forms);
    return sums_reset(&forms->sums) && !forms->origin.failed;
}

bool normal_forms_lacked_memory(const NormalForms *forms) {
    return forms->sums.out_of_memory || forms->position.failed;
}

void normal_forms_free(NormalForms *forms) {
    sums_free(&forms->sums);
    term_map_free(&forms->position);
    term_map_free(&forms->origin);
    key_table_free(&forms->functions);
    free(forms->meanings.items);
    free(forms->pending.items);
}

static Meaning recall(NormalForms *forms, Term term) {
    uint32_t position = term_map_get(&forms->position, term);
    if (position)
        return forms->meanings.items[position - 1];
    if (term != NO_TERM) {
        forms->lacking = true;
        forms->position.failed |= !ARRAY_PUSH(&forms->pending, term);
    }
    return (Meaning){.value = NO_SUM};
}

static Meaning plainly(Sum value) {
    return (Meaning){.value = value};
}

static Sum input_of(NormalForms *forms, Term term) {
    TermBounds bounds;
    Interval range = term_bounds(forms->terms, term, &bounds)
                         ? (Interval){bounds.low, bounds.high}
                         : interval_of_width(term_width(forms->terms, term), false);
    return sum_of_atom(&forms->sums, ATOM_INPUT, term, NULL, 0, range);
}

// The bytes of a bounded element are pieces of one atom, which has the element's range.
static Sum value_of_leaf(NormalForms *forms, Term term) {
    Term whole = term_bounded_whole(forms->terms, term);
    if (whole == NO_TERM)
        return input_of(forms, term);
    unsigned low = 0;
    for (Term rest = whole; rest != term && low == 0;) {
        TermNode node = term_node(forms->terms, rest);
        rest = node.argument[1];
        low = node.argument[0] == term ? term_width(forms->terms, rest) : 0;
    }
    return sum_floor(&forms->sums, input_of(forms, whole), low);
}

// Equal arguments give equal results, whatever the operation is.
static Sum value_of_function(NormalForms *forms, TermNode node, const Meaning argument[3]) {
    uint64_t name[6] = {node.value, node.kind, node.width};
    Sum values[3];
    size_t count = 0;
    for (; count < 3 && node.argument[count] != NO_TERM; count++) {
        unsigned width = term_width(forms->terms, node.argument[count]);
        name[3 + count] = width;
        values[count] =
            sum_flat(&forms->sums, sum_wrap(&forms->sums, argument[count].value, width, false));
    }
    uint32_t number;
    if (!sums_allocated(&forms->sums, key_table_add(&forms->functions, name, sizeof name, &number)))
        return NO_SUM;
    return sum_of_atom(&forms->sums, ATOM_FUNCTION, number, values, count,
                       interval_of_width(node.width, false));
}

// Conditions lead with a plus, so that two choices on the same one are seen to be that.
static Meaning choice_of(Sums *sums, Sum condition, Sum then, Sum otherwise, unsigned width) {
    condition = sum_flat(sums, condition);
    if (sum_leads_with_minus(sums, condition))
        return choice_of(sums, sum_scale(sums, condition, -1, 1), otherwise, then, width);
    Sum value = sum_choose(sums, condition, then, otherwise, width);
    return sum_is_constant(sums, condition) ? plainly(value)
                                            : (Meaning){value, condition, then, otherwise};
}

static bool is_within_32_bits(const Sums *sums, Meaning meaning) {
    return interval_within(sum_range(sums, meaning.value), interval_of_width(32, false));
}

static Meaning meaning_of_ite(Sums *sums, unsigned width, const Meaning argument[3]) {
    Sum condition = sum_wrap(sums, argument[0].value, 1, false);
    // Two registers that hold 32 bits each were compared as such.
    if (width == 64 && is_within_32_bits(sums, argument[1]) &&
        is_within_32_bits(sums, argument[2])) {
        Sum low =
            sum_choose(sums, sum_flat(sums, condition), sum_settle(sums, argument[1].value, 32),
                       sum_settle(sums, argument[2].value, 32), 32);
        return plainly(sum_wrap(sums, low, 32, false));
    }
    return choice_of(sums, condition, argument[1].value, argument[2].value, width);
}

static Sum joined(Sums *sums, Sum high, Sum low, unsigned low_width, unsigned width) {
    low = sum_wrap(sums, low, low_width, false);
    if (sum_is(sums, high, 0))
        return low;
    Sum whole = sum_combine(sums, high, power_of_two(low_width), low, 1);
    if (whole == NO_SUM)
        whole = sum_combine_wrapping(sums, low, high, (int64_t)((uint64_t)1 << low_width));
    return sum_settle(sums, whole, width);
}

static bool extends_sign(Terms *terms, TermNode concat) {
    Term sign = term_sign(terms, concat.argument[1]);
    unsigned width = term_width(terms, concat.argument[0]);
    return term_folded(terms, term_spread(terms, sign, width)) == concat.argument[0];
}

static Meaning meaning_of_concat(NormalForms *forms, TermNode node) {
    Sums *sums = &forms->sums;
    unsigned seam = term_width(forms->terms, node.argument[1]);
    TermNode above = term_node(forms->terms, node.argument[0]);
    Meaning low = recall(forms, node.argument[1]);
    if ((above.kind == TERM_ITE || above.width == 1) && extends_sign(forms->terms, node))
        return plainly(sum_wrap(sums, low.value, seam, true));
    Meaning high = recall(forms, node.argument[0]);
    if (high.condition == NO_SUM || high.condition != low.condition)
        return plainly(joined(sums, high.value, low.value, seam, node.width));
    return choice_of(sums, low.condition, joined(sums, high.then, low.then, seam, node.width),
                     joined(sums, high.otherwise, low.otherwise, seam, node.width), node.width);
}

static Sum operate(Sums *sums, TermKind kind, Sum a, Sum b, unsigned width) {
    if (kind <= TERM_XOR)
        return sum_bitwise(sums, (BitwiseKind)(kind - TERM_AND), a, b, width);
    int sign = kind == TERM_ADD ? 1 : -1;
    Sum result = kind == TERM_MUL ? sum_multiply_modulo(sums, a, b, width)
                                  : sum_accumulate(sums, a, sign, b);
    if (kind != TERM_MUL && result == NO_SUM)
        result = sum_combine_wrapping(sums, a, b, sign);
    return sum_settle(sums, sum_within_corners(sums, result), width);
}

// Whether it is a choice between constants. A value that is 0 or all ones is made one.
static bool make_mask(Sums *sums, Meaning *meaning, unsigned width) {
    if (meaning->condition != NO_SUM && sum_is_constant(sums, meaning->then) &&
        sum_is_constant(sums, meaning->otherwise))
        return true;
    Integer excess;
    Interval range = sum_range(sums, meaning->value);
    if (!interval_fits(range, width, true, &excess) || range.low != excess - 1 ||
        range.high != excess)
        return false;
    *meaning = choice_of(sums, sum_scale(sums, meaning->value, -1, excess), sum_constant(sums, -1),
                         sum_constant(sums, 0), width);
    return meaning->condition != NO_SUM;
}

// An operation with a mask, or on two choices with one condition, is done in each case. That shows
// the choice in (m & a) | (~m & b), and the absolute value in (a ^ m) - m.
static Meaning meaning_of_operation(Sums *sums, TermNode node, Meaning a, Meaning b) {
    bool by_cases = false;
    if (node.width > 1 && sum_count(sums, a.value) + sum_count(sums, b.value) <= SUM_FEW_SUMMANDS) {
        bool a_is_mask = make_mask(sums, &a, node.width),
             b_is_mask = make_mask(sums, &b, node.width);
        bool agree = a.condition != NO_SUM && a.condition == b.condition;
        if (!agree && a_is_mask)
            b = (Meaning){b.value, a.condition, b.value, b.value};
        else if (!agree && b_is_mask)
            a = (Meaning){a.value, b.condition, a.value, a.value};
        by_cases = agree || a_is_mask || b_is_mask;
        // A sum of choices stays linear, unless that hides an absolute value.
        by_cases &= node.kind <= TERM_XOR || a_is_mask || b_is_mask;
    }
    if (!by_cases)
        return plainly(operate(sums, node.kind, a.value, b.value, node.width));
    return choice_of(sums, a.condition, operate(sums, node.kind, a.then, b.then, node.width),
                     operate(sums, node.kind, a.otherwise, b.otherwise, node.width), node.width);
}

static Sum value_of_comparison(Sums *sums, TermKind kind, Sum a, Sum b, unsigned width) {
    // Less than 2^width apart, congruent numbers are equal.
    Sum difference =
        kind == TERM_EQ ? sum_settle(sums, sum_accumulate(sums, a, -1, b), width) : NO_SUM;
    Interval near = {1 - power_of_two(width), power_of_two(width) - 1};
    if (!interval_within(sum_range(sums, difference), near))
        difference = sum_accumulate(sums, sum_wrap(sums, a, width, kind == TERM_SLT), -1,
                                    sum_wrap(sums, b, width, kind == TERM_SLT));
    Sum is_less = sum_is_negative(sums, difference);
    if (kind != TERM_EQ)
        return is_less;
    Sum is_at_most = sum_is_negative(sums, sum_scale(sums, difference, 1, -1));
    return sum_within(sums, sum_subtract(sums, is_at_most, is_less), (Interval){0, 1});
}

static Meaning meaning_of_not(Sums *sums, Meaning meaning, unsigned width) {
    Integer ones = width == 1 ? 1 : -1;
    return (Meaning){sum_scale(sums, meaning.value, -1, ones), meaning.condition,
                     sum_scale(sums, meaning.then, -1, ones),
                     sum_scale(sums, meaning.otherwise, -1, ones)};
}

// Means nothing if `lacking` is set afterwards.
static Meaning meaning_of(NormalForms *forms, Term term) {
    Sums *sums = &forms->sums;
    Term origin = term_map_get(&forms->origin, term);
    TermNode node = term_node(forms->terms, origin ? origin : term);
    if (node.kind == TERM_CONSTANT)
        return plainly(sum_constant(sums, signed_bits(node.value, node.width)));
    if (node.kind == TERM_VARIABLE || (node.kind == TERM_APPLY && node.value >= SPEC_MEMORY))
        return plainly(value_of_leaf(forms, term));
    if (node.kind == TERM_CONCAT)
        return meaning_of_concat(forms, node);
    Meaning argument[3];
    for (unsigned i = 0; i < 3; i++)
        argument[i] = recall(forms, node.argument[i]);
    if (forms->lacking)
        return plainly(NO_SUM);
    if (node.kind == TERM_EXTRACT)
        return plainly(sum_floor(sums, argument[0].value, (unsigned)node.value));
    if (node.kind == TERM_ITE)
        return meaning_of_ite(sums, node.width, argument);
    if (node.kind == TERM_NOT)
        return meaning_of_not(sums, argument[0], node.width);
    if (node.kind >= TERM_AND && node.kind <= TERM_MUL)
        return meaning_of_operation(sums, node, argument[0], argument[1]);
    if (node.kind >= TERM_EQ)
        return plainly(value_of_comparison(sums, node.kind, argument[0].value, argument[1].value,
                                           term_width(forms->terms, node.argument[0])));
    return plainly(value_of_function(forms, node, argument));
}

Sum normal_form(NormalForms *forms, Term term, Budget *budget) {
    term = term_folded(forms->terms, term);
    forms->pending.count = 0;
    recall(forms, term);
    while (forms->pending.count > 0) {
        Term next = forms->pending.items[forms->pending.count - 1];
        if (term_map_get(&forms->position, next)) {
            forms->pending.count--;
            continue;
        }
        forms->lacking = false;
        forms->sums.work = 1;
        Meaning meaning = meaning_of(forms, next);
        if (!forms->lacking) {
            if (meaning.value == NO_SUM)
                meaning = plainly(input_of(forms, next));
            if (meaning.value == NO_SUM ||
                !sums_allocated(&forms->sums, ARRAY_PUSH(&forms->meanings, meaning)))
                return NO_SUM;
            term_map_set(&forms->position, next, (uint32_t)forms->meanings.count);
        }
        if (forms->position.failed || terms_failed(forms->terms) ||
            !budget_spend(budget, forms->sums.work))
            return NO_SUM;
    }
    return recall(forms, term).value;
}
