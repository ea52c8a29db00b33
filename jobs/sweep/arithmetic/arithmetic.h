// Draws functions of integer arithmetic: the idioms that back ends match, and near misses of them.
#ifndef VSHUF_JOBS_SWEEP_ARITHMETIC_ARITHMETIC_H
#define VSHUF_JOBS_SWEEP_ARITHMETIC_ARITHMETIC_H

#include "jobs/sweep/case.h"

typedef struct {
    VectorType type; // of the inputs
    unsigned extras; // SweepExtra
    bool zeros;      // shuffles may have zero lanes
    SweepLanguage language;
} ArithmeticOptions;

// The case points to `expression`.
void case_of_arithmetic(SweepCase *sweep_case, CaseExpression *expression,
                        ArithmeticOptions options, uint64_t seed);

#endif
