// Products of sums, and bitwise operations, which are products of bits.
#include "semantics/normal/operations.h"

#include "support/bits.h"

enum { MAX_PARTIAL_PRODUCTS = 64, MAX_CORNER_ATOMS = 5, MAX_CORNER_SUMMANDS = 8 };

// Writes a sum as scale * core + offset, with one core for all its multiples.
static Sum core_of(Sums *sums, Sum sum, Integer *scale) {
    *scale = sum_content(sums, sum, 0);
    *scale = sum_leads_with_minus(sums, sum) ? -*scale : *scale;
    Sum core = sum_quotient(sums, sum, *scale);
    Interval range =
        interval_add(sum_range(sums, sum), interval_of(-(Integer)sum_offset(sums, sum)));
    if (!interval_is_bounded(range))
        return core;
    return sum_within(
        sums, core,
        interval_union(interval_of(range.low / *scale), interval_of(range.high / *scale)));
}

static Interval product_range(const Sums *sums, Sum a, Sum b) {
    Interval range = interval_multiply(sum_range(sums, a), sum_range(sums, b));
    if (a == b && interval_is_bounded(range))
        range.low = MAXIMUM(range.low, 0);
    return range;
}

static Sum product_of_cores(Sums *sums, Sum a, Sum b) {
    if (a == b && interval_within(sum_range(sums, a), (Interval){0, 1}))
        return a;
    return sum_of_atom(sums, ATOM_PRODUCT, 0, (Sum[]){MINIMUM(a, b), MAXIMUM(a, b)}, 2,
                       product_range(sums, a, b));
}

static Sum product_by_summands(Sums *sums, Sum a, Sum b) {
    Summand parts[MAX_PARTIAL_PRODUCTS];
    size_t count = 0;
    for (size_t i = 0; i < sum_count(sums, a); i++) {
        for (size_t j = 0; j < sum_count(sums, b); j++) {
            Summand left = sum_summand(sums, a, i), right = sum_summand(sums, b, j);
            Sum part = product_of_cores(sums, sum_of_summand(sums, (Summand){1, left.atom}),
                                        sum_of_summand(sums, (Summand){1, right.atom}));
            part = sum_scale(sums, part, (Integer)left.coefficient * right.coefficient, 0);
            if (part == NO_SUM)
                return NO_SUM;
            parts[count++] = sum_is_constant(sums, part) ? (Summand){sum_offset(sums, part), 0}
                                                         : sum_summand(sums, part, 0);
        }
    }
    return sum_of_summands(sums, parts, count);
}

// (s A + c) (t B + d) is s t A B + d a + c b - c d.
static Sum multiply(Sums *sums, Sum a, Sum b, size_t max_parts) {
    a = sum_flat(sums, a);
    b = sum_flat(sums, b);
    if (a == NO_SUM || b == NO_SUM)
        return NO_SUM;
    Integer c = sum_offset(sums, a), d = sum_offset(sums, b), s, t;
    if (sum_is_constant(sums, a) || sum_is_constant(sums, b))
        return sum_is_constant(sums, a) ? sum_scale(sums, b, c, 0) : sum_scale(sums, a, d, 0);
    Sum core_a = core_of(sums, a, &s), core_b = core_of(sums, b, &t);
    Sum product = sum_count(sums, a) * sum_count(sums, b) <= max_parts
                      ? product_by_summands(sums, a, b)
                      : sum_scale(sums, product_of_cores(sums, core_a, core_b), s * t, 0);
    Sum linear = sum_scale(sums, sum_combine(sums, a, d, b, c), 1, -c * d);
    return sum_within(sums, sum_add(sums, product, linear), product_range(sums, a, b));
}

Sum sum_multiply(Sums *sums, Sum a, Sum b) {
    return multiply(sums, a, b, MAX_PARTIAL_PRODUCTS);
}

Sum sum_product(Sums *sums, Sum a, Sum b) {
    return multiply(sums, a, b, 0);
}

