// Works out the linear form of a term from those of its arguments.
//
// A form is congruent to its term modulo 2^width, which addition and multiplication preserve. Where
// the exact value is needed, the form's range must show how often it wraps around; if it cannot,
// the term becomes an atom.
#include "semantics/term/pool.h"

#include <string.h>

// One attempt at a term's form. It is made again if it lacked the form of another term.
typedef struct {
    Terms *terms;
    LinearNotes *notes;
    bool lacking;
} Forming;

static void set_constant(Linear *form, unsigned width, uint64_t value) {
    form->width = width;
    form->count = 0;
    form->constant = signed_bits(value, width);
}

static void recall(Forming *forming, Term term, Linear *form) {
    LinearNotes *notes = forming->notes;
    TermNode node = term_node(forming->terms, term);
    uint32_t number = term_map_get(&notes->formed, term);
    set_constant(form, node.width, node.value);
    if (number) {
        FormNote note = notes->forms.items[number - 1];
        form->constant = note.constant;
        form->count = note.count;
        if (note.count > 0)
            memcpy(form->addend, notes->addends.items + note.first, note.count * sizeof(Addend));
    } else if (node.kind != TERM_CONSTANT) {
        forming->lacking = true;
        forming->terms->failed |= !ARRAY_PUSH(&notes->pending, term);
    }
}

static void set_width(Linear *form, unsigned width) {
    Linear none;
    set_constant(&none, 64, 0);
    form->width = width;
    linear_add(form, &none, 0);
}

// `range` holds a number that is congruent to the atom. The form is the atom's exact value, signed
// only if that keeps a range that unsigned would lose.
static void set_atom(const Terms *terms, Linear *form, Term atom, Interval range) {
    unsigned width = term_width(terms, atom);
    Integer excess;
    uint64_t value;
    if (interval_fits(range, width, false, &excess) ||
        (range.high - range.low < power_of_two(width) - 1 &&
         interval_fits(range, width, true, &excess)))
        range = interval_add(range, interval_of(-excess));
    else
        range = interval_of_width(width, false);
    if (term_value(terms, atom, &value))
        range = interval_of(value);
    set_constant(form, 64, range.low == range.high ? (uint64_t)range.low : 0);
    if (range.low != range.high)
        form->addend[form->count++] = (Addend){range, 1, atom};
}

static Interval range_as(const Linear *form, bool is_signed) {
    Interval range = linear_range(form);
    Integer excess;
    return interval_fits(range, form->width, is_signed, &excess)
               ? interval_add(range, interval_of(-excess))
               : interval_of_width(form->width, is_signed);
}

// Turns the form of a condition into its value, 0 or 1.
static void set_truth(Terms *terms, Linear *form) {
    bool is_inverse = form->constant != 0;
    form->constant = 0;
    Linear atom;
    set_atom(terms, &atom, linear_term(terms, form), interval_unbounded());
    set_constant(form, 64, is_inverse);
    linear_add(form, &atom, is_inverse ? UINT64_MAX : 1);
}

// The term's unsigned value, as a form of 64 bits. False if there are too many addends.
static bool unsigned_value(Forming *forming, Term term, Linear *form) {
    Terms *terms = forming->terms;
    recall(forming, term, form);
    unsigned width = form->width;
    Interval range = linear_range(form);
    Integer excess;
    bool is_exact = interval_fits(range, width, false, &excess);
    if (is_exact || interval_fits(range, width, true, &excess)) {
        form->width = 64;
        form->constant = (int64_t)((uint64_t)form->constant - (uint64_t)excess);
        if (is_exact)
            return true;
        // Read as unsigned, a negative number is 2^width larger.
        Linear sign;
        recall(forming, fold_extract(terms, term, width - 1, 1), &sign);
        set_truth(terms, &sign);
        return linear_add(form, &sign, (uint64_t)power_of_two(width));
    }
    if (!forming->lacking)
        set_atom(terms, form, linear_term(terms, form), interval_unbounded());
    return true;
}

// An address with its known low bits cleared is the address less a constant.
static bool form_of_rounded(Forming *forming, TermNode upper, unsigned count, Linear *form) {
    uint64_t bits;
    if (upper.kind != TERM_EXTRACT || upper.value != count)
        return false;
    recall(forming, upper.argument[0], form);
    if (forming->lacking || !linear_notes_low_bits(forming->notes, form, count, true, &bits))
        return false;
    form->constant = (int64_t)((uint64_t)form->constant - bits);
    return true;
}

