// Integer quotients and remainders, shared by div, idiv and the IR reader.
#ifndef VSHUF_SEMANTICS_ARITHMETIC_DIVISION_H
#define VSHUF_SEMANTICS_ARITHMETIC_DIVISION_H

#include "semantics/term/term.h"

typedef struct {
    Term quotient, remainder;
    Term fails; // the divisor is zero, or the quotient does not fit; then the others mean nothing
} Divided;

Divided term_divide(Terms *terms, Term a, Term b, bool is_signed);

// Of the dividend high:low, which is twice as wide as the divisor.
Divided term_divide_pair(Terms *terms, Term high, Term low, Term b, bool is_signed);

#endif
