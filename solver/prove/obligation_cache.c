// Proves each distinct shape of obligation once.
#include "solver/prove/obligation_cache.h"

#include "semantics/spec/spec.h"
#include "semantics/term/rewrite.h"
#include "support/key_table.h"

enum { MAX_STORED_NODES = 1 << 20 };

// Arguments are 1 + a position in the shape. There is no padding, so shapes compare as bytes.
typedef struct {
    uint64_t value;
    uint32_t argument[3];
    uint16_t kind, width;
} ShapeNode;

// Which of the subterms that both sides share become variables.
typedef enum {
    SHARED_ALL,
    SHARED_COMPUTED, // but not comparisons, choices or pieces, whose relation to others may matter
    SHARED_NONE,
} SharedCut;

struct ObligationCache {
    KeyTable shapes; // each a list of nodes, of which the last only lists wanted, actual and care
    ARRAY(bool) holds;
    bool identity_proved;

    // The shape being worked on.
    const Terms *terms;
    TermMap in_wanted, in_actual, position;
    SharedCut cut;
    bool any_cut, failed;
    ARRAY(ShapeNode) nodes;
    ARRAY(Term) path, rebuilt;
    Terms *scratch;
};

ObligationCache *obligation_cache_new(void) {
    ObligationCache *cache = calloc(1, sizeof *cache);
    if (cache && (cache->scratch = terms_new()))
        return cache;
    free(cache);
    return NULL;
}

void obligation_cache_free(ObligationCache *cache) {
    if (!cache)
        return;
    key_table_free(&cache->shapes);
    free(cache->holds.items);
    term_map_free(&cache->in_wanted);
    term_map_free(&cache->in_actual);
    term_map_free(&cache->position);
    free(cache->nodes.items);
    free(cache->path.items);
    free(cache->rebuilt.items);
    terms_free(cache->scratch);
    free(cache);
}

static bool becomes_variable(ObligationCache *cache, Term term, TermNode node) {
    if (node.kind == TERM_VARIABLE || (node.kind == TERM_APPLY && node.value >= SPEC_MEMORY))
        return true;
    bool only_routes = node.width == 1 || node.kind == TERM_ITE || node.kind == TERM_CONCAT ||
                       node.kind == TERM_EXTRACT;
    bool is_cut = cache->cut <= (only_routes ? SHARED_ALL : SHARED_COMPUTED) &&
                  node.kind != TERM_CONSTANT && term_map_get(&cache->in_wanted, term) &&
                  term_map_get(&cache->in_actual, term);
    cache->any_cut |= is_cut;
    return is_cut;
}

// Adds the term's node, or else asks for the first argument that has none yet.
static void add_node_or_descend(ObligationCache *cache, Term term) {
    TermNode node = term_node(cache->terms, term);
    ShapeNode copy = {.value = node.value, .kind = node.kind, .width = node.width};
    if (becomes_variable(cache, term, node))
        copy = (ShapeNode){.value = cache->nodes.count, .kind = TERM_VARIABLE, .width = node.width};
    for (unsigned i = 0; i < 3 && copy.kind != TERM_VARIABLE && node.argument[i] != NO_TERM; i++) {
        if (!(copy.argument[i] = term_map_get(&cache->position, node.argument[i]))) {
            cache->failed |= !ARRAY_PUSH(&cache->path, node.argument[i]);
            return;
        }
    }
    cache->path.count--;
    cache->failed |= !ARRAY_PUSH(&cache->nodes, copy);
    term_map_set(&cache->position, term, (uint32_t)cache->nodes.count);
    cache->failed |= cache->position.failed;
}

static uint32_t add_node(ObligationCache *cache, Term term) {
    cache->path.count = 0;
    if (term != NO_TERM && !term_map_get(&cache->position, term))
        cache->failed |= !ARRAY_PUSH(&cache->path, term);
    while (cache->path.count > 0 && !cache->failed)
        add_node_or_descend(cache, cache->path.items[cache->path.count - 1]);
    return term_map_get(&cache->position, term);
}

static bool take_shape(ObligationCache *cache, Demand demand, SharedCut cut) {
    term_map_clear(&cache->position);
    cache->nodes.count = 0;
    cache->cut = cut;
    cache->any_cut = cache->failed = false;
    ShapeNode roots = {0};
    roots.argument[0] = add_node(cache, demand.wanted);
    roots.argument[1] = add_node(cache, demand.actual);
    roots.argument[2] = add_node(cache, demand.care);
    return !cache->failed && ARRAY_PUSH(&cache->nodes, roots);
}

static Terms *fresh_scratch(ObligationCache *cache) {
    terms_clear(cache->scratch);
    terms_set_folding(cache->scratch, false);
    return cache->scratch;
}

