// Transposes and interleaves: the element permutation that each names, and its Kernel.
#ifndef VSHUF_SEMANTICS_GOAL_NETWORK_H
#define VSHUF_SEMANTICS_GOAL_NETWORK_H

#include "semantics/goal/kernel.h"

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

// Its vectors are the user's if the level has them, or else the widest that the level can shuffle
// and, if any do, that tile the buffer.
bool shape_kernel(const Shape *shape, Isa isa, Kernel *kernel, Error *error);

#endif
