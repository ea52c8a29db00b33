// Shifts, comparisons and wrapping around, which are all divisions that round down.
//
// A sum is negative exactly if its quotient by any positive number is. So a comparison is a
// division by a very large power of two, and the rules that simplify a numerator serve both.
#include "semantics/normal/operations.h"

#include "support/bits.h"

enum { MAX_ROUNDS = 16, MAX_SHIFT = 62 };

// If the summands that 2^j does not divide never carry into bit j, then sum / 2^j is linear. Does
// that division for the largest such j below the limit, and gives j; 0 if there is none.
static unsigned drop_low_bits(Sums *sums, Sum *sum, unsigned limit) {
    uint64_t candidates = 0;
    for (size_t i = 0; i < sum_count(sums, *sum); i++) {
        uint64_t coefficient = (uint64_t)sum_summand(sums, *sum, i).coefficient;
        candidates |= coefficient & -coefficient;
    }
    for (unsigned j = MINIMUM(limit, MAX_SHIFT); j-- > 1;) {
        if (!(candidates >> j & 1))
            continue;
        Interval rest = interval_of(sum_offset(sums, *sum));
        for (size_t i = 0; i < sum_count(sums, *sum) && rest.low >> j == rest.high >> j; i++) {
            Summand summand = sum_summand(sums, *sum, i);
            if ((uint64_t)summand.coefficient & low_bits(j))
                rest = interval_add(rest, interval_multiply(atom_node(sums, summand.atom).range,
                                                            interval_of(summand.coefficient)));
        }
        if (rest.low >> j == rest.high >> j) {
            Sum upper =
                sum_scale(sums, sum_quotient(sums, *sum, power_of_two(j)), 1, rest.low >> j);
            *sum = sum_within(sums, upper, interval_shift(sum_range(sums, *sum), j));
            return j;
        }
    }
    return 0;
}

// floor(t / 2^j) + r is floor((t + 2^j r) / 2^j), and -floor(t / 2^j) is floor((2^j - 1 - t) /
// 2^j). If the sum has just one such summand, replaces it by that numerator and gives j; otherwise
// 0.
static unsigned lift_division(Sums *sums, Sum *sum, unsigned room) {
    Summand inner = {0};
    for (size_t i = 0; i < sum_count(sums, *sum); i++) {
        Summand summand = sum_summand(sums, *sum, i);
        if (atom_node(sums, summand.atom).kind != ATOM_FLOOR ||
            magnitude_of(summand.coefficient) != 1)
            continue;
        if (inner.atom)
            return 0;
        inner = summand;
    }
    unsigned j = atom_node(sums, inner.atom).parameter;
    if (!inner.atom || j > room)
        return 0;
    Integer unit = power_of_two(j);
    Sum numerator = sum_scale(sums, atom_argument(sums, inner.atom, 0), inner.coefficient,
                              inner.coefficient < 0 ? unit - 1 : 0);
    Sum rest = sum_subtract(sums, *sum, sum_of_summand(sums, inner));
    Interval range = interval_add(interval_multiply(sum_range(sums, *sum), interval_of(unit)),
                                  (Interval){0, unit - 1});
    Sum lifted = sum_within(sums, sum_combine(sums, numerator, 1, rest, unit), range);
    if (lifted == NO_SUM)
        return 0;
    *sum = lifted;
    return j;
}

// r + c * max(s...) is the greatest of the r + c * s if c > 0, and otherwise the least. Gives the
// one of them that has the same sign as the sum, if the ranges settle all the others.
static Sum deciding_case(Sums *sums, Sum sum, Summand maximum) {
    Sum rest = sum_subtract(sums, sum, sum_of_summand(sums, maximum)), deciding = NO_SUM;
    for (size_t i = 0; i < atom_node(sums, maximum.atom).count; i++) {
        Sum one =
            sum_combine(sums, rest, 1, atom_argument(sums, maximum.atom, i), maximum.coefficient);
        Interval range = sum_range(sums, one);
        if (maximum.coefficient > 0 ? range.high < 0 : range.low >= 0)
            continue;
        if (deciding != NO_SUM || one == NO_SUM)
            return NO_SUM;
        deciding = one;
    }
    return deciding;
}

static bool drop_maximum(Sums *sums, Sum *sum) {
    for (size_t i = 0; i < sum_count(sums, *sum) && sum_count(sums, *sum) <= SUM_FEW_SUMMANDS;
         i++) {
        Summand summand = sum_summand(sums, *sum, i);
        Sum simpler = atom_node(sums, summand.atom).kind == ATOM_MAXIMUM
                          ? deciding_case(sums, *sum, summand)
                          : NO_SUM;
        if (simpler != NO_SUM) {
            *sum = simpler;
            return true;
        }
    }
    return false;
}

