// Walks over terms: substitution, evaluation, and visiting each node once.
#include "semantics/term/rewrite.h"

#include <string.h>

void term_map_clear(TermMap *map) {
    if (++map->round == 0)
        map->notes.count = 0;
    map->failed = false;
}

void term_map_free(TermMap *map) {
    free(map->notes.items);
    *map = (TermMap){0};
}

void term_map_set(TermMap *map, Term term, uint32_t value) {
    if (term >= map->notes.count) {
        if (!ARRAY_RESERVE(&map->notes, (size_t)term + 1)) {
            map->failed = true;
            return;
        }
        memset(map->notes.items + map->notes.count, 0,
               (map->notes.capacity - map->notes.count) * sizeof *map->notes.items);
        map->notes.count = map->notes.capacity;
    }
    map->notes.items[term] = (TermNote){map->round, value};
}

Term term_rewrite(Terms *terms, Term term, TermMap *done, Replacer *replace, void *context) {
    Term result = term_map_get(done, term);
    if (result != NO_TERM)
        return result;
    if (term == NO_TERM || done->failed)
        return term;
    TermNode node = term_node(terms, term);
    Term argument[3] = {term_rewrite(terms, node.argument[0], done, replace, context)};
    if (node.kind == TERM_ITE && term_node(terms, argument[0]).kind == TERM_CONSTANT) {
        Term taken = node.argument[term_is(terms, argument[0], 1) ? 1 : 2];
        result = term_rewrite(terms, taken, done, replace, context);
    } else {
        for (unsigned i = 1; i < 3; i++)
            argument[i] = term_rewrite(terms, node.argument[i], done, replace, context);
        bool same = memcmp(argument, node.argument, sizeof argument) == 0;
        result = same ? term : term_rebuild(terms, node, argument);
        if (replace && (node.kind == TERM_VARIABLE || node.kind == TERM_APPLY))
            result = replace(context, term, result);
    }
    term_map_set(done, term, result);
    return result;
}

void term_visit(const Terms *terms, Term term, TermMap *seen, Visitor *visit, void *context) {
    if (term == NO_TERM || term_map_get(seen, term) || seen->failed)
        return;
    term_map_set(seen, term, 1);
    TermNode node = term_node(terms, term);
    for (unsigned i = 0; i < 3; i++)
        term_visit(terms, node.argument[i], seen, visit, context);
    if (visit)
        visit(context, term, node);
}

Term term_any(Terms *terms, const Term *conditions, size_t count) {
    if (count <= 1)
        return count ? conditions[0] : term_constant(terms, 1, 0);
    Term first = term_any(terms, conditions, count / 2);
    return term_or(terms, first, term_any(terms, conditions + count / 2, count - count / 2));
}
