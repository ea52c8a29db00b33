// Proves each distinct shape of obligation once.
#include "solver/shapes.h"

#include "semantics/rewrite.h"
#include "semantics/spec.h"
#include "support/random.h"

#include <string.h>

enum { BUCKETS = 1 << 12, MAX_STORED_NODES = 1 << 20 };

// Arguments are 1 + a position in the shape. There is no padding, so shapes compare as bytes.
typedef struct {
    uint64_t value;
    uint32_t argument[3];
    uint16_t kind, width;
} ShapeNode;

typedef struct LaneShape {
    struct LaneShape *next;
    uint64_t hash;
    bool holds;
    size_t count;
    ShapeNode node[]; // the last one only lists wanted, actual and care
} LaneShape;

struct Shapes {
    LaneShape *bucket[BUCKETS];
    size_t stored_nodes;
    bool identity_proved;

    // The shape being worked on.
    const Terms *terms;
    TermMap in_wanted, in_actual, position;
    bool cut_common, any_cut, failed;
    ARRAY(ShapeNode) nodes;
    ARRAY(Term) rebuilt;
    Terms *scratch;
};

Shapes *shapes_new(void) {
    Shapes *shapes = calloc(1, sizeof *shapes);
    if (shapes && (shapes->scratch = terms_new()))
        return shapes;
    free(shapes);
    return NULL;
}

static void forget_shapes(Shapes *shapes) {
    for (size_t i = 0; i < BUCKETS; i++) {
        while (shapes->bucket[i]) {
            LaneShape *shape = shapes->bucket[i];
            shapes->bucket[i] = shape->next;
            free(shape);
        }
    }
    shapes->stored_nodes = 0;
}

void shapes_free(Shapes *shapes) {
    if (!shapes)
        return;
    forget_shapes(shapes);
    term_map_free(&shapes->in_wanted);
    term_map_free(&shapes->in_actual);
    term_map_free(&shapes->position);
    free(shapes->nodes.items);
    free(shapes->rebuilt.items);
    terms_free(shapes->scratch);
    free(shapes);
}

static uint32_t add_node(Shapes *shapes, Term term) {
    uint32_t position = term_map_get(&shapes->position, term);
    if (position || term == NO_TERM || shapes->failed)
        return position;
    TermNode node = term_node(shapes->terms, term);
    ShapeNode copy = {.value = node.value, .kind = node.kind, .width = node.width};
    bool is_leaf =
        node.kind == TERM_VARIABLE || (node.kind == TERM_APPLY && node.value >= SPEC_MEMORY);
    bool is_cut = shapes->cut_common && !is_leaf && node.kind != TERM_CONSTANT &&
                  term_map_get(&shapes->in_wanted, term) && term_map_get(&shapes->in_actual, term);
    shapes->any_cut |= is_cut;
    if (is_leaf || is_cut)
        copy =
            (ShapeNode){.value = shapes->nodes.count, .kind = TERM_VARIABLE, .width = node.width};
    else
        for (unsigned i = 0; i < 3; i++)
            copy.argument[i] = add_node(shapes, node.argument[i]);
    shapes->failed |= !ARRAY_PUSH(&shapes->nodes, copy);
    term_map_set(&shapes->position, term, (uint32_t)shapes->nodes.count);
    shapes->failed |= shapes->position.failed;
    return (uint32_t)shapes->nodes.count;
}

static bool take_shape(Shapes *shapes, Demand demand, bool cut_common) {
    term_map_clear(&shapes->position);
    shapes->nodes.count = 0;
    shapes->cut_common = cut_common;
    shapes->any_cut = shapes->failed = false;
    ShapeNode roots = {0};
    roots.argument[0] = add_node(shapes, demand.wanted);
    roots.argument[1] = add_node(shapes, demand.actual);
    roots.argument[2] = add_node(shapes, demand.care);
    return !shapes->failed && ARRAY_PUSH(&shapes->nodes, roots);
}

static uint64_t hash_of_shape(const Shapes *shapes) {
    uint64_t hash = 0;
    for (size_t i = 0; i < shapes->nodes.count; i++) {
        const ShapeNode *node = &shapes->nodes.items[i];
        uint64_t links = node->argument[0] ^ (uint64_t)node->argument[1] << 16 ^
                         (uint64_t)node->argument[2] << 32 ^ (uint64_t)node->kind << 48 ^
                         (uint64_t)node->width << 56;
        hash = scramble(hash + links) + node->value;
    }
    return scramble(hash);
}

static Terms *fresh_scratch(Shapes *shapes) {
    terms_clear(shapes->scratch);
    terms_set_folding(shapes->scratch, false);
    return shapes->scratch;
}

