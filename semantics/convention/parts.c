// How LLVM and gcc cut values into parts.
#include "semantics/convention/parts.h"

#include "support/array.h"

static bool is_float(ValueType type) {
    return type.kind == VALUE_FLOAT || type.kind == VALUE_BFLOAT;
}

bool parts_refuse(const Cutter *cutter, ValueType type, const char *why) {
    char kind = is_float(type) ? 'f' : 'i';
    if (type.is_vector)
        return FAIL(cutter->error, ERROR_UNSUPPORTED, "passing v%u%c%u is not modelled%s",
                    type.lanes, kind, type.lane_bits, why);
    return FAIL(cutter->error, ERROR_UNSUPPORTED, "passing %c%u is not modelled%s", kind,
                type.lane_bits, why);
}

static bool lane_by_lane(const Cutter *cutter, ValueType type, Parts *parts) {
    unsigned word = cutter->convention->pointer_bytes;
    bool is_pair = !type.is_vector && !is_float(type) && type.lane_bits == 16 * word;
    if ((type.lane_bits > 64 && !is_pair) ||
        (type.is_vector && type.lane_bits > 8 * word && type.lane_bits != 64))
        return parts_refuse(cutter, type, "");
    // i386 has the x87 for those that SSE cannot hold.
    if (is_float(type) && !(cutter->isa & (type.lane_bits == 32 ? ISA_SSE : ISA_SSE2)) &&
        (word == 8 || type.lane_bits == 16))
        return parts_refuse(cutter, type, " without sse2");
    unsigned bits = is_float(type) ? type.lane_bits : MINIMUM(type.lane_bits, 8 * word);
    *parts =
        (Parts){is_float(type) ? PART_FLOAT : PART_INTEGER,
                (type.lanes * type.lane_bits + bits - 1) / bits, bits, MAXIMUM(bits / 8, word), 0};
    return true;
}

// Bits are spread over the narrowest vector with that many lanes. Where there is none, each bit
// goes on its own.
static bool llvm_bit_vector(const Cutter *cutter, ValueType type, Parts *parts) {
    unsigned bytes = MAXIMUM(type.lanes, 16), widest = cutter->vector_bytes;
    bool fits = type.lanes == 64 ? cutter->isa & ISA_AVX512BW : bytes <= widest;
    if (!fits || type.lanes != power_of_two_above(type.lanes) || !(cutter->isa & ISA_SSE2))
        return lane_by_lane(cutter, type, parts);
    unsigned count = MAXIMUM(bytes / widest, 1);
    *parts = (Parts){PART_VECTOR, count, type.lanes / count, bytes / count, bytes / type.lanes};
    return true;
}

static bool llvm_vector(const Cutter *cutter, ValueType type, Parts *parts) {
    bool is_half = is_float(type) && type.lane_bits == 16;
    if (type.lanes == 1 && !is_half)
        return lane_by_lane(cutter, type, parts);
    if (type.lane_bits == 1)
        return llvm_bit_vector(cutter, type, parts);
    if (type.lane_bits < 8 || type.lane_bits > 64 ||
        type.lane_bits != power_of_two_above(type.lane_bits))
        return parts_refuse(cutter, type, "");
    bool is_single = type.kind == VALUE_FLOAT && type.lane_bits == 32;
    if (!(cutter->isa & (is_single ? ISA_SSE : ISA_SSE2)))
        return lane_by_lane(cutter, type, parts);
    unsigned bytes = value_bytes(type), whole = power_of_two_above(bytes);
    if (bytes != whole && (whole > cutter->vector_bytes || (whole < 16 && !is_half)))
        return lane_by_lane(cutter, type, parts);
    unsigned slot = MAXIMUM(MINIMUM(whole, cutter->vector_bytes), 16);
    *parts = (Parts){PART_VECTOR, MAXIMUM(whole / slot, 1), 8 * slot, slot, 0};
    return true;
}

static bool gcc_vector(const Cutter *cutter, ValueType type, Parts *parts) {
    unsigned bytes = value_bytes(type);
    if (type.lanes == 1 || type.lane_bits < 8 || bytes != power_of_two_above(bytes) ||
        (bytes < 16 &&
         (cutter->convention->pointer_bytes == 4 || cutter->convention->is_positional)))
        return parts_refuse(cutter, type, " under --abi gcc");
    PartKind kind = bytes > cutter->vector_bytes || !(cutter->isa & ISA_SSE) ? PART_MEMORY
                    : bytes >= 8 || is_float(type)                           ? PART_VECTOR
                                                                             : PART_INTEGER;
    *parts = (Parts){kind, 1, 8 * bytes, MAXIMUM(bytes, 8), 0};
    return true;
}

bool parts_of(const Cutter *cutter, ValueType type, Parts *parts) {
    bool is_half = type.kind == VALUE_FLOAT && type.lane_bits == 16;
    if (is_half && cutter->abi == ABI_OLD_LLVM && !(cutter->isa & ISA_AVX512FP16))
        return lane_by_lane(cutter, (ValueType){VALUE_INTEGER, 16, type.lanes, type.is_vector},
                            parts);
    if (!type.is_vector)
        return lane_by_lane(cutter, type, parts);
    return (cutter->abi == ABI_GCC ? gcc_vector : llvm_vector)(cutter, type, parts);
}
