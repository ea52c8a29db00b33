// A register's or memory operand's contents, as one term per byte, lowest first.
#ifndef VSHUF_SEMANTICS_TERM_VECTOR_H
#define VSHUF_SEMANTICS_TERM_VECTOR_H

#include "semantics/term/term.h"

enum { VECTOR_MAX_BYTES = 64 };

typedef struct {
    unsigned size;               // in bytes
    Term byte[VECTOR_MAX_BYTES]; // zeros from `size` on
} Vector;

Vector vector_zero(Terms *terms, unsigned size);
Vector vector_constant(Terms *terms, const uint8_t *bytes, unsigned size);

// Byte i is the variable first_name + i.
Vector vector_variables(Terms *terms, uint64_t first_name, unsigned size);

// The bytes of a term that is whole bytes wide.
Vector vector_of_term(Terms *terms, Term term);

// Lanes are 8, 16, 32 or 64 bits wide.
Term vector_lane(Terms *terms, const Vector *vector, unsigned lane_bits, unsigned lane);
void vector_set_lane(Terms *terms, Vector *vector, unsigned lane, Term value);

#endif
