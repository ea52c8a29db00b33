// IEEE arithmetic on concrete bit patterns of 16, 32 or 64 bits, with x86's choice of NaNs.
#ifndef VSHUF_SEMANTICS_ARITHMETIC_FLOAT_VALUES_H
#define VSHUF_SEMANTICS_ARITHMETIC_FLOAT_VALUES_H

#include "semantics/arithmetic/float_functions.h"

typedef enum {
    FLOAT_ADD,
    FLOAT_SUBTRACT,
    FLOAT_MULTIPLY,
    FLOAT_DIVIDE,
    FLOAT_SQUARE_ROOT,
    FLOAT_FUSED,
    FLOAT_ROUND,
    FLOAT_CONVERT,
    FLOAT_FROM_SIGNED,
    FLOAT_RECIPROCAL_ESTIMATE,
    FLOAT_ROOT_ESTIMATE,
    FLOAT_SOME_NAN,
} FloatFunction;

// The name covers the widths too, as a solver's function has one signature.
static inline uint64_t float_function_name(FloatFunction function, Rounding rounding,
                                           unsigned argument_width, unsigned width) {
    return FLOAT_FUNCTION_NAMES +
           (function << 12 | rounding << 8 | argument_width / 8 << 4 | width / 8);
}

static inline unsigned fraction_bits(unsigned width) {
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

static inline uint64_t infinity_bits(unsigned width) {
    return low_bits(width - 1) & ~low_bits(fraction_bits(width));
}

static inline bool bits_are_nan(unsigned width, uint64_t bits) {
    return (bits & low_bits(width - 1)) > infinity_bits(width);
}

// x86's long double holds every value of these formats, and every 64-bit integer, exactly.
long double float_value(unsigned width, uint64_t bits);

// Of a value that is not a NaN.
uint64_t float_bits(unsigned width, long double value, Rounding rounding);

long double whole_value(long double value, Rounding rounding);

// The NaN quieted, with as much of its payload as the new format holds.
uint64_t nan_converted(unsigned from_width, uint64_t bits, unsigned to_width);

// A function up to FLOAT_FUSED, in 32 or 64 bits. Operands that it does not take must be zero.
uint64_t float_calculate(FloatFunction function, unsigned width, const uint64_t operand[3]);

#endif
