// Shuffles as users state them: vector types, masks, and networks of masks.
#ifndef VSHUF_SEMANTICS_GOAL_MASK_H
#define VSHUF_SEMANTICS_GOAL_MASK_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { ELEMENT_INTEGER, ELEMENT_FLOAT, ELEMENT_BFLOAT } ElementKind;

typedef struct {
    ElementKind kind;
    unsigned lane_bits, lanes;
} VectorType;

static inline unsigned type_bytes(VectorType type) {
    return type.lanes * type.lane_bits / 8;
}

enum { MASK_ANY = -1, MASK_ZERO = -2, MASK_CONSTANT = -3, MASK_MAX_LANES = 64 };

// Each lane is an index into the inputs laid end to end, or one of the first three above.
typedef struct {
    VectorType type;
    int16_t lane[MASK_MAX_LANES];
    uint8_t constant[MASK_MAX_LANES]; // the vector's bytes in MASK_CONSTANT lanes, and 0 elsewhere
} Mask;

enum { NETWORK_MAX_VECTORS = 64 };

// void f(const void *in, void *out): the buffers are disjoint arrays of vectors of one type, with
// no alignment, and output i is shuffled from all inputs by output[i].
typedef struct {
    VectorType type;
    unsigned input_count, output_count;
    Mask output[NETWORK_MAX_VECTORS];
} Network;

#endif
