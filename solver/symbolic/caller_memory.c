// The caller's memory in a run, and which of it the code may touch.
//
// The code may write the bytes that the source stores. It may read a byte that always shares a
// page with one that the source makes dereferenceable: that covers the rest of an alignment block,
// and a short gap between two accesses.
#include "solver/symbolic/executor.h"

enum {
    PAGE_BITS = 12,
    FACTS_MAX_ACCESSES = 64, // beyond this, facts that are seldom needed are left out
    MATCH_MAX_TRIES = 8,
    UNROLL_MAX_STARTS = 256,
};

uint64_t caller_memory_alignment(const SymbolicRun *run, Location location, uint64_t *residue) {
    uint64_t best = 1;
    *residue = 0;
    for (size_t i = 0; i < run->alignments.count; i++) {
        const KnownAlignment *known = &run->alignments.items[i];
        if (location_comparable(known->aligned, location) && known->alignment > best) {
            best = known->alignment;
            *residue = (location.offset - known->aligned.offset) % best;
        }
    }
    return best;
}

void caller_memory_assume_aligned(SymbolicRun *run, Term address, uint64_t alignment) {
    KnownAlignment known = {location_of(run->terms, address), alignment};
    uint64_t residue;
    if (alignment <= 1 || (caller_memory_alignment(run, known.aligned, &residue) >= alignment &&
                           residue % alignment == 0))
        return;
    run->out_of_memory |= !ARRAY_PUSH(&run->alignments, known);
    run_assume(run, term_not(run->terms, term_is_misaligned(run->terms, address, alignment)));
}

static void add_range(SymbolicRun *run, Term address, uint64_t size, const Term *enabled,
                      bool writable) {
    Range range = {location_of(run->terms, address), size, enabled, writable};
    if (size == 0)
        return;
    run->out_of_memory |= !ARRAY_PUSH(&run->ranges, range);
    // Nothing is mapped at address 0, and compilers rely on it.
    if (!enabled && run->ranges.count <= FACTS_MAX_ACCESSES)
        run_assume(run,
                   term_ult(run->terms, term_constant(run->terms, 64, PAGE_BYTES - 1), address));
    if (run->given.record_shortcuts)
        run_note_shortcut(
            run, term_not(run->terms, term_eq(run->terms, address,
                                              location_address(run->terms, range.start, 0))));
}

static bool is_unmasked(const Spec *spec, const SpecAccess *access) {
    for (unsigned i = 0; i < access->size; i++)
        if (!term_is(spec->terms, spec->enabled.items[access->first_enabled + i], 1))
            return false;
    return true;
}

static void add_access(SymbolicRun *run, const SpecAccess *access) {
    const Term *enabled = &run->spec->enabled.items[access->first_enabled];
    add_range(run, access->address, access->size, is_unmasked(run->spec, access) ? NULL : enabled,
              access->is_store);
    caller_memory_assume_aligned(run, access->address, access->alignment);
}

void caller_memory_open(SymbolicRun *run) {
    const Spec *spec = run->spec;
    for (unsigned i = 0; i < spec->parameters.count; i++) {
        const SpecParameter *parameter = &spec->parameters.items[i];
        if (parameter->type.kind != VALUE_POINTER || parameter->type.is_vector)
            continue;
        Term pointer = spec_argument(spec, i, 0, 64);
        add_range(run, pointer, parameter->dereferenceable, NULL, false);
        caller_memory_assume_aligned(run, pointer, parameter->alignment);
    }
    for (uint32_t i = 0; i < spec->objects.count; i++) {
        const SpecObject *object = &spec->objects.items[i];
        Term address = role_variable(run->terms, 64, ROLE_OBJECT, i);
        if (object->kind != OBJECT_GLOBAL)
            continue;
        add_range(run, address, object->size, NULL, false);
        caller_memory_assume_aligned(run, address, object->alignment);
    }
    for (size_t i = 0; i < spec->accesses.count; i++)
        add_access(run, &spec->accesses.items[i]);
    const Placement *placement = run->given.placement;
    if (placement->buffer_size > 0) {
        Term buffer = role_variable(run->terms, 64, ROLE_RESULT, 0);
        add_range(run, buffer, placement->buffer_size, NULL, true);
        caller_memory_assume_aligned(run, buffer, placement->buffer_alignment);
    }
}

