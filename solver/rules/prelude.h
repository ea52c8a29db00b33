// The SMT-LIB definitions that rules are written with: instructions, masks and shufflevector.
#ifndef VSHUF_SOLVER_RULES_PRELUDE_H
#define VSHUF_SOLVER_RULES_PRELUDE_H

#include "support/buffer.h"
#include "support/error.h"

// Appends the definition of each name that `text` uses, and of what those use, one to a line and
// in an order that a solver can read. `text` has no comments or strings.
bool prelude_for_text(const char *text, Buffer *prelude, Error *error);

// Appends every name to `names`, one to a line, with its parameters if `signatures` is set. With a
// `stem`, such as "vpermps", only the names that are the stem or go on from it with a dot.
bool prelude_list(const char *stem, bool signatures, Buffer *names, Error *error);

#endif