static Term disagreement(Terms *terms, Term wanted, Term actual, Term care) {
    Term equal = term_eq(terms, term_and(terms, wanted, care), term_and(terms, actual, care));
    return term_not(terms, equal);
}

static bool ask(Shapes *shapes, Solver *solver, Term violation, double deadline, bool *holds,
                Error *error) {
    bool satisfiable;
    if (terms_failed(shapes->scratch))
        return FAIL(error, ERROR_UNSUPPORTED, "the function is too large or too deeply nested");
    if (!solver_check(solver, shapes->scratch, violation, deadline, &satisfiable, error))
        return false;
    *holds = !satisfiable;
    return true;
}

static bool ask_about_shape(Shapes *shapes, Solver *solver, double deadline, bool *holds,
                            Error *error) {
    Terms *terms = fresh_scratch(shapes);
    if (!ARRAY_RESERVE(&shapes->rebuilt, shapes->nodes.count))
        return FAIL_OUT_OF_MEMORY(error);
    Term *rebuilt = shapes->rebuilt.items, argument[3] = {0};
    rebuilt[0] = NO_TERM;
    for (size_t i = 0; i < shapes->nodes.count; i++) {
        const ShapeNode *node = &shapes->nodes.items[i];
        for (unsigned j = 0; j < 3; j++)
            argument[j] = rebuilt[node->argument[j]];
        TermNode operation = {
            .value = node->value, .kind = (uint8_t)node->kind, .width = (uint8_t)node->width};
        if (i + 1 < shapes->nodes.count)
            rebuilt[i + 1] = term_rebuild(terms, operation, argument);
    }
    Term violation = disagreement(terms, argument[0], argument[1], argument[2]);
    return ask(shapes, solver, violation, deadline, holds, error);
}

static bool decide_shape(Shapes *shapes, Solver *solver, double deadline, ShapeState *state,
                         Error *error) {
    uint64_t hash = hash_of_shape(shapes);
    size_t count = shapes->nodes.count, size = count * sizeof(ShapeNode);
    LaneShape *shape = shapes->bucket[hash % BUCKETS];
    while (shape && (shape->hash != hash || shape->count != count ||
                     memcmp(shape->node, shapes->nodes.items, size) != 0))
        shape = shape->next;
    if (!shape && solver) {
        bool holds;
        if (!ask_about_shape(shapes, solver, deadline, &holds, error))
            return false;
        if (shapes->stored_nodes > MAX_STORED_NODES)
            forget_shapes(shapes);
        if (!(shape = malloc(sizeof *shape + size)))
            return FAIL_OUT_OF_MEMORY(error);
        *shape = (LaneShape){shapes->bucket[hash % BUCKETS], hash, holds, count};
        memcpy(shape->node, shapes->nodes.items, size);
        shapes->bucket[hash % BUCKETS] = shape;
        shapes->stored_nodes += count;
    }
    *state = !shape ? SHAPE_UNASKED : shape->holds ? SHAPE_HOLDS : SHAPE_FAILS;
    return true;
}

// Nearly every lane has one of two shapes: both sides are the same term, or nothing is demanded.
static bool decide_identity(Shapes *shapes, Solver *solver, double deadline, ShapeState *state,
                            Error *error) {
    if (!shapes->identity_proved && solver) {
        Terms *terms = fresh_scratch(shapes);
        Term x = term_variable(terms, 64, 0), y = term_variable(terms, 64, 1);
        Term violation = term_or(terms, disagreement(terms, x, x, y),
                                 disagreement(terms, x, y, term_constant(terms, 64, 0)));
        if (!ask(shapes, solver, violation, deadline, &shapes->identity_proved, error))
            return false;
    }
    *state = shapes->identity_proved ? SHAPE_HOLDS : solver ? SHAPE_FAILS : SHAPE_UNASKED;
    return true;
}

// The subterms that both sides share become variables first, which leaves a far smaller problem.
bool shapes_decide(Shapes *shapes, Solver *solver, const Terms *terms, Demand demand,
                   double deadline, ShapeState *state, Error *error) {
    if (demand.wanted == demand.actual || term_is(terms, demand.care, 0))
        return decide_identity(shapes, solver, deadline, state, error);
    shapes->terms = terms;
    term_map_clear(&shapes->in_wanted);
    term_map_clear(&shapes->in_actual);
    term_visit(terms, demand.wanted, &shapes->in_wanted, NULL, NULL);
    term_visit(terms, demand.actual, &shapes->in_actual, NULL, NULL);
    for (bool cut_common = true;; cut_common = false) {
        if (!take_shape(shapes, demand, cut_common))
            return FAIL_OUT_OF_MEMORY(error);
        if (!decide_shape(shapes, solver, deadline, state, error))
            return false;
        if (*state != SHAPE_FAILS || !shapes->any_cut)
            return true;
    }
}
