// Scalar kernels of 128 to 512 bytes, for kernel_speed.py. Each takes at most five pointers.
#include <stdint.h>

enum { PIXELS = 64 };

void rgb_to_rgba(const uint8_t *restrict src, uint8_t *restrict dst) {
    for (int i = 0; i < PIXELS; i++) {
        dst[4 * i] = src[3 * i];
        dst[4 * i + 1] = src[3 * i + 1];
        dst[4 * i + 2] = src[3 * i + 2];
        dst[4 * i + 3] = 255;
    }
}

void rgba_to_rgb(const uint8_t *restrict src, uint8_t *restrict dst) {
    for (int i = 0; i < PIXELS; i++) {
        dst[3 * i] = src[4 * i];
        dst[3 * i + 1] = src[4 * i + 1];
        dst[3 * i + 2] = src[4 * i + 2];
    }
}

void rgb_to_bgr(const uint8_t *restrict src, uint8_t *restrict dst) {
    for (int i = 0; i < PIXELS; i++) {
        dst[3 * i] = src[3 * i + 2];
        dst[3 * i + 1] = src[3 * i + 1];
        dst[3 * i + 2] = src[3 * i];
    }
}

void rgba_to_bgra(const uint8_t *restrict src, uint8_t *restrict dst) {
    for (int i = 0; i < PIXELS; i++) {
        dst[4 * i] = src[4 * i + 2];
        dst[4 * i + 1] = src[4 * i + 1];
        dst[4 * i + 2] = src[4 * i];
        dst[4 * i + 3] = src[4 * i + 3];
    }
}

void split_rgb(const uint8_t *restrict src, uint8_t *restrict r, uint8_t *restrict g,
               uint8_t *restrict b) {
    for (int i = 0; i < PIXELS; i++) {
        r[i] = src[3 * i];
        g[i] = src[3 * i + 1];
        b[i] = src[3 * i + 2];
    }
}

void merge_rgb(const uint8_t *restrict r, const uint8_t *restrict g, const uint8_t *restrict b,
               uint8_t *restrict dst) {
    for (int i = 0; i < PIXELS; i++) {
        dst[3 * i] = r[i];
        dst[3 * i + 1] = g[i];
        dst[3 * i + 2] = b[i];
    }
}

void split_rgba(const uint8_t *restrict src, uint8_t *restrict r, uint8_t *restrict g,
                uint8_t *restrict b, uint8_t *restrict a) {
    for (int i = 0; i < PIXELS; i++) {
        r[i] = src[4 * i];
        g[i] = src[4 * i + 1];
        b[i] = src[4 * i + 2];
        a[i] = src[4 * i + 3];
    }
}

void split_yuyv(const uint8_t *restrict src, uint8_t *restrict y, uint8_t *restrict u,
                uint8_t *restrict v) {
    for (int i = 0; i < PIXELS; i++) {
        y[2 * i] = src[4 * i];
        u[i] = src[4 * i + 1];
        y[2 * i + 1] = src[4 * i + 2];
        v[i] = src[4 * i + 3];
    }
}

void transpose_8x8_floats(const float *restrict src, float *restrict dst) {
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 8; column++)
            dst[8 * column + row] = src[8 * row + column];
}

void transpose_8x8_words(const int16_t *restrict src, int16_t *restrict dst) {
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 8; column++)
            dst[8 * column + row] = src[8 * row + column];
}

void transpose_16x16_bytes(const uint8_t *restrict src, uint8_t *restrict dst) {
    for (int row = 0; row < 16; row++)
        for (int column = 0; column < 16; column++)
            dst[16 * column + row] = src[16 * row + column];
}

void zigzag_words(const int16_t *restrict src, int16_t *restrict dst) {
    static const uint8_t order[64] = {
        0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,  12, 19, 26, 33, 40, 48,
        41, 34, 27, 20, 13, 6,  7,  14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23,
        30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};
    for (int i = 0; i < 64; i++)
        dst[i] = src[order[i]];
}
