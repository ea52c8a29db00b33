// Finds the float arithmetic that is exact on whole numbers, as compilers use it to convert
// unsigned integers.
#ifndef VSHUF_SEMANTICS_ARITHMETIC_FLOAT_WHOLE_H
#define VSHUF_SEMANTICS_ARITHMETIC_FLOAT_WHOLE_H

#include "semantics/term/term.h"

// If two floats of 32 or 64 bits hold separate fields of one integer, and biases that cancel, then
// that integer, unsigned in 64 bits: their exact sum. Else NO_TERM.
Term float_whole_sum(Terms *terms, Term a, Term b);

// minuend - 2^power, which is exact, and below 2^power, where the minuend has that exponent.
typedef struct {
    Term minuend, is_exact;
    unsigned power; // 31 or 63, which are what conversions use
} ExactDifference;

bool float_exact_difference(Terms *terms, Term a, ExactDifference *difference);

#endif
