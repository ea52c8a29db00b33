// The two AVX lowerings that MLIR uses to transpose floats. With -DBROKEN, each has one wrong
// immediate.
#include <immintrin.h>

#ifdef BROKEN
#define HIGH_HALVES 0x13
#define BLEND_HIGH_PAIRS 0xC8
#else
#define HIGH_HALVES 0x31
#define BLEND_HIGH_PAIRS 0xCC
#endif

void transpose_4x8(const float *in, float *out) {
    __m256 r0 = _mm256_loadu_ps(in);
    __m256 r1 = _mm256_loadu_ps(in + 8);
    __m256 r2 = _mm256_loadu_ps(in + 16);
    __m256 r3 = _mm256_loadu_ps(in + 24);

    __m256 t0 = _mm256_unpacklo_ps(r0, r1);
    __m256 t1 = _mm256_unpackhi_ps(r0, r1);
    __m256 t2 = _mm256_unpacklo_ps(r2, r3);
    __m256 t3 = _mm256_unpackhi_ps(r2, r3);

    __m256 s0 = _mm256_shuffle_ps(t0, t2, 0x44);
    __m256 s1 = _mm256_shuffle_ps(t0, t2, 0xEE);
    __m256 s2 = _mm256_shuffle_ps(t1, t3, 0x44);
    __m256 s3 = _mm256_shuffle_ps(t1, t3, 0xEE);

    _mm256_storeu_ps(out, _mm256_permute2f128_ps(s0, s1, 0x20));
    _mm256_storeu_ps(out + 8, _mm256_permute2f128_ps(s2, s3, 0x20));
    _mm256_storeu_ps(out + 16, _mm256_permute2f128_ps(s0, s1, 0x31));
    _mm256_storeu_ps(out + 24, _mm256_permute2f128_ps(s2, s3, HIGH_HALVES));
}

// One shuffle and two blends do the work of two shuffles, and blends stay off the shuffle port.
static inline void swap_pairs(__m256 x, __m256 y, __m256 *low, __m256 *high) {
    __m256 crossing = _mm256_shuffle_ps(x, y, 0x4E);
    *low = _mm256_blend_ps(x, crossing, BLEND_HIGH_PAIRS);
    *high = _mm256_blend_ps(y, crossing, 0x33);
}

// Leaves column c of four rows in the low half of s[c], and column c + 4 in the high half.
static inline void transpose_halves(const float *in, __m256 s[4]) {
    __m256 r0 = _mm256_loadu_ps(in);
    __m256 r1 = _mm256_loadu_ps(in + 8);
    __m256 r2 = _mm256_loadu_ps(in + 16);
    __m256 r3 = _mm256_loadu_ps(in + 24);
    swap_pairs(_mm256_unpacklo_ps(r0, r1), _mm256_unpacklo_ps(r2, r3), &s[0], &s[1]);
    swap_pairs(_mm256_unpackhi_ps(r0, r1), _mm256_unpackhi_ps(r2, r3), &s[2], &s[3]);
}

static inline void store_columns(float *out, __m256 top, __m256 bottom) {
    _mm256_storeu_ps(out, _mm256_permute2f128_ps(top, bottom, 0x20));
    _mm256_storeu_ps(out + 32, _mm256_permute2f128_ps(top, bottom, 0x31));
}

__attribute__((flatten)) void transpose_8x8(const float *in, float *out) {
    __m256 top[4];
    __m256 bottom[4];
    transpose_halves(in, top);
    transpose_halves(in + 32, bottom);
    store_columns(out, top[0], bottom[0]);
    store_columns(out + 8, top[1], bottom[1]);
    store_columns(out + 16, top[2], bottom[2]);
    store_columns(out + 24, top[3], bottom[3]);
}
