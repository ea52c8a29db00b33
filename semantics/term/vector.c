// Converts between bytes and lanes.
#include "semantics/term/vector.h"

#include <assert.h>

Vector vector_zero(Terms *terms, unsigned size) {
    assert(size <= VECTOR_MAX_BYTES);
    Vector vector;
    vector.size = size;
    Term zero = term_constant(terms, 8, 0);
    for (unsigned i = 0; i < VECTOR_MAX_BYTES; i++)
        vector.byte[i] = zero;
    return vector;
}

Vector vector_constant(Terms *terms, const uint8_t *bytes, unsigned size) {
    Vector vector = vector_zero(terms, size);
    for (unsigned i = 0; i < size; i++)
        vector.byte[i] = term_constant(terms, 8, bytes[i]);
    return vector;
}

Vector vector_variables(Terms *terms, uint64_t first_name, unsigned size) {
    Vector vector = vector_zero(terms, size);
    for (unsigned i = 0; i < size; i++)
        vector.byte[i] = term_variable(terms, 8, first_name + i);
    return vector;
}

Vector vector_of_term(Terms *terms, Term term) {
    Vector vector = vector_zero(terms, term_width(terms, term) / 8);
    vector_set_lane(terms, &vector, 0, term);
    return vector;
}

// Concrete runs would otherwise spend most of their time making partial constants.
static bool constant_lane(const Terms *terms, const Term *bytes, unsigned size, uint64_t *value) {
    *value = 0;
    for (unsigned i = 0; i < size; i++) {
        TermNode node = term_node(terms, bytes[i]);
        if (node.kind != TERM_CONSTANT)
            return false;
        *value |= node.value << 8 * i;
    }
    return true;
}

Term vector_lane(Terms *terms, const Vector *vector, unsigned lane_bits, unsigned lane) {
    unsigned size = lane_bits / 8;
    assert((lane + 1) * size <= VECTOR_MAX_BYTES);
    const Term *bytes = &vector->byte[(size_t)lane * size];
    uint64_t value;
    if (size > 1 && constant_lane(terms, bytes, size, &value))
        return term_constant(terms, lane_bits, value);
    Term result = bytes[0];
    for (unsigned i = 1; i < size; i++)
        result = term_concat(terms, bytes[i], result);
    return result;
}

void vector_set_lane(Terms *terms, Vector *vector, unsigned lane, Term value) {
    unsigned size = term_width(terms, value) / 8;
    assert(term_width(terms, value) % 8 == 0 && (lane + 1) * size <= VECTOR_MAX_BYTES);
    for (unsigned i = 0; i < size; i++)
        vector->byte[lane * size + i] = term_extract(terms, value, 8 * i, 8);
}
