// A guard is the condition under which a path is taken.
//
// Guards are kept as decision diagrams over the branch conditions, newest on top. So when the paths
// from a branch meet again, their guards join into the very term that stood before it. Any 1-bit
// term may be passed; past a fixed effort the result is still right, only not canonical.
#ifndef VSHUF_SEMANTICS_CONTROL_GUARD_H
#define VSHUF_SEMANTICS_CONTROL_GUARD_H

#include "semantics/term/term.h"

Term guard_and(Terms *terms, Term a, Term b);
Term guard_or(Terms *terms, Term a, Term b);

// A simpler condition that is the same wherever the guard holds.
Term guard_given(Terms *terms, Term condition, Term guard);

// The same for a value of any width that guards choose.
Term guard_resolve(Terms *terms, Term value, Term guard);

// How many conditions lie along one way through the guard.
unsigned guard_depth(const Terms *terms, Term guard);

#endif
