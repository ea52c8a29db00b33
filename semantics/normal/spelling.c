// Spells a sum as a term, in as few bits as its ranges allow.
#include "semantics/normal/spelling.h"

#include "semantics/arithmetic/bit_functions.h"

// A term whose value lies in the range, and is read as signed if that goes below zero.
typedef struct {
    Term term;
    Interval range;
} RangedTerm;

// One appearance of a variable: in which sum, and how many times.
typedef struct {
    uint64_t sum;
    int64_t coefficient;
} Appearance;

typedef struct {
    ARRAY(Appearance) appearances;
    uint32_t group;
    Integer scale;    // the variable's part in its group
    RangedTerm value; // of a group's first variable: the whole group's. Of the others: none
} AtomSpelling;

typedef struct {
    Sums *sums;
    Terms *terms;
    const SpelledAtom *atoms;
    AtomSpelling *spellings;
    size_t count;
    Term in_range;
    bool failed;
} SumSpeller;

static AtomSpelling *spelling_of(const SumSpeller *speller, uint64_t atom) {
    size_t low = 0, high = speller->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (speller->atoms[middle].atom < atom)
            low = middle + 1;
        else
            high = middle;
    }
    return &speller->spellings[low];
}

static unsigned bits_for(SumSpeller *speller, Interval range) {
    unsigned bits = 1;
    while (bits <= 64 && !interval_within(range, interval_of_width(bits, range.low < 0)))
        bits++;
    speller->failed |= bits > 64;
    return MINIMUM(bits, 64);
}

static void note_appearances(SumSpeller *speller, Sum sum) {
    for (size_t i = 0; i < sum_count(speller->sums, sum); i++) {
        Summand summand = sum_summand(speller->sums, sum, i);
        speller->failed |=
            summand.coefficient == INT64_MIN ||
            !sums_allocated(speller->sums,
                            ARRAY_PUSH(&spelling_of(speller, summand.atom)->appearances,
                                       (Appearance){sum, summand.coefficient}));
    }
}

// Variables whose appearances are proportional get the same group.
static void find_group(SumSpeller *speller, AtomSpelling *spelling, KeyTable *groups) {
    Appearance *items = spelling->appearances.items;
    uint64_t divisor = 0;
    for (size_t i = 0; i < spelling->appearances.count; i++)
        divisor = common_divisor(divisor, magnitude_of(items[i].coefficient));
    if (divisor == 0) {
        speller->failed = true;
        return;
    }
    int64_t scale = items[0].coefficient < 0 ? -(int64_t)divisor : (int64_t)divisor;
    for (size_t i = 0; i < spelling->appearances.count; i++)
        items[i].coefficient /= scale;
    spelling->scale = scale;
    speller->failed |= !sums_allocated(
        speller->sums, key_table_add(groups, items, spelling->appearances.count * sizeof *items,
                                     &spelling->group));
}

static RangedTerm variable_within(SumSpeller *speller, uint32_t name, Interval range) {
    Terms *terms = speller->terms;
    Interval span = {0, range.high - range.low};
    Term above = term_variable(terms, bits_for(speller, span), name);
    if (span.high & (span.high + 1))
        speller->in_range =
            term_and(terms, speller->in_range,
                     term_ult(terms, above, term_like(terms, above, (uint64_t)span.high + 1)));
    above = term_zero_extend(terms, above, bits_for(speller, range));
    return (RangedTerm){term_add(terms, above, term_like(terms, above, (uint64_t)range.low)),
                        range};
}

// The group is the sum of scale * variable, less their common divisor. Its first variable stands
// for all of it, and keeps what its own coefficients must be divided by.
static void spell_group(SumSpeller *speller, size_t first) {
    AtomSpelling *leader = &speller->spellings[first];
    ARRAY(Summand) members = {0};
    uint64_t divisor = 0;
    for (size_t i = first; i < speller->count; i++) {
        const AtomSpelling *spelling = &speller->spellings[i];
        if (!speller->atoms[i].is_variable || spelling->group != leader->group)
            continue;
        divisor = common_divisor(divisor, magnitude_of((int64_t)spelling->scale));
        speller->failed |= !sums_allocated(
            speller->sums,
            ARRAY_PUSH(&members, (Summand){(int64_t)spelling->scale, speller->atoms[i].atom}));
    }
    divisor = MAXIMUM(divisor, 1);
    Integer common = leader->scale < 0 ? -(Integer)divisor : divisor;
    Sum total = sum_quotient(speller->sums,
                             sum_of_summands(speller->sums, members.items, members.count), common);
    free(members.items);
    leader->scale /= common;
    leader->value = variable_within(speller, leader->group, sum_range(speller->sums, total));
}

static Term resized(const SumSpeller *speller, RangedTerm value, unsigned width) {
    return term_extend(speller->terms, value.term, value.range.low < 0, width);
}

// 0 for a variable that its group's first stands for.
static int64_t coefficient_of(const AtomSpelling *spelling, Summand summand) {
    return spelling->value.term == NO_TERM ? 0 : (int64_t)(summand.coefficient / spelling->scale);
}

