// Spells a sum as a term, in as few bits as its ranges allow.
#ifndef VSHUF_SEMANTICS_NORMAL_SPELLING_H
#define VSHUF_SEMANTICS_NORMAL_SPELLING_H

#include "semantics/normal/sums.h"
#include "semantics/term/term.h"

typedef struct {
    Atom atom;
    bool is_variable; // its arguments are not looked at
} SpelledAtom;

typedef struct {
    Term value;    // congruent to the sum, for some values of the variables
    Term in_range; // which meet this
} SpelledSum;

// `atoms` lists, in rising order, all that the flat sum reaches without passing a variable.
// Variables that only ever appear in one combination become a single one. With every term variable
// zero, all are in range. False if memory ran out, or a value needs more than 64 bits.
bool sum_spell(Sums *sums, Sum sum, unsigned width, const SpelledAtom *atoms, size_t count,
               Terms *terms, SpelledSum *spelled);

#endif
