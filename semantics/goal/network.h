// Transposes and interleaves: the element permutation that each names, and its Network.
#ifndef VSHUF_SEMANTICS_GOAL_NETWORK_H
#define VSHUF_SEMANTICS_GOAL_NETWORK_H

#include "semantics/goal/mask.h"
#include "semantics/x86/isa.h"

typedef enum { SHAPE_TRANSPOSE, SHAPE_INTERLEAVE, SHAPE_DEINTERLEAVE } ShapeKind;

// Every shape is a transpose: out[c * rows + r] = in[r * columns + c]. Interleaving N vectors has N
// rows, and deinterleaving has N columns.
typedef struct {
    ShapeKind kind;
    VectorType type; // as the user gave it; one lane stands for a bare element type
    unsigned rows, columns;
} Shape;

enum { SHAPE_MAX_BYTES = 4096, SHAPE_MAX_WAYS = 8, SHAPE_NAME_SIZE = 32 };

// `size` is as typed: "RxC" for a transpose, else N.
bool shape_parse(ShapeKind kind, const char *size, VectorType type, Shape *shape, Error *error);

// "transpose 4x8", "deinterleave 3".
void shape_name(const Shape *shape, char name[SHAPE_NAME_SIZE]);

static inline unsigned shape_elements(const Shape *shape) {
    return shape->rows * shape->columns;
}

static inline unsigned shape_bytes(const Shape *shape) {
    return shape_elements(shape) * shape->type.lane_bits / 8;
}

// The input element that an output element copies.
static inline unsigned shape_source(const Shape *shape, unsigned output) {
    return output % shape->rows * shape->columns + output / shape->rows;
}

// The shape in vectors: the user's if the level has them, or else the widest that the level can
// shuffle and that tile the buffer. If none tiles it, the last vector overlaps the one before.
bool shape_network(const Shape *shape, Isa isa, Network *network, Error *error);

// The bytes by which the last vector of each buffer is moved back.
static inline unsigned shape_overlap(const Shape *shape, const Network *network) {
    return network->input_count * type_bytes(network->type) - shape_bytes(shape);
}

#endif
