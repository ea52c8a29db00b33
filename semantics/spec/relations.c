// Applies what a case assumes of the pointers.
#include "semantics/spec/relations.h"

#include "semantics/spec/condition.h"
#include "semantics/spec/exploration.h"

enum { ALLOWED = 1, RULED_OUT };

void case_relations_free(CaseRelations *relations) {
    term_map_free(&relations->allowed);
    term_map_free(&relations->seen);
    term_map_free(&relations->done);
}

// NULL if the case assumes none.
static CaseRelations *relations_of(const Spec *spec) {
    Terms *terms = spec->terms;
    const Relations *given = spec->exploration ? spec->exploration->relations : NULL;
    if (!given || given->count == 0)
        return NULL;
    CaseRelations *own = &spec->exploration->related;
    if (own->all)
        return own;
    own->all = term_constant(terms, 1, 1);
    for (unsigned i = 0; i < given->count; i++) {
        Term condition = term_folded(terms, term_copy(terms, given->terms, given->condition[i]));
        own->condition[i] = condition;
        own->all =
            term_and(terms, own->all, given->holds[i] ? condition : term_not(terms, condition));
    }
    own->all = term_folded(terms, own->all);
    return own;
}

void relations_require(Spec *spec) {
    const CaseRelations *relations = relations_of(spec);
    if (relations)
        spec_require(spec, relations->all);
}

typedef struct {
    const Terms *terms;
    unsigned pointers, others;
} VariableCount;

static void count_variable(void *context, Term term, TermNode node) {
    VariableCount *count = context;
    if (role_of(count->terms, term, NULL) == ROLE_POINTER)
        count->pointers++;
    else
        count->others += node.kind == TERM_VARIABLE || node.kind == TERM_APPLY;
}

bool is_relation(const Spec *spec, Term condition) {
    VariableCount count = {.terms = spec->terms};
    TermMap *seen = &spec->exploration->related.seen;
    term_map_clear(seen);
    term_visit(spec->terms, term_folded(spec->terms, condition), seen, count_variable, &count);
    return count.pointers > 1 && count.others == 0 && !seen->failed;
}

bool relations_decide(const Spec *spec, Term condition, bool *holds) {
    Terms *terms = spec->terms;
    const Exploration *exploration = spec->exploration;
    const CaseRelations *own = relations_of(spec);
    for (unsigned i = 0; own && i < exploration->relations->count; i++) {
        *holds = exploration->relations->holds[i];
        if (own->condition[i] == term_folded(terms, condition))
            return true;
    }
    return false;
}

typedef struct {
    Terms *terms;
    TermMap *settled;
    bool assumed_no_wrap;
} ComparisonSettling;

static void settle_comparison(void *context, Term term, TermNode node) {
    ComparisonSettling *settling = context;
    if (node.kind >= TERM_EQ && term_width(settling->terms, node.argument[0]) >= 32)
        term_map_set(settling->settled, term,
                     condition_simplify(settling->terms, term, &settling->assumed_no_wrap));
}

bool relations_allow(const Spec *spec, Term a, Term b, Term gap, Term test) {
    Terms *terms = spec->terms;
    CaseRelations *own = relations_of(spec);
    if (!own || term_width(terms, gap) != 64 || role_of(terms, a, NULL) != ROLE_POINTER ||
        role_of(terms, b, NULL) != ROLE_POINTER)
        return true;
    if (term_map_get(&own->allowed, test))
        return term_map_get(&own->allowed, test) == ALLOWED;
    term_map_clear(&own->done);
    term_map_set(&own->done, a, term_add(terms, b, gap));
    Term there = term_folded(terms, term_rewrite(terms, own->all, &own->done, NULL, NULL));
    ComparisonSettling settling = {terms, &own->done, false};
    term_map_clear(&own->done);
    term_map_clear(&own->seen);
    term_visit(terms, there, &own->seen, settle_comparison, &settling);
    bool is_allowed =
        !term_is(terms, term_rewrite(terms, there, &own->done, NULL, NULL), 0) || own->done.failed;
    spec->exploration->assumed_no_wrap |= !is_allowed && settling.assumed_no_wrap;
    term_map_set(&own->allowed, test, is_allowed ? ALLOWED : RULED_OUT);
    return is_allowed;
}
