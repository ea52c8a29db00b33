// Finds the inner values that the two sides of a demand compute in different ways, and makes them
// one term. What follows such a value is then often spelled alike on both sides.
#ifndef VSHUF_SOLVER_PROVE_EQUAL_PARTS_H
#define VSHUF_SOLVER_PROVE_EQUAL_PARTS_H

#include "solver/prove/obligation_cache.h"
#include "solver/prove/sampler.h"

// Must be true only if the two are equal on all inputs that matter.
typedef bool EqualityJudge(void *context, Term wanted, Term actual);

typedef struct {
    Term term, merged;
    uint64_t signature; // of its values on the samples
    bool varies;
} ComparedPart;

// Empty when zeroed. Only keeps its memory from one call to the next.
typedef struct {
    TermMap position;
    ARRAY(SampledNode) nodes;
    ARRAY(ComparedPart) parts;
} EqualParts;

void equal_parts_free(EqualParts *parts);

// A term equal to `demand.actual`, with parts of `demand.wanted` in place of its own. Samples only
// suggest a pair; the judge decides. A large demand is left as it is.
Term equal_parts_merge(EqualParts *parts, Terms *terms, Demand demand, EqualityJudge *judge,
                       void *context);

#endif
