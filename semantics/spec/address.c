// What a proof's variables stand for, and addresses in a form that can be compared.
#include "semantics/spec/address.h"

#include "semantics/spec/spec.h"
#include "support/bits.h"

enum { MAX_ADDENDS = 8 };

Term role_variable(Terms *terms, unsigned width, Role role, uint32_t number) {
    return term_variable(terms, width, SPEC_NAMES + ((uint64_t)role << 32) + number);
}

Role role_of(const Terms *terms, Term term, uint32_t *number) {
    if (term == NO_TERM)
        return ROLE_NONE;
    TermNode node = term_node(terms, term_folded(terms, term));
    if (node.kind != TERM_VARIABLE || node.value < SPEC_NAMES || node.value >= 2 * SPEC_NAMES)
        return ROLE_NONE;
    if (number)
        *number = (uint32_t)node.value;
    return (Role)((node.value - SPEC_NAMES) >> 32);
}

typedef struct {
    Location location;
    Term addend[MAX_ADDENDS]; // sorted
    unsigned count;
} Sum;

// `room` is how many addends the term may be split into.
static void add_to_sum(const Terms *terms, Sum *sum, Term term, unsigned room) {
    TermNode node = term_node(terms, term);
    if (node.kind == TERM_CONSTANT) {
        sum->location.offset += node.value;
    } else if (node.kind == TERM_ADD && room >= 2) {
        unsigned before = sum->count;
        add_to_sum(terms, sum, node.argument[1], room - 1);
        add_to_sum(terms, sum, node.argument[0], room - (sum->count - before));
    } else if (sum->location.base == NO_TERM && role_of(terms, term, NULL) >= ROLE_POINTER) {
        sum->location.base = term;
    } else {
        unsigned i = sum->count++;
        for (; i > 0 && sum->addend[i - 1] > term; i--)
            sum->addend[i] = sum->addend[i - 1];
        sum->addend[i] = term;
    }
}

static Term plus(Terms *terms, Term a, Term b) {
    return a == NO_TERM ? b : b == NO_TERM ? a : term_folded(terms, term_add(terms, a, b));
}

Location location_of(Terms *terms, Term address) {
    Sum sum = {0};
    add_to_sum(terms, &sum, term_folded(terms, address), MAX_ADDENDS);
    for (unsigned i = 0; i < sum.count; i++)
        sum.location.index = plus(terms, sum.location.index, sum.addend[i]);
    return sum.location;
}

Term location_address(Terms *terms, Location location, uint64_t distance) {
    Term offset = term_constant(terms, 64, location.offset + distance);
    return plus(terms, plus(terms, location.base, location.index), offset);
}

bool index_values(Terms *terms, Term index, IndexValues *values) {
    *values = (IndexValues){.bits = index == NO_TERM ? 0 : possible_bits(terms, index), .count = 1};
    if (count_bits(values->bits) > INDEX_MAX_BITS)
        return false;
    FOR_EACH_BIT(position, values->bits) {
        Term bit = term_bit(terms, index, (unsigned)position);
        values->selector = values->count == 1 ? bit : term_concat(terms, bit, values->selector);
        values->count *= 2;
    }
    if (values->count == 1)
        values->selector = term_constant(terms, 1, 0);
    return true;
}

uint64_t index_value(const IndexValues *values, unsigned i) {
    uint64_t value = 0;
    for (uint64_t rest = values->bits; i; rest &= rest - 1, i >>= 1)
        value |= i & 1 ? rest & -rest : 0;
    return value;
}
