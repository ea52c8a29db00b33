// The caller's memory in a run: what is known of its alignment, and the code's accesses to it.
#include "solver/symbolic/executor.h"

#include "semantics/control/guard.h"

enum { MATCH_MAX_TRIES = 8, UNROLL_MAX_STARTS = 256 };

uint64_t caller_memory_alignment(const SymbolicRun *run, Location location, Term guard,
                                 uint64_t *residue) {
    uint64_t best = 1;
    *residue = 0;
    for (size_t i = 0; i < run->alignments.count; i++) {
        const KnownAlignment *known = &run->alignments.items[i];
        if (location_comparable(known->aligned, location) && known->alignment > best &&
            (!guard || term_is(run->terms, guard_given(run->terms, known->guard, guard), 1))) {
            best = known->alignment;
            *residue = (location.offset - known->aligned.offset) % best;
        }
    }
    return best;
}

static void assume_aligned(SymbolicRun *run, Term address, uint64_t alignment, Term guard) {
    if (alignment <= 1)
        return;
    Terms *terms = run->terms;
    KnownAlignment known = {location_of(terms, address), alignment, guard};
    uint64_t residue;
    if (caller_memory_alignment(run, known.aligned, guard, &residue) >= alignment &&
        residue % alignment == 0)
        return;
    if (term_is(terms, guard, 1) || run->alignments.count < DETAILED_MAX_ACCESSES)
        run->out_of_memory |= !ARRAY_PUSH(&run->alignments, known);
    run_assume(run, term_not(terms, guard_and(terms, guard,
                                              term_is_misaligned(terms, address, alignment))));
}

void caller_memory_assume_aligned(SymbolicRun *run, Term address, uint64_t alignment) {
    assume_aligned(run, address, alignment, term_constant(run->terms, 1, 1));
}

static void add_sparse_pieces(SymbolicRun *run, const Pieces *pieces, bool writable) {
    for (size_t i = 0; i < pieces->count; i++) {
        const Piece *piece = &pieces->items[i];
        if (piece->place != PLACE_BUFFER ||
            !run->given.placement->buffers.items[piece->number].is_sparse)
            continue;
        Location start = {.base = role_variable(run->terms, 64, ROLE_BUFFER, piece->number)};
        footprint_add_object(run, location_address(run->terms, start, piece->byte),
                             (piece->width + 7) / 8, writable);
    }
}

static Term accesses_anything(const Spec *spec, const SpecAccess *access) {
    const Term *enabled = &spec->enabled.items[access->first_enabled];
    for (unsigned i = 0; i < access->size; i++)
        if (term_folded(spec->terms, enabled[i]) == term_folded(spec->terms, access->guard))
            return access->guard;
    return term_any(spec->terms, enabled, access->size);
}

void caller_memory_open(SymbolicRun *run) {
    const Spec *spec = run->spec;
    for (unsigned i = 0; i < spec->parameters.count; i++) {
        const SpecParameter *parameter = &spec->parameters.items[i];
        if (parameter->type.kind != VALUE_POINTER || parameter->type.is_vector)
            continue;
        Term pointer = spec_argument(spec, i, 0, 64);
        footprint_add_object(run, pointer, parameter->dereferenceable, false);
        caller_memory_assume_aligned(run, pointer, parameter->alignment);
        caller_memory_assume_aligned(
            run, term_sub(run->terms, pointer, term_constant(run->terms, 64, parameter->residue)),
            parameter->modulus);
    }
    for (uint32_t i = 0; i < spec->objects.count; i++) {
        const SpecObject *object = &spec->objects.items[i];
        Term address = role_variable(run->terms, 64, ROLE_OBJECT, i);
        if (object->kind != OBJECT_GLOBAL)
            continue;
        footprint_add_object(run, address, object->size, false);
        caller_memory_assume_aligned(run, address, object->alignment);
    }
    const Placement *placement = run->given.placement;
    for (uint32_t i = 0; i < placement->buffers.count; i++) {
        const PlacedBuffer *buffer = &placement->buffers.items[i];
        Term address = role_variable(run->terms, 64, ROLE_BUFFER, i);
        if (!buffer->is_sparse)
            footprint_add_object(run, address, buffer->size, buffer->is_writable);
        caller_memory_assume_aligned(run, address, buffer->alignment);
    }
    add_sparse_pieces(run, &placement->arguments, false);
    add_sparse_pieces(run, &placement->results, true);
    footprint_add_accesses(run);
    for (size_t i = 0; i < spec->accesses.count && !run->given.ignores_alignment; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        assume_aligned(run, access->address, access->alignment, accesses_anything(spec, access));
        if (spec->objects.count > 1 && location_of(run->terms, access->address).base == NO_TERM)
            provenance_assume(run);
    }
}

