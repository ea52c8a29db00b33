// Accesses that may lead from one global to the next.
//
// Memory takes accesses with different globals as their bases to be apart. That holds for the
// source, but the code may reach any neighbour: b[n - 1] is an offset from whatever lies before b.
// So an access keeps a global as its base only if it cannot overlap another.
#include "solver/symbolic/image/globals.h"

#include "semantics/control/guard.h"
#include "solver/symbolic/image/address.h"

static bool find_variable(const SymbolicRun *run, uint32_t number, PlacedGlobal *global) {
    return run->spec->objects.items[number].kind == OBJECT_GLOBAL &&
           image_globals_find(run, number, global) && global->section->kind != SECTION_EXTERNAL &&
           global->binding != BINDING_WEAK;
}

static bool find_base(const SymbolicRun *run, Location location, PlacedGlobal *global) {
    uint32_t number;
    return role_of(run->terms, location.base, &number) == ROLE_OBJECT &&
           find_variable(run, number, global);
}

// Either its bounds say so, or the source makes the same access.
static bool stays_inside(SymbolicRun *run, const Access *access, Location at) {
    Terms *terms = run->terms;
    const SpecObject *object = base_object(run->spec, at.base);
    int64_t low, high;
    if (!object)
        return false;
    if (location_distance(terms, at, (Location){.base = at.base}, &low, &high) && low >= 0 &&
        (uint64_t)high + access->size <= object->size)
        return true;
    for (unsigned i = 0; i < access->size; i++, at.offset++) {
        Term enabled = guard_and(terms, run->guard, access_enabled(terms, access, i));
        if (!term_is(terms, enabled, 0) &&
            !term_is(terms, guard_given(terms, footprint_accesses(run, at), enabled), 1))
            return false;
    }
    return true;
}

bool image_neighbours_rebase(SymbolicRun *run, Access *access, Location *location) {
    const Image *image = run->given.image;
    PlacedGlobal own = {0}, other;
    uint32_t number;
    if (role_of(run->terms, location->base, &number) == ROLE_SECTION) {
        own.section = &image->sections.items[number];
        own.start = own.section->address;
    } else if (find_base(run, *location, &own)) {
        if (stays_inside(run, access, *location))
            return true;
        if (own.binding != BINDING_FIXED)
            return false;
    } else if (location->base != NO_TERM || !image->fixed_addresses) {
        return false;
    }
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        if (!find_variable(run, i, &other) || other.object == own.object ||
            (own.section && !image_globals_move_with(run, other, own.section)))
            continue;
        Location at = {role_variable(run->terms, 64, ROLE_OBJECT, i), location->index,
                       location->offset + own.start - other.start};
        caller_memory_match_source(run, &at);
        if (stays_inside(run, access, at) && (!own.object || image_globals_tie(run, own)) &&
            image_globals_tie(run, other)) {
            *location = at;
            access->address = location_address(run->terms, at, 0);
            return true;
        }
    }
    return false;
}

void image_neighbours_confine(SymbolicRun *run, const Access *access, Location *location) {
    PlacedGlobal own, other;
    if (!find_base(run, *location, &own) || stays_inside(run, access, *location))
        return;
    bool has_neighbours = false;
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        if (i == own.number || !find_variable(run, i, &other) ||
            !image_globals_move_with(run, other, own.section))
            continue;
        has_neighbours = true;
        if (own.binding == BINDING_FIXED && other.binding == BINDING_FIXED &&
            image_globals_tie(run, own))
            image_globals_tie(run, other);
    }
    if (!has_neighbours)
        return;
    location->index = location_address(run->terms, *location, -location->offset);
    location->base = NO_TERM;
}
