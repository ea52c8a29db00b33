// Renumbers a kernel's bytes by the registers in which they, or the pointers to them, arrive.
#include "jobs/audit/kernel_mask.h"

#include "semantics/term/origin.h"
#include "support/bits.h"

static int port_of(const Convention *convention, Piece piece) {
    bool is_vector = piece.place == PLACE_VECTOR;
    RegisterOrder order = is_vector ? convention->argument_vectors : convention->argument_generals;
    for (int i = 0; piece.place <= PLACE_VECTOR && i < order.count; i++)
        if (order.number[i] == piece.number)
            return is_vector ? i : VECTOR_PORTS + i;
    return NO_PORT;
}

// The piece that holds a plane, or the pointer to it. False for any other way to pass it.
static bool find_piece(const LinkedKernel *linked, const Plane *plane, Piece in_register,
                       Piece *piece) {
    unsigned parameter = plane->start.parameter;
    *piece = plane->in_register ? in_register : linked->linkage.parameter[parameter];
    if (plane->in_register)
        return piece->place == PLACE_VECTOR;
    return parameter != KERNEL_RESULT && plane->start.rows == 0 && piece->place == PLACE_GENERAL &&
           linked->prototype.parameter[parameter].type.kind == VALUE_POINTER;
}

// An input's `input` is its port.
static bool find_origin(const LinkedKernel *linked, int label, Piece pieces[PORTS],
                        Origin *origin) {
    *origin = (Origin){.kind = label == MASK_ANY ? ORIGIN_ANY : ORIGIN_CONSTANT};
    if (label < 0)
        return label >= MASK_ZERO;
    const Planes *inputs = &linked->prototype.kernel.inputs;
    const Plane *plane = planes_find(inputs, (unsigned)label);
    Piece piece;
    if (!find_piece(linked, plane,
                    linked->linkage.input[plane->in_register ? plane - inputs->plane : 0], &piece))
        return false;
    int port = port_of(linked->linkage.convention, piece);
    int byte = label - (int)plane->first + (plane->in_register ? 0 : plane->start.offset);
    if (port == NO_PORT || byte < 0 || byte >= VECTOR_MAX_BYTES)
        return false;
    pieces[port] = piece;
    *origin = (Origin){ORIGIN_INPUT, (unsigned)port, (unsigned)byte};
    return true;
}

// Numbers the inputs in the order of their ports. Gives the width that covers all bytes, or 0.
static unsigned find_inputs(const LinkedKernel *linked, KernelMask *found, Origin *bytes) {
    Piece pieces[PORTS];
    unsigned width = 16, used = 0;
    for (unsigned i = 0; i < found->result_bytes; i++) {
        if (!find_origin(linked, linked->prototype.kernel.label[i], pieces, &bytes[i]))
            return 0;
        used |= (unsigned)(bytes[i].kind == ORIGIN_INPUT) << bytes[i].input;
        while (i >= width || bytes[i].value >= width)
            width *= 2;
    }
    FOR_EACH_BIT(port, used) {
        found->input[found->input_count] = pieces[port];
        found->port[found->input_count++] = (int)port;
    }
    for (unsigned i = 0; i < found->result_bytes; i++)
        bytes[i].input = count_bits(used & low_bits(bytes[i].input));
    return width;
}

// False if some lane is not one whole lane of an input, or zero.
static bool make_mask(const Origin *bytes, Mask *mask) {
    unsigned grain = mask->type.lane_bits / 8;
    for (size_t i = 0; i < mask->type.lanes; i++) {
        Origin lane = origin_of_lane(&bytes[i * grain], grain, grain);
        if (lane.kind == ORIGIN_MIXED)
            return false;
        int index = (int)(lane.input * mask->type.lanes) + (int)lane.value;
        mask->lane[i] = (int16_t)(lane.kind == ORIGIN_INPUT ? index
                                  : lane.kind == ORIGIN_ANY ? MASK_ANY
                                                            : MASK_ZERO);
    }
    return true;
}

// In the source's own lanes, or else the widest below them that it moves whole.
static void choose_type(const Spec *spec, Isa isa, unsigned width, const Origin *bytes,
                        Mask *mask) {
    VectorType *type = &mask->type;
    type->lane_bits = spec->stored_lane_bits;
    if (spec->results.count) {
        ValueType result = spec->results.items[0].type;
        *type = (VectorType){result.kind == VALUE_FLOAT ? ELEMENT_FLOAT : ELEMENT_INTEGER,
                             .lane_bits = result.lane_bits};
    }
    if (type->lane_bits < 8 || type->lane_bits > 64 || type->lane_bits & (type->lane_bits - 1))
        type->lane_bits = 64;
    for (;; type->lane_bits /= 2) {
        type->lanes = 8 * width / type->lane_bits;
        if (type->lane_bits < 32)
            type->kind = ELEMENT_INTEGER;
        if (make_mask(bytes, mask))
            break;
    }
    // SSE alone would take an integer vector for scalars.
    if (!(isa & ISA_SSE2))
        type->kind = ELEMENT_FLOAT;
}

bool kernel_mask_find(const LinkedKernel *linked, const Spec *spec, Isa isa, KernelMask *found) {
    const Planes *outputs = &linked->prototype.kernel.outputs;
    const Plane *plane = outputs->plane;
    *found = (KernelMask){.result_bytes = plane->size};
    bool is_one_store = plane->start.offset == 0 && plane->size >= 4 &&
                        plane->size <= VECTOR_MAX_BYTES &&
                        plane->size == power_of_two_from(plane->size);
    if (outputs->count != 1 || !(plane->in_register || is_one_store) || linked->linkage.returned ||
        !find_piece(linked, plane, linked->linkage.output, &found->output))
        return false;
    Origin bytes[VECTOR_MAX_BYTES] = {0};
    unsigned width = find_inputs(linked, found, bytes);
    if (width == 0 || width > isa_vector_bytes(isa))
        return false;
    choose_type(spec, isa, width, bytes, &found->mask);
    return true;
}
