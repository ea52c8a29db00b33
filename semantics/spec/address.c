// What a proof's variables stand for, and addresses in a form that can be compared.
#include "semantics/spec/address.h"

#include "semantics/spec/spec.h"
#include "support/bits.h"

// With 32-bit addresses, offsets and distances within this are equal only if their low bits are.
#define NARROW_REACH ((int64_t)1 << 29)

enum { LOW_MAX_DEPTH = 8 };

static bool is_narrow(const Terms *terms) {
    return terms_address_bits(terms) == 32;
}

Term role_variable(Terms *terms, unsigned width, Role role, uint32_t number) {
    uint64_t name = SPEC_NAMES + ((uint64_t)role << 32) + number;
    if (role < ROLE_POINTER || !is_narrow(terms))
        return term_variable(terms, width, name);
    return term_folded(terms, term_zero_extend(terms, term_variable(terms, 32, name), width));
}

Role role_of(const Terms *terms, Term term, uint32_t *number) {
    if (term == NO_TERM)
        return ROLE_NONE;
    TermNode node = term_node(terms, term_folded(terms, term));
    bool is_widened = node.kind == TERM_CONCAT && node.width == 64 && is_narrow(terms) &&
                      term_is(terms, node.argument[0], 0);
    if (is_widened)
        node = term_node(terms, node.argument[1]);
    if (node.kind != TERM_VARIABLE || node.value < SPEC_NAMES || node.value >= 2 * SPEC_NAMES)
        return ROLE_NONE;
    Role role = (Role)((node.value - SPEC_NAMES) >> 32);
    if (is_widened && role < ROLE_POINTER)
        return ROLE_NONE;
    if (number)
        *number = (uint32_t)node.value;
    return role;
}

// Sums are narrowed addend by addend, as a linear form cannot see into one that was widened.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than LOW_MAX_DEPTH
static Term low_half(Terms *terms, Term address, unsigned depth) {
    TermNode node = term_node(terms, address);
    if (node.width < 64 || depth == LOW_MAX_DEPTH ||
        (node.kind != TERM_ADD && node.kind != TERM_SUB))
        return term_extract(terms, address, 0, 32);
    Term first = low_half(terms, node.argument[0], depth + 1);
    return term_binary(terms, node.kind, first, low_half(terms, node.argument[1], depth + 1));
}

Term address_low(Terms *terms, Term address) {
    return is_narrow(terms) ? low_half(terms, address, 0) : address;
}

Term address_wrap(Terms *terms, Term address) {
    return is_narrow(terms) ? term_zero_extend(terms, low_half(terms, address, 0), 64) : address;
}

Term address_take_base(Terms *terms, Linear *address) {
    unsigned position = 0, found = 0;
    for (unsigned i = 0; i < address->count; i++) {
        const Addend *addend = &address->addend[i];
        if (addend->coefficient == 1 && role_of(terms, addend->atom, NULL) >= ROLE_POINTER) {
            position = i;
            found++;
        }
    }
    if (found != 1 || address->width != terms_address_bits(terms))
        return NO_TERM;
    Term base = term_folded(terms, term_zero_extend(terms, address->addend[position].atom, 64));
    for (address->count--; position < address->count; position++)
        address->addend[position] = address->addend[position + 1];
    return base;
}

static Term plus(Terms *terms, Term a, Term b) {
    return a == NO_TERM ? b : b == NO_TERM ? a : term_folded(terms, term_add(terms, a, b));
}

// A far offset goes into the index, so that those that remain never wrap around.
static Location widen(Terms *terms, Location location) {
    int64_t offset = (int32_t)location.offset;
    if (offset < -NARROW_REACH || offset >= NARROW_REACH) {
        int64_t far = offset & -(NARROW_REACH / 32);
        location.index = plus(terms, location.index, term_constant(terms, 32, (uint64_t)far));
        offset -= far;
    }
    location.offset = (uint64_t)offset;
    if (location.index != NO_TERM)
        location.index = term_folded(terms, term_zero_extend(terms, location.index, 64));
    return location;
}

Location location_of(Terms *terms, Term address) {
    Linear form;
    linear_of(terms, address_low(terms, address), &form);
    Location location = {.base = address_take_base(terms, &form),
                         .offset = (uint64_t)form.constant};
    if (form.count > 0) {
        form.constant = 0;
        location.index = linear_term(terms, &form);
        TermNode sum = term_node(terms, location.index);
        uint64_t constant;
        if (sum.kind == TERM_ADD && term_value(terms, sum.argument[1], &constant)) {
            location.index = sum.argument[0];
            location.offset += constant;
        }
    }
    return is_narrow(terms) ? widen(terms, location) : location;
}

bool location_distance(Terms *terms, Location a, Location b, int64_t *low, int64_t *high) {
    if (a.base != b.base)
        return false;
    Linear distance, index;
    linear_of(terms, term_constant(terms, terms_address_bits(terms), a.offset - b.offset),
              &distance);
    const Term indexes[] = {a.index, b.index};
    for (unsigned i = 0; i < 2 && a.index != b.index; i++) {
        if (indexes[i] == NO_TERM)
            continue;
        linear_of(terms, address_low(terms, indexes[i]), &index);
        if (!linear_add(&distance, &index, i == 0 ? 1 : UINT64_MAX))
            return false;
    }
    Interval range = linear_range(&distance);
    *low = (int64_t)range.low;
    *high = (int64_t)range.high;
    return interval_within(range, is_narrow(terms) ? (Interval){-2 * NARROW_REACH, 2 * NARROW_REACH}
                                                   : interval_of_width(64, true));
}

Term location_address(Terms *terms, Location location, uint64_t distance) {
    Term offset = term_constant(terms, 64, location.offset + distance);
    Term sum = plus(terms, plus(terms, location.base, location.index), offset);
    return term_folded(terms, address_wrap(terms, sum));
}

bool index_values(Terms *terms, Term index, IndexValues *values) {
    *values = (IndexValues){.bits = index == NO_TERM ? 0 : possible_bits(terms, index), .count = 1};
    if (count_bits(values->bits) > INDEX_MAX_BITS ||
        (is_narrow(terms) && values->bits >= NARROW_REACH))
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
