// Scalar loops for compilers to vectorize. RESTRICT is `restrict`, or nothing.
#include <stddef.h>
#include <stdint.h>

#ifndef RESTRICT
#define RESTRICT restrict
#endif

void rgba_to_bgra(uint8_t *RESTRICT dst, const uint8_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++) {
        dst[4 * i] = src[4 * i + 2];
        dst[4 * i + 1] = src[4 * i + 1];
        dst[4 * i + 2] = src[4 * i];
        dst[4 * i + 3] = src[4 * i + 3];
    }
}

void rgb_to_rgba(uint8_t *RESTRICT dst, const uint8_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++, src += 3, dst += 4) {
        uint8_t r = src[0], g = src[1], b = src[2];
        dst[0] = r;
        dst[1] = g;
        dst[2] = b;
        dst[3] = 255;
    }
}

void swap_bytes(uint16_t *RESTRICT dst, const uint16_t *RESTRICT src, size_t n) {
    for (size_t i = 0; i < n; i++)
        dst[i] = (uint16_t)(src[i] << 8 | src[i] >> 8);
}

void every_third(uint8_t *RESTRICT dst, const uint8_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++)
        dst[i] = src[3 * i + 1];
}

void split_pairs(int16_t *RESTRICT even, int16_t *RESTRICT odd, const int16_t *RESTRICT src,
                 int n) {
    for (int i = 0; i < n; i++) {
        even[i] = src[2 * i];
        odd[i] = src[2 * i + 1];
    }
}

void merge_pairs(float *RESTRICT dst, const float *RESTRICT even, const float *RESTRICT odd,
                 int n) {
    for (int i = 0; i < n; i++) {
        dst[2 * i] = even[i];
        dst[2 * i + 1] = odd[i];
    }
}

void column(uint32_t *RESTRICT dst, const uint32_t *RESTRICT src, ptrdiff_t stride, int n) {
    for (int i = 0; i < n; i++)
        dst[i] = src[i * stride];
}

void reverse_bytes(uint8_t *RESTRICT dst, const uint8_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++)
        dst[i] = src[n - 1 - i];
}

void reverse_in_place(int32_t *items, int n) {
    for (int i = 0; i < n / 2; i++) {
        int32_t first = items[i];
        items[i] = items[n - 1 - i];
        items[n - 1 - i] = first;
    }
}

void widen_bytes(uint16_t *RESTRICT dst, const uint8_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++)
        dst[i] = src[i];
}

void widen_words(int32_t *RESTRICT dst, const int16_t *RESTRICT src, size_t n) {
    while (n--)
        *dst++ = *src++;
}

void narrow_words(uint8_t *RESTRICT dst, const uint16_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++)
        dst[i] = (uint8_t)(src[i] >> 2);
}

void clamp_to_bytes(uint8_t *RESTRICT dst, const int16_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++)
        dst[i] = (uint8_t)(src[i] < 0 ? 0 : src[i] > 255 ? 255 : src[i]);
}

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    if (value < low)
        return low;
    return value > high ? high : value;
}

void clamp_to_words(int16_t *RESTRICT dst, const int32_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++)
        dst[i] = (int16_t)clamp(src[i], INT16_MIN, INT16_MAX);
}

void clamp_between(int32_t *RESTRICT dst, const int32_t *RESTRICT src, int32_t low, int32_t high,
                   int n) {
    for (int i = 0; i < n; i++)
        dst[i] = clamp(src[i], low, high);
}

void add_saturating(uint8_t *RESTRICT dst, const uint8_t *RESTRICT src, int n) {
    for (int i = 0; i < n; i++) {
        int sum = dst[i] + src[i];
        dst[i] = (uint8_t)(sum > 255 ? 255 : sum);
    }
}