// Summand `count` is the constant.
static Summand summand_or_constant(const Sums *sums, Sum sum, size_t i) {
    return i < sum_count(sums, sum) ? sum_summand(sums, sum, i)
                                    : (Summand){sum_offset(sums, sum), 0};
}

// Congruent modulo 2^64.
static Sum multiply_wrapping(Sums *sums, Sum a, Sum b) {
    Sum total = sum_multiply(sums, a, b);
    if (total != NO_SUM || (a = sum_flat(sums, a)) == NO_SUM || (b = sum_flat(sums, b)) == NO_SUM ||
        sum_count(sums, a) * sum_count(sums, b) > MAX_PARTIAL_PRODUCTS)
        return total;
    total = sum_constant(sums, 0);
    if (sum_is_constant(sums, a) || sum_is_constant(sums, b))
        return sum_is_constant(sums, a) ? sum_combine_wrapping(sums, total, b, sum_offset(sums, a))
                                        : sum_combine_wrapping(sums, total, a, sum_offset(sums, b));
    for (size_t i = 0; i <= sum_count(sums, a); i++)
        for (size_t j = 0; j <= sum_count(sums, b); j++) {
            Summand left = summand_or_constant(sums, a, i), right = summand_or_constant(sums, b, j);
            Sum first = sum_of_summand(sums, (Summand){1, left.atom});
            Sum part = sum_multiply(sums, first, sum_of_summand(sums, (Summand){1, right.atom}));
            total = sum_combine_wrapping(sums, total, part,
                                         (int64_t)((uint64_t)left.coefficient * right.coefficient));
        }
    return total;
}

static bool both_fit_32_bits(const Sums *sums, Sum a, Sum b, bool is_signed) {
    return interval_within(interval_union(sum_range(sums, a), sum_range(sums, b)),
                           interval_of_width(32, is_signed));
}

// Vector code multiplies 64 bits by halves. Doing so here gives both sides the same products.
Sum sum_multiply_modulo(Sums *sums, Sum a, Sum b, unsigned width) {
    if (width <= 32 || sum_is_constant(sums, a) || sum_is_constant(sums, b) ||
        both_fit_32_bits(sums, a, b, false) || both_fit_32_bits(sums, a, b, true))
        return multiply_wrapping(sums, a, b);
    Sum half[2][2];
    for (unsigned i = 0; i < 4; i++)
        half[i / 2][i % 2] = sum_wrap(sums, sum_floor(sums, i / 2 ? b : a, i % 2 * 32), 32, false);
    Sum total = multiply_wrapping(sums, half[0][0], half[1][0]);
    for (unsigned i = 0; i < 2; i++)
        total = sum_combine_wrapping(sums, total, multiply_wrapping(sums, half[0][i], half[1][!i]),
                                     (int64_t)1 << 32);
    return total != NO_SUM ? total : multiply_wrapping(sums, a, b);
}

typedef struct {
    Atom atom[MAX_CORNER_ATOMS];
    unsigned count;
} CornerAtoms;

// Adds the atom to a set of positions. False if it is there already, or there are too many.
static bool add_factor(CornerAtoms *atoms, uint64_t atom, unsigned *factors) {
    unsigned i = 0;
    while (i < atoms->count && atoms->atom[i] != atom)
        i++;
    if (i == MAX_CORNER_ATOMS || *factors >> i & 1)
        return false;
    atoms->count = MAXIMUM(atoms->count, i + 1);
    atoms->atom[i] = (Atom)atom;
    *factors |= 1U << i;
    return true;
}

static bool add_factors(const Sums *sums, CornerAtoms *atoms, uint64_t atom, unsigned *factors) {
    bool is_plain = atom_node(sums, atom).kind == ATOM_PRODUCT;
    for (size_t i = 0; is_plain && i < 2; i++) {
        Sum factor = atom_argument(sums, atom, i);
        is_plain = sum_count(sums, factor) == 1 && sum_offset(sums, factor) == 0 &&
                   sum_summand(sums, factor, 0).coefficient == 1;
    }
    if (!is_plain)
        return add_factor(atoms, atom, factors);
    return add_factor(atoms, sum_summand(sums, atom_argument(sums, atom, 0), 0).atom, factors) &&
           add_factor(atoms, sum_summand(sums, atom_argument(sums, atom, 1), 0).atom, factors);
}

