// The normal form of integer arithmetic: a term's value as a sum in which the order of additions,
// the width of lanes and the spelling of a clamp leave no trace. docs/internals/normal-form.md
// has the method.
#ifndef VSHUF_SEMANTICS_NORMAL_NORMAL_H
#define VSHUF_SEMANTICS_NORMAL_NORMAL_H

#include "semantics/normal/sums.h"
#include "semantics/term/rewrite.h"
#include "support/budget.h"

// What is known of a term, modulo 2^width. If there is a condition, the term is also a choice.
typedef struct {
    Sum value;
    Sum condition, then, otherwise;
} Meaning;

// Empty when zeroed.
typedef struct {
    Sums sums;
    Terms *terms;
    TermMap position; // 1 + an index in `meanings`
    ARRAY(Meaning) meanings;
    ARRAY(Term) pending;
    TermMap origin; // for a piece of a choice, the extract that asked for it
    KeyTable functions;
    bool lacking; // the meaning of some argument
} NormalForms;

// Forgets all forms, and turns to a pool as it is now. False if memory ran out.
bool normal_forms_start(NormalForms *forms, Terms *terms);
void normal_forms_free(NormalForms *forms);

// Since the start. The forms are still right then, but may fail to show an equality.
bool normal_forms_lacked_memory(const NormalForms *forms);

// A sum that is congruent to the term modulo 2^width, on all inputs within the stated bounds.
// NO_SUM if memory or the budget ran out.
Sum normal_form(NormalForms *forms, Term term, Budget *budget);

#endif
