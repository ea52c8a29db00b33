// The meanings of masks, networks and other shuffles that users state without a source file.
#include "semantics/spec/spec.h"

#include "semantics/term/vector.h"

// `byte` counts from the start of the outputs, as `constants` does. That may be NULL if no lane is
// one.
static SpecByte byte_of_lane(Terms *terms, const SpecByte *inputs, int lane, unsigned lane_bytes,
                             unsigned byte, const uint8_t *constants) {
    if (lane >= 0)
        return inputs[(unsigned)lane * lane_bytes + byte % lane_bytes];
    uint8_t value = constants && lane == MASK_CONSTANT ? constants[byte] : 0;
    SpecByte fixed = spec_byte(terms, term_constant(terms, 8, value));
    if (lane == MASK_ANY)
        fixed.poison = term_constant(terms, 8, 0xFF);
    return fixed;
}

void spec_of_shuffle(Spec *spec, const Shuffle *shuffle, unsigned memory_inputs) {
    ValueType type = value_type_of_vector(shuffle->operand);
    unsigned size = type_bytes(shuffle->operand), lane_bytes = type.lane_bits / 8;
    SpecByte inputs[2 * SHUFFLE_MAX_BYTES], result[SHUFFLE_MAX_BYTES];
    for (unsigned i = 0; i < 2; i++) {
        SpecByte *input = inputs + (size_t)i * size;
        bool in_memory = memory_inputs >> i & 1;
        spec_add_parameter(spec, &(SpecParameter){.type = in_memory ? POINTER_TYPE : type});
        if (in_memory)
            spec_load(spec, spec_argument(spec, i, 0, 64), size, size, NULL, input);
        for (unsigned byte = 0; byte < size && !in_memory; byte++)
            input[byte] = spec_byte(spec->terms, spec_argument(spec, i, 8 * byte, 8));
    }
    for (unsigned byte = 0; byte < type_bytes(shuffle->result); byte++)
        result[byte] = byte_of_lane(spec->terms, inputs, shuffle->lane[byte / lane_bytes],
                                    lane_bytes, byte, shuffle->constant);
    spec_add_result(spec, value_type_of_vector(shuffle->result), EXTEND_NONE, result);
}

// `constants` is NULL, or has the outputs' bytes in MASK_CONSTANT lanes.
static void add_buffers(Spec *spec, unsigned lane_bits, unsigned input_lanes, const int *source,
                        const uint8_t *constants, unsigned output_lanes) {
    unsigned lane_bytes = lane_bits / 8;
    unsigned input_size = input_lanes * lane_bytes, output_size = output_lanes * lane_bytes;
    SpecByte *inputs = calloc((size_t)input_size + output_size, sizeof *inputs);
    if (!inputs) {
        error_set(&spec->failure, ERROR_SYSTEM, "out of memory");
        return;
    }
    SpecByte *outputs = inputs + input_size;
    spec->buffers_disjoint = true;
    spec->stored_lane_bits = lane_bits;
    spec_add_parameter(spec, &(SpecParameter){.name = "in", .type = POINTER_TYPE});
    spec_add_parameter(spec, &(SpecParameter){.name = "out", .type = POINTER_TYPE});
    spec_load(spec, spec_argument(spec, 0, 0, 64), input_size, 1, NULL, inputs);
    for (unsigned byte = 0; byte < output_size; byte++)
        outputs[byte] = byte_of_lane(spec->terms, inputs, source[byte / lane_bytes], lane_bytes,
                                     byte, constants);
    spec_store(spec, spec_argument(spec, 1, 0, 64), output_size, 1, NULL, outputs);
    free(inputs);
}

void spec_of_permutation(Spec *spec, ElementKind kind, unsigned lane_bits, unsigned input_lanes,
                         const int *source, unsigned output_lanes) {
    (void)kind; // memory holds floats and integers alike
    add_buffers(spec, lane_bits, input_lanes, source, NULL, output_lanes);
}

void spec_of_network(Spec *spec, const Network *network) {
    int source[NETWORK_MAX_VECTORS * MASK_MAX_LANES] = {0};
    VectorType type = network->type;
    for (unsigned i = 0; i < network->output_count * type.lanes; i++)
        source[i] = network->output[i / type.lanes].lane[i % type.lanes];
    uint8_t constants[NETWORK_MAX_VECTORS * VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < network->output_count * type_bytes(type); i++)
        constants[i] = network->output[i / type_bytes(type)].constant[i % type_bytes(type)];
    add_buffers(spec, type.lane_bits, network->input_count * type.lanes, source, constants,
                network->output_count * type.lanes);
    spec->network_bytes = type_bytes(type);
}

void spec_of_shape(Spec *spec, const Shape *shape) {
    int source[SHAPE_MAX_BYTES] = {0};
    unsigned count = shape_elements(shape);
    for (unsigned i = 0; i < count; i++)
        source[i] = (int)shape_source(shape, i);
    spec_of_permutation(spec, shape->type.kind, shape->type.lane_bits, count, source, count);
    spec->network_bytes = 16; // a shape leaves the width to the code
}

void spec_add_vector_result(Spec *spec, VectorType type, const Term *bytes) {
    SpecByte result[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < type_bytes(type); i++)
        result[i] = spec_byte(spec->terms, bytes[i]);
    spec_add_result(spec, value_type_of_vector(type), EXTEND_NONE, result);
}
