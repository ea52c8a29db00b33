// Walks over terms: substitution, evaluation, and visiting each node once.
#ifndef VSHUF_SEMANTICS_TERM_REWRITE_H
#define VSHUF_SEMANTICS_TERM_REWRITE_H

#include "semantics/term/term.h"
#include "support/array.h"

typedef struct {
    uint32_t round, value;
} TermNote;

typedef struct {
    Term term;
    uint32_t next; // argument
} TermStep;

// Notes a number for some terms, and forgets them all in constant time. Empty when zeroed.
typedef struct {
    ARRAY(TermNote) notes;
    ARRAY(TermStep) path; // of the walks that are under way
    uint32_t round;
    bool failed; // memory ran out, so a note was lost
} TermMap;

void term_map_clear(TermMap *map);
void term_map_free(TermMap *map);
void term_map_set(TermMap *map, Term term, uint32_t value);

// 0 for a term with no note.
static inline uint32_t term_map_get(const TermMap *map, Term term) {
    bool noted = term < map->notes.count && map->notes.items[term].round == map->round;
    return noted ? map->notes.items[term].value : 0;
}

// Gives what replaces a variable, or an application whose arguments are now `rewritten`'s.
typedef Term Replacer(void *context, Term original, Term rewritten);

// `done` holds the terms rewritten so far, and may start with replacements of its own. `replace`
// may be NULL. A choice whose condition becomes constant has only one branch rewritten.
Term term_rewrite(Terms *terms, Term term, TermMap *done, Replacer *replace, void *context);

typedef void Visitor(void *context, Term term, TermNode node);

// Visits each node that is not in `seen` yet, arguments first. `visit` may be NULL.
void term_visit(const Terms *terms, Term term, TermMap *seen, Visitor *visit, void *context);

// The same term in another pool.
Term term_copy(Terms *to, const Terms *from, Term term);

// The OR of any number of conditions, as a shallow tree.
Term term_any(Terms *terms, const Term *conditions, size_t count);

#endif