// The conditions under which the source touches bytes [low, high) from a comparable location.
static Term touches(const SymbolicRun *run, Location at, int64_t low, int64_t high, bool writing) {
    Term touched = term_constant(run->terms, 1, 0);
    for (size_t i = 0; i < run->ranges.count; i++) {
        const Range *range = &run->ranges.items[i];
        if (!location_comparable(range->start, at) || (writing && !range->writable))
            continue;
        // Sizes are far below 2^62, so a distance that is further needs no more care.
        int64_t start = (int64_t)(range->start.offset - at.offset);
        if (start >= high || start < -(INT64_MAX / 2))
            continue;
        int64_t first = MAXIMUM(low, start) - start;
        int64_t end = MINIMUM(high - start, (int64_t)MINIMUM(range->size, INT64_MAX / 2));
        if (first < end && !range->enabled)
            return term_constant(run->terms, 1, 1);
        for (int64_t byte = first; byte < end; byte++)
            if (byte == first || range->enabled[byte] != range->enabled[byte - 1])
                touched = term_or(run->terms, touched, range->enabled[byte]);
    }
    return touched;
}

// A condition that permits the access, found without comparing unrelated addresses.
static Term plainly_permitted(const SymbolicRun *run, Location at, bool writing, Term enabled) {
    Terms *terms = run->terms;
    Term own = touches(run, at, 0, 1, writing);
    if (writing || term_is(terms, own, 1) || term_folded(terms, own) == term_folded(terms, enabled))
        return own;
    uint64_t residue, known = caller_memory_alignment(run, at, &residue);
    int64_t block = (int64_t)MINIMUM(known, PAGE_BYTES), into = (int64_t)residue % block;
    Term between = term_and(terms, touches(run, at, -PAGE_BYTES / 2, 0, false),
                            touches(run, at, 0, PAGE_BYTES / 2, false));
    return term_or(terms, touches(run, at, -into, block - into, false), between);
}

static Term page_of(Terms *terms, Term address) {
    return term_extract(terms, address, PAGE_BITS, 64 - PAGE_BITS);
}

static Term covers(Terms *terms, Location start, uint64_t offset, uint64_t size, Term address,
                   bool writing) {
    Term first = location_address(terms, start, offset);
    Term inside = term_ult(terms, term_sub(terms, address, first), term_constant(terms, 64, size));
    if (writing)
        return inside;
    Term last = location_address(terms, start, offset + size - 1), page = page_of(terms, address);
    return term_or(terms, inside,
                   term_or(terms, term_eq(terms, page, page_of(terms, first)),
                           term_eq(terms, page, page_of(terms, last))));
}

static Term permitted(const SymbolicRun *run, Term address, bool writing) {
    Terms *terms = run->terms;
    Term any = term_constant(terms, 1, 0);
    for (size_t i = 0; i < run->ranges.count; i++) {
        const Range *range = &run->ranges.items[i];
        if (writing && !range->writable)
            continue;
        if (!range->enabled)
            any =
                term_or(terms, any, covers(terms, range->start, 0, range->size, address, writing));
        for (uint64_t first = 0, end = 0; range->enabled && first < range->size; first = end) {
            while (end < range->size && range->enabled[end] == range->enabled[first])
                end++;
            Term covered = covers(terms, range->start, first, end - first, address, writing);
            any = term_or(terms, any, term_and(terms, range->enabled[first], covered));
        }
    }
    return any;
}

typedef struct {
    const Terms *terms;
    bool found;
} OwnAddressSearch;

static void note_own_address(void *context, Term term, TermNode node) {
    (void)node;
    OwnAddressSearch *search = context;
    Role role = role_of(search->terms, term, NULL);
    search->found |= role == ROLE_STACK || role == ROLE_SECTION || role == ROLE_RESULT;
}

// An address with a base keeps clear of exclusive buffers by construction. For one without, Z3 must
// be told that the source's accesses to them do not overlap its stores.
static void assume_disjoint(SymbolicRun *run) {
    Terms *terms = run->terms;
    const Spec *spec = run->spec;
    if (run->knows_disjoint || spec->accesses.count > FACTS_MAX_ACCESSES)
        return;
    run->knows_disjoint = true;
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *a = &spec->accesses.items[i];
        for (const SpecAccess *b = spec->accesses.items; b < a; b++) {
            Term base = location_of(terms, a->address).base,
                 other = location_of(terms, b->address).base;
            if (!base || !other || base == other || (!a->is_store && !b->is_store) ||
                (!base_is_exclusive(spec, base) && !base_is_exclusive(spec, other)) ||
                !is_unmasked(spec, a) || !is_unmasked(spec, b))
                continue;
            Term gap = term_add(terms, term_sub(terms, a->address, b->address),
                                term_constant(terms, 64, a->size - 1));
            run_assume(run, term_ult(terms, term_constant(terms, 64, a->size + b->size - 2), gap));
        }
    }
}