// A sum that is linear in each atom is least and greatest where each atom is.
Sum sum_within_corners(Sums *sums, Sum sum) {
    size_t count = sum_count(sums, sum);
    if (count > MAX_CORNER_SUMMANDS || (sum = sum_flat(sums, sum)) == NO_SUM)
        return sum;
    CornerAtoms atoms = {0};
    unsigned factors[MAX_CORNER_SUMMANDS] = {0}, uses = 0;
    count = sum_count(sums, sum);
    for (size_t i = 0; i < count; i++) {
        if (!add_factors(sums, &atoms, sum_summand(sums, sum, i).atom, &factors[i]))
            return sum;
        uses += count_bits(factors[i]);
    }
    if (uses == atoms.count)
        return sum;
    Interval range = {0};
    for (unsigned corner = 0; corner < 1U << atoms.count; corner++) {
        Interval value = interval_of(sum_offset(sums, sum));
        for (size_t i = 0; i < count; i++) {
            Interval part = interval_of(sum_summand(sums, sum, i).coefficient);
            FOR_EACH_BIT(j, factors[i]) {
                Interval own = atom_node(sums, atoms.atom[j]).range;
                part = interval_multiply(part, interval_of(corner >> j & 1 ? own.high : own.low));
            }
            value = interval_add(value, part);
        }
        range = corner ? interval_union(range, value) : value;
    }
    return sum_within(sums, sum, range);
}

static Sum field_of(Sums *sums, Sum sum, unsigned low, unsigned width) {
    return sum_wrap(sums, sum_floor(sums, sum, low), width, false);
}

static Sum keep_bits(Sums *sums, Sum sum, uint64_t mask) {
    Sum kept = sum_constant(sums, 0);
    while (mask) {
        unsigned low = (unsigned)__builtin_ctzll(mask);
        uint64_t run = mask & ~(mask + ((uint64_t)1 << low));
        kept = sum_combine(sums, kept, 1, field_of(sums, sum, low, count_bits(run)),
                           power_of_two(low));
        mask &= ~run;
    }
    return kept;
}

// Whether b ends below the lowest bit that a can have.
static bool lies_above(const Sums *sums, Sum a, Sum b) {
    uint64_t content = sum_content(sums, a, magnitude_of(sum_offset(sums, a)));
    return sum_range(sums, b).high < (content & -content);
}

// a = max(a - b, 0) means that b is 0 wherever a is not, as with two saturating subtractions.
static bool exclude_each_other(Sums *sums, Sum a, Sum b) {
    return sum_maximum(sums, sum_subtract(sums, a, b), sum_constant(sums, 0)) == a;
}

// ~a & b is b - (a & b), so the atom's arguments need not lead with a minus.
static Sum and_of_bytes(Sums *sums, Sum a, Sum b) {
    if (a == NO_SUM || b == NO_SUM || a == b)
        return a == b ? a : NO_SUM;
    if (sum_is_constant(sums, a) || sum_is_constant(sums, b))
        return sum_is_constant(sums, a) ? keep_bits(sums, b, (uint64_t)sum_offset(sums, a))
                                        : keep_bits(sums, a, (uint64_t)sum_offset(sums, b));
    Interval range = {0, MINIMUM(sum_range(sums, a).high, sum_range(sums, b).high)};
    if (sum_leads_with_minus(sums, b) && !sum_leads_with_minus(sums, a))
        return and_of_bytes(sums, b, a);
    if (sum_leads_with_minus(sums, a))
        return sum_within(
            sums, sum_subtract(sums, b, and_of_bytes(sums, sum_scale(sums, a, -1, 255), b)), range);
    return sum_of_atom(sums, ATOM_AND, 0, (Sum[]){MINIMUM(a, b), MAXIMUM(a, b)}, 2, range);
}

