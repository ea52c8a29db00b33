// Draws masks of the shapes that compilers treat specially.
#ifndef VSHUF_JOBS_SWEEP_MASK_SHAPES_H
#define VSHUF_JOBS_SWEEP_MASK_SHAPES_H

#include "semantics/goal/mask.h"
#include "support/random.h"

// Digits from 2 * lanes on are u and z.
int16_t mask_lane_of_digit(unsigned lanes, unsigned digit);

// Most have such a shape, and a few lanes changed. Without `zeros`, no lane is z.
void mask_draw(Mask *mask, VectorType type, bool zeros, Random *random);

#endif
