// Any shufflevector: two operands of one type, and a result with as many lanes as it likes.
#ifndef VSHUF_SEMANTICS_GOAL_SHUFFLE_H
#define VSHUF_SEMANTICS_GOAL_SHUFFLE_H

#include "semantics/goal/mask.h"

enum { SHUFFLE_MAX_LANES = 256, SHUFFLE_MAX_BYTES = 512 };

// The lanes and constants are the result's, and as in a Mask.
typedef struct {
    VectorType operand, result;
    int16_t lane[SHUFFLE_MAX_LANES];
    uint8_t constant[SHUFFLE_MAX_BYTES];
} Shuffle;

// A bit for each lane that has this value.
uint64_t mask_lanes_with(const Mask *mask, int value);

void shuffle_of_mask(const Mask *mask, Shuffle *shuffle);

// The narrowest type of 16 bytes, or a power of two above, that holds an operand and the result.
VectorType shuffle_roomy_type(const Shuffle *shuffle);

// Whether the operands and the result all fill one register of 128, 256 or 512 bits.
bool shuffle_is_plain(const Shuffle *shuffle);

// The same moves in the roomy type, which must have at most 64 bytes. The added lanes are open.
void shuffle_as_mask(const Shuffle *shuffle, Mask *mask);

#endif
