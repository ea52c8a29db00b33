// The kernel: 32 samples at a time, and the rest one by one.
#include <immintrin.h>
#include <stdint.h>

void narrow(uint8_t *restrict dst, const int16_t *restrict src, int n) {
    int i = 0;
    for (; i + 32 <= n; i += 32) {
        __m256i low = _mm256_srai_epi16(_mm256_loadu_si256((const __m256i *)(src + i)), 4);
        __m256i high = _mm256_srai_epi16(_mm256_loadu_si256((const __m256i *)(src + i + 16)), 4);
        // The pack works in each 128-bit half, so its quarters must be put back in order.
        __m256i bytes = _mm256_permute4x64_epi64(_mm256_packus_epi16(low, high), 0xD8);
        _mm256_storeu_si256((__m256i *)(dst + i), bytes);
    }
    for (; i < n; i++) {
        int sample = src[i] >> 4;
        dst[i] = (uint8_t)(sample < 0 ? 0 : sample > 255 ? 255 : sample);
    }
}