static bool is_lifted(const SymbolicRun *run, Location at) {
    return run->given.lifted && role_of(run->terms, at.base, NULL) != ROLE_RESULT;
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
    if (at.base == NO_TERM)
        assume_disjoint(run);
    for (unsigned i = 0; i < access->size && !is_lifted(run, at); i++, at.offset++) {
        Term enabled = access_enabled(terms, access, i);
        Term suspected =
            term_and(terms, enabled, term_not(terms, plainly_permitted(run, at, writing, enabled)));
        bool cleared = term_is(terms, suspected, 0);
        if (cleared && !run->given.record_shortcuts)
            continue;
        Term allowed = permitted(run, location_address(terms, at, 0), writing);
        Term happens = term_and(terms, enabled, term_not(terms, allowed));
        if (cleared)
            run_note_shortcut(run, happens);
        else
            run_forbid(run, access, i, writing, happens, suspected,
                       writing ? "which the source does not store to"
                               : "which the source does not make dereferenceable");
    }
    return true;
}

static bool is_as_in_source(const SymbolicRun *run, Location location) {
    for (size_t i = 0; i < run->ranges.count; i++)
        if (location_comparable(run->ranges.items[i].start, location))
            return true;
    return false;
}

void caller_memory_match_source(SymbolicRun *run, Location *location) {
    if (location->index == NO_TERM || !run->given.are_equal || is_as_in_source(run, *location))
        return;
    Term own = location_address(run->terms, *location, -location->offset), last = NO_TERM;
    for (size_t i = 0, tries = 0; i < run->ranges.count && tries < MATCH_MAX_TRIES; i++) {
        Location start = run->ranges.items[i].start;
        Term other = location_address(run->terms, start, -start.offset);
        if (start.index == NO_TERM || other == last)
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
        is_as_in_source(run, location) || !index_values(terms, location.index, &values) ||
        values.count > UNROLL_MAX_STARTS)
        return false;
    Term items[UNROLL_MAX_STARTS], always = term_constant(terms, 1, 1);
    for (unsigned byte = 0; byte < access->size; byte++) {
        for (unsigned i = 0; i < values.count; i++) {
            Location at = {location.base, NO_TERM,
                           location.offset + index_value(&values, i) + byte};
            if (!term_is(terms, plainly_permitted(run, at, false, always), 1))
                return false;
            items[i] = stores_read(&run->stores, run->spec, at, initial_memory(terms, at)).value;
        }
        bytes[byte] = term_select(terms, values.selector, items, values.count);
    }
    return true;
}

bool caller_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                        Error *error) {
    if (load_as_choice(run, access, location, bytes))
        return true;
    if (!check_access(run, access, location, false, error))
        return false;
    SpecByte loaded[VECTOR_MAX_BYTES];
    if (is_lifted(run, location))
        spec_load(run->given.lifted, access->address, access->size, access->alignment,
                  access->enabled, loaded);
    for (unsigned i = 0; i < access->size; i++, location.offset++)
        bytes[i] =
            stores_read(&run->stores, run->spec, location, initial_memory(run->terms, location))
                .value;
    return true;
}

bool caller_memory_store(SymbolicRun *run, const Access *access, Location location,
                         const Term *bytes, Error *error) {
    if (!check_access(run, access, location, true, error))
        return false;
    SpecByte stored[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < access->size; i++)
        stored[i] = spec_byte(run->terms, bytes[i]);
    if (is_lifted(run, location))
        spec_store(run->given.lifted, access->address, access->size, access->alignment,
                   access->enabled, stored);
    for (unsigned i = 0; i < access->size; i++, location.offset++)
        if (!stores_write(&run->stores, run->spec, location, access_enabled(run->terms, access, i),
                          stored[i]))
            return FAIL_OUT_OF_MEMORY(error);
    return true;
}
