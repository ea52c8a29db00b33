// Ranges of integers that are wide enough for the exact result of any operation on two terms.
#include "semantics/term/interval.h"

static unsigned magnitude_bits(Interval a) {
    Integer largest = MAXIMUM(-a.low, a.high);
    largest = MAXIMUM(largest, MAXIMUM(a.low, -a.high));
    uint64_t above = (uint64_t)(largest >> 64);
    return above ? 128 - (unsigned)__builtin_clzll(above)
                 : 64 - (unsigned)__builtin_clzll((uint64_t)largest | 1);
}

Interval interval_multiply(Interval a, Interval b) {
    if (magnitude_bits(a) + magnitude_bits(b) >= 120)
        return interval_unbounded();
    Integer corners[] = {a.low * b.high, a.high * b.low, a.high * b.high};
    Interval product = interval_of(a.low * b.low);
    for (size_t i = 0; i < LENGTH(corners); i++)
        product = interval_union(product, interval_of(corners[i]));
    return product;
}
