// Brings the two sides of each obligation into one form where buffers may overlap.
//
// A compiler may move a load of p[0] past a store to q[8] when both are aligned to 64 bytes. The
// two sides then test different distances between p and q, which Z3 is slow to reconcile.
#include "solver/symbolic/executor.h"

#include "semantics/spec/proof.h"

enum { MAX_MISSES = 4 };

typedef struct {
    Term wanted, actual;
} StoredPair;

typedef struct {
    SymbolicRun *run;
    TermMap seen, done;
    ARRAY(StoredPair) pairs;
    bool has_tests;
} Pruning;

// Looks for the tests that stores_read makes: a - b == gap.
static void note_impossible_distance(void *context, Term term, TermNode node) {
    Pruning *pruning = context;
    Terms *terms = pruning->run->terms;
    uint64_t gap, residue[2], alignment = UINT64_MAX;
    if (node.kind != TERM_EQ || !term_value(terms, node.argument[1], &gap))
        return;
    TermNode distance = term_node(terms, node.argument[0]);
    if (distance.kind != TERM_SUB || distance.width != terms_address_bits(terms))
        return;
    pruning->has_tests = true;
    for (unsigned i = 0; i < 2; i++) {
        Location location = location_of(terms, distance.argument[i]);
        uint64_t known =
            caller_memory_alignment(pruning->run, location, pruning->run->guard, &residue[i]);
        alignment = MINIMUM(alignment, known);
    }
    if ((residue[0] - residue[1] - gap) % alignment != 0)
        term_map_set(&pruning->done, term, term_constant(terms, 1, 0));
}

// `noalias` speaks only of what the source accesses. Any other byte may be one that the code has
// stored through another pointer, which its load did not see.
static void note_byte_beyond_source(const SymbolicRun *run, Term address) {
    const Spec *spec = run->spec;
    Location at = location_of(run->terms, address);
    if (role_of(run->terms, at.base, NULL) != ROLE_POINTER ||
        !term_is(run->terms, footprint_accesses(run, at), 0))
        return;
    for (size_t i = 0; i < run->stores.count && terms_spend(run->terms, 1); i++) {
        Term base = run->stores.items[i].origin.base;
        if (role_of(run->terms, base, NULL) == ROLE_POINTER &&
            !bases_may_alias(spec, base, at.base))
            spec->exploration->assumptions |= ASSUMED_DISJOINT;
    }
}

static void note_in_actual(void *context, Term term, TermNode node) {
    const Pruning *pruning = context;
    if (node.kind == TERM_APPLY && node.value == SPEC_MEMORY &&
        !pruning->run->spec->buffers_disjoint)
        note_byte_beyond_source(pruning->run, node.argument[0]);
    note_impossible_distance(context, term, node);
}

static Term pruned(Pruning *pruning, Term term) {
    Terms *terms = pruning->run->terms;
    term = term_folded(terms, term);
    term_visit(terms, term, &pruning->seen, note_impossible_distance, pruning);
    return term_folded(terms, term_rewrite(terms, term, &pruning->done, NULL, NULL));
}

static int compare_pairs(const void *left, const void *right) {
    const StoredPair *a = left, *b = right;
    return (a->actual > b->actual) - (a->actual < b->actual);
}

static void add_pairs(Pruning *pruning, const StoreGroup *source, const StoreGroup *code) {
    Terms *terms = pruning->run->terms;
    for (size_t i = 0, j = 0; i < source->bytes.count && j < code->bytes.count;) {
        const StoredByte *a = &source->bytes.items[i], *b = &code->bytes.items[j];
        StoredPair pair = {term_folded(terms, a->byte.value), term_folded(terms, b->byte.value)};
        if (a->offset == b->offset && pair.wanted != pair.actual &&
            !ARRAY_PUSH(&pruning->pairs, pair))
            terms_lack_memory(terms);
        i += (int64_t)a->offset <= (int64_t)b->offset;
        j += (int64_t)b->offset <= (int64_t)a->offset;
    }
}

// A load may see any earlier store, so two spellings of one stored value would nest in all that
// follow. Oldest first, each value that is proved equal to the source's takes the source's form.
static void match_stored_values(Pruning *pruning) {
    const SymbolicRun *run = pruning->run;
    const Stores *source = &run->spec->stores, *code = &run->stores;
    for (size_t i = 0; i < source->count && terms_spend(run->terms, code->count); i++)
        for (size_t j = 0; j < code->count; j++)
            if (location_comparable(source->items[i].origin, code->items[j].origin))
                add_pairs(pruning, &source->items[i], &code->items[j]);
    if (pruning->pairs.count > 0)
        qsort(pruning->pairs.items, pruning->pairs.count, sizeof(StoredPair), compare_pairs);
    for (size_t i = 0, misses = 0; i < pruning->pairs.count && misses < MAX_MISSES; i++) {
        StoredPair pair = pruning->pairs.items[i];
        Term wanted = pruned(pruning, pair.wanted), actual = pruned(pruning, pair.actual);
        if (wanted == actual || run->given.are_equal(run->given.context, wanted, actual))
            term_map_set(&pruning->done, pair.actual, wanted);
        else
            misses++;
    }
}

static bool differs(const Terms *terms, const Obligation *obligation) {
    return term_folded(terms, obligation->wanted) != term_folded(terms, obligation->actual);
}

void aliases_prune(SymbolicRun *run) {
    if (run->stores.count == 0)
        return;
    Pruning pruning = {.run = run};
    Obligation *first = run->obligations.items, *end = first + run->obligations.count;
    for (const Obligation *obligation = first; obligation < end; obligation++)
        if (differs(run->terms, obligation))
            term_visit(run->terms, term_folded(run->terms, obligation->actual), &pruning.seen,
                       note_in_actual, &pruning);
    if (pruning.has_tests && run->given.are_equal)
        match_stored_values(&pruning);
    for (Obligation *obligation = first; obligation < end; obligation++) {
        if (!differs(run->terms, obligation))
            continue;
        obligation->wanted = pruned(&pruning, obligation->wanted);
        obligation->actual = pruned(&pruning, obligation->actual);
    }
    free(pruning.pairs.items);
    term_map_free(&pruning.seen);
    term_map_free(&pruning.done);
}
