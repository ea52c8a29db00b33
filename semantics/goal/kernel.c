// Builds kernels, and finds their grain.
#include "semantics/goal/kernel.h"

#include <stddef.h>

bool planes_add(Planes *planes, BufferPlace start, bool in_register, unsigned size) {
    if (planes->count == KERNEL_MAX_PLANES)
        return false;
    planes->plane[planes->count++] = (Plane){start, in_register, size, planes->size};
    planes->size += size;
    return true;
}

const Plane *planes_find(const Planes *planes, unsigned position) {
    unsigned low = 0, high = planes->count;
    while (high - low > 1) {
        unsigned middle = (low + high) / 2;
        if (planes->plane[middle].first <= position)
            low = middle;
        else
            high = middle;
    }
    return &planes->plane[low];
}

unsigned planes_in_registers(const Planes *planes) {
    unsigned count = 0;
    while (count < planes->count && planes->plane[count].in_register)
        count++;
    return count;
}

static bool planes_have_grain(const Planes *planes, unsigned grain) {
    for (const Plane *plane = planes->plane; plane < planes->plane + planes->count; plane++)
        if (plane->size % grain || plane->start.offset % (int)grain)
            return false;
    return true;
}

static bool has_grain(const Kernel *kernel, unsigned grain) {
    if (!planes_have_grain(&kernel->inputs, grain) || !planes_have_grain(&kernel->outputs, grain))
        return false;
    for (unsigned i = 0; i < kernel->outputs.size; i++) {
        int label = kernel->label[i], part = (int)(i % grain), first = kernel->label[i - i % grain];
        bool follows = first >= 0 ? first % (int)grain == 0 && label == first + part
                                  : label < 0 && (label == MASK_ANY) == (first == MASK_ANY);
        if (!follows)
            return false;
    }
    return true;
}

unsigned kernel_grain(const Kernel *kernel) {
    unsigned grain = 8;
    while (grain > 1 && !has_grain(kernel, grain))
        grain /= 2;
    return grain;
}

unsigned widest_shuffled(Isa isa, unsigned lane_bits) {
    if (lane_bits >= 32)
        return isa_vector_bytes(isa);
    return isa & ISA_AVX512BW ? 64 : isa & ISA_AVX2 ? 32 : 16;
}

void kernel_of_network(const Network *network, Kernel *kernel) {
    unsigned width = type_bytes(network->type), grain = network->type.lane_bits / 8;
    *kernel = (Kernel){.type = network->type};
    planes_add(&kernel->inputs, (BufferPlace){.parameter = 0}, false, network->input_count * width);
    planes_add(&kernel->outputs, (BufferPlace){.parameter = 1}, false,
               network->output_count * width);
    for (unsigned i = 0; i < kernel->outputs.size; i++) {
        const Mask *mask = &network->output[i / width];
        int lane = mask->lane[i % width / grain];
        kernel->label[i] =
            (int16_t)(lane >= 0               ? (int)((unsigned)lane * grain + i % grain)
                      : lane == MASK_CONSTANT ? label_of_constant(mask->constant[i % width])
                                              : lane);
    }
}
