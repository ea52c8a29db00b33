// Random operand values that favour the edges where definitions go wrong.
#include "emu/check/edge_values.h"

#include "support/array.h"

#include <string.h>

static uint64_t integer_edge(Random *random, unsigned bits) {
    unsigned narrower = bits >> random_below(random, 4);
    const uint64_t centres[] = {0,
                                0,
                                (uint64_t)1 << (bits - 1),
                                (uint64_t)1 << (narrower - 1),
                                low_bits(narrower) + 1,
                                (uint64_t)1 << random_below(random, bits)};
    uint64_t value = centres[random_below(random, LENGTH(centres))];
    value += random_below(random, 3) - 1;
    return one_in(random, 3) ? -value : value;
}

static uint64_t count_edge(Random *random, unsigned bits) {
    uint64_t lane = 8U << random_below(random, 4);
    if (one_in(random, 4))
        return lane + random_below(random, 3) - 1;
    uint64_t count = random_below(random, lane + 2);
    // A high bit shows whether the whole count is read, or only its low part.
    if (one_in(random, 8))
        return count | (uint64_t)1 << random_below(random, bits);
    return one_in(random, 8) ? -count : count;
}

static uint64_t float_value(Random *random, unsigned bits, bool at_edge) {
    unsigned fraction_bits = bits == 64 ? 52 : bits == 32 ? 23 : 10;
    uint64_t top = low_bits(bits - 1 - fraction_bits), bias = top / 2;
    uint64_t exponent = bias - 2 + random_below(random, 12);
    uint64_t fraction = random_next(random) & low_bits(fraction_bits);
    if (one_in(random, 2))
        fraction &= ~low_bits((unsigned)random_below(random, fraction_bits + 1));
    if (at_edge) {
        // The middle ones are the limits of integers and of narrower floats.
        const uint64_t exponents[] = {0,         0,         1,          bias,
                                      bias - 14, bias + 15, bias + 31,  bias + 32,
                                      bias + 63, bias + 64, bias - 126, bias + 127,
                                      top - 1,   top,       top,        top};
        const uint64_t fractions[] = {0, 0, 1, low_bits(fraction_bits), fraction, fraction};
        exponent = exponents[random_below(random, LENGTH(exponents))] & top;
        fraction = fractions[random_below(random, LENGTH(fractions))];
    }
    return random_next(random) << (bits - 1) | exponent << fraction_bits | fraction;
}

uint64_t edge_lane(Random *random, EdgeKind kind, unsigned bits) {
    if (kind == VALUES_UNIFORM)
        return random_next(random);
    if (kind == VALUES_COUNTS)
        return count_edge(random, bits);
    if (kind == VALUES_INTEGER_EDGES || bits == 8)
        return integer_edge(random, bits);
    return float_value(random, bits, kind == VALUES_FLOAT_EDGES && !one_in(random, 4));
}

void edge_vector(Random *random, EdgeKind kind, unsigned lane_bits,
                 uint8_t bytes[VECTOR_MAX_BYTES]) {
    unsigned size = kind == VALUES_UNIFORM ? 8 : lane_bits / 8;
    for (unsigned i = 0; i < VECTOR_MAX_BYTES; i += size) {
        uint64_t lane = edge_lane(random, kind, lane_bits);
        memcpy(bytes + i, &lane, size);
    }
}

uint64_t edge_mask(Random *random) {
    unsigned lane = (unsigned)random_below(random, 2U << random_below(random, 6));
    const uint64_t edges[] = {0, UINT64_MAX, low_bits(lane), ~low_bits(lane), (uint64_t)1 << lane};
    return one_in(random, 3) ? edges[random_below(random, LENGTH(edges))] : random_next(random);
}
