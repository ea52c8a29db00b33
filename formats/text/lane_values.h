// Reads and prints the contents of a register as a list of numbers, lowest lane first.
#ifndef VSHUF_FORMATS_TEXT_LANE_VALUES_H
#define VSHUF_FORMATS_TEXT_LANE_VALUES_H

#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
    LANES_UNSIGNED = 'u',
    LANES_SIGNED = 'i',
    LANES_HEX = 'x',
    LANES_FLOAT = 'f',
} LaneNotation;

typedef struct {
    LaneNotation notation;
    unsigned bits;
    unsigned count; // 0 unless the type states it
} LaneFormat;

enum { LANE_TEXT_SIZE = 32, LANE_MAX_COUNT = 4096 };

// "u32", "i8", "x64" or "f32"; with a count, "v4u32" or "u32x4".
bool lane_format_parse(const char *text, LaneFormat *format, Error *error);

// Numbers between commas or spaces. A float may also be given by its bits, as 0x7fa00000. Fills
// `*size` of the `capacity` bytes.
bool lanes_parse(const char *text, LaneFormat format, uint8_t *bytes, size_t capacity, size_t *size,
                 Error *error);

// Text that lanes_parse reads back to the same bits.
void lane_text(LaneFormat format, const uint8_t *bytes, char text[LANE_TEXT_SIZE]);

#endif
