// Tries small values in order, and then bisects. The bytes that the fault rests on move with their
// addresses, so that a rare input survives a change of stride.
#include "solver/prove/evidence/sizes.h"

#include "solver/prove/evidence/grid.h"

enum { TRIED_IN_ORDER = 130, MIN_TRIALS = 8, TRIAL_WORK = 1000000, MAX_MOVED_BYTES = 1024 };

typedef struct {
    const Spec *spec;
    Sizes sizes;
} SizeSearch;

static void note_size(void *context, Term term, TermNode node) {
    (void)node;
    SizeSearch *search = context;
    unsigned parameter, byte;
    if (spec_is_argument_byte(search->spec, term, &parameter, &byte))
        search->sizes.parameter[parameter] = true;
}

Sizes sizes_of(const Spec *spec) {
    SizeSearch search = {.spec = spec};
    TermMap seen = {0};
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const Term parts[] = {spec->accesses.items[i].address, spec->accesses.items[i].guard};
        for (size_t j = 0; j < LENGTH(parts); j++)
            if (parts[j] != NO_TERM)
                term_visit(spec->terms, term_folded(spec->terms, parts[j]), &seen, note_size,
                           &search);
    }
    term_map_free(&seen);
    for (size_t i = 0; i < spec->parameters.count; i++) {
        ValueType type = spec->parameters.items[i].type;
        search.sizes.parameter[i] =
            (search.sizes.parameter[i] || spec->parameters.items[i].values.step) &&
            type.kind == VALUE_INTEGER && !type.is_vector && type.lane_bits <= 64 &&
            type.lane_bits % 8 == 0;
    }
    return search.sizes;
}

typedef struct {
    Term term; // a variable, or the address of a byte
    uint64_t value;
} KeptValue;

typedef struct {
    Valuation *valuation;
    FailureTest *fails;
    void *context;
    ARRAY(KeptValue) variables, bytes;
    ARRAY(MemoryByte) adopted;
    size_t trials_left;
    bool out_of_memory;

    unsigned parameter; // being made smaller
    ValueSet values;
    uint64_t best; // its position among those
} Shrinking;

static void keep_byte(void *context, Term term, TermNode node) {
    Shrinking *shrinking = context;
    uint64_t value;
    if (node.kind == TERM_APPLY && node.value == SPEC_MEMORY &&
        shrinking->bytes.count < MAX_MOVED_BYTES &&
        valuation_value(shrinking->valuation, term, &value))
        shrinking->out_of_memory |=
            !ARRAY_PUSH(&shrinking->bytes, (KeptValue){node.argument[0], value});
}

static void keep_values(Shrinking *shrinking, const Obligation *failed) {
    Valuation *valuation = shrinking->valuation;
    Terms *terms = valuation->run->terms;
    TermMap seen = {0};
    term_visit(terms, term_folded(terms, obligation_violation(terms, failed, true)), &seen,
               keep_byte, shrinking);
    shrinking->out_of_memory |= seen.failed;
    term_map_free(&seen);
    for (Term term = 1; term < terms_count(terms); term++) {
        Term constant = term_map_get(&valuation->done, term);
        uint64_t value;
        if (constant && term_node(terms, term).kind == TERM_VARIABLE &&
            term_value(terms, constant, &value))
            shrinking->out_of_memory |=
                !ARRAY_PUSH(&shrinking->variables, (KeptValue){term, value});
    }
    for (size_t i = 0; i < valuation->memory.count; i++)
        shrinking->out_of_memory |= !ARRAY_PUSH(&shrinking->adopted, valuation->memory.items[i]);
}

static void restore(Shrinking *shrinking) {
    Valuation *valuation = shrinking->valuation;
    Terms *terms = valuation->run->terms;
    valuation_reset(valuation, valuation->run, valuation->seed);
    for (size_t i = 0; i < shrinking->variables.count; i++) {
        KeptValue kept = shrinking->variables.items[i];
        term_map_set(&valuation->done, kept.term, term_like(terms, kept.term, kept.value));
    }
    for (size_t i = 0; i < shrinking->bytes.count; i++) {
        KeptValue kept = shrinking->bytes.items[i];
        MemoryByte byte = {valuation_or_zero(valuation, kept.term), (uint8_t)kept.value};
        shrinking->out_of_memory |= !ARRAY_PUSH(&valuation->memory, byte);
    }
    for (size_t i = 0; i < shrinking->adopted.count; i++)
        shrinking->out_of_memory |= !ARRAY_PUSH(&valuation->memory, shrinking->adopted.items[i]);
}

static void keep_variable(Shrinking *shrinking, Term variable, uint64_t value) {
    for (size_t i = 0; i < shrinking->variables.count; i++)
        if (shrinking->variables.items[i].term == variable) {
            shrinking->variables.items[i].value = value;
            return;
        }
    shrinking->out_of_memory |= !ARRAY_PUSH(&shrinking->variables, (KeptValue){variable, value});
}

