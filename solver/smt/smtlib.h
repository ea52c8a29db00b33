// Writes terms as SMT-LIB text. Conditions are bit-vectors of width 1 there too.
#ifndef VSHUF_SOLVER_SMT_SMTLIB_H
#define VSHUF_SOLVER_SMT_SMTLIB_H

#include "semantics/term/term.h"

#include <stdio.h>

// Writes the symbol for a TERM_VARIABLE or TERM_APPLY node. `t` and digits is reserved.
typedef void SmtlibNamer(FILE *out, TermNode node, const void *context);

// These are false when memory runs out; the caller checks the stream. `namer` may be NULL.

// One expression, with a `let` for each shared subterm.
bool smtlib_write_term(FILE *out, const Terms *terms, Term term, SmtlibNamer *namer,
                       const void *context);

// A declaration for each variable and function in the term.
bool smtlib_write_declarations(FILE *out, const Terms *terms, Term term, SmtlibNamer *namer,
                               const void *context);

#endif
