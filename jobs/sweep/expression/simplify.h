// Proposes simpler forms of an expression, for reducing a failure.
#ifndef VSHUF_JOBS_SWEEP_EXPRESSION_SIMPLIFY_H
#define VSHUF_JOBS_SWEEP_EXPRESSION_SIMPLIFY_H

#include "jobs/sweep/expression/expression.h"
#include "support/array.h"

typedef ARRAY(CaseExpression) CaseExpressions;

// Appends them, the shortest first. They mean something else, and taking one again and again comes
// to an end. False when memory runs out.
bool expression_simplify(const CaseExpression *expression, CaseExpressions *simpler);

#endif
