// Finds the cheapest sequence for a bitwise function, with a proven lower bound.
#ifndef VSHUF_SOLVER_LOGIC_LOGIC_H
#define VSHUF_SOLVER_LOGIC_LOGIC_H

#include "semantics/goal/logic_function.h"
#include "solver/request.h"

// `effort` may be NULL. The answer has not been proved yet.
bool logic_synthesize(const LogicFunction *function, const SearchRules *rules,
                      const SearchEffort *effort, Answer *answer, Error *error);

#endif
