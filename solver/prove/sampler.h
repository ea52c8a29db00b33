// Evaluates a run's obligations on seeded inputs, without making terms.
#ifndef VSHUF_SOLVER_PROVE_SAMPLER_H
#define VSHUF_SOLVER_PROVE_SAMPLER_H

#include "solver/prove/evidence/valuation.h"

// A node whose arguments are positions in a list, where 0 holds zero.
typedef struct {
    uint64_t value;
    uint32_t argument[3];
    uint8_t kind, width, argument_width;
} SampledNode;

// `position` has those of the term's arguments. A variable's value is its term.
SampledNode sampled_node(const Terms *terms, Term term, const TermMap *position);

// Of anything but a variable, and not yet cut to its width. A function gives arbitrary values.
uint64_t sampled_value(const SampledNode *node, const uint64_t *values);

// Empty when zeroed. Serves one run.
typedef struct {
    ARRAY(SampledNode) nodes; // arguments first
    uint64_t *values;
    uint32_t assumed, violated;       // positions
    uint64_t tried, agreed, differed; // inputs outside the source's domain are only tried
    uint64_t work;                    // nodes evaluated
} Sampler;

// Resets the valuation to the next seed, and tells whether an obligation seems to fail on it. Float
// functions get arbitrary values, so the caller must confirm that. So it must if memory ran out.
bool sampler_next_differs(Sampler *sampler, const SymbolicRun *run, Valuation *valuation);

void sampler_free(Sampler *sampler);

#endif
