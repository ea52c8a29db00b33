// In p[y * stride + x], a 32-bit sum that may wrap around has no linear form, so each element would
// seem to lie anywhere. Linear forms suggest where the wrapping starts. A limit is taken only once
// the solver has shown that the source is undefined beyond it.
#include "jobs/prove/stride_limits.h"

#include "semantics/spec/address.h"

enum { STRIDE_BYTES = 4 };

// A stride is its bytes, or a multiple of the variable that counts its steps.
typedef struct {
    const Spec *spec;
    Term pieces[STRIDE_BYTES], counter;
    unsigned piece_count;
    Interval all, fitting; // of the counter
} StrideSearch;

static StrideSearch search_for(const Spec *spec, unsigned number) {
    Terms *terms = spec->terms;
    ValueSet values = spec->parameters.items[number].values;
    StrideSearch search = {.spec = spec, .all = interval_of_width(8 * STRIDE_BYTES, true)};
    if (values.step) {
        Integer first = values.step == 1 ? values.low : 0;
        search.all = (Interval){first, first + value_set_last(values)};
        search.counter = term_folded(terms, role_variable(terms, 64, ROLE_BOUNDED, number));
        search.pieces[search.piece_count++] = search.counter;
    } else {
        search.counter =
            term_sign_extend(terms, spec_argument(spec, number, 0, 8 * STRIDE_BYTES), 64);
        for (unsigned i = 0; i < STRIDE_BYTES; i++)
            search.pieces[search.piece_count++] =
                term_folded(terms, spec_argument(spec, number, 8 * i, 8));
    }
    search.fitting = search.all;
    return search;
}

// The multiple of the counter that the form holds, or 0 if it holds anything else.
static int64_t multiple_in(const StrideSearch *search, const Linear *form) {
    int64_t multiple = 0;
    for (unsigned i = 0; i < form->count; i++) {
        unsigned piece = 0;
        while (piece < search->piece_count && search->pieces[piece] != form->addend[i].atom)
            piece++;
        if (piece == search->piece_count)
            return 0;
        multiple = piece == 0 ? form->addend[i].coefficient : multiple;
    }
    return multiple;
}

static void note_offset(void *context, Term term, TermNode node) {
    StrideSearch *search = context;
    if (node.width != 8 * STRIDE_BYTES)
        return;
    Linear form;
    linear_of(search->spec->terms, term, &form);
    Integer multiple = multiple_in(search, &form);
    if (multiple == 0)
        return;
    Integer a = (INT32_MIN - form.constant) / multiple, b = (INT32_MAX - form.constant) / multiple;
    search->fitting = interval_meet(search->fitting, (Interval){MINIMUM(a, b), MAXIMUM(a, b)});
}

// One of the source's preconditions that fails at a value of the counter, or NO_TERM. All of them
// together would be slow to decide.
static Term broken_at(const StrideSearch *search, Integer value) {
    Terms *terms = search->spec->terms;
    TermMap done = {0};
    for (unsigned i = 0; i < search->piece_count; i++)
        term_map_set(&done, search->pieces[i],
                     term_like(terms, search->pieces[i], (uint64_t)value >> 8 * i));
    Term broken = term_folded(terms, search->spec->defined);
    if (!term_is(terms, term_rewrite(terms, broken, &done, NULL, NULL), 0))
        broken = NO_TERM;
    while (broken && term_node(terms, broken).kind == TERM_AND) {
        TermNode node = term_node(terms, broken);
        Term first = term_rewrite(terms, node.argument[0], &done, NULL, NULL);
        broken = node.argument[!term_is(terms, first, 0)];
    }
    term_map_free(&done);
    return broken;
}

static bool is_undefined_in(const StrideSearch *search, Interval part, Integer nearest) {
    Terms *terms = search->spec->terms;
    const Exploration *exploration = search->spec->exploration;
    Term needed = part.low <= part.high ? broken_at(search, nearest) : NO_TERM;
    if (!needed)
        return false;
    Term position = term_sub(terms, search->counter, term_constant(terms, 64, (uint64_t)part.low));
    Term inside =
        term_ult(terms, position, term_constant(terms, 64, (uint64_t)(part.high - part.low + 1)));
    return !exploration->is_possible(exploration->context, terms,
                                     term_folded(terms, term_and(terms, needed, inside)));
}

static bool find_limits(const Spec *spec, unsigned number, ValueSet *narrowed) {
    StrideSearch search = search_for(spec, number);
    TermMap seen = {0};
    for (size_t i = 0; i < spec->accesses.count; i++)
        term_visit(spec->terms, term_folded(spec->terms, spec->accesses.items[i].address), &seen,
                   note_offset, &search);
    term_map_free(&seen);
    Interval all = search.all, kept = search.fitting;
    if (kept.low > kept.high)
        return false;
    if (!is_undefined_in(&search, (Interval){all.low, kept.low - 1}, kept.low - 1))
        kept.low = all.low;
    if (!is_undefined_in(&search, (Interval){kept.high + 1, all.high}, kept.high + 1))
        kept.high = all.high;
    ValueSet values = spec->parameters.items[number].values;
    if (!values.step)
        values = (ValueSet){INT32_MIN, INT32_MAX, 1};
    *narrowed =
        (ValueSet){(int64_t)(values.low + (kept.low - all.low) * values.step),
                   (int64_t)(values.low + (kept.high - all.low) * values.step), values.step};
    return !interval_within(all, kept);
}

bool strides_are_within_limits(const Spec *spec, Error *error) {
    Exploration *exploration = spec->exploration;
    // A path that was cut short is outside the domain too, but not undefined.
    if (exploration->is_partial || spec->accesses.count < 2 ||
        terms_address_bits(spec->terms) == 8 * STRIDE_BYTES)
        return true;
    for (unsigned i = 0; i < spec->parameters.count; i++) {
        const SpecParameter *parameter = &spec->parameters.items[i];
        ValueType type = parameter->type;
        if (type.kind != VALUE_INTEGER || type.is_vector || type.lane_bits != 8 * STRIDE_BYTES ||
            (parameter->values.step && value_set_last(parameter->values) == 0) ||
            !find_limits(spec, i, &exploration->narrowed))
            continue;
        exploration->request = REQUEST_NARROW;
        exploration->parameter = i;
        return FAIL(error, ERROR_UNSUPPORTED, "%s has values that overflow", parameter->name);
    }
    return true;
}
