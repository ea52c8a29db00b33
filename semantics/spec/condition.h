// Settles branch conditions by linear forms and stated bounds.
#ifndef VSHUF_SEMANTICS_SPEC_CONDITION_H
#define VSHUF_SEMANTICS_SPEC_CONDITION_H

#include "semantics/term/term.h"

// A folded condition that is equal on all inputs within the stated bounds: a constant if it can be
// settled, and otherwise without what cancels. Two addresses within 2^40 of the same base are taken
// not to wrap around; if the result rests on that, `assumed_no_wrap` is set. It is never cleared.
// With NULL, nothing is assumed.
Term condition_simplify(Terms *terms, Term condition, bool *assumed_no_wrap);

#endif
