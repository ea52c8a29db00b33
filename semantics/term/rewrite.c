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
    free(map->path.items);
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

static void descend(TermMap *map, Term term) {
    if (term != NO_TERM && !term_map_get(map, term))
        map->failed |= !ARRAY_PUSH(&map->path, (TermStep){term, 0});
}

// The only branch that a choice has left once its condition is rewritten, or NO_TERM.
static Term branch_taken(const Terms *terms, const TermMap *done, TermNode node) {
    if (node.kind != TERM_ITE)
        return NO_TERM;
    TermNode condition = term_node(terms, term_map_get(done, node.argument[0]));
    return condition.kind == TERM_CONSTANT ? node.argument[condition.value ? 1 : 2] : NO_TERM;
}

static Term rewrite_node(Terms *terms, Term term, TermMap *done, Replacer *replace, void *context) {
    TermNode node = term_node(terms, term);
    Term taken = branch_taken(terms, done, node), argument[3];
    if (taken != NO_TERM)
        return term_map_get(done, taken);
    for (unsigned i = 0; i < 3; i++)
        argument[i] = node.argument[i] == NO_TERM ? NO_TERM : term_map_get(done, node.argument[i]);
    bool same = memcmp(argument, node.argument, sizeof argument) == 0;
    Term result = same ? term : term_rebuild(terms, node, argument);
    bool is_leaf = node.kind == TERM_VARIABLE || node.kind == TERM_APPLY;
    return replace && is_leaf ? replace(context, term, result) : result;
}

static void end_walk(const Terms *terms, TermMap *map, size_t base, uint64_t steps) {
    map->path.count = base;
    if (map->failed)
        terms_lack_memory(terms);
    terms_spend(terms, steps);
}

// A callback may start another walk with the same map, so each keeps to its own part of the path.
Term term_rewrite(Terms *terms, Term term, TermMap *done, Replacer *replace, void *context) {
    size_t base = done->path.count;
    uint64_t steps = 0;
    for (descend(done, term); done->path.count > base && !done->failed; steps++) {
        TermStep step = done->path.items[done->path.count - 1];
        TermNode node = term_node(terms, step.term);
        if (step.next < 3 && node.argument[step.next] != NO_TERM) {
            done->path.items[done->path.count - 1].next++;
            Term taken = step.next > 0 ? branch_taken(terms, done, node) : NO_TERM;
            descend(done, taken != NO_TERM ? taken : node.argument[step.next]);
        } else {
            done->path.count--;
            term_map_set(done, step.term, rewrite_node(terms, step.term, done, replace, context));
        }
    }
    end_walk(terms, done, base, steps);
    Term result = term_map_get(done, term);
    return result != NO_TERM ? result : term;
}

void term_visit(const Terms *terms, Term term, TermMap *seen, Visitor *visit, void *context) {
    size_t base = seen->path.count;
    uint64_t steps = 0;
    for (descend(seen, term); seen->path.count > base && !seen->failed; steps++) {
        TermStep step = seen->path.items[seen->path.count - 1];
        TermNode node = term_node(terms, step.term);
        if (step.next < 3 && node.argument[step.next] != NO_TERM) {
            seen->path.items[seen->path.count - 1].next++;
            descend(seen, node.argument[step.next]);
            continue;
        }
        seen->path.count--;
        term_map_set(seen, step.term, 1);
        if (visit)
            visit(context, step.term, node);
    }
    end_walk(terms, seen, base, steps);
}

typedef struct {
    Terms *to;
    TermMap copies;
} TermCopying;

static void copy_node(void *context, Term term, TermNode node) {
    TermCopying *copying = context;
    Term argument[3];
    for (unsigned i = 0; i < 3; i++)
        argument[i] = term_map_get(&copying->copies, node.argument[i]);
    if (!copying->copies.failed)
        term_map_set(&copying->copies, term, term_rebuild(copying->to, node, argument));
}

Term term_copy(Terms *to, const Terms *from, Term term) {
    TermCopying copying = {.to = to};
    TermMap seen = {0};
    term_visit(from, term, &seen, copy_node, &copying);
    Term copy = term_map_get(&copying.copies, term);
    term_map_free(&seen);
    term_map_free(&copying.copies);
    if (copy == NO_TERM)
        terms_lack_memory(to);
    return copy != NO_TERM ? copy : term_constant(to, term_width(from, term), 0);
}

Term term_any(Terms *terms, const Term *conditions, size_t count) {
    if (count <= 1)
        return count ? conditions[0] : term_constant(terms, 1, 0);
    Term first = term_any(terms, conditions, count / 2);
    return term_or(terms, first, term_any(terms, conditions + count / 2, count - count / 2));
}
