// Tells Z3 that the source's pointers into different globals never meet. Where each address has a
// base, memory is built so, and this is not needed.
#include "solver/symbolic/executor.h"

#include "semantics/control/guard.h"

enum { ORIGIN_MAX_DEPTH = 4, ORIGIN_BITS = 32 };

// The number of the global that an address is based on, which may be chosen; or NO_TERM.
static Term origin_of(const SymbolicRun *run, Term address, unsigned depth) {
    Terms *terms = run->terms;
    Location location = location_of(terms, address);
    uint32_t number;
    if (role_of(terms, location.base, &number) == ROLE_OBJECT)
        return term_constant(terms, ORIGIN_BITS, number);
    if (location.base != NO_TERM || depth == ORIGIN_MAX_DEPTH)
        return NO_TERM;
    Linear form;
    linear_of(terms, address, &form);
    Term origin = NO_TERM;
    for (unsigned i = 0; i < form.count; i++) {
        TermNode node = term_node(terms, form.addend[i].atom);
        if (role_of(terms, form.addend[i].atom, NULL) >= ROLE_POINTER)
            return NO_TERM;
        if (node.kind != TERM_ITE || node.width != 64)
            continue;
        Term then = origin_of(run, node.argument[1], depth + 1);
        Term otherwise = origin_of(run, node.argument[2], depth + 1);
        if (!then && !otherwise)
            continue;
        if (!then || !otherwise || origin || form.addend[i].coefficient != 1)
            return NO_TERM;
        origin = term_ite(terms, node.argument[0], then, otherwise);
    }
    return origin;
}

typedef struct {
    Term origin, address, guard;
    uint64_t size;
} GlobalReach;

static void assume_apart(SymbolicRun *run, GlobalReach a, GlobalReach b) {
    Terms *terms = run->terms;
    Term gap = term_add(terms, term_sub(terms, a.address, b.address),
                        term_constant(terms, 64, a.size - 1));
    Term apart = term_ult(terms, term_constant(terms, 64, a.size + b.size - 2), gap);
    Term excused = term_or(terms, term_eq(terms, a.origin, b.origin),
                           term_not(terms, guard_and(terms, a.guard, b.guard)));
    if (!term_is(terms, excused, 1))
        run_assume(run, term_or(terms, excused, apart));
}

void provenance_assume(SymbolicRun *run) {
    Terms *terms = run->terms;
    const Spec *spec = run->spec;
    if (run->knows_provenance)
        return;
    run->knows_provenance = true;
    GlobalReach reaches[DETAILED_MAX_ACCESSES];
    size_t count = 0;
    for (uint32_t i = 0; i < spec->objects.count && count < LENGTH(reaches); i++)
        if (spec->objects.items[i].kind == OBJECT_GLOBAL && spec->objects.items[i].size > 0)
            reaches[count++] = (GlobalReach){
                term_constant(terms, ORIGIN_BITS, i), role_variable(terms, 64, ROLE_OBJECT, i),
                term_constant(terms, 1, 1), spec->objects.items[i].size};
    for (size_t i = 0; spec->objects.count > 1 && i < spec->accesses.count; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        Location at = location_of(terms, access->address);
        const SpecObject *object = base_object(spec, at.base);
        GlobalReach reach = {origin_of(run, access->address, 0), access->address, access->guard,
                             access->size};
        for (unsigned byte = 0; byte < access->size; byte++)
            reach.guard =
                guard_and(terms, reach.guard, spec->enabled.items[access->first_enabled + byte]);
        bool is_covered = object && at.index == NO_TERM && at.offset < object->size;
        if (reach.origin && !is_covered && count < LENGTH(reaches))
            reaches[count++] = reach;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            assume_apart(run, reaches[i], reaches[j]);
}
