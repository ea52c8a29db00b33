// gcc 12 and 16 at -O2 -mavx512f emit vextracti64x2, which needs AVX512DQ
typedef unsigned V __attribute__((vector_size(64)));
typedef unsigned long long W __attribute__((vector_size(128), aligned(64)));
void f(V a, W *out) {
    W x = __builtin_convertvector(a, W);
    *out = __builtin_shufflevector(x, ~(W){0}, 0, 1, -1, -1, -1, -1, 2, 3, -1, 25, -1, -1, 4, 5, -1,
                                   31);
}
