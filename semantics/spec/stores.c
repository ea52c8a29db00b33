// Memory as a history of stores over unknown contents. Source and code each have one.
#include "semantics/spec/stores.h"

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/control/guard.h"
#include "semantics/spec/relations.h"

#include <string.h>

void stores_free(Stores *stores) {
    for (size_t i = 0; i < stores->count; i++)
        free(stores->items[i].bytes.items);
    free(stores->items);
    *stores = (Stores){0};
}

const SpecObject *base_object(const Spec *spec, Term base) {
    uint32_t number;
    bool found = role_of(spec->terms, base, &number) == ROLE_OBJECT && number < spec->objects.count;
    return found ? &spec->objects.items[number] : NULL;
}

bool base_is_exclusive(const Spec *spec, Term base) {
    uint32_t number;
    Role role = role_of(spec->terms, base, &number);
    return role == ROLE_POINTER && number < spec->parameters.count &&
           (spec->buffers_disjoint || spec->parameters.items[number].noalias);
}

// Reached through its own base only, even by an address that has none.
static bool is_private(const Spec *spec, Term base) {
    const SpecObject *object = base_object(spec, base);
    return object ? object->kind != OBJECT_GLOBAL : role_of(spec->terms, base, NULL) == ROLE_BUFFER;
}

static bool are_apart(const Spec *spec, Term a, Term b) {
    uint32_t first, second;
    return role_of(spec->terms, a, &first) == ROLE_POINTER && first < spec->parameters.count &&
           role_of(spec->terms, b, &second) == ROLE_POINTER && second < 64 &&
           spec->parameters.items[first].apart >> second & 1;
}

bool bases_may_alias(const Spec *spec, Term a, Term b) {
    if (a == b)
        return true;
    if (is_private(spec, a) || is_private(spec, b))
        return false;
    if (a == NO_TERM || b == NO_TERM)
        return true;
    return !base_is_exclusive(spec, a) && !base_is_exclusive(spec, b) && !are_apart(spec, a, b) &&
           !(base_object(spec, a) && base_object(spec, b));
}

static SpecByte choose(Terms *terms, Term condition, SpecByte then, SpecByte otherwise) {
    return (SpecByte){term_ite(terms, condition, then.value, otherwise.value),
                      term_ite(terms, condition, then.undef, otherwise.undef),
                      term_ite(terms, condition, then.poison, otherwise.poison),
                      term_ite(terms, condition, then.undecided, otherwise.undecided)};
}

// The first byte that is not below the offset.
static size_t position_of(const StoreGroup *group, uint64_t offset) {
    size_t low = 0, high = group->bytes.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((int64_t)group->bytes.items[middle].offset < (int64_t)offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The bytes [*first, *end) of another group are all that may be at the location.
static bool find_aliases(const Spec *spec, const StoreGroup *group, Location location,
                         size_t *first, size_t *end) {
    int64_t low, high;
    *first = 0;
    *end = group->bytes.count;
    if (!bases_may_alias(spec, group->origin.base, location.base))
        return false;
    if (location_distance(spec->terms, location, group->origin, &low, &high) && high < INT64_MAX) {
        *first = position_of(group, (uint64_t)low);
        *end = position_of(group, (uint64_t)high + 1);
    }
    return *first < *end;
}

static StoreGroup *group_for(Stores *stores, const Spec *spec, Location location) {
    for (size_t i = stores->count, first, end; i-- > 0 && terms_spend(spec->terms, 1);) {
        if (location_comparable(stores->items[i].origin, location))
            return &stores->items[i];
        if (find_aliases(spec, &stores->items[i], location, &first, &end))
            break;
    }
    location.offset = 0;
    return ARRAY_PUSH(stores, (StoreGroup){.origin = location}) ? &stores->items[stores->count - 1]
                                                                : NULL;
}

bool stores_write(Stores *stores, const Spec *spec, Location location, Term enabled,
                  SpecByte byte) {
    if (terms_failed(spec->terms)) // which is reported, with its own cause
        return true;
    StoreGroup *group = group_for(stores, spec, location);
    if (!group || !ARRAY_RESERVE(&group->bytes, group->bytes.count + 1))
        return false;
    size_t position = position_of(group, location.offset);
    StoredByte *slot = &group->bytes.items[position];
    if (position < group->bytes.count && slot->offset == location.offset) {
        Term either = guard_or(spec->terms, enabled, slot->enabled);
        byte = choose(spec->terms, guard_given(spec->terms, enabled, either), byte, slot->byte);
        enabled = either;
    } else {
        terms_spend(spec->terms, (group->bytes.count - position) / 16);
        memmove(slot + 1, slot, (group->bytes.count++ - position) * sizeof *slot);
    }
    *slot = (StoredByte){location.offset, enabled, byte};
    return true;
}

static SpecByte overlay(Terms *terms, const StoredByte *stored, Term here, Term guard,
                        SpecByte byte) {
    SpecByte own = stored->byte;
    own.value = guard_resolve(terms, own.value, guard);
    Term enabled = guard_given(terms, stored->enabled, guard);
    return choose(terms, here ? term_and(terms, enabled, here) : enabled, own, byte);
}

// The same value, negated twice. Folding does not look inside, and so cannot spread the stores that
// a load may see through all that is computed from it, differently on each side.
static Term sealed(Terms *terms, Term value) {
    TermKind kind = term_node(terms, term_folded(terms, value)).kind;
    return kind == TERM_ITE ? term_negate(terms, term_negate(terms, value)) : value;
}

SpecByte stores_read(const Stores *stores, const Spec *spec, Location location, Term guard,
                     SpecByte initial) {
    Terms *terms = spec->terms;
    SpecByte byte = initial;
    bool is_in_doubt = false;
    for (size_t i = 0, first, end; i < stores->count && terms_spend(terms, 1); i++) {
        const StoreGroup *group = &stores->items[i];
        if (location_comparable(group->origin, location)) {
            const StoredByte *stored = &group->bytes.items[position_of(group, location.offset)];
            if (stored < group->bytes.items + group->bytes.count &&
                stored->offset == location.offset)
                byte = overlay(terms, stored, NO_TERM, guard, byte);
        } else if (find_aliases(spec, group, location, &first, &end)) {
            // All the tests of one group compare one distance with constants, so neighbours share
            // them.
            Term distance = term_sub(
                terms, address_low(terms, location_address(terms, location, -location.offset)),
                address_low(terms, location_address(terms, group->origin, 0)));
            for (; first < end && terms_spend(terms, 1); first++) {
                const StoredByte *stored = &group->bytes.items[first];
                Term gap = term_like(terms, distance, stored->offset - location.offset);
                Term here = term_eq(terms, distance, gap);
                if (!location.index && !group->origin.index &&
                    !relations_allow(spec, location.base, group->origin.base, gap,
                                     term_folded(terms, here)))
                    continue;
                byte = overlay(terms, stored, here, guard, byte);
                is_in_doubt |= location.base != group->origin.base;
            }
        }
    }
    if (is_in_doubt)
        byte.value = sealed(terms, byte.value);
    return byte;
}

SpecByte initial_memory(Terms *terms, Location location) {
    Term address = location_address(terms, location, 0);
    return spec_byte(terms, term_apply(terms, 8, SPEC_MEMORY, address, NO_TERM, NO_TERM));
}
