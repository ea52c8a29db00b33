// Runs a Program on labelled bytes, to see whether it computes its masks.
#ifndef VSHUF_TESTS_HELPERS_LABELLED_H
#define VSHUF_TESTS_HELPERS_LABELLED_H

#include "semantics/program/evaluate.h"

static inline bool computes_masks(const Program *program, const Mask *masks) {
    Terms *terms = terms_new();
    Vector inputs[NETWORK_MAX_VECTORS];
    Vector outputs[NETWORK_MAX_VECTORS];
    for (unsigned i = 0; i < program->input_count; i++)
        inputs[i] = vector_variables(terms, (uint64_t)i * VECTOR_MAX_BYTES, VECTOR_MAX_BYTES);
    bool right = program_run(terms, program, inputs, outputs);
    unsigned bytes = type_bytes(program->type);
    unsigned size = program->type.lane_bits / 8;
    for (unsigned i = 0; right && i < program->output_count * bytes; i++) {
        int lane = masks[i / bytes].lane[i % bytes / size];
        Term byte = outputs[i / bytes].byte[i % bytes];
        unsigned source = (unsigned)lane * size + i % size;
        right = lane == MASK_ANY ||
                (lane < 0 ? term_is(terms, byte, masks[i / bytes].constant[i % bytes])
                          : byte == inputs[source / bytes].byte[source % bytes]);
    }
    terms_free(terms);
    return right;
}

#endif