static Integer divide_down(Integer value, Integer divisor) {
    return value / divisor - (value % divisor < 0);
}

static bool drop_content(Sums *sums, Sum *sum) {
    Integer content = sum_content(sums, *sum, 0);
    Interval range = sum_range(sums, *sum);
    if (content <= 1)
        return false;
    *sum = sum_scale(sums, sum_quotient(sums, *sum, content), 1,
                     divide_down(sum_offset(sums, *sum), content));
    if (interval_is_bounded(range))
        *sum = sum_within(
            sums, *sum,
            (Interval){divide_down(range.low, content), divide_down(range.high, content)});
    return true;
}

static bool has_known_sign(const Sums *sums, Sum sum) {
    return sum_range(sums, sum).high < 0 || sum_range(sums, sum).low >= 0;
}

// What was split into two comparisons is not split again, which bounds the work.
static Sum compare(Sums *sums, Sum sum, bool may_split);

static Sum is_below(Sums *sums, Sum t, Integer limit) {
    return compare(sums, sum_scale(sums, t, 1, -limit), false);
}

// A signed t that is read as unsigned is t + c * [t < 0]. Comparing that with a constant is
// comparing t itself, once on each side of zero. NO_SUM if the sum is no such thing.
static Sum compare_by_sign(Sums *sums, Sum sum) {
    for (size_t i = 0; i < sum_count(sums, sum) && sum_count(sums, sum) <= SUM_FEW_SUMMANDS; i++) {
        Summand sign = sum_summand(sums, sum, i);
        if (atom_node(sums, sign.atom).kind != ATOM_NEGATIVE)
            continue;
        Sum t = atom_argument(sums, sign.atom, 0);
        Sum rest = sum_subtract(sums, sum_subtract(sums, sum, sum_of_summand(sums, sign)), t);
        if (!sum_is_constant(sums, rest))
            continue;
        Integer limit = -(Integer)sum_offset(sums, rest);
        Sum below_zero = is_below(sums, t, MINIMUM(limit - sign.coefficient, 0));
        Sum above = sum_subtract(sums, is_below(sums, t, MAXIMUM(limit, 0)), is_below(sums, t, 0));
        return sum_within(sums, sum_add(sums, below_zero, above), (Interval){0, 1});
    }
    return NO_SUM;
}

static bool holds_maximum(const Sums *sums, Sum sum) {
    for (size_t i = 0; i < sum_count(sums, sum); i++)
        if (atom_node(sums, sum_summand(sums, sum, i).atom).kind == ATOM_MAXIMUM)
            return true;
    return false;
}

// Being below the lesser of two absolute values is being below each. NO_SUM for anything else.
static Sum compare_with_both(Sums *sums, Sum sum) {
    Summand last = sum_summand(sums, sum, sum_count(sums, sum) - 1);
    AtomNode node = atom_node(sums, last.atom);
    if (node.kind != ATOM_MAXIMUM || node.count != 2 || sum_count(sums, sum) > SUM_FEW_SUMMANDS ||
        !holds_maximum(sums, atom_argument(sums, last.atom, 1)))
        return NO_SUM;
    Sum rest = sum_subtract(sums, sum, sum_of_summand(sums, last)), tests[2];
    for (size_t i = 0; i < 2; i++) {
        Sum one = sum_combine(sums, rest, 1, atom_argument(sums, last.atom, i), last.coefficient);
        tests[i] = compare(sums, one, false);
    }
    Sum both = sum_product(sums, tests[0], tests[1]);
    if (last.coefficient < 0)
        both = sum_subtract(sums, sum_add(sums, tests[0], tests[1]), both);
    return sum_within(sums, both, (Interval){0, 1});
}

Sum sum_is_negative(Sums *sums, Sum sum) {
    return compare(sums, sum, true);
}

static Sum compare(Sums *sums, Sum sum, bool may_split) {
    for (unsigned round = 0; round < MAX_ROUNDS && !has_known_sign(sums, sum); round++) {
        sum = sum_flat(sums, sum);
        if (!drop_content(sums, &sum) && !drop_low_bits(sums, &sum, MAX_SHIFT) &&
            !drop_maximum(sums, &sum) && !lift_division(sums, &sum, MAX_SHIFT))
            break;
    }
    if (has_known_sign(sums, sum))
        return sum_constant(sums, sum_range(sums, sum).high < 0);
    if (sum_count(sums, sum) == 1 && interval_within(sum_range(sums, sum), (Interval){-1, 0}))
        return sum_scale(sums, sum, -1, 0);
    // s < 0 is the opposite of -s - 1 < 0.
    bool flips = sum_leads_with_minus(sums, sum);
    sum = sum_scale(sums, sum, flips ? -1 : 1, -flips);
    Sum test = may_split && sum != NO_SUM ? compare_by_sign(sums, sum) : NO_SUM;
    if (test == NO_SUM && may_split && sum != NO_SUM)
        test = compare_with_both(sums, sum);
    if (test == NO_SUM)
        test = sum_of_atom(sums, ATOM_NEGATIVE, 0, &sum, 1, (Interval){0, 1});
    return sum_scale(sums, test, flips ? -1 : 1, flips);
}