// The x of which a bit is x - 2 * floor(x / 2), or NO_SUM.
static Sum halved_in(Sums *sums, Sum bit) {
    for (size_t i = 0; i < sum_count(sums, bit); i++) {
        Summand summand = sum_summand(sums, bit, i);
        if (magnitude_of(summand.coefficient) == 2 &&
            atom_node(sums, summand.atom).kind == ATOM_FLOOR)
            return sum_subtract(sums, bit, sum_of_summand(sums, summand));
    }
    return NO_SUM;
}

// Two lowest bits differ by the parity of the sum s, which is 2 * floor((s + 1) / 2) - s. Spelled
// so, it cancels against the rounding of an average.
static Sum and_of_bits(Sums *sums, Sum a, Sum b) {
    Sum s = sum_add(sums, halved_in(sums, a), halved_in(sums, b));
    if (s == NO_SUM)
        return sum_product(sums, a, b);
    Sum evens = sum_floor(sums, sum_subtract(sums, sum_add(sums, a, b), s), 1);
    return sum_add(sums, evens,
                   sum_subtract(sums, s, sum_floor(sums, sum_scale(sums, s, 1, 1), 1)));
}

// Of two unsigned values. It goes byte by byte, so that the width of a lane leaves no trace.
static Sum common_bits(Sums *sums, Sum a, Sum b, unsigned width) {
    if (sum_is_constant(sums, b))
        return keep_bits(sums, a, (uint64_t)sum_offset(sums, b));
    if (lies_above(sums, a, b) || lies_above(sums, b, a))
        return sum_constant(sums, 0);
    if (sum_range(sums, a).high <= 1 && sum_range(sums, b).high <= 1)
        return and_of_bits(sums, a, b);
    if (exclude_each_other(sums, a, b))
        return sum_constant(sums, 0);
    Sum common = sum_constant(sums, 0);
    for (unsigned low = 0; low < width; low += 8) {
        Sum byte = and_of_bytes(sums, sum_flat(sums, field_of(sums, a, low, 8)),
                                sum_flat(sums, field_of(sums, b, low, 8)));
        common = sum_combine(sums, common, 1, byte, power_of_two(low));
    }
    return common;
}

// a | b is a + b - (a & b), and a ^ b is a + b - 2 (a & b).
Sum sum_bitwise(Sums *sums, BitwiseKind kind, Sum a, Sum b, unsigned width) {
    if (sum_is_constant(sums, a) && !sum_is_constant(sums, b))
        return sum_bitwise(sums, kind, b, a, width);
    if (sum_is_constant(sums, b)) {
        int64_t bits = signed_bits((uint64_t)sum_offset(sums, sum_flat(sums, b)), width);
        if (bits == 0)
            return kind == BITWISE_AND ? sum_constant(sums, 0) : a;
        if (bits == -1)
            return kind == BITWISE_AND ? a : sum_scale(sums, a, -(kind == BITWISE_XOR), -1);
        if (kind == BITWISE_XOR && bits == -power_of_two(width - 1))
            return sum_scale(sums, a, 1, bits); // the carry leaves the width
    }
    a = sum_flat(sums, sum_wrap(sums, a, width, false));
    b = sum_flat(sums, sum_wrap(sums, b, width, false));
    if (a == NO_SUM || b == NO_SUM)
        return NO_SUM;
    Interval left = sum_range(sums, a), right = sum_range(sums, b);
    Sum common = sum_within(sums, common_bits(sums, a, b, width),
                            (Interval){0, MINIMUM(left.high, right.high)});
    if (kind == BITWISE_AND)
        return common;
    uint64_t highest = (uint64_t)MAXIMUM(left.high, right.high) | 1;
    return sum_within(
        sums, sum_combine(sums, sum_add(sums, a, b), 1, common, kind == BITWISE_OR ? -1 : -2),
        (Interval){0, low_bits(64 - (unsigned)__builtin_clzll(highest))});
}