// For any values of the variables within their ranges, which a sum's own range is not.
static Interval spelled_range(const SumSpeller *speller, Sum sum) {
    Interval range = interval_of(sum_offset(speller->sums, sum));
    for (size_t i = 0; i < sum_count(speller->sums, sum); i++) {
        Summand summand = sum_summand(speller->sums, sum, i);
        const AtomSpelling *spelling = spelling_of(speller, summand.atom);
        range =
            interval_add(range, interval_multiply(spelling->value.range,
                                                  interval_of(coefficient_of(spelling, summand))));
    }
    return range;
}

static Term spell_modulo(const SumSpeller *speller, Sum sum, unsigned width) {
    Terms *terms = speller->terms;
    Term total = term_constant(terms, width, 0);
    for (size_t i = 0; i < sum_count(speller->sums, sum); i++) {
        Summand summand = sum_summand(speller->sums, sum, i);
        const AtomSpelling *spelling = spelling_of(speller, summand.atom);
        int64_t coefficient = coefficient_of(spelling, summand);
        if (coefficient != 0)
            total = term_binary(terms, coefficient < 0 ? TERM_SUB : TERM_ADD, total,
                                term_mul(terms, resized(speller, spelling->value, width),
                                         term_constant(terms, width, magnitude_of(coefficient))));
    }
    return term_add(terms, total,
                    term_constant(terms, width, (uint64_t)sum_offset(speller->sums, sum)));
}

static RangedTerm spell_exactly(SumSpeller *speller, Sum sum) {
    Interval range = spelled_range(speller, sum);
    return (RangedTerm){spell_modulo(speller, sum, bits_for(speller, range)), range};
}

static RangedTerm spell_pair(SumSpeller *speller, AtomKind kind, RangedTerm a, RangedTerm b) {
    Terms *terms = speller->terms;
    if (kind == ATOM_AND)
        return (RangedTerm){term_and(terms, resized(speller, a, 8), resized(speller, b, 8)),
                            {0, 255}};
    Interval range = kind == ATOM_PRODUCT ? interval_multiply(a.range, b.range)
                                          : interval_union(a.range, b.range);
    unsigned width = bits_for(speller, range);
    Term left = resized(speller, a, width), right = resized(speller, b, width);
    if (kind == ATOM_PRODUCT)
        return (RangedTerm){term_mul(terms, left, right), range};
    return (RangedTerm){term_ite(terms, term_less(terms, left, right, range.low < 0), right, left),
                        {MAXIMUM(a.range.low, b.range.low), range.high}};
}

static RangedTerm spell_atom(SumSpeller *speller, Atom atom) {
    Terms *terms = speller->terms;
    AtomNode node = atom_node(speller->sums, atom);
    RangedTerm value = spell_exactly(speller, atom_argument(speller->sums, atom, 0));
    bool is_signed = value.range.low < 0;
    if (node.kind == ATOM_NEGATIVE)
        return (RangedTerm){is_signed ? term_sign(terms, value.term) : term_constant(terms, 1, 0),
                            {0, 1}};
    if (node.kind == ATOM_FLOOR) {
        unsigned count = MINIMUM(node.parameter, term_width(terms, value.term));
        value.term = term_binary(terms, is_signed ? TERM_ASHR : TERM_LSHR, value.term,
                                 term_like(terms, value.term, count));
        value.range = interval_shift(value.range, node.parameter);
    }
    for (size_t i = 1; i < node.count; i++)
        value = spell_pair(speller, node.kind, value,
                           spell_exactly(speller, atom_argument(speller->sums, atom, i)));
    value.term = resized(speller, value, bits_for(speller, value.range));
    return value;
}

bool sum_spell(Sums *sums, Sum sum, unsigned width, const SpelledAtom *atoms, size_t count,
               Terms *terms, SpelledSum *spelled) {
    SumSpeller speller = {sums,  terms,
                          atoms, calloc(count + 1, sizeof(AtomSpelling)),
                          count, term_constant(terms, 1, 1),
                          false};
    if (!sums_allocated(sums, speller.spellings))
        return false;
    note_appearances(&speller, sum);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; !atoms[i].is_variable && j < atom_node(sums, atoms[i].atom).count; j++)
            note_appearances(&speller, atom_argument(sums, atoms[i].atom, j));
    KeyTable groups = {0};
    for (size_t i = 0; i < count && !speller.failed; i++)
        if (atoms[i].is_variable)
            find_group(&speller, &speller.spellings[i], &groups);
    key_table_free(&groups);
    for (size_t i = 0, groups_spelled = 0; i < count && !speller.failed; i++) {
        AtomSpelling *spelling = &speller.spellings[i];
        if (!atoms[i].is_variable) {
            spelling->scale = 1;
            spelling->value = spell_atom(&speller, atoms[i].atom);
        } else if (spelling->group == groups_spelled) {
            groups_spelled++;
            spell_group(&speller, i);
        }
    }
    if (!speller.failed)
        *spelled = (SpelledSum){spell_modulo(&speller, sum, width), speller.in_range};
    for (size_t i = 0; i < count; i++)
        free(speller.spellings[i].appearances.items);
    free(speller.spellings);
    return !speller.failed && !terms_failed(terms);
}
