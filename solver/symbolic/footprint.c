// Which of the caller's memory the code may touch.
//
// It may write the bytes that the source stores. It may read a byte that always shares a page with
// one that the source makes dereferenceable: that covers the rest of an alignment block, and a
// short gap between two accesses. The facts' spans add to both.
#include "solver/symbolic/executor.h"

#include "semantics/control/guard.h"

enum { PAGE_BITS = 12 };

// Sizes are far below this, so a distance that is further needs no more care.
#define FAR (INT64_MAX / 4)

static void add_range(SymbolicRun *run, Range range) {
    range.size = MINIMUM(range.size, FAR);
    run->out_of_memory |= range.size > 0 && !ARRAY_PUSH(&run->ranges, range);
}

static Location note_mapped(SymbolicRun *run, Term address, bool always) {
    Terms *terms = run->terms;
    Location start = location_of(terms, address);
    // Nothing is mapped at address 0, and compilers rely on it.
    if (always && !run->spec->null_is_valid && run->ranges.count < DETAILED_MAX_ACCESSES)
        run_assume(run, term_ult(terms, term_constant(terms, 64, PAGE_BYTES - 1), address));
    if (run->given.record_shortcuts)
        run_note_equal(run, address, location_address(terms, start, 0));
    return start;
}

void footprint_add_object(SymbolicRun *run, Term address, uint64_t size, bool writable) {
    if (size > 0)
        add_range(run, (Range){.start = note_mapped(run, address, true),
                               .size = size,
                               .enabled = term_constant(run->terms, 1, 1),
                               .writable = writable});
    run->object_ranges = run->ranges.count;
}

static void add_access(SymbolicRun *run, const SpecAccess *access) {
    const Term *enabled = &run->spec->enabled.items[access->first_enabled];
    Location start = note_mapped(run, access->address, spec_access_is_plain(run->spec, access));
    for (unsigned first = 0, end = 0; first < access->size; first = end) {
        while (end < access->size && enabled[end] == enabled[first])
            end++;
        Location at = {start.base, start.index, start.offset + first};
        if (!term_is(run->terms, enabled[first], 0))
            add_range(run, (Range){at, end - first, enabled[first], access->is_store, 0});
    }
}

static int compare_kinds(const Range *a, const Range *b) {
    if (a->start.base != b->start.base)
        return a->start.base < b->start.base ? -1 : 1;
    if (a->start.index != b->start.index)
        return a->start.index < b->start.index ? -1 : 1;
    return a->writable - b->writable;
}

static int compare_ranges(const void *left, const void *right) {
    const Range *a = left, *b = right;
    int kinds = compare_kinds(a, b);
    if (kinds || a->start.offset == b->start.offset)
        return kinds ? kinds : (a->enabled > b->enabled) - (a->enabled < b->enabled);
    return (int64_t)a->start.offset < (int64_t)b->start.offset ? -1 : 1;
}

void footprint_add_accesses(SymbolicRun *run) {
    for (size_t i = 0; i < run->spec->accesses.count; i++)
        add_access(run, &run->spec->accesses.items[i]);
    size_t count = run->ranges.count - run->object_ranges, kept = 0;
    if (count == 0)
        return;
    Range *ranges = run->ranges.items + run->object_ranges;
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    for (size_t i = 0; i < count; i++) {
        Range range = ranges[i], *last = kept ? &ranges[kept - 1] : NULL;
        uint64_t gap = last && !compare_kinds(last, &range)
                           ? range.start.offset - last->start.offset
                           : UINT64_MAX;
        if (last && gap <= last->size && last->enabled == range.enabled) {
            last->size = MAXIMUM(last->size, gap + range.size);
            last->reach = MAXIMUM(last->reach, last->size);
        } else {
            range.reach = MAXIMUM(range.size, last && gap < last->reach ? last->reach - gap : 0);
            ranges[kept++] = range;
        }
    }
    run->ranges.count = run->object_ranges + kept;
}