static Term disagreement(Terms *terms, Term wanted, Term actual, Term care) {
    Term equal = term_eq(terms, term_and(terms, wanted, care), term_and(terms, actual, care));
    return term_not(terms, equal);
}

static bool ask(ObligationCache *cache, Solver *solver, Term violation, Budget *budget, bool *holds,
                Error *error) {
    bool satisfiable;
    if (!terms_complete(cache->scratch, error) ||
        !solver_check(solver, cache->scratch, violation, budget, &satisfiable, error))
        return false;
    *holds = !satisfiable;
    return true;
}

static bool ask_about_shape(ObligationCache *cache, Solver *solver, Budget *budget, bool *holds,
                            Error *error) {
    Terms *terms = fresh_scratch(cache);
    if (!ARRAY_RESERVE(&cache->rebuilt, cache->nodes.count))
        return FAIL_OUT_OF_MEMORY(error);
    Term *rebuilt = cache->rebuilt.items, argument[3] = {0};
    rebuilt[0] = NO_TERM;
    for (size_t i = 0; i < cache->nodes.count; i++) {
        const ShapeNode *node = &cache->nodes.items[i];
        for (unsigned j = 0; j < 3; j++)
            argument[j] = rebuilt[node->argument[j]];
        TermNode operation = {
            .value = node->value, .kind = (uint8_t)node->kind, .width = (uint8_t)node->width};
        if (i + 1 < cache->nodes.count)
            rebuilt[i + 1] = term_rebuild(terms, operation, argument);
    }
    Term violation = disagreement(terms, argument[0], argument[1], argument[2]);
    return ask(cache, solver, violation, budget, holds, error);
}

static bool decide_shape(ObligationCache *cache, Solver *solver, Budget *budget,
                         CachedAnswer *state, Error *error) {
    size_t size = cache->nodes.count * sizeof(ShapeNode);
    uint32_t shape;
    *state = CACHED_UNASKED;
    if (!key_table_find(&cache->shapes, cache->nodes.items, size, &shape)) {
        if (!solver)
            return true;
        bool holds;
        if (!ask_about_shape(cache, solver, budget, &holds, error))
            return false;
        if (cache->shapes.bytes.count > MAX_STORED_NODES * sizeof(ShapeNode))
            key_table_clear(&cache->shapes);
        if (!ARRAY_RESERVE(&cache->holds, cache->shapes.count + 1) ||
            !key_table_add(&cache->shapes, cache->nodes.items, size, &shape))
            return FAIL_OUT_OF_MEMORY(error);
        cache->holds.items[shape] = holds;
    }
    *state = cache->holds.items[shape] ? CACHED_HOLDS : CACHED_FAILS;
    return true;
}

// Nearly every lane has one of two shapes: both sides are the same term, or nothing is demanded.
static bool decide_identity(ObligationCache *cache, Solver *solver, Budget *budget,
                            CachedAnswer *state, Error *error) {
    if (!cache->identity_proved && solver) {
        Terms *terms = fresh_scratch(cache);
        Term x = term_variable(terms, 64, 0), y = term_variable(terms, 64, 1);
        Term violation = term_or(terms, disagreement(terms, x, x, y),
                                 disagreement(terms, x, y, term_constant(terms, 64, 0)));
        if (!ask(cache, solver, violation, budget, &cache->identity_proved, error))
            return false;
    }
    *state = cache->identity_proved ? CACHED_HOLDS : solver ? CACHED_FAILS : CACHED_UNASKED;
    return true;
}

// The subterms that both sides share become variables first, which leaves a far smaller problem.
bool obligation_cache_decide(ObligationCache *cache, Solver *solver, const Terms *terms,
                             Demand demand, Budget *budget, CachedAnswer *state, Error *error) {
    if (demand.wanted == demand.actual || term_is(terms, demand.care, 0))
        return decide_identity(cache, solver, budget, state, error);
    cache->terms = terms;
    term_map_clear(&cache->in_wanted);
    term_map_clear(&cache->in_actual);
    term_visit(terms, demand.wanted, &cache->in_wanted, NULL, NULL);
    term_visit(terms, demand.actual, &cache->in_actual, NULL, NULL);
    for (SharedCut cut = SHARED_ALL;; cut++) {
        if (cache->in_wanted.failed || cache->in_actual.failed || !take_shape(cache, demand, cut))
            return FAIL_OUT_OF_MEMORY(error);
        if (!decide_shape(cache, solver, budget, state, error))
            return false;
        if (*state != CACHED_FAILS || !cache->any_cut)
            return true;
    }
}
