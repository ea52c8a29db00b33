// The types of arguments and results.
#ifndef VSHUF_SEMANTICS_CONVENTION_VALUE_TYPE_H
#define VSHUF_SEMANTICS_CONVENTION_VALUE_TYPE_H

#include <stdbool.h>

typedef enum { VALUE_INTEGER, VALUE_FLOAT, VALUE_BFLOAT, VALUE_POINTER } ValueKind;

typedef struct {
    ValueKind kind;
    unsigned lane_bits, lanes; // a scalar has one lane
    bool is_vector;
} ValueType;

static inline unsigned value_bytes(ValueType type) {
    return (type.lanes * type.lane_bits + 7) / 8;
}

#endif
