// Shannon expansion over conditions. It is sound whatever term is expanded on, so the order of the
// conditions matters only to the size of the result.
#include "semantics/control/guard.h"

#include "support/array.h"

enum { MAX_EXPANSIONS = 400 };

typedef struct {
    Terms *terms;
    unsigned expansions;
} GuardSplit;

// The condition that is tested first, or NO_TERM for a constant.
static Term top_condition(const Terms *terms, Term guard) {
    TermNode node = term_node(terms, guard);
    if (node.kind == TERM_NOT)
        node = term_node(terms, guard = node.argument[0]);
    return node.kind == TERM_CONSTANT ? NO_TERM : node.kind == TERM_ITE ? node.argument[0] : guard;
}

static Term negated(Terms *terms, Term guard) {
    return term_folded(terms, term_not(terms, guard));
}

static Term cofactor(Terms *terms, Term guard, Term condition, bool holds) {
    if (top_condition(terms, guard) != condition)
        return guard;
    TermNode node = term_node(terms, guard);
    bool inverted = node.kind == TERM_NOT;
    if (inverted)
        node = term_node(terms, node.argument[0]);
    Term rest =
        node.kind == TERM_ITE ? node.argument[holds ? 1 : 2] : term_constant(terms, 1, holds);
    return inverted ? negated(terms, rest) : rest;
}

static Term decision(Terms *terms, Term condition, Term then, Term otherwise) {
    return term_folded(terms, term_ite(terms, condition, then, otherwise));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_EXPANSIONS
static Term combine(GuardSplit *expansion, TermKind kind, Term a, Term b) {
    Terms *terms = expansion->terms;
    Term first = top_condition(terms, a), second = top_condition(terms, b);
    if (!first || !second || a == b || expansion->expansions++ >= MAX_EXPANSIONS)
        return term_folded(terms, term_binary(terms, kind, a, b));
    Term top = MAXIMUM(first, second), side[2];
    for (int holds = 0; holds < 2; holds++)
        side[holds] = combine(expansion, kind, cofactor(terms, a, top, holds),
                              cofactor(terms, b, top, holds));
    return decision(terms, top, side[1], side[0]);
}

static Term combine_folded(Terms *terms, TermKind kind, Term a, Term b) {
    bool neutral = kind == TERM_AND;
    if (term_is(terms, a, neutral))
        return b;
    if (term_is(terms, b, neutral))
        return a;
    return combine(&(GuardSplit){terms, 0}, kind, term_folded(terms, a), term_folded(terms, b));
}

Term guard_and(Terms *terms, Term a, Term b) {
    return combine_folded(terms, TERM_AND, a, b);
}

Term guard_or(Terms *terms, Term a, Term b) {
    return combine_folded(terms, TERM_OR, a, b);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_EXPANSIONS
static Term restrict_to(GuardSplit *expansion, Term condition, Term guard) {
    Terms *terms = expansion->terms;
    Term own = top_condition(terms, condition), known = top_condition(terms, guard);
    if (!own || !known || expansion->expansions++ >= MAX_EXPANSIONS)
        return condition;
    if (condition == guard)
        return term_constant(terms, 1, 1);
    Term top = MAXIMUM(own, known), care[2], side[2];
    for (int holds = 0; holds < 2; holds++) {
        care[holds] = cofactor(terms, guard, top, holds);
        side[holds] = cofactor(terms, condition, top, holds);
    }
    for (int holds = 0; holds < 2; holds++)
        if (term_is(terms, care[!holds], 0))
            return restrict_to(expansion, side[holds], care[holds]);
    if (top != own)
        return restrict_to(expansion, condition, combine(expansion, TERM_OR, care[0], care[1]));
    Term otherwise = restrict_to(expansion, side[0], care[0]);
    return decision(terms, top, restrict_to(expansion, side[1], care[1]), otherwise);
}

Term guard_given(Terms *terms, Term condition, Term guard) {
    if (term_is(terms, guard, 1))
        return condition;
    return restrict_to(&(GuardSplit){terms, 0}, term_folded(terms, condition),
                       term_folded(terms, guard));
}

Term guard_resolve(Terms *terms, Term value, Term guard) {
    uint64_t holds;
    while (!term_is(terms, guard, 1)) {
        TermNode node = term_node(terms, term_folded(terms, value));
        if (node.kind != TERM_ITE ||
            !term_value(terms, guard_given(terms, node.argument[0], guard), &holds))
            break;
        value = node.argument[holds ? 1 : 2];
    }
    return value;
}

unsigned guard_depth(const Terms *terms, Term guard) {
    unsigned depth = 0;
    for (guard = term_folded(terms, guard); top_condition(terms, guard); depth++) {
        TermNode node = term_node(terms, guard);
        if (node.kind == TERM_NOT)
            node = term_node(terms, node.argument[0]);
        if (node.kind != TERM_ITE)
            return depth + 1;
        bool first_is_deeper =
            term_node(terms, node.argument[1]).depth > term_node(terms, node.argument[2]).depth ||
            !top_condition(terms, node.argument[2]);
        guard = node.argument[first_is_deeper ? 1 : 2];
    }
    return depth;
}
