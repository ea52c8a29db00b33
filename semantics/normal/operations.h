// The operations on sums that are not linear. Each picks one spelling among equal ones.
#ifndef VSHUF_SEMANTICS_NORMAL_OPERATIONS_H
#define VSHUF_SEMANTICS_NORMAL_OPERATIONS_H

#include "semantics/normal/sums.h"

// division.c

// Divides by 2^count, rounding down.
Sum sum_floor(Sums *sums, Sum sum, unsigned count);

// 1 if the sum is below zero, else 0.
Sum sum_is_negative(Sums *sums, Sum sum);

// The number in the width's range that is congruent to the sum.
Sum sum_wrap(Sums *sums, Sum sum, unsigned width, bool is_signed);

// Any sum that is congruent modulo 2^width, with as little excess as can be had for free.
Sum sum_settle(Sums *sums, Sum sum, unsigned width);

// extremes.c

Sum sum_maximum(Sums *sums, Sum a, Sum b);

// Congruent modulo 2^width to `then` if the condition is 1, and to `otherwise` if it is 0.
Sum sum_choose(Sums *sums, Sum condition, Sum then, Sum otherwise, unsigned width);

// products.c

// Multiplies short sums out.
Sum sum_multiply(Sums *sums, Sum a, Sum b);

// Congruent to the product modulo 2^width, also where its coefficients are too large to hold.
Sum sum_multiply_modulo(Sums *sums, Sum a, Sum b, unsigned width);

// Keeps the factors whole, as a nest of choices would otherwise grow exponentially.
Sum sum_product(Sums *sums, Sum a, Sum b);

// Narrows the range of a short sum of products, such as a * w + b * (255 - w).
Sum sum_within_corners(Sums *sums, Sum sum);

typedef enum { BITWISE_AND, BITWISE_OR, BITWISE_XOR } BitwiseKind;

// Congruent modulo 2^width.
Sum sum_bitwise(Sums *sums, BitwiseKind kind, Sum a, Sum b, unsigned width);

#endif
