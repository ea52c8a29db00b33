// Seeded random numbers that are the same on every machine (SplitMix64).
#ifndef VSHUF_SUPPORT_RANDOM_H
#define VSHUF_SUPPORT_RANDOM_H

#include <assert.h>
#include <stdint.h>

typedef struct {
    uint64_t state; // any seed
} Random;

// Also serves as a hash of one word.
static inline uint64_t scramble(uint64_t word) {
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9U;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBU;
    return word ^ (word >> 31);
}

static inline uint64_t random_next(Random *random) {
    random->state += 0x9E3779B97F4A7C15U;
    return scramble(random->state);
}

static inline uint64_t random_below(Random *random, uint64_t limit) {
    assert(limit > 0);
    return random_next(random) % limit;
}

#endif
