// Reads a flow's bytes as lanes and masks.
#include "semantics/code/flow.h"

void flow_free(Flow *flow) {
    free(flow->inputs.items);
    free(flow->steps.items);
    free(flow->results.items);
    *flow = (Flow){0};
}

unsigned flow_lane_count(const FlowValue *value, unsigned lane_bits) {
    return (8 * value->size + lane_bits - 1) / lane_bits;
}

Origin flow_lane(const FlowValue *value, unsigned lane_bits, unsigned lane) {
    unsigned size = lane_bits / 8, first = lane * size;
    Origin origin = origin_of_lane(&value->byte[first], value->size - first, size);
    return origin.kind == ORIGIN_INPUT && value->size < size ? (Origin){.kind = ORIGIN_MIXED}
                                                             : origin;
}

bool flow_mask(const Flow *flow, const FlowValue *value, Mask *mask, unsigned *input_count) {
    unsigned size = 16;
    *input_count = 1;
    for (unsigned i = 0; i < value->size; i++) {
        bool copied = value->byte[i].kind == ORIGIN_INPUT;
        while (size <= i || (copied && size <= value->byte[i].value))
            size *= 2;
        if (copied)
            *input_count = MAXIMUM(*input_count, value->byte[i].input + 1);
    }
    bool exact = true;
    mask->type = (VectorType){flow->element, flow->lane_bits, 8 * size / flow->lane_bits};
    for (unsigned i = 0; i < mask->type.lanes; i++) {
        Origin origin = {.kind = ORIGIN_UNDEFINED};
        if (i < flow_lane_count(value, flow->lane_bits))
            origin = flow_lane(value, flow->lane_bits, i);
        uint64_t index = (uint64_t)origin.input * mask->type.lanes + origin.value;
        if (origin.kind == ORIGIN_INPUT && index <= INT16_MAX)
            mask->lane[i] = (int16_t)index;
        else if (origin.kind == ORIGIN_CONSTANT && origin.value == 0)
            mask->lane[i] = MASK_ZERO;
        else
            mask->lane[i] = MASK_ANY;
        exact &= mask->lane[i] != MASK_ANY || origin.kind == ORIGIN_UNDEFINED;
    }
    return exact;
}