static bool form_of_concat(Forming *forming, TermNode node, Linear *form) {
    Linear high;
    TermNode upper = term_node(forming->terms, node.argument[0]);
    if (term_node(forming->terms, node.argument[1]).kind == TERM_CONSTANT &&
        form_of_rounded(forming, upper, node.width - upper.width, &high)) {
        unsigned_value(forming, node.argument[1], form);
        form->width = node.width;
        return linear_add(form, &high, 1);
    }
    recall(forming, node.argument[0], &high);
    // The shift lifts whatever multiple of 2^high.width the form is off by out of the width.
    bool fits = unsigned_value(forming, node.argument[1], form);
    form->width = node.width;
    return fits && linear_add(form, &high, (uint64_t)1 << (node.width - high.width));
}

// With x = 2^low * whole + rest, the bits from `low` up are whole + floor(rest / 2^low).
static void form_of_extract(Forming *forming, Term term, TermNode node, Linear *form) {
    unsigned low = (unsigned)node.value;
    Linear rest;
    recall(forming, node.argument[0], &rest);
    uint64_t bits;
    if (!forming->lacking &&
        linear_notes_low_bits(forming->notes, &rest, low + node.width, false, &bits)) {
        set_constant(form, node.width, bits >> low);
        return;
    }
    Interval all = interval_shift(linear_range(&rest), low);
    set_constant(form, node.width, 0);
    unsigned kept = 0;
    for (unsigned i = 0; i < rest.count; i++) {
        Addend addend = rest.addend[i];
        if ((uint64_t)addend.coefficient & low_bits(low)) {
            rest.addend[kept++] = addend;
        } else {
            addend.coefficient >>= low;
            form->addend[form->count++] = addend;
        }
    }
    rest.count = kept;
    Interval carried = interval_shift(linear_range(&rest), low);
    form->constant = (int64_t)(uint64_t)carried.low;
    if (carried.low != carried.high || all.low == all.high)
        set_atom(forming->terms, form, term, all);
}

// Between two values that are a constant apart, a choice adds a multiple of the condition.
static bool form_of_choice(Forming *forming, Term term, TermNode node, Linear *form) {
    Terms *terms = forming->terms;
    Linear condition, then;
    recall(forming, node.argument[0], &condition);
    if (!forming->lacking && condition.count == 0) {
        recall(forming, node.argument[condition.constant ? 1 : 2], form);
        return true;
    }
    recall(forming, node.argument[1], &then);
    recall(forming, node.argument[2], form);
    if (forming->lacking)
        return true;
    Interval plain = interval_union(range_as(&then, false), range_as(form, false));
    Interval spanning = interval_union(range_as(&then, true), range_as(form, true));
    if (linear_add(&then, form, UINT64_MAX) && then.count == 0) {
        set_truth(terms, &condition);
        return linear_add(form, &condition, (uint64_t)then.constant);
    }
    bool spans = spanning.high - spanning.low < plain.high - plain.low;
    set_atom(terms, form, term, spans ? spanning : plain);
    return true;
}

static bool form_of_binary(Forming *forming, Term term, TermNode node, Linear *form) {
    Linear a, b;
    recall(forming, node.argument[0], &a);
    recall(forming, node.argument[1], &b);
    set_constant(form, node.width, 0);
    if (forming->lacking)
        return true;
    if (a.count == 0 && b.count == 0) {
        Terms *terms = forming->terms;
        Term value = fold_binary(terms, node.kind, linear_term(terms, &a), linear_term(terms, &b));
        set_atom(terms, form, value, interval_unbounded());
        return true;
    }
    uint64_t count = (uint64_t)b.constant & low_bits(b.width);
    Interval range = interval_unbounded();
    switch (node.kind) {
    case TERM_ADD:
    case TERM_SUB:
        if (linear_add(form, &a, 1) && linear_add(form, &b, node.kind == TERM_ADD ? 1 : UINT64_MAX))
            return true;
        range = linear_range(&b);
        range =
            interval_add(linear_range(&a), node.kind == TERM_ADD ? range : interval_negate(range));
        break;
    case TERM_MUL:
        if (a.count == 0 || b.count == 0)
            return linear_add(form, a.count ? &a : &b, (uint64_t)(a.count ? b : a).constant);
        range = interval_multiply(linear_range(&a), linear_range(&b));
        break;
    case TERM_SHL:
        if (b.count == 0)
            return linear_add(form, &a, count < node.width ? (uint64_t)1 << count : 0);
        break;
    case TERM_AND:
        range = (Interval){0, MINIMUM(range_as(&a, false).high, range_as(&b, false).high)};
        break;
    case TERM_LSHR:
        range = (Interval){0, range_as(&a, false).high};
        break;
    default:
        break;
    }
    set_atom(forming->terms, form, term, range);
    return true;
}

