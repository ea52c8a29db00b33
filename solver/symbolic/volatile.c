// Holds the code to the number, order, width and stored values of the source's volatile accesses.
//
// A count of bytes says which access is due on each path. An access of the code's that is the due
// one advances it. Any other must keep clear of the volatile bytes, on every path, unless the
// source makes an ordinary access to them too.
#include "solver/symbolic/executor.h"

#include "semantics/control/guard.h"

enum { COUNT_BITS = 32 };

static bool is_volatile(const SpecAccess *access) {
    return access->kind == SPEC_VOLATILE_SCALAR || access->kind == SPEC_VOLATILE_VECTOR;
}

static bool may_split(const SymbolicRun *run, const SpecAccess *access) {
    Isa isa = run->given.isa | run->spec->features | run->given.graph->used;
    unsigned widest = run->spec->split_512_bit ? 32 : VECTOR_MAX_BYTES;
    if (count_bits(access->size) != 1)
        return true;
    if (access->kind == SPEC_VOLATILE_SCALAR)
        return access->size > run->convention->pointer_bytes;
    return access->size < 16 ||
           access->size > MINIMUM(widest, isa_vector_bytes(isa_with_implied(isa))) ||
           (run->given.isa && !(run->given.isa & ISA_SSE2));
}

static Term advanced(Terms *terms, Term count, Term condition, unsigned size) {
    return term_folded(
        terms,
        term_ite(terms, condition, term_add(terms, count, term_like(terms, count, size)), count));
}

// Addresses with different bases count as different, as each has its own accesses to answer for.
static Term lies_in(Terms *terms, Location at, uint64_t size, Location start, uint64_t reach) {
    uint64_t last = at.offset - start.offset + size - 1;
    if (location_comparable(at, start) || (at.base && start.base && at.base != start.base))
        return term_constant(terms, 1, at.base == start.base && last < size + reach - 1);
    Term distance =
        term_sub(terms, location_address(terms, at, size - 1), location_address(terms, start, 0));
    return term_ult(terms, address_wrap(terms, distance),
                    term_constant(terms, 64, size + reach - 1));
}

static bool is_reread(const SymbolicRun *run, const VolatileStep *step) {
    for (size_t i = 0; i < run->spec->accesses.count && !step->access->is_store; i++) {
        const SpecAccess *other = &run->spec->accesses.items[i];
        if (other != step->access && other->kind != SPEC_NOTIONAL &&
            !term_is(run->terms,
                     lies_in(run->terms, location_of(run->terms, other->address), other->size,
                             step->start, step->access->size),
                     0))
            return true;
    }
    return false;
}

bool volatile_open(SymbolicRun *run, Error *error) {
    Terms *terms = run->terms;
    VolatileTrace *trace = &run->volatiles;
    Term before = NO_TERM;
    for (size_t i = 0; i < run->spec->accesses.count; i++) {
        const SpecAccess *access = &run->spec->accesses.items[i];
        if (!is_volatile(access))
            continue;
        if (trace->steps.count == VOLATILE_MAX_ACCESSES)
            return FAIL(error, ERROR_UNSUPPORTED, "the source makes more than %d volatile accesses",
                        VOLATILE_MAX_ACCESSES);
        if (before == NO_TERM)
            before = trace->done = term_constant(terms, COUNT_BITS, 0);
        VolatileStep step = {access, location_of(terms, access->address), before,
                             may_split(run, access), trace->made.count};
        if (!ARRAY_PUSH(&trace->steps, step) ||
            !ARRAY_RESERVE(&trace->made, trace->made.count + access->size))
            return FAIL_OUT_OF_MEMORY(error);
        for (unsigned byte = 0; step.may_split && byte < access->size; byte++)
            trace->made.items[trace->made.count++] = term_constant(terms, 1, 0);
        trace->is_reread = trace->is_reread || is_reread(run, &step);
        before = advanced(terms, before, access->guard, access->size);
    }
    return true;
}

static void forbid(SymbolicRun *run, const VolatileStep *step, Term happens,
                   const char *complaint) {
    Terms *terms = run->terms;
    if (!term_is(terms, happens, 0))
        run_oblige(run, (Obligation){.kind = MUST_MATCH_VOLATILE,
                                     .wanted = term_constant(terms, 1, 0),
                                     .actual = happens,
                                     .care = term_constant(terms, 1, 1),
                                     .undecided = term_constant(terms, 1, step->may_split),
                                     .address = step->access->address,
                                     .instruction = run->instruction->address,
                                     .complaint = complaint});
}

static void demand_values(SymbolicRun *run, const VolatileStep *step, Term matches, uint64_t into,
                          const Term *stored, unsigned size) {
    Terms *terms = run->terms;
    for (unsigned i = 0; i < size; i++) {
        SpecByte byte = run->spec->bytes.items[step->access->first_byte + into + i];
        Term care = term_not(terms, term_or(terms, byte.undef, byte.poison));
        run_oblige(run, (Obligation){.kind = MUST_MATCH_VOLATILE,
                                     .wanted = byte.value,
                                     .actual = stored[i],
                                     .care = term_and(terms, care, term_spread(terms, matches, 8)),
                                     .undecided = byte.undecided,
                                     .address = step->access->address,
                                     .instruction = run->instruction->address,
                                     .complaint =
                                         "is volatile, and the source stores another value here"});
    }
}

