// Arithmetic on words, and on the sets of up to 64 things that their bits stand for.
#ifndef VSHUF_SUPPORT_BITS_H
#define VSHUF_SUPPORT_BITS_H

#include <stdint.h>

// Runs `bit` over the set bits, lowest first.
#define FOR_EACH_BIT(bit, mask)                                                                    \
    for (uint64_t bit##_rest = (mask), bit;                                                        \
         bit##_rest && ((bit) = (unsigned)__builtin_ctzll(bit##_rest), 1);                         \
         bit##_rest &= bit##_rest - 1)

// The built-in is a library call on baseline x86-64.
static inline unsigned count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (unsigned)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

// Bits 0 up to count - 1.
static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

// The least that is no less than `value`.
static inline unsigned power_of_two_from(unsigned value) {
    unsigned power = 1;
    while (power < value)
        power *= 2;
    return power;
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

#endif