// The bits below the step's lowest are fixed, and the atom is the rest.
static void form_of_bounded(Terms *terms, Term term, TermBounds bounds, Linear *form) {
    unsigned width = term_width(terms, term);
    unsigned fixed = MINIMUM((unsigned)__builtin_ctzll(bounds.step), width - 1);
    Linear upper;
    set_atom(terms, &upper, fold_extract(terms, term, fixed, width - fixed),
             interval_shift((Interval){bounds.low, bounds.high}, fixed));
    set_constant(form, width, (uint64_t)bounds.low & low_bits(fixed));
    linear_add(form, &upper, (uint64_t)1 << fixed);
}

// False if the term must be an atom about which nothing is known.
static bool form_of(Forming *forming, Term term, Linear *form) {
    TermNode node = term_node(forming->terms, term);
    TermBounds bounds;
    Linear inverse;
    switch (node.kind) {
    case TERM_VARIABLE:
    case TERM_APPLY:
        if (!linear_notes_bounds(forming->notes, term, &bounds))
            return false;
        form_of_bounded(forming->terms, term, bounds, form);
        return true;
    case TERM_EXTRACT:
        form_of_extract(forming, term, node, form);
        return true;
    case TERM_CONCAT:
        return form_of_concat(forming, node, form);
    case TERM_ITE:
        return form_of_choice(forming, term, node, form);
    case TERM_NOT:
        recall(forming, node.argument[0], &inverse);
        set_constant(form, node.width, UINT64_MAX);
        return linear_add(form, &inverse, UINT64_MAX);
    default:
        return form_of_binary(forming, term, node, form);
    }
}

static bool remember(LinearNotes *notes, Term term, const Linear *form) {
    FormNote note = {form->constant, (uint32_t)notes->addends.count, form->count};
    if (!ARRAY_RESERVE(&notes->addends, notes->addends.count + form->count) ||
        !ARRAY_PUSH(&notes->forms, note))
        return false;
    for (unsigned i = 0; i < form->count; i++)
        notes->addends.items[notes->addends.count++] = form->addend[i];
    term_map_set(&notes->formed, term, (uint32_t)notes->forms.count);
    return !notes->formed.failed;
}

void linear_of(Terms *terms, Term term, Linear *form) {
    LinearNotes *notes = &terms->linear;
    Forming forming = {terms, notes, false};
    term = term_folded(terms, term);
    notes->pending.count = 0;
    recall(&forming, term, form);
    if (!forming.lacking)
        return;
    while (notes->pending.count > 0 && !terms->failed) {
        Term next = notes->pending.items[notes->pending.count - 1];
        if (term_map_get(&notes->formed, next)) {
            notes->pending.count--;
            continue;
        }
        forming.lacking = false;
        if (!form_of(&forming, next, form))
            set_atom(terms, form, next, interval_unbounded());
        set_width(form, term_width(terms, next));
        if (!forming.lacking)
            terms->failed |= !remember(notes, next, form);
    }
    recall(&forming, term, form);
}

Interval term_range(Terms *terms, Term term, bool is_signed) {
    Linear form;
    linear_of(terms, term, &form);
    return range_as(&form, is_signed);
}

Term term_simplify_linear(Terms *terms, Term term) {
    Linear form, part;
    linear_of(terms, term, &form);
    bool cancels = form.count == 0;
    TermNode node = term_node(terms, term_folded(terms, term));
    for (unsigned i = 0; i < 2 && (node.kind == TERM_ADD || node.kind == TERM_SUB); i++) {
        linear_of(terms, node.argument[i], &part);
        for (unsigned j = 0; j < part.count; j++) {
            bool stays = false;
            for (unsigned k = 0; k < form.count; k++)
                stays |= form.addend[k].atom == part.addend[j].atom || form.addend[k].atom == term;
            cancels |= !stays;
        }
    }
    return cancels ? linear_term(terms, &form) : term;
}
