// Kernels for tests/jobs/loop_mutation_test.c. loop_trial.c says which bytes each one touches.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL(name, apart)                                                                        \
    __attribute__((noinline)) unsigned name(__attribute__((unused)) uint8_t *apart dst,            \
                                            const uint8_t *apart src, int n,                       \
                                            __attribute__((unused)) ptrdiff_t stride)

typedef int16_t Word __attribute__((aligned(1), may_alias));
typedef uint8_t Block __attribute__((vector_size(16), aligned(1), may_alias));

__attribute__((noinline)) static void swap_pair(uint8_t *to, const uint8_t *from) {
    to[0] = from[1];
    to[1] = from[0];
}

KERNEL(f_swizzle, restrict) {
    for (int i = 0; i < n; i++) {
        dst[4 * i] = src[4 * i + 2];
        dst[4 * i + 1] = src[4 * i + 1];
        dst[4 * i + 2] = src[4 * i];
        dst[4 * i + 3] = src[4 * i + 3];
    }
    return 0;
}

KERNEL(f_reverse, restrict) {
    for (int i = 0; i < n; i++)
        dst[i] = src[n - 1 - i];
    return n;
}

KERNEL(f_widen, ) {
    for (int i = 0; i < n; i++)
        ((Word *)dst)[i] = (Word)(int8_t)src[i];
    return 0;
}

KERNEL(f_clamp, restrict) {
    for (int i = 0; i < n; i++) {
        int value = ((const Word *)src)[i];
        dst[i] = value < 0 ? 0 : value > 255 ? 255 : value;
    }
    return 0;
}

KERNEL(f_threshold, ) {
    for (int i = 0; i < n; i++)
        if (src[i] > 127)
            dst[i] = src[i] - 128;
        else
            dst[i] = 1;
    return 0;
}

KERNEL(f_average, restrict) {
    for (int i = 0; i < n; i++)
        dst[i] = (src[2 * i] + src[2 * i + 1] + 1) >> 1;
    return 0;
}

KERNEL(f_sum, restrict) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += src[i];
    return sum;
}

KERNEL(f_search, restrict) {
    int i = 0;
    while (i < n && src[i] != 0xFF)
        i++;
    return i;
}

KERNEL(f_tail, ) {
    int i = 0;
    for (; i + 16 <= n; i += 16)
        *(Block *)(dst + i) = ~*(const Block *)(src + i);
    for (; i < n; i++)
        dst[i] = ~src[i];
    return 0;
}

KERNEL(f_padded, restrict) {
    Block block;
    int whole = n & ~15;
    for (int i = 0; i < whole; i += 16)
        *(Block *)(dst + i) = *(const Block *)(src + i) + 1;
    memset(&block, 0, sizeof block);
    memcpy(&block, src + whole, n & 15);
    block += 1;
    memcpy(dst + whole, &block, n & 15);
    return 0;
}

KERNEL(f_rotate, restrict) {
    uint8_t line[80];
    if (n > (int)sizeof line)
        abort();
    memcpy(line, src, n);
    for (int i = 0; i < n; i++)
        dst[i] = line[i + 1 < n ? i + 1 : 0];
    return 0;
}

KERNEL(f_copy_and_fill, restrict) {
    memcpy(dst, src, n);
    memset(dst + n, 0x80, n);
    return 0;
}

KERNEL(f_move, ) {
    memmove(dst, src, n);
    return 1;
}

KERNEL(f_calls, ) {
    for (int i = 0; i < n; i++)
        swap_pair(dst + 2 * i, src + 2 * i);
    return 0;
}

KERNEL(f_switch_on_count, restrict) {
    int i = 0;
    for (; i + 6 < n; i++)
        dst[i] = src[i];
    switch (n - i) {
    case 6:
        dst[i + 5] = src[i + 5] + 6; // fall through
    case 5:
        dst[i + 4] = src[i + 4] ^ 5; // fall through
    case 4:
        dst[i + 3] = src[i + 3] - 4; // fall through
    case 3:
        dst[i + 2] = src[i + 2] | 3; // fall through
    case 2:
        dst[i + 1] = src[i + 1] >> 2; // fall through
    case 1:
        dst[i] = src[i] << 1; // fall through
    default:
        return i;
    }
}

KERNEL(f_switch_on_data, restrict) {
    for (int i = 0; i < n; i++)
        switch (src[i] & 7) {
        case 0:
            dst[i] = src[i] >> 3;
            break;
        case 1:
            dst[i] = ~src[i];
            break;
        case 2:
            dst[i] = src[i] + 9;
            break;
        case 3:
            dst[i] = i;
            break;
        case 5:
            dst[i] = src[i] ^ 0x55;
            break;
        default:
            dst[i] = 0;
        }
    return 0;
}

KERNEL(f_transpose, restrict) {
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < n; x++)
            dst[4 * x + y] = src[y * stride + x];
    return 0;
}

KERNEL(f_flip, restrict) {
    for (int y = 0; y < 3; y++, dst += stride)
        for (int x = 0; x < n; x++)
            dst[x] = src[(2 - y) * stride + x];
    return 0;
}
