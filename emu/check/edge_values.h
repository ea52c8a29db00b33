// Random operand values that favour the edges where definitions go wrong.
#ifndef VSHUF_EMU_CHECK_EDGE_VALUES_H
#define VSHUF_EMU_CHECK_EDGE_VALUES_H

#include "semantics/term/vector.h"
#include "support/random.h"

typedef enum {
    VALUES_UNIFORM,
    VALUES_INTEGER_EDGES, // zero, all ones, sign bits, and the limits of narrower types
    VALUES_COUNTS,        // shift counts and indices, in and just out of range
    VALUES_FLOAT_EDGES,   // zeros, infinities, denormals, quiet and signalling NaNs
    VALUES_PLAIN_FLOATS,  // of like size, with ties for rounding
    VALUE_KINDS,
} EdgeKind;

void edge_vector(Random *random, EdgeKind kind, unsigned lane_bits,
                 uint8_t bytes[VECTOR_MAX_BYTES]);

uint64_t edge_lane(Random *random, EdgeKind kind, unsigned bits);

// Mostly uniform; otherwise empty, full, a run from either end, or one lane.
uint64_t edge_mask(Random *random);

static inline bool one_in(Random *random, unsigned count) {
    return random_below(random, count) == 0;
}

#endif