// The first of the sorted ranges that does not come before the key.
static size_t position_of(const SymbolicRun *run, Range key) {
    size_t low = run->object_ranges, high = run->ranges.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_ranges(&run->ranges.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool footprint_has_index(const SymbolicRun *run, Location location) {
    location.offset = (uint64_t)INT64_MIN;
    size_t first = position_of(run, (Range){.start = location});
    return first < run->ranges.count &&
           location_comparable(run->ranges.items[first].start, location);
}

static bool meets(Location start, uint64_t size, Location at, int64_t low, int64_t high) {
    int64_t distance = (int64_t)(start.offset - at.offset);
    return distance < high && distance > -2 * FAR && distance + (int64_t)size > low;
}

// The condition under which the source touches any of bytes [low, high) from a location.
static Term touches(const SymbolicRun *run, Location at, int64_t low, int64_t high, bool writing) {
    Terms *terms = run->terms;
    const Range *ranges = run->ranges.items;
    for (size_t i = 0; i < run->object_ranges; i++)
        if (location_comparable(ranges[i].start, at) && (ranges[i].writable || !writing) &&
            meets(ranges[i].start, ranges[i].size, at, low, high))
            return ranges[i].enabled;
    Term touched = term_constant(terms, 1, 0);
    for (int writable = writing; writable < 2; writable++) {
        Range key = {.start = {at.base, at.index, at.offset + (uint64_t)high},
                     .writable = writable};
        for (size_t i = position_of(run, key); i-- > run->object_ranges;) {
            if (compare_kinds(&ranges[i], &key) || term_is(terms, touched, 1) ||
                !meets(ranges[i].start, ranges[i].reach, at, low, high))
                break;
            if (meets(ranges[i].start, ranges[i].size, at, low, high))
                touched = (high - low == 1 ? guard_or : term_or)(terms, touched, ranges[i].enabled);
        }
    }
    return touched;
}

Term footprint_stores(const SymbolicRun *run, Location at) {
    return touches(run, at, 0, 1, true);
}

Term footprint_accesses(const SymbolicRun *run, Location at) {
    return touches(run, at, 0, 1, false);
}

static Location span_origin(const SymbolicRun *run, const SpecSpan *span) {
    return (Location){.base = role_variable(run->terms, 64, ROLE_POINTER, span->parameter)};
}

bool footprint_has_span(const SymbolicRun *run, Term base) {
    for (size_t i = 0; i < run->spec->spans.count; i++)
        if (span_origin(run, &run->spec->spans.items[i]).base == base)
            return true;
    return false;
}

static bool is_in_span(const SymbolicRun *run, Location at, bool writing) {
    int64_t low, high;
    for (size_t i = 0; i < run->spec->spans.count; i++) {
        const SpecSpan *span = &run->spec->spans.items[i];
        if ((span->writable || !writing) &&
            location_distance(run->terms, at, span_origin(run, span), &low, &high) &&
            low >= span->low && high < span->high)
            return true;
    }
    return false;
}

Term footprint_plainly_permits(const SymbolicRun *run, Location at, bool writing, Term enabled) {
    Terms *terms = run->terms;
    Term own = touches(run, at, 0, 1, writing);
    if (term_is(terms, guard_given(terms, own, enabled), 1) || is_in_span(run, at, writing))
        return term_constant(terms, 1, 1);
    if (writing)
        return own;
    uint64_t residue, known = caller_memory_alignment(run, at, run->guard, &residue);
    int64_t block = (int64_t)MINIMUM(known, PAGE_BYTES), into = (int64_t)residue % block;
    Term between = term_and(terms, touches(run, at, -PAGE_BYTES / 2, 0, false),
                            touches(run, at, 0, PAGE_BYTES / 2, false));
    return term_or(terms, touches(run, at, -into, block - into, false), between);
}

static Term page_of(Terms *terms, Term address) {
    return term_extract(terms, address, PAGE_BITS, 64 - PAGE_BITS);
}

static Term covers(Terms *terms, Location start, uint64_t size, Term address, bool writing) {
    Term first = location_address(terms, start, 0);
    Term inside = term_ult(terms, address_wrap(terms, term_sub(terms, address, first)),
                           term_constant(terms, 64, size));
    if (writing)
        return inside;
    Term last = location_address(terms, start, size - 1), page = page_of(terms, address);
    return term_or(terms, inside,
                   term_or(terms, term_eq(terms, page, page_of(terms, first)),
                           term_eq(terms, page, page_of(terms, last))));
}

// A gap shorter than a page has no page of its own, so for reading it joins its two neighbours.
static bool joins_for_reading(const Range *range, const Range *next) {
    return !compare_kinds(range, next) && range->enabled == next->enabled &&
           next->start.offset - range->start.offset < range->size + PAGE_BYTES;
}

static bool sees_stores(const SymbolicRun *run, Location at, Location start) {
    return run->spec->stores.count == 0 || at.base == NO_TERM || start.base == NO_TERM ||
           bases_may_alias(run->spec, at.base, start.base);
}

Term footprint_permits(const SymbolicRun *run, Location at, bool writing, Term *unseen) {
    Terms *terms = run->terms;
    Term seen = *unseen = term_constant(terms, 1, 0), address = location_address(terms, at, 0);
    for (size_t i = 0; i < run->ranges.count;) {
        Range range = run->ranges.items[i++];
        while (!writing && i < run->ranges.count &&
               joins_for_reading(&range, &run->ranges.items[i])) {
            const Range *next = &run->ranges.items[i++];
            range.size = MAXIMUM(range.size, next->start.offset - range.start.offset + next->size);
        }
        Term *any = sees_stores(run, at, range.start) ? &seen : unseen;
        if (range.writable || !writing)
            *any = term_or(terms, *any,
                           term_and(terms, range.enabled,
                                    covers(terms, range.start, range.size, address, writing)));
    }
    for (size_t i = 0; i < run->spec->spans.count; i++) {
        const SpecSpan *span = &run->spec->spans.items[i];
        Location start = span_origin(run, span);
        start.offset = (uint64_t)span->low;
        Term *any = sees_stores(run, at, start) ? &seen : unseen;
        if (span->writable || !writing)
            *any = term_or(
                terms, *any,
                covers(terms, start, (uint64_t)span->high - start.offset, address, writing));
    }
    return seen;
}