Term caller_memory_byte(const SymbolicRun *run, Location location) {
    SpecByte initial = stores_read(&run->passed, run->spec, location, run->guard,
                                   initial_memory(run->terms, location));
    return stores_read(&run->stores, run->spec, location, run->guard, initial).value;
}

typedef struct {
    const Terms *terms;
    bool found;
} OwnAddressSearch;

static void note_own_address(void *context, Term term, TermNode node) {
    (void)node;
    OwnAddressSearch *search = context;
    Role role = role_of(search->terms, term, NULL);
    search->found |= role == ROLE_STACK || role == ROLE_SECTION || role == ROLE_BUFFER;
}

// An address with a base keeps clear of exclusive buffers by construction. For one without, Z3 must
// be told that the source's accesses to them do not overlap its stores.
static void assume_disjoint(SymbolicRun *run) {
    Terms *terms = run->terms;
    const Spec *spec = run->spec;
    if (run->knows_disjoint || spec->accesses.count > DETAILED_MAX_ACCESSES)
        return;
    run->knows_disjoint = true;
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *a = &spec->accesses.items[i];
        for (const SpecAccess *b = spec->accesses.items; b < a; b++) {
            Term base = location_of(terms, a->address).base,
                 other = location_of(terms, b->address).base;
            if (!base || !other || base == other || (!a->is_store && !b->is_store) ||
                (!base_is_exclusive(spec, base) && !base_is_exclusive(spec, other)) ||
                !spec_access_is_plain(spec, a) || !spec_access_is_plain(spec, b) ||
                a->kind == SPEC_NOTIONAL || b->kind == SPEC_NOTIONAL)
                continue;
            Term gap = term_add(terms, term_sub(terms, a->address, b->address),
                                term_constant(terms, 64, a->size - 1));
            run_assume(run, term_ult(terms, term_constant(terms, 64, a->size + b->size - 2), gap));
        }
    }
}

static bool is_lifted(const SymbolicRun *run, Location at) {
    return run->given.lifted && role_of(run->terms, at.base, NULL) != ROLE_BUFFER;
}

// Where the condition holds, the last obligation's failure refutes nothing.
static void leave_undecided(SymbolicRun *run, Term condition) {
    if (run->out_of_memory || term_is(run->terms, condition, 0))
        return;
    Term *undecided = &run->obligations.items[run->obligations.count - 1].undecided;
    *undecided = *undecided ? term_or(run->terms, *undecided, condition) : condition;
}

static bool check_access(SymbolicRun *run, const Access *access, Location at, bool writing,
                         Error *error) {
    Terms *terms = run->terms;
    OwnAddressSearch search = {terms,
                               at.base == NO_TERM && image_section_at(run->given.image, at.offset)};
    term_visit(terms, at.index, &run->plain_terms, note_own_address, &search);
    if (search.found)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "this way of computing a stack or data address is not modelled");
    if (at.base == NO_TERM) {
        assume_disjoint(run);
        provenance_assume(run);
    }
    Range borrowed = {at, access->size, run->guard, writing, 0};
    if (footprint_has_span(run, at.base) && !ARRAY_PUSH(&run->borrowed, borrowed))
        return FAIL_OUT_OF_MEMORY(error);
    if (is_lifted(run, at))
        run->given.lifted->guard = run->guard;
    for (unsigned i = 0; i < access->size && !is_lifted(run, at); i++, at.offset++) {
        Term enabled = guard_and(terms, run->guard, access_enabled(terms, access, i));
        Term suspected = term_and(
            terms, enabled, term_not(terms, footprint_plainly_permits(run, at, writing, enabled)));
        bool cleared = term_is(terms, suspected, 0);
        if (cleared && !run->given.record_shortcuts)
            continue;
        Term unseen, allowed = footprint_permits(run, at, writing, &unseen);
        Term happens = term_and(terms, enabled, term_not(terms, allowed));
        if (cleared) {
            run_note_shortcut(run, happens);
            continue;
        }
        run_forbid(run, access, i, writing, happens, suspected,
                   writing ? "which the source does not store to"
                           : "which the source does not make dereferenceable");
        leave_undecided(run, unseen);
    }
    return true;
}

