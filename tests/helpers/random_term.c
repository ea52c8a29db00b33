// Random arithmetic over a few bounded variables, and its value by plain C.
#include "tests/helpers/random_term.h"

#include "semantics/arithmetic/bit_functions.h"

static unsigned below(RandomTerms *sample, unsigned limit) {
    return (unsigned)random_below(&sample->random, limit);
}

static uint64_t telling_number(RandomTerms *sample, unsigned width) {
    uint64_t power = (uint64_t)1 << below(sample, width), small = below(sample, 9);
    const uint64_t numbers[] = {small,     -small, power,
                                power - 1, -power, random_next(&sample->random)};
    return numbers[below(sample, LENGTH(numbers))] & low_bits(width);
}

// Byte variables are named by their variable and place, so that an element may be two of them.
static Term add_variable(RandomTerms *sample, unsigned number) {
    Terms *terms = sample->terms;
    unsigned width = sample->unit == 1 ? 2 + number : 8U << below(sample, 4);
    Term variable = term_variable(terms, width, 64 * (uint64_t)number);
    if (width % 2 == 0 && width <= 16 && below(sample, 2))
        variable = term_concat(terms, term_variable(terms, width / 2, 64 * number + width / 2),
                               term_variable(terms, width / 2, 64 * (uint64_t)number));
    Interval all = interval_of_width(width, true);
    TermBounds bounds = {(int64_t)all.low, (int64_t)all.high, 1};
    if (below(sample, 2)) {
        int64_t a = signed_bits(telling_number(sample, width), width);
        int64_t b = signed_bits(telling_number(sample, width), width);
        bounds =
            (TermBounds){MINIMUM(a, b), MAXIMUM(a, b), below(sample, 2) ? 1 : 1 + below(sample, 8)};
        term_bound_variable(terms, variable, bounds.low, bounds.high, bounds.step);
    }
    sample->bounds[number] = bounds;
    return variable;
}

static Term operand(RandomTerms *sample, unsigned count, unsigned width) {
    unsigned recent = MINIMUM(count, 4);
    Term term =
        sample->term[below(sample, 2) ? below(sample, count) : count - 1 - below(sample, recent)];
    return term_extend(sample->terms, term, below(sample, 2), width);
}

static Term comparison(RandomTerms *sample, Term a, Term b) {
    return term_binary(sample->terms, TERM_EQ + below(sample, 3), a, b);
}

static Term grow(RandomTerms *sample, unsigned count) {
    Terms *terms = sample->terms;
    unsigned width = sample->unit << below(sample, 4), low = below(sample, width);
    Term a = operand(sample, count, width), c = operand(sample, count, width);
    Term b = below(sample, 3) ? operand(sample, count, width)
                              : term_like(terms, a, telling_number(sample, width));
    Term mask = term_spread(terms, comparison(sample, a, b), width);
    switch (below(sample, 21)) {
    case 0:
        return term_extract(terms, a, low, 1 + below(sample, width - low));
    case 1:
        return width <= 32 ? term_concat(terms, a, b) : term_not(terms, a);
    case 2:
        return term_ite(terms, comparison(sample, a, b), below(sample, 2) ? a : c, b);
    case 3:
        return term_ite(terms, comparison(sample, a, b), b, a);
    case 4:
        return term_binary(terms, TERM_SHL + below(sample, 3), a, term_like(terms, a, low));
    case 5:
        return term_absolute(terms, term_sub(terms, a, b));
    case 6:
        return width == 1 ? a
                          : term_saturate(terms, a, below(sample, 2), below(sample, 2), width / 2);
    case 7:
        return term_binary(terms, TERM_AND + below(sample, 3), mask, c);
    case 8:
        return term_or(terms, term_and(terms, mask, a), term_and(terms, term_not(terms, mask), c));
    case 9:
        return term_binary(terms, TERM_AND + below(sample, 3), comparison(sample, a, b),
                           comparison(sample, below(sample, 2) ? a : c, b));
    case 10:
        return term_not(terms, a);
    case 14:
        return term_zero_extend(terms, term_bit(terms, term_xor(terms, a, c), 0), width);
    case 11:
    case 12:
    case 13:
        return term_binary(terms, TERM_AND + below(sample, TERM_SLT - TERM_AND + 1), a, b);
    default:
        return term_binary(terms, TERM_ADD + below(sample, 3), a, b);
    }
}

void random_terms_fill(RandomTerms *sample, unsigned unit) {
    if (!sample->terms)
        sample->terms = terms_new();
    terms_clear(sample->terms);
    sample->unit = unit;
    sample->first = (Term)terms_count(sample->terms);
    for (unsigned i = 0; i < RANDOM_TERMS; i++)
        sample->term[i] = i < RANDOM_VARIABLES ? add_variable(sample, i) : grow(sample, i);
}

static uint64_t plain_value(const RandomTerms *sample, TermNode node, const uint64_t *inputs) {
    const uint64_t *values = sample->values.items;
    uint64_t a = values[node.argument[0]], b = values[node.argument[1]];
    if (node.kind <= TERM_VARIABLE)
        return node.kind == TERM_CONSTANT ? node.value : inputs[node.value / 64] >> node.value % 64;
    unsigned width = MAXIMUM(term_width(sample->terms, node.argument[0]), 1);
    const uint64_t results[] = {
        [TERM_EXTRACT] = a >> node.value % 64,
        [TERM_CONCAT] = a << (node.width - width) % 64 | b,
        [TERM_ITE] = a ? b : values[node.argument[2]],
        [TERM_NOT] = ~a,
        [TERM_AND] = a & b,
        [TERM_OR] = a | b,
        [TERM_XOR] = a ^ b,
        [TERM_ADD] = a + b,
        [TERM_SUB] = a - b,
        [TERM_MUL] = a * b,
        [TERM_SHL] = b >= width ? 0 : a << b,
        [TERM_LSHR] = b >= width ? 0 : a >> b,
        [TERM_ASHR] = (uint64_t)(signed_bits(a, width) >> MINIMUM(b, 63)),
        [TERM_EQ] = a == b,
        [TERM_ULT] = a < b,
        [TERM_SLT] = signed_bits(a, width) < signed_bits(b, width),
    };
    return results[node.kind];
}

bool random_terms_evaluate(RandomTerms *sample, unsigned number) {
    uint64_t inputs[RANDOM_VARIABLES], rest = number;
    for (unsigned i = 0; i < RANDOM_VARIABLES; i++) {
        TermBounds bounds = sample->bounds[i];
        uint64_t last = ((uint64_t)bounds.high - (uint64_t)bounds.low) / bounds.step;
        uint64_t steps = below(sample, 4) ? telling_number(sample, 64) : last;
        if (sample->unit == 1) {
            steps = rest;
            rest /= last + 1;
        }
        inputs[i] =
            (uint64_t)bounds.low + bounds.step * (steps > last ? steps % (last + 1) : steps);
    }
    size_t count = terms_count(sample->terms);
    if ((sample->unit == 1 ? rest > 0 : number >= 24) || !ARRAY_RESERVE(&sample->values, count))
        return false;
    sample->values.items[NO_TERM] = 0;
    for (Term term = number == 0 ? 1 : sample->first; term < count; term++) {
        TermNode node = term_node(sample->terms, term);
        sample->values.items[term] = plain_value(sample, node, inputs) & low_bits(node.width);
    }
    return true;
}

void random_terms_free(RandomTerms *sample) {
    terms_free(sample->terms);
    free(sample->values.items);
}
