// Asks Z3 whether a condition over terms can hold, and reads the model.
#ifndef VSHUF_SOLVER_SMT_Z3_BRIDGE_H
#define VSHUF_SOLVER_SMT_Z3_BRIDGE_H

#include "semantics/term/term.h"
#include "support/budget.h"
#include "support/error.h"

// For one thread at a time.
typedef struct Solver Solver;

Solver *solver_new(Error *error);
void solver_free(Solver *solver);

// Fails with ERROR_TIMEOUT once the budget's clock runs out.
bool solver_check(Solver *solver, const Terms *terms, Term condition, Budget *budget,
                  bool *satisfiable, Error *error);

// False if memory or Z3 has failed since this was last asked. So a caller that only takes a hint
// from a check need not pass its error on.
bool solver_is_sound(Solver *solver, Error *error);

// After a satisfiable check: the model's value of a variable or application. False for one that
// the condition does not contain, which may have any value.
bool solver_value(Solver *solver, Term term, uint64_t *value);

#endif
