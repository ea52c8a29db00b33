// Applies the meanings of a Program's steps to terms, with no registers or encodings involved.
#ifndef VSHUF_SEMANTICS_PROGRAM_EVALUATE_H
#define VSHUF_SEMANTICS_PROGRAM_EVALUATE_H

#include "semantics/program/program.h"
#include "semantics/term/vector.h"

// The value of any step but an input, given those of the steps before it. A byte that is
// loaded is the variable that its position names.
Vector step_run(Terms *terms, const Step *step, const Vector *values);

// False when memory runs out.
bool program_run(Terms *terms, const Program *program, const Vector *inputs, Vector *outputs);

#endif
