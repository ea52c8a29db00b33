// Integer sums of atoms, each stored once and with a range: the language of the normal form.
//
// Nothing wraps around here. Equal handles of flat sums mean equal values, and every function gives
// a sum that equals what was asked for, on all inputs within the stated bounds. A result that is
// too large to hold is NO_SUM, and so is anything made from it.
#ifndef VSHUF_SEMANTICS_NORMAL_SUMS_H
#define VSHUF_SEMANTICS_NORMAL_SUMS_H

#include "semantics/term/interval.h"
#include "support/key_table.h"

typedef uint32_t Sum;
typedef uint32_t Atom; // from 1; an atom's arguments hold only lower ones

enum { NO_SUM = 0, SUMS_MAX_SUMMANDS = 1 << 24, SUM_FEW_SUMMANDS = 32 };

typedef enum {
    ATOM_INPUT,    // parameter: a term, about which only its range is known
    ATOM_FUNCTION, // parameter: names some function of the arguments
    ATOM_FLOOR,    // the argument divided by 2^parameter, rounded down
    ATOM_NEGATIVE, // 1 if the argument is below zero, else 0
    ATOM_MAXIMUM,  // of two or more arguments
    ATOM_PRODUCT,  // of two arguments
    ATOM_AND,      // bitwise, of two arguments from 0 to 255
} AtomKind;

typedef struct {
    Interval range;
    uint32_t kind, parameter, count;
} AtomNode;

// Both are 64 bits wide, so that keys have no padding.
typedef struct {
    int64_t coefficient;
    uint64_t atom;
} Summand;

// A long sum is first only noted as left + sign * right, so that a chain takes linear time.
typedef struct {
    Interval range;
    Sum flat; // itself, or NO_SUM while it is put off
    Sum left, right;
    int sign;
    uint32_t key;
    uint32_t count; // of summands; at most so many, if it is put off
    uint32_t visit;
    int64_t weight; // while it is being flattened
} SumNode;

// Empty when zeroed.
typedef struct {
    ARRAY(SumNode) nodes;
    KeyTable keys; // a summand for the constant, then the others, sorted by atom
    ARRAY(Sum) of_key;
    ARRAY(AtomNode) atoms;
    KeyTable atom_keys; // the kind, the parameter and the arguments
    ARRAY(Summand) draft;
    ARRAY(uint32_t) words;
    uint32_t visit;
    uint64_t work;      // summands handled
    bool out_of_memory; // since the last reset, so a NO_SUM may not mean too large
} Sums;

// Passes on whether an allocation succeeded, and remembers if not.
static inline bool sums_allocated(Sums *sums, bool succeeded) {
    sums->out_of_memory |= !succeeded;
    return succeeded;
}

// Forgets all sums. False if memory ran out.
bool sums_reset(Sums *sums);
void sums_free(Sums *sums);

Sum sum_constant(Sums *sums, Integer value);

// `range` holds the atom's value.
Sum sum_of_atom(Sums *sums, AtomKind kind, uint32_t parameter, const Sum *arguments, size_t count,
                Interval range);

// a * times_a + b * times_b, flat.
Sum sum_combine(Sums *sums, Sum a, Integer times_a, Sum b, Integer times_b);

// a + b * times_b if that can be held, and otherwise a sum that is congruent to it modulo 2^64.
Sum sum_combine_wrapping(Sums *sums, Sum a, Sum b, int64_t times_b);

// a * factor + constant, flat.
Sum sum_scale(Sums *sums, Sum a, Integer factor, Integer constant);

// a + sign * b, which is put off if it is long.
Sum sum_accumulate(Sums *sums, Sum a, int sign, Sum b);
Sum sum_flat(Sums *sums, Sum sum);

// The sum of any summands, in any order; atom 0 stands for 1.
Sum sum_of_summands(Sums *sums, const Summand *summands, size_t count);

// Records a range that the value is known to be in.
Sum sum_within(Sums *sums, Sum sum, Interval range);

// The summands whose coefficients the divisor divides, divided by it. Without the constant.
Sum sum_quotient(Sums *sums, Sum sum, Integer divisor);

// Congruent modulo 2^width, with the coefficients nearest to zero.
Sum sum_reduced(Sums *sums, Sum sum, unsigned width);

// The greatest common divisor of a flat sum's coefficients and `also`.
uint64_t sum_content(const Sums *sums, Sum sum, uint64_t also);

static inline uint64_t magnitude_of(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

uint64_t common_divisor(uint64_t a, uint64_t b);

static inline Sum sum_add(Sums *sums, Sum a, Sum b) {
    return sum_combine(sums, a, 1, b, 1);
}

static inline Sum sum_subtract(Sums *sums, Sum a, Sum b) {
    return sum_combine(sums, a, 1, b, -1);
}

static inline Interval sum_range(const Sums *sums, Sum sum) {
    return sums->nodes.items[sum].range;
}

static inline size_t sum_count(const Sums *sums, Sum sum) {
    return sums->nodes.items[sum].count;
}

static inline bool sum_is_constant(const Sums *sums, Sum sum) {
    return sum != NO_SUM && sum_count(sums, sum) == 0;
}

static inline bool sum_is(const Sums *sums, Sum sum, Integer value) {
    return sum_is_constant(sums, sum) && sum_range(sums, sum).low == value;
}

// These three are for flat sums.
static inline Summand sum_summand(const Sums *sums, Sum sum, size_t i) {
    return ((const Summand *)key_table_key(&sums->keys, sums->nodes.items[sum].key))[i + 1];
}

static inline int64_t sum_offset(const Sums *sums, Sum sum) {
    return ((const Summand *)key_table_key(&sums->keys, sums->nodes.items[sum].key))->coefficient;
}

// Of a sum and its negation, exactly one leads with a minus, unless it is constant.
static inline bool sum_leads_with_minus(const Sums *sums, Sum sum) {
    return sum_count(sums, sum) > 0 && sum_summand(sums, sum, 0).coefficient < 0;
}

static inline AtomNode atom_node(const Sums *sums, uint64_t atom) {
    return sums->atoms.items[atom];
}

static inline Sum atom_argument(const Sums *sums, uint64_t atom, size_t i) {
    return ((const uint32_t *)key_table_key(&sums->atom_keys, (uint32_t)atom - 1))[2 + i];
}

static inline Sum sum_of_summand(Sums *sums, Summand summand) {
    return sum_of_summands(sums, &summand, 1);
}

#endif
