// C as people write it, one construct a function. -DTWIN makes each of them wrong.
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <tmmintrin.h>

#ifdef TWIN
#define OR(right, wrong) wrong
#else
#define OR(right, wrong) right
#endif

// With a path for each way through it, this would have 3^32.
void clamp_in_loop(uint8_t *restrict dst, const int16_t *restrict src) {
    for (int i = 0; i < 32; i++) {
        if (src[i] < 0)
            dst[i] = 0;
        else if (src[i] > OR(255, 256))
            dst[i] = 255;
        else
            dst[i] = (uint8_t)src[i];
    }
}

void local_array(uint8_t *bytes, int n) {
    uint8_t copy[8], *end = copy + n;
    memcpy(copy, bytes, (size_t)n);
    for (const uint8_t *at = copy; at < end; at++)
        bytes[end - at - 1] = OR(*at, copy[0]);
}

static int least_of(const int *a, const int *b) {
    return *(*b < *a ? b : a);
}

int chosen_pointer(int a, int b) {
    return least_of(&a, OR(&b, &a));
}

void strided_rows(uint8_t *restrict dst, const uint8_t *restrict src, ptrdiff_t stride) {
    for (int y = 0; y < 3; y++, src += stride, dst += 4)
        for (int x = 0; x < 4; x++)
            dst[x] = src[OR(3 - x, y == 2 ? x : 3 - x)];
}

__m128i intrinsics(__m128i a, int n) {
    static const uint8_t order[16] = {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12};
    for (int i = 0; i < n; i++)
        a = _mm_slli_epi16(_mm_shuffle_epi8(a, _mm_loadu_si128((const __m128i *)order)), OR(1, 2));
    return a;
}

int asserted(int a, int n) {
    assert(a != OR(5, 6));
    switch (n & 3) {
    case 0:
        return a;
    case 1:
    case 3:
        return -a;
    default:
        __builtin_unreachable();
    }
}
