// Conditions on pointers alone, such as a compiler's check that two buffers are far enough apart.
//
// Merging the paths from such a branch would leave every loop counter and every overlap in doubt.
// So each side becomes a case of its own, which knows the distances that it rules out.
#ifndef VSHUF_SEMANTICS_SPEC_RELATIONS_H
#define VSHUF_SEMANTICS_SPEC_RELATIONS_H

#include "semantics/spec/spec.h"
#include "semantics/term/rewrite.h"

enum { MAX_RELATIONS = 6 };

// What a case assumes. It outlives the pool of any one case, so it has its own.
typedef struct {
    Terms *terms;
    Term condition[MAX_RELATIONS];
    bool holds[MAX_RELATIONS];
    unsigned count;
} Relations;

// The same in the pool of the current case. Empty when zeroed.
typedef struct {
    Term condition[MAX_RELATIONS], all;
    TermMap allowed, seen, done;
} CaseRelations;

void case_relations_free(CaseRelations *relations);

// Once the source is read, as its parameters must be known.
void relations_require(Spec *spec);

// Whether the condition mentions several pointer parameters, and nothing else.
bool is_relation(const Spec *spec, Term condition);

// Whether the case decides a relation, and which way.
bool relations_decide(const Spec *spec, Term condition, bool *holds);

// False only if the case rules out that a - b is `gap`. `test` is the term for that.
bool relations_allow(const Spec *spec, Term a, Term b, Term gap, Term test);

#endif
