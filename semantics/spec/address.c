// What a proof's variables stand for, and addresses in a form that can be compared.
#include "semantics/spec/address.h"

#include "semantics/spec/spec.h"
#include "support/bits.h"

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

Term address_take_base(const Terms *terms, Linear *address) {
    unsigned position = 0, found = 0;
    for (unsigned i = 0; i < address->count; i++) {
        const Addend *addend = &address->addend[i];
        if (addend->coefficient == 1 && role_of(terms, addend->atom, NULL) >= ROLE_POINTER) {
            position = i;
            found++;
        }
    }
    if (found != 1 || address->width != 64)
        return NO_TERM;
    Term base = address->addend[position].atom;
    for (address->count--; position < address->count; position++)
        address->addend[position] = address->addend[position + 1];
    return base;
}

static Term plus(Terms *terms, Term a, Term b) {
    return a == NO_TERM ? b : b == NO_TERM ? a : term_folded(terms, term_add(terms, a, b));
}

Location location_of(Terms *terms, Term address) {
    Linear form;
    linear_of(terms, address, &form);
    Location location = {.base = address_take_base(terms, &form),
                         .offset = (uint64_t)form.constant};
    if (form.count == 0)
        return location;
    form.constant = 0;
    location.index = linear_term(terms, &form);
    TermNode sum = term_node(terms, location.index);
    uint64_t constant;
    if (sum.kind == TERM_ADD && term_value(terms, sum.argument[1], &constant)) {
        location.index = sum.argument[0];
        location.offset += constant;
    }
    return location;
}

bool location_distance(Terms *terms, Location a, Location b, int64_t *low, int64_t *high) {
    if (a.base != b.base)
        return false;
    Linear distance, index;
    linear_of(terms, term_constant(terms, 64, a.offset - b.offset), &distance);
    const Term indexes[] = {a.index, b.index};
    for (unsigned i = 0; i < 2 && a.index != b.index; i++) {
        if (indexes[i] == NO_TERM)
            continue;
        linear_of(terms, indexes[i], &index);
        if (!linear_add(&distance, &index, i == 0 ? 1 : UINT64_MAX))
            return false;
    }
    Interval range = linear_range(&distance);
    *low = (int64_t)range.low;
    *high = (int64_t)range.high;
    return interval_within(range, interval_of_width(64, true));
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
