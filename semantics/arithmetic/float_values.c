// IEEE arithmetic on concrete bit patterns, with x86's choice of NaNs.
#include "semantics/arithmetic/float_values.h"

#include <float.h>
#include <math.h>

_Static_assert(LDBL_MANT_DIG >= 64, "long double must hold 64-bit integers");

static int exponent_bias(unsigned width) {
    return (int)low_bits(width - fraction_bits(width) - 2);
}

long double float_value(unsigned width, uint64_t bits) {
    unsigned fraction = fraction_bits(width);
    uint64_t magnitude = bits & low_bits(width - 1);
    int exponent = (int)(magnitude >> fraction);
    uint64_t significand = (bits & low_bits(fraction)) | (uint64_t)(exponent != 0) << fraction;
    long double value = bits_are_nan(width, bits) ? NAN : INFINITY;
    if (magnitude < infinity_bits(width))
        value = ldexpl((long double)significand,
                       (exponent ? exponent : 1) - exponent_bias(width) - (int)fraction);
    return bits >> (width - 1) ? -value : value;
}

long double whole_value(long double value, Rounding rounding) {
    switch (rounding) {
    case ROUND_NEAREST:
        return nearbyintl(value);
    case ROUND_DOWN:
        return floorl(value);
    case ROUND_UP:
        return ceill(value);
    default:
        return truncl(value);
    }
}

uint64_t float_bits(unsigned width, long double value, Rounding rounding) {
    unsigned fraction = fraction_bits(width);
    int bias = exponent_bias(width);
    bool negative = signbit(value);
    uint64_t sign = (uint64_t)negative << (width - 1);
    if (isinf(value))
        return sign | infinity_bits(width);

    int exponent = value == 0 || ilogbl(value) < 1 - bias ? 1 - bias : ilogbl(value);
    if (exponent > bias) {
        bool outward = rounding == ROUND_NEAREST || rounding == (negative ? ROUND_DOWN : ROUND_UP);
        return sign | (infinity_bits(width) - !outward);
    }
    // The leading one, and any carry from rounding, add themselves to the exponent field.
    long double significand = whole_value(ldexpl(value, (int)fraction - exponent), rounding);
    return sign | (((uint64_t)(exponent + bias - 1) << fraction) + (uint64_t)fabsl(significand));
}

uint64_t nan_converted(unsigned from_width, uint64_t bits, unsigned to_width) {
    uint64_t payload = bits << (64 - fraction_bits(from_width)) | (uint64_t)1 << 63;
    return bits >> (from_width - 1) << (to_width - 1) | infinity_bits(to_width) |
           payload >> (64 - fraction_bits(to_width));
}

// Doubles are wide enough that rounding these to float afterwards does not round twice.
static double calculate(FloatFunction function, double a, double b) {
    switch (function) {
    case FLOAT_ADD:
        return a + b;
    case FLOAT_SUBTRACT:
        return a - b;
    case FLOAT_MULTIPLY:
        return a * b;
    case FLOAT_DIVIDE:
        return a / b;
    default:
        return sqrt(a);
    }
}

uint64_t float_calculate(FloatFunction function, unsigned width, const uint64_t operand[3]) {
    double value[3];
    for (unsigned i = 0; i < 3; i++) {
        if (bits_are_nan(width, operand[i]))
            return nan_converted(width, operand[i], width);
        value[i] = (double)float_value(width, operand[i]);
    }
    double result = function != FLOAT_FUSED ? calculate(function, value[0], value[1])
                    : width == 64           ? fma(value[0], value[1], value[2])
                                  : fmaf((float)value[0], (float)value[1], (float)value[2]);
    if (isnan(result)) // the default NaN is negative, with no payload
        return nan_converted(width, (uint64_t)1 << (width - 1), width);
    return float_bits(width, result, ROUND_NEAREST);
}