// A quotient with two values is a comparison. NO_SUM if it may have more.
static Sum floor_by_range(Sums *sums, Sum sum, unsigned count) {
    Interval range = interval_shift(sum_range(sums, sum), count);
    if (range.high - range.low > 1)
        return NO_SUM;
    if (range.high == range.low)
        return sum_constant(sums, range.low);
    Sum lower = sum_is_negative(sums, sum_scale(sums, sum, 1, -range.high * power_of_two(count)));
    return sum_scale(sums, lower, -1, range.high);
}

Sum sum_floor(Sums *sums, Sum sum, unsigned count) {
    if (count == 0)
        return sum;
    Interval range = interval_shift(sum_range(sums, sum), count);
    // The result is whole + floor(sum / 2^count).
    Sum whole = sum_constant(sums, 0), rest = floor_by_range(sums, sum, count);
    for (unsigned round = 0; rest == NO_SUM && sum != NO_SUM; round++) {
        sum = sum_flat(sums, sum);
        Integer unit = power_of_two(count);
        Sum multiples = sum_scale(sums, sum_quotient(sums, sum, unit), 1,
                                  (Integer)sum_offset(sums, sum) >> count);
        whole = sum_add(sums, whole, multiples);
        sum = sum_combine(sums, sum, 1, multiples, -unit);
        if ((rest = floor_by_range(sums, sum, count)) != NO_SUM || round == MAX_ROUNDS)
            break;
        unsigned dropped = drop_low_bits(sums, &sum, count);
        unsigned lifted =
            dropped || count > MAX_SHIFT ? 0 : lift_division(sums, &sum, MAX_SHIFT - count);
        count = count - dropped + lifted;
        if (!dropped && !lifted)
            break;
    }
    if (rest == NO_SUM) {
        // floor(s / u) is -floor((u - 1 - s) / u).
        bool flips = sum_leads_with_minus(sums, sum);
        if (flips)
            sum = sum_scale(sums, sum, -1, power_of_two(count) - 1);
        rest = sum_of_atom(sums, ATOM_FLOOR, count, &sum, 1,
                           interval_shift(sum_range(sums, sum), count));
        rest = sum_scale(sums, rest, flips ? -1 : 1, 0);
    }
    return sum_within(sums, sum_add(sums, whole, rest), range);
}

static Sum wrap_by_range(Sums *sums, Sum sum, unsigned width, bool is_signed) {
    Integer excess;
    if (!interval_fits(sum_range(sums, sum), width, is_signed, &excess))
        return NO_SUM;
    return excess == 0 ? sum : sum_accumulate(sums, sum, -1, sum_constant(sums, excess));
}

Sum sum_wrap(Sums *sums, Sum sum, unsigned width, bool is_signed) {
    Sum wrapped = wrap_by_range(sums, sum, width, is_signed);
    if (wrapped == NO_SUM)
        wrapped = wrap_by_range(sums, sum_reduced(sums, sum, width), width, is_signed);
    if (wrapped != NO_SUM)
        return wrapped;
    // The quotient is spelled as the bits above the width are, so that pieces add up again.
    Interval range = interval_of_width(width, is_signed);
    Sum excess = sum_floor(sums, sum_scale(sums, sum, 1, -range.low), width);
    return sum_within(sums, sum_combine(sums, sum, 1, excess, -power_of_two(width)), range);
}

static bool fits_somehow(const Sums *sums, Sum sum, unsigned width) {
    Integer excess;
    return interval_fits(sum_range(sums, sum), width, false, &excess) ||
           interval_fits(sum_range(sums, sum), width, true, &excess);
}

Sum sum_settle(Sums *sums, Sum sum, unsigned width) {
    if (sum_count(sums, sum) > SUM_FEW_SUMMANDS &&
        interval_within(sum_range(sums, sum), interval_of_width(MINIMUM(width + 24, 72), true)))
        return sum;
    Sum reduced = sum_reduced(sums, sum, width);
    return fits_somehow(sums, sum, width) && !fits_somehow(sums, reduced, width) ? sum : reduced;
}
