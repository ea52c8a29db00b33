// Random and extreme input bytes that follow from a seed.
//
// Uniform bytes almost never overflow a sum or meet a limit exactly. So later seeds fill each
// buffer with lanes of one width, drawn from limits, small numbers, or nearly one value throughout.
#include "solver/prove/evidence/seeded_bits.h"

#include "support/array.h"
#include "support/bits.h"
#include "support/random.h"

enum { PLAIN_SEEDS = 8, EDGE_SEED_PERIOD = 4, BUFFER_BITS = 16 };

typedef enum { FILL_UNIFORM, FILL_LIMITS, FILL_TWO, FILL_FLAT, FILL_SMALL, FILL_COUNT } InputFill;

static uint64_t limit_of(uint64_t pick, unsigned width) {
    uint64_t top = low_bits(width - 1);
    const uint64_t limits[] = {0, 0, 1, top, top + 1, UINT64_MAX, UINT64_MAX, 2};
    return limits[pick % LENGTH(limits)];
}

static uint64_t lane_of(uint64_t style, uint64_t bits, unsigned width) {
    uint64_t first = limit_of(style >> 8, width), second = limit_of(style >> 12, width);
    unsigned size = 1 + (unsigned)(style >> 16 & 63) % width;
    switch ((style >> 24) % FILL_COUNT) {
    case FILL_LIMITS:
        return limit_of(bits, width);
    case FILL_TWO:
        return bits & 1 ? first : second;
    case FILL_FLAT:
        return bits >> 32 & low_bits(1 + style % 8) ? first : bits;
    case FILL_SMALL:
        return first + (bits & low_bits(size)) - (style & 1 ? low_bits(size - 1) : 0);
    default:
        return bits;
    }
}

uint64_t seeded_bits(uint64_t seed, uint64_t key) {
    uint64_t salt = scramble(seed + 1), bits = scramble(salt ^ key), byte = bits;
    if (seed >= PLAIN_SEEDS) {
        uint64_t style = scramble(salt + (seed % 2 ? key >> BUFFER_BITS : 0));
        unsigned size = (const unsigned[]){1, 1, 2, 4}[style >> 62];
        byte = lane_of(style, scramble(salt - key / size), 8 * size) >> 8 * (key % size);
    } else if (seed % EDGE_SEED_PERIOD == EDGE_SEED_PERIOD - 1) {
        byte = limit_of(bits, 8);
    }
    return (bits & ~(uint64_t)0xFF) | (byte & 0xFF);
}
