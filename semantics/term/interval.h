// Ranges of integers that are wide enough for the exact result of any operation on two terms.
#ifndef VSHUF_SEMANTICS_TERM_INTERVAL_H
#define VSHUF_SEMANTICS_TERM_INTERVAL_H

#include "support/array.h"

#include <stdint.h>

__extension__ typedef __int128 Integer;

// Inclusive. One that is too wide to hold becomes interval_unbounded(), and stays so.
typedef struct {
    Integer low, high;
} Interval;

static inline Integer power_of_two(unsigned exponent) {
    return (Integer)1 << exponent;
}

// The number nearest to zero that has these low bits.
static inline int64_t signed_bits(uint64_t value, unsigned width) {
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

static inline Interval interval_unbounded(void) {
    return (Interval){-power_of_two(120), power_of_two(120)};
}

static inline bool interval_within(Interval inner, Interval outer) {
    return inner.low >= outer.low && inner.high <= outer.high;
}

static inline bool interval_is_bounded(Interval a) {
    return a.low > interval_unbounded().low && a.high < interval_unbounded().high;
}

static inline Interval interval_of_width(unsigned width, bool is_signed) {
    Integer low = is_signed ? -power_of_two(width - 1) : 0;
    return (Interval){low, low + power_of_two(width) - 1};
}

static inline Interval interval_of(Integer value) {
    return (Interval){value, value};
}

static inline Interval interval_add(Interval a, Interval b) {
    Interval sum = {a.low + b.low, a.high + b.high};
    bool bounded = interval_is_bounded(a) && interval_is_bounded(b) && interval_is_bounded(sum);
    return bounded ? sum : interval_unbounded();
}

static inline Interval interval_negate(Interval a) {
    return (Interval){-a.high, -a.low};
}

static inline Interval interval_union(Interval a, Interval b) {
    return (Interval){MINIMUM(a.low, b.low), MAXIMUM(a.high, b.high)};
}

// For two ranges of the same value.
static inline Interval interval_meet(Interval a, Interval b) {
    return (Interval){MAXIMUM(a.low, b.low), MINIMUM(a.high, b.high)};
}

Interval interval_multiply(Interval a, Interval b);

// Divides by a power of two, rounding down.
static inline Interval interval_shift(Interval a, unsigned count) {
    return interval_is_bounded(a) ? (Interval){a.low >> count, a.high >> count} : a;
}

// Whether subtracting one multiple of 2^width brings all of `a` into the width's range, and which.
static inline bool interval_fits(Interval a, unsigned width, bool is_signed, Integer *excess) {
    Integer least = interval_of_width(width, is_signed).low;
    Integer window = (a.low - least) >> width;
    *excess = window * power_of_two(width);
    return interval_is_bounded(a) && (a.high - least) >> width == window;
}

#endif