static void move_to(Shrinking *shrinking, uint64_t position) {
    const Spec *spec = shrinking->valuation->run->spec;
    const SpecParameter *parameter = &spec->parameters.items[shrinking->parameter];
    Term counter = role_variable(spec->terms, 64, ROLE_BOUNDED, shrinking->parameter);
    TermBounds bounds;
    if (term_bounds(spec->terms, counter, &bounds))
        keep_variable(shrinking, counter, (uint64_t)bounds.low + position);
    for (unsigned low = 0; !parameter->values.step && low < parameter->type.lane_bits; low += 8)
        keep_variable(shrinking, spec_argument(spec, shrinking->parameter, low, 8),
                      ((uint64_t)shrinking->values.low + position) >> low & 0xFF);
}

static bool fails_at(Shrinking *shrinking, uint64_t position) {
    if (position == shrinking->best)
        return true;
    if (shrinking->trials_left == 0 ||
        terms_count(shrinking->valuation->run->terms) > TERM_MAX_COUNT / 2)
        return false;
    shrinking->trials_left--;
    move_to(shrinking, position);
    restore(shrinking);
    if (!shrinking->fails(shrinking->context))
        return false;
    shrinking->best = position;
    return true;
}

// Looks at the values from `start` on, away from zero. False if it finds none that fails.
static bool search_from(Shrinking *shrinking, int64_t start, bool downwards) {
    ValueSet values = shrinking->values;
    if (downwards ? start < values.low : start > values.high)
        return false;
    uint64_t distance =
        (uint64_t)MINIMUM(MAXIMUM(start, values.low), values.high) - (uint64_t)values.low;
    uint64_t position = distance / values.step + (!downwards && distance % values.step);
    uint64_t end = downwards ? 0 : value_set_last(values);
    bool is_ahead = downwards ? shrinking->best <= position : shrinking->best >= position;
    for (size_t left = MINIMUM(TRIED_IN_ORDER, shrinking->trials_left / 2);; left--) {
        if (fails_at(shrinking, position))
            return true;
        if (left == 0 || position == end)
            break;
        position += downwards ? UINT64_MAX : 1;
    }
    while (is_ahead) {
        uint64_t low = MINIMUM(position, shrinking->best),
                 high = MAXIMUM(position, shrinking->best);
        if (high - low < 2)
            break;
        if (!fails_at(shrinking, low + (high - low) / 2))
            position = low + (high - low) / 2;
    }
    return is_ahead;
}

static int64_t row_length(const Grids *grids, unsigned stride) {
    int64_t length = 0;
    for (size_t i = 0; i < grids->count; i++) {
        const Grid *grid = &grids->items[i];
        if (grid->stride == stride)
            length = MAXIMUM(length, (grid->end - grid->first + grid->unit - 1) / grid->unit);
    }
    return length;
}

static void shrink(Shrinking *shrinking, unsigned number, int64_t row) {
    const Spec *spec = shrinking->valuation->run->spec;
    const SpecParameter *parameter = &spec->parameters.items[number];
    unsigned bits = parameter->type.lane_bits;
    int64_t most = (int64_t)low_bits(bits - 1);
    ValueSet values = parameter->values.step ? parameter->values : (ValueSet){-most - 1, most, 1};
    uint64_t value = valuation_or_zero(shrinking->valuation, spec_argument(spec, number, 0, bits));
    shrinking->parameter = number;
    shrinking->values = values;
    shrinking->best = ((value - (uint64_t)values.low) & low_bits(bits)) / values.step;
    if (!(row && (search_from(shrinking, row, false) || search_from(shrinking, -row, true))) &&
        !search_from(shrinking, 0, false))
        search_from(shrinking, -1, true);
    move_to(shrinking, shrinking->best);
    restore(shrinking);
}

bool sizes_minimise(Valuation *valuation, const Obligation *failed, FailureTest *fails,
                    void *context) {
    const Spec *spec = valuation->run->spec;
    Sizes sizes = sizes_of(spec);
    size_t count = 0;
    for (size_t i = 0; i < spec->parameters.count; i++) {
        ValueSet values = spec->parameters.items[i].values;
        count += sizes.parameter[i] &= !values.step || value_set_last(values) > 0;
    }
    if (count == 0)
        return true;
    Grids grids = {0};
    Shrinking shrinking = {valuation, fails, context, .out_of_memory = !grids_find(&grids, spec)};
    size_t work =
        1 + spec->bytes.count + valuation->run->obligations.count + valuation->run->executed.count;
    size_t trials = MAXIMUM(TRIAL_WORK / work / count, MIN_TRIALS);
    keep_values(&shrinking, failed);
    for (unsigned i = 0; i < spec->parameters.count; i++) {
        shrinking.trials_left = trials;
        if (sizes.parameter[i])
            shrink(&shrinking, i, row_length(&grids, i));
    }
    fails(context);
    free(grids.items);
    free(shrinking.variables.items);
    free(shrinking.bytes.items);
    free(shrinking.adopted.items);
    return !shrinking.out_of_memory;
}
