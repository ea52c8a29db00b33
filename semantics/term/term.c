// The term constructors: each folds, and with folding off also records what was asked for.
#include "semantics/term/pool.h"

#include <assert.h>

TermNode term_node(const Terms *terms, Term term) {
    return terms->nodes.items[term];
}

unsigned term_width(const Terms *terms, Term term) {
    return terms->nodes.items[term].width;
}

Term term_folded(const Terms *terms, Term term) {
    return terms->nodes.items[term].folded;
}

bool term_value(const Terms *terms, Term term, uint64_t *value) {
    const TermNode *node = &terms->nodes.items[term_folded(terms, term)];
    *value = node->value;
    return node->kind == TERM_CONSTANT;
}

bool term_is(const Terms *terms, Term term, uint64_t value) {
    uint64_t actual;
    return term_value(terms, term, &actual) && actual == value;
}

Term term_constant(Terms *terms, unsigned width, uint64_t value) {
    assert(width >= 1 && width <= 64);
    return pool_constant(terms, width, value);
}

Term term_variable(Terms *terms, unsigned width, uint64_t name) {
    assert(width >= 1 && width <= 64);
    return pool_intern(terms,
                       (TermNode){.kind = TERM_VARIABLE, .width = (uint8_t)width, .value = name});
}

Term term_fresh(Terms *terms, unsigned width) {
    return term_variable(terms, width, TERM_FRESH_NAMES + terms->fresh_count++);
}

static Term as_asked(Terms *terms, Term folded, TermKind kind, uint64_t value, Term a, Term b,
                     Term c) {
    if (terms->folding)
        return folded;
    return pool_intern(terms, (TermNode){.kind = (uint8_t)kind,
                                         .width = (uint8_t)term_width(terms, folded),
                                         .value = value,
                                         .argument = {a, b, c},
                                         .folded = folded});
}

Term term_apply(Terms *terms, unsigned width, uint64_t function, Term a, Term b, Term c) {
    TermNode node = {
        .kind = TERM_APPLY,
        .width = (uint8_t)width,
        .value = function,
        .argument = {term_folded(terms, a), term_folded(terms, b), term_folded(terms, c)}};
    return as_asked(terms, pool_intern(terms, node), TERM_APPLY, function, a, b, c);
}

Term term_extract(Terms *terms, Term term, unsigned low, unsigned width) {
    assert(width >= 1 && low + width <= term_width(terms, term));
    if (width == term_width(terms, term))
        return term;
    Term folded = fold_extract(terms, term_folded(terms, term), low, width);
    return as_asked(terms, folded, TERM_EXTRACT, low, term, NO_TERM, NO_TERM);
}

Term term_concat(Terms *terms, Term high, Term low) {
    assert(term_width(terms, high) + term_width(terms, low) <= 64);
    Term folded = fold_concat(terms, term_folded(terms, high), term_folded(terms, low));
    return as_asked(terms, folded, TERM_CONCAT, 0, high, low, NO_TERM);
}

Term term_ite(Terms *terms, Term condition, Term then, Term otherwise) {
    assert(term_width(terms, condition) == 1);
    assert(term_width(terms, then) == term_width(terms, otherwise));
    Term folded = fold_ite(terms, term_folded(terms, condition), term_folded(terms, then),
                           term_folded(terms, otherwise));
    return as_asked(terms, folded, TERM_ITE, 0, condition, then, otherwise);
}

Term term_not(Terms *terms, Term term) {
    Term folded = fold_not(terms, term_folded(terms, term));
    return as_asked(terms, folded, TERM_NOT, 0, term, NO_TERM, NO_TERM);
}

Term term_binary(Terms *terms, TermKind kind, Term a, Term b) {
    assert(kind >= TERM_AND && term_width(terms, a) == term_width(terms, b));
    Term folded = fold_binary(terms, kind, term_folded(terms, a), term_folded(terms, b));
    return as_asked(terms, folded, kind, 0, a, b, NO_TERM);
}

Term term_rebuild(Terms *terms, TermNode node, const Term argument[3]) {
    switch (node.kind) {
    case TERM_CONSTANT:
        return term_constant(terms, node.width, node.value);
    case TERM_VARIABLE:
        return term_variable(terms, node.width, node.value);
    case TERM_APPLY:
        return term_apply(terms, node.width, node.value, argument[0], argument[1], argument[2]);
    case TERM_EXTRACT:
        return term_extract(terms, argument[0], (unsigned)node.value, node.width);
    case TERM_CONCAT:
        return term_concat(terms, argument[0], argument[1]);
    case TERM_ITE:
        return term_ite(terms, argument[0], argument[1], argument[2]);
    case TERM_NOT:
        return term_not(terms, argument[0]);
    default:
        return term_binary(terms, node.kind, argument[0], argument[1]);
    }
}
