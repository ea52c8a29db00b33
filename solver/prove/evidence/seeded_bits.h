// Random and extreme input bytes that follow from a seed.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_SEEDED_BITS_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_SEEDED_BITS_H

#include <stdint.h>

// The key is an address or a variable's name; bytes that are neighbours have consecutive keys. The
// low byte follows the seed's style, and the rest is uniform.
uint64_t seeded_bits(uint64_t seed, uint64_t key);

#endif