// Where an access, which takes place whole, is this step or a new piece of it, and the step is due.
static Term match(SymbolicRun *run, const VolatileStep *step, Term happens, Location at,
                  unsigned size, const Term *stored) {
    Terms *terms = run->terms;
    VolatileTrace *trace = &run->volatiles;
    unsigned whole = step->access->size;
    uint64_t into = location_comparable(at, step->start) ? at.offset - step->start.offset : 0;
    if (step->access->is_store != (stored != NULL) || size > whole || into > whole - size ||
        (size < whole && !(step->may_split && location_comparable(at, step->start))))
        return term_constant(terms, 1, 0);
    Term is_due = term_ult(terms, term_sub(terms, trace->done, step->before),
                           term_like(terms, trace->done, whole - size + 1));
    Location wanted = {step->start.base, step->start.index, step->start.offset + into};
    Term matches = term_and(terms, guard_and(terms, happens, step->access->guard),
                            term_and(terms, is_due, lies_in(terms, at, 1, wanted, 1)));
    for (unsigned i = 0; step->may_split && i < size; i++)
        matches = term_and(terms, matches,
                           term_not(terms, trace->made.items[step->first_made + into + i]));
    matches = term_folded(terms, matches);
    for (unsigned i = 0; step->may_split && i < size; i++) {
        Term *made = &trace->made.items[step->first_made + into + i];
        *made = term_or(terms, *made, matches);
    }
    if (stored && !term_is(terms, matches, 0))
        demand_values(run, step, matches, into, stored, size);
    return matches;
}

// Where the source lets the code make such an access as an ordinary one. With `on_any_path`, the
// source's counts wherever it stands, as a compiler may hoist it.
static Term is_ordinary(SymbolicRun *run, Location at, unsigned size, bool is_store,
                        bool on_any_path) {
    Terms *terms = run->terms;
    const Spec *spec = run->spec;
    Term any = term_constant(terms, 1, 0);
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        // That the bytes are dereferenceable is no leave to read them as well.
        if (!is_volatile(access) && access->kind != SPEC_NOTIONAL &&
            (access->is_store || !is_store))
            any = term_or(terms, any,
                          term_and(terms, on_any_path ? term_constant(terms, 1, 1) : access->guard,
                                   lies_in(terms, at, size, location_of(terms, access->address),
                                           access->size)));
    }
    return any;
}

static Term reaches(Terms *terms, const Access *access, Location at, const VolatileStep *step) {
    if (!access->enabled)
        return lies_in(terms, at, access->size, step->start, step->access->size);
    Term any = term_constant(terms, 1, 0);
    for (unsigned i = 0; i < access->size; i++, at.offset++)
        any = term_or(terms, any,
                      term_and(terms, access->enabled[i],
                               lies_in(terms, at, 1, step->start, step->access->size)));
    return any;
}

void volatile_note(SymbolicRun *run, const Access *access, Location at, const Term *stored) {
    Terms *terms = run->terms;
    VolatileTrace *trace = &run->volatiles;
    if (trace->steps.count == 0)
        return;
    const VolatileStep *first = trace->steps.items, *end = first + trace->steps.count;
    Term happens = run->guard, matched = term_constant(terms, 1, 0);
    Term allowed_here = NO_TERM, allowed_anywhere = NO_TERM;
    for (unsigned i = 0; access->enabled && i < access->size; i++)
        happens = term_and(terms, happens, access->enabled[i]);
    for (const VolatileStep *step = first; step < end; step++)
        matched = term_or(terms, matched, match(run, step, happens, at, access->size, stored));
    trace->done = advanced(terms, trace->done, matched, access->size);
    for (const VolatileStep *step = first; step < end && !term_is(terms, matched, 1); step++) {
        Term touches = term_and(terms, run->guard, reaches(terms, access, at, step));
        if (term_is(terms, touches, 0))
            continue;
        if (allowed_here == NO_TERM) {
            allowed_here = is_ordinary(run, at, access->size, stored, false);
            allowed_anywhere = is_ordinary(run, at, access->size, stored, true);
        }
        Term allowed = term_ite(terms, step->access->guard, allowed_here, allowed_anywhere);
        Term stray = term_not(terms, term_or(terms, matched, allowed));
        forbid(run, step, term_and(terms, touches, stray),
               "is volatile, and this access differs from the source's in number, order or width");
    }
}

void volatile_leave(SymbolicRun *run) {
    Terms *terms = run->terms;
    const VolatileTrace *trace = &run->volatiles;
    for (size_t i = 0; i < trace->steps.count; i++) {
        const VolatileStep *step = &trace->steps.items[i];
        Term after =
            term_add(terms, step->before, term_like(terms, trace->done, step->access->size));
        forbid(run, step, term_and(terms, step->access->guard, term_ult(terms, trace->done, after)),
               step->access->is_store ? "is volatile, and the source's store to it is left out"
                                      : "is volatile, and the source's load from it is left out");
    }
}
