// gcc 16.2 -O2 -mavx512f emits vpextrw from xmm16 and above, which needs AVX512BW
typedef unsigned short V16 __attribute__((vector_size(32)));
typedef unsigned short V32 __attribute__((vector_size(64)));
typedef unsigned short V64 __attribute__((vector_size(128), aligned(64)));
#define EIGHT(i) i, i + 1, i + 2, i + 3, i + 4, i + 5, i + 6, i + 7
#define ALL EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24)
void f(V16 a, V16 b, V64 *out) {
    V32 x =
        __builtin_shufflevector(a, b, EIGHT(0), 15, 9, 10, 11, 12, 13, 14, 8, EIGHT(16), EIGHT(24));
    *out = __builtin_shufflevector(x, x, ALL, ALL);
}
