// What the files that call Z3 share: contexts that report errors, and checks within a budget.
#ifndef VSHUF_SOLVER_SMT_Z3_CONTEXT_H
#define VSHUF_SOLVER_SMT_Z3_CONTEXT_H

#include "support/budget.h"
#include "support/error.h"

#include <z3.h>

// Z3 crashes if memory runs out while it sets itself up or builds expressions, so ask this first.
bool z3_has_room(Error *error);

// Expressions live until Z3_del_context; solvers, models and the like need their inc_ref. Errors
// do not exit: a call that fails returns NULL, and z3_succeeded tells why.
Z3_context z3_open(Error *error);

// False, with an error of that kind, if the last call failed. Clears Z3's error.
bool z3_succeeded(Z3_context context, ErrorKind kind, Error *error);

// Only the budget's clock counts. Fails with ERROR_TIMEOUT once that runs out, ERROR_SYSTEM if
// memory does, and ERROR_UNSUPPORTED if Z3 gives up for another reason.
bool z3_check(Z3_context context, Z3_solver solver, Budget *budget, bool *satisfiable,
              Error *error);

#endif
