// Random arithmetic over a few bounded variables, and its value by plain C.
#ifndef VSHUF_TESTS_HELPERS_RANDOM_TERM_H
#define VSHUF_TESTS_HELPERS_RANDOM_TERM_H

#include "semantics/term/linear.h"
#include "support/random.h"

enum { RANDOM_VARIABLES = 3, RANDOM_TERMS = 40 };

typedef struct {
    Terms *terms;
    Random random;
    unsigned unit; // widths are 1, 2, 4 or 8 times this
    Term first;    // the terms below are the constants that every pool has
    TermBounds bounds[RANDOM_VARIABLES];
    Term term[RANDOM_TERMS];
    ARRAY(uint64_t) values; // of every term in the pool
} RandomTerms;

// Clears the pool and fills it anew. With a unit of 1, the variables have 9 bits in all.
void random_terms_fill(RandomTerms *sample, unsigned unit);

// Evaluates the whole pool on inputs within the bounds. With a unit of 1 they are the `number`th of
// all, and this is false past the last; otherwise they are drawn, and it is false from 24 on.
bool random_terms_evaluate(RandomTerms *sample, unsigned number);

void random_terms_free(RandomTerms *sample);

#endif
