// Which part of which input a term copies, or which constant it is.
#ifndef VSHUF_SEMANTICS_TERM_ORIGIN_H
#define VSHUF_SEMANTICS_TERM_ORIGIN_H

#include "semantics/term/term.h"

typedef enum {
    ORIGIN_ANY, // nothing is known or asked of it, so it goes with any neighbour
    ORIGIN_INPUT,
    ORIGIN_CONSTANT,
    ORIGIN_UNDEFINED,
    ORIGIN_COMPUTED, // depends on the inputs, but is no copy
    ORIGIN_MIXED,    // only of a lane, whose parts have different origins
} OriginKind;

// Of a bit, a byte or a lane.
typedef struct {
    OriginKind kind;
    unsigned input; // as the tracer numbers them
    uint64_t value; // the constant, or the position in the input, in units of that size
} Origin;

typedef struct {
    const Terms *terms;
    void *context;
    // Names unit `position` of a variable or an applied function.
    Origin (*leaf)(void *context, Term leaf, unsigned position);
    // Optional. Gives a condition's value, if it is known, so that the choice is followed.
    bool (*decide)(void *context, Term condition, uint64_t *value);
} OriginTracer;

// Of the `width` bits of a term from `low` up.
Origin origin_trace(const OriginTracer *tracer, Term term, unsigned low, unsigned width);

// Adds unit `at` of a lane, `width` bits wide. Start from zeros; the position is then unit 0's.
void origin_join(Origin *lane, Origin part, unsigned at, unsigned width);

// Of a lane of `size` bytes, of which the first `count` are given.
Origin origin_of_lane(const Origin *bytes, unsigned count, unsigned size);

#endif