void caller_memory_match_source(SymbolicRun *run, Location *location) {
    int64_t low, high;
    if (location->index == NO_TERM || !run->given.are_equal || footprint_has_index(run, *location))
        return;
    // Within a span, the code may well reach rows that the source does not.
    if (footprint_has_span(run, location->base) &&
        location_distance(run->terms, *location, (Location){.base = location->base}, &low, &high))
        return;
    Term own = location_address(run->terms, *location, -location->offset), last = NO_TERM;
    for (size_t i = 0, tries = 0; i < run->ranges.count && tries < MATCH_MAX_TRIES; i++) {
        Location start = run->ranges.items[i].start;
        if (start.index == NO_TERM)
            continue;
        Term other = location_address(run->terms, start, -start.offset);
        if (other == last)
            continue;
        tries++;
        last = other;
        if (run->given.are_equal(run->given.context, other, own)) {
            *location = (Location){start.base, start.index, location->offset};
            return;
        }
    }
}

// Compilers turn a variable lane of a loaded vector into an indexed load. As a choice among the
// vector's bytes, it has the source's form.
static bool load_as_choice(SymbolicRun *run, const Access *access, Location location, Term *bytes) {
    Terms *terms = run->terms;
    IndexValues values;
    if (location.index == NO_TERM || location.base == NO_TERM || run->given.lifted ||
        footprint_has_index(run, location) || footprint_has_span(run, location.base) ||
        !index_values(terms, location.index, &values) || values.count > UNROLL_MAX_STARTS)
        return false;
    Term items[UNROLL_MAX_STARTS], always = term_constant(terms, 1, 1);
    for (unsigned byte = 0; byte < access->size; byte++) {
        for (unsigned i = 0; i < values.count; i++) {
            Location at = {location.base, NO_TERM,
                           location.offset + index_value(&values, i) + byte};
            if (!term_is(terms, footprint_plainly_permits(run, at, false, always), 1))
                return false;
            items[i] = caller_memory_byte(run, at);
        }
        bytes[byte] = term_select(terms, values.selector, items, values.count);
    }
    return true;
}

static bool assume_elements(SymbolicRun *run, Location at, unsigned size, Error *error) {
    Term fact, last = NO_TERM;
    for (unsigned i = 0; i < size && run->spec->elements.count > 0; i++, at.offset++) {
        if (!exploration_element_fact(run->spec, at, &fact, error))
            return false;
        if (fact && fact != last)
            run_assume(run, last = fact);
    }
    return true;
}

// Only what every processor reads becomes dereferenceable.
static void lift_load(SymbolicRun *run, const Access *access) {
    Terms *terms = run->terms;
    Term certain[VECTOR_MAX_BYTES];
    for (unsigned i = 0; access->disputed && i < access->size; i++)
        certain[i] =
            term_and(terms, access_enabled(terms, access, i), term_not(terms, access->disputed[i]));
    SpecByte loaded[VECTOR_MAX_BYTES];
    spec_load(run->given.lifted, access->address, access->size, access->alignment,
              access->disputed ? certain : access->enabled, loaded);
}

bool caller_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                        Error *error) {
    volatile_note(run, access, location, NULL);
    if (load_as_choice(run, access, location, bytes))
        return true;
    if (!check_access(run, access, location, false, error) ||
        !assume_elements(run, location, access->size, error))
        return false;
    if (is_lifted(run, location))
        lift_load(run, access);
    for (unsigned i = 0; i < access->size; i++, location.offset++)
        bytes[i] = caller_memory_byte(run, location);
    return true;
}

bool caller_memory_store(SymbolicRun *run, const Access *access, Location location,
                         const Term *bytes, Error *error) {
    if (!check_access(run, access, location, true, error))
        return false;
    volatile_note(run, access, location, bytes);
    SpecByte stored[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < access->size; i++)
        stored[i] = spec_byte(run->terms, bytes[i]);
    if (is_lifted(run, location))
        spec_store(run->given.lifted, access->address, access->size, access->alignment,
                   access->enabled, stored);
    for (unsigned i = 0; i < access->size; i++, location.offset++)
        if (!stores_write(&run->stores, run->spec, location,
                          guard_and(run->terms, run->guard, access_enabled(run->terms, access, i)),
                          stored[i]))
            return FAIL_OUT_OF_MEMORY(error);
    return true;
}
