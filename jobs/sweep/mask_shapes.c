// Draws masks of the shapes that compilers treat specially.
#include "jobs/sweep/mask_shapes.h"

#include "support/array.h"

int16_t mask_lane_of_digit(unsigned lanes, unsigned digit) {
    if (digit < 2 * lanes)
        return (int16_t)digit;
    return digit == 2 * lanes ? MASK_ANY : MASK_ZERO;
}

// Uniform masks of many lanes nearly all take a compiler's most general path, so most draws have
// one of these shapes.
typedef enum {
    SHAPE_UNIFORM,
    SHAPE_ONE_INPUT,
    SHAPE_BLEND,
    SHAPE_IN_BLOCK, // no lane leaves its 128 bits
    SHAPE_REPEATED, // and each 128 bits do the same
    SHAPE_WINDOW,   // shifts, rotations and alignments
    SHAPE_UNPACK,
    SHAPE_STRIDE, // truncations and deinterleaves
    SHAPE_EXTEND,
    SHAPE_SPLAT,
    SHAPE_COUNT
} CaseLayout;

// A shape over `lanes` lanes, in blocks of `block`, with the parameters that its lanes share.
typedef struct {
    CaseLayout shape;
    unsigned lanes, block, offset, step;
    bool with_zeros;
} MaskPattern;

// Lane `index` of one block of a and the same block of b, laid end to end.
static int16_t in_block(const MaskPattern *pattern, unsigned lane, unsigned index) {
    index %= 2 * pattern->block;
    if (index >= pattern->block && pattern->with_zeros)
        return MASK_ZERO;
    return (int16_t)(index / pattern->block * pattern->lanes + lane - lane % pattern->block +
                     index % pattern->block);
}

static int16_t pattern_lane(const MaskPattern *pattern, unsigned lane, Random *random) {
    unsigned lanes = pattern->lanes, block = pattern->block, position = lane % block;
    switch (pattern->shape) {
    case SHAPE_ONE_INPUT:
        return (int16_t)random_below(random, lanes);
    case SHAPE_BLEND:
        return in_block(pattern, lane, position + block * random_below(random, 2));
    case SHAPE_IN_BLOCK:
        return in_block(pattern, lane, random_next(random));
    case SHAPE_REPEATED:
        return in_block(pattern, lane, scramble(pattern->offset + position));
    case SHAPE_WINDOW:
        return in_block(pattern, lane, position + pattern->offset);
    case SHAPE_UNPACK:
        return in_block(pattern, lane,
                        position / 2 + position % 2 * block + pattern->offset % 4 * (block / 2));
    case SHAPE_STRIDE:
        return in_block(pattern, lane, position * pattern->step + pattern->offset % pattern->step);
    case SHAPE_EXTEND:
        if (lane % pattern->step != 0)
            return pattern->with_zeros ? MASK_ZERO : MASK_ANY;
        return (int16_t)((lane / pattern->step + pattern->offset % 4 * (lanes / 4)) % lanes);
    case SHAPE_SPLAT:
        return in_block(pattern, lane, pattern->offset % block);
    default:
        return (int16_t)random_below(random, 2 * (uint64_t)lanes);
    }
}

// One statement a draw, as C leaves the order of an initializer's expressions open.
static MaskPattern draw_pattern(VectorType type, unsigned grain, Random *random) {
    MaskPattern pattern = {.lanes = type.lanes / grain};
    pattern.shape = (CaseLayout)random_below(random, SHAPE_COUNT);
    bool whole = pattern.shape != SHAPE_IN_BLOCK && pattern.shape != SHAPE_REPEATED &&
                 random_below(random, 2);
    pattern.block =
        whole || type_bytes(type) < 16 ? pattern.lanes : MAXIMUM(1, 128 / (type.lane_bits * grain));
    pattern.offset = random_below(random, 1 << 30);
    pattern.step = random_below(random, 4) ? 2U << random_below(random, 3) : 3;
    pattern.with_zeros = random_below(random, 4) == 0;
    return pattern;
}

void mask_draw(Mask *mask, VectorType type, bool zeros, Random *random) {
    // Lanes move in groups of `grain`, as in a shuffle of a wider type.
    unsigned grain = 1;
    while (type.lanes / grain > 2 && random_below(random, 4) == 0)
        grain *= 2;
    MaskPattern pattern = draw_pattern(type, grain, random);
    pattern.with_zeros &= zeros;
    *mask = (Mask){.type = type};
    for (unsigned group = 0; group < pattern.lanes; group++) {
        int source = pattern_lane(&pattern, group, random);
        for (unsigned i = 0; i < grain; i++)
            mask->lane[group * grain + i] =
                (int16_t)(source < 0 ? source : source * (int)grain + (int)i);
    }
    // Near misses of a shape are where its matcher goes wrong.
    for (unsigned kind = 0; kind < 3; kind++) {
        unsigned most = kind == 2 ? 2 : type.lanes / 2;
        unsigned count = random_below(random, 2) ? 0 : 1 + random_below(random, most);
        while (count-- > 0 && (zeros || kind != 1)) {
            unsigned digit =
                kind == 2 ? random_below(random, 2 * (uint64_t)type.lanes) : 2 * type.lanes + kind;
            mask->lane[random_below(random, type.lanes)] = mask_lane_of_digit(type.lanes, digit);
        }
    }
}
