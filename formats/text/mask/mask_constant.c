// Reads the value of a constant lane, as users write it or as LLVM prints it.
#include "formats/text/mask/mask_lanes.h"

#include "formats/text/lane_values.h"
#include "support/text.h"

#include <string.h>

static bool read_number(const char *text, LaneNotation notation, unsigned bits, void *value) {
    size_t size;
    return lanes_parse(text, (LaneFormat){notation, bits, 0}, value, bits / 8, &size, &(Error){0});
}

// False unless the format has exactly that number. A NaN keeps the top of its payload.
static bool narrow_exactly(uint64_t wide, VectorType type, uint64_t *narrow) {
    int fraction_bits = type.lane_bits == 32 ? 23 : type.kind == ELEMENT_BFLOAT ? 7 : 10;
    int top = (1 << ((int)type.lane_bits - 1 - fraction_bits)) - 1;
    int exponent = (int)(wide >> 52 & 0x7FF), dropped = 52 - fraction_bits;
    uint64_t fraction = wide << 12 >> 12;
    bool is_finite = exponent != 0x7FF;
    exponent = is_finite ? exponent - 1023 + top / 2 : top;
    if (exponent <= 0) {
        fraction |= (uint64_t)(wide << 1 != 0) << 52;
        dropped = dropped + 1 - exponent > 63 ? 63 : dropped + 1 - exponent;
        exponent = 0;
    }
    *narrow = wide >> 63 << (type.lane_bits - 1) | (uint64_t)exponent << fraction_bits |
              fraction >> dropped;
    return fraction >> dropped << dropped == fraction && (!is_finite || exponent < top);
}

// LLVM spells a float by the bits of the equal double, and marks the bits of other formats.
static bool read_float(const char *text, VectorType type, bool is_ir, uint64_t *value) {
    const char *mark = type.kind == ELEMENT_BFLOAT ? "0xR" : "0xH";
    if (is_ir && (starts_with_any_case(text, "f0x") ||
                  (type.lane_bits == 16 && starts_with_any_case(text, mark))))
        return read_number(text + strlen(mark), LANES_HEX, type.lane_bits, value);
    bool is_bits = starts_with_any_case(text, "0x") && !strpbrk(text, ".pP");
    if (type.lane_bits == 64 || (!is_ir && (is_bits || type.lane_bits == 32)))
        return read_number(text, LANES_FLOAT, type.lane_bits, value);
    uint64_t wide = 0;
    return read_number(text, LANES_FLOAT, 64, &wide) && narrow_exactly(wide, type, value);
}

bool mask_read_constant(const char *text, VectorType type, bool is_ir, uint64_t *value) {
    *value = 0;
    return type.kind == ELEMENT_INTEGER ? read_number(text, LANES_SIGNED, type.lane_bits, value)
                                        : read_float(text, type, is_ir, value);
}
