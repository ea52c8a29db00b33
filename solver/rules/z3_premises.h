// Finds the condition under which a claim demands anything.
#ifndef VSHUF_SOLVER_RULES_Z3_PREMISES_H
#define VSHUF_SOLVER_RULES_Z3_PREMISES_H

#include <stdbool.h>
#include <z3.h>

bool z3_is_operation(Z3_context z3, Z3_ast term, Z3_decl_kind kind);
Z3_ast z3_argument(Z3_context z3, Z3_ast term, unsigned index);

// The body of a function that a script has wrapped, or NULL if the term is something else.
Z3_ast z3_unwrapped(Z3_context z3, Z3_ast term);

// `true` for a claim without premises. The variables of a `forall` become fresh constants. NULL if
// memory runs out.
Z3_ast z3_premises(Z3_context z3, Z3_ast claim);

#endif
