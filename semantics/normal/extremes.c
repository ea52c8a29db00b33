// Maxima, and choices that turn out to be one.
//
// Minima, absolute values, clamps and saturation need no atom of their own: min(a, b) is
// a + b - max(a, b), |a| is max(a, -a), and a clamp is a difference of two maxima.
#include "semantics/normal/operations.h"

enum { MAX_COMPARED_CASES = 8 };

typedef ARRAY(Sum) SumList;

// Orders flat sums so that adding one sum to both, or scaling both up, keeps their order.
static bool comes_before(const Sums *sums, Sum a, Sum b) {
    for (size_t i = 0; i < sum_count(sums, a) || i < sum_count(sums, b); i++) {
        Summand none = {0, UINT64_MAX};
        Summand left = i < sum_count(sums, a) ? sum_summand(sums, a, i) : none;
        Summand right = i < sum_count(sums, b) ? sum_summand(sums, b, i) : none;
        if (left.atom != right.atom)
            return left.atom < right.atom ? left.coefficient < 0 : right.coefficient > 0;
        if (left.coefficient != right.coefficient)
            return left.coefficient < right.coefficient;
    }
    return sum_offset(sums, a) < sum_offset(sums, b);
}

static int by_handle(const void *a, const void *b) {
    Sum left = *(const Sum *)a, right = *(const Sum *)b;
    return (left > right) - (left < right);
}

// A case that never exceeds another one, which stays, does not change the maximum.
static void drop_lesser_cases(Sums *sums, SumList *cases) {
    Sum *items = cases->items;
    qsort(items, cases->count, sizeof *items, by_handle);
    size_t count = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (i == 0 || items[i] != items[count - 1])
            items[count++] = items[i];
    for (size_t i = count; i-- > 0 && count <= MAX_COMPARED_CASES;) {
        bool is_lesser = false;
        for (size_t j = 0; j < count && !is_lesser; j++)
            is_lesser = j != i && sum_range(sums, sum_subtract(sums, items[i], items[j])).high <= 0;
        if (is_lesser)
            items[i] = items[--count];
    }
    cases->count = count;
}

// max(s...) is f + g * max((s - f) / g ...), for the first case f and the common divisor g.
static Sum maximum_of_cases(Sums *sums, SumList *cases) {
    drop_lesser_cases(sums, cases);
    Sum *items = cases->items, first = items[0];
    if (cases->count == 1)
        return first;
    for (size_t i = 1; i < cases->count; i++)
        first = comes_before(sums, items[i], first) ? items[i] : first;
    uint64_t divisor = 0;
    for (size_t i = 0; i < cases->count; i++) {
        if ((items[i] = sum_subtract(sums, items[i], first)) == NO_SUM)
            return NO_SUM;
        divisor = sum_content(sums, items[i],
                              common_divisor(divisor, magnitude_of(sum_offset(sums, items[i]))));
    }
    Interval range = interval_of(0);
    for (size_t i = 0; i < cases->count; i++) {
        Interval own = sum_range(sums, items[i]);
        if (divisor > 1) {
            items[i] = sum_scale(sums, sum_quotient(sums, items[i], divisor), 1,
                                 sum_offset(sums, items[i]) / (Integer)divisor);
            if (interval_is_bounded(own))
                items[i] =
                    sum_within(sums, items[i], (Interval){own.low / divisor, own.high / divisor});
            own = sum_range(sums, items[i]);
        }
        range = (Interval){MAXIMUM(range.low, own.low), MAXIMUM(range.high, own.high)};
    }
    qsort(items, cases->count, sizeof *items, by_handle);
    Sum atom = sum_of_atom(sums, ATOM_MAXIMUM, 0, items, cases->count, range);
    return sum_combine(sums, first, 1, atom, divisor);
}

// Adds the cases of rest + |c| * max(s...), or just `rest` if the summand is none.
static bool add_cases(Sums *sums, SumList *cases, Sum rest, Summand maximum) {
    if (!maximum.atom)
        return rest != NO_SUM && sums_allocated(sums, ARRAY_PUSH(cases, rest));
    for (size_t i = 0; i < atom_node(sums, maximum.atom).count; i++) {
        Sum one = sum_combine(sums, rest, 1, atom_argument(sums, maximum.atom, i),
                              magnitude_of(maximum.coefficient));
        if (one == NO_SUM || !sums_allocated(sums, ARRAY_PUSH(cases, one)))
            return false;
    }
    return true;
}

// max(r + P - N, 0) is max(r + P, N) - N. Where P and N are maxima, their cases join in one set, so
// that the order of a reduction leaves no trace.
static Sum positive_part(Sums *sums, Sum sum) {
    Interval range = sum_range(sums, sum);
    if (range.low >= 0 || range.high <= 0)
        return range.low >= 0 ? sum : sum_constant(sums, 0);
    Summand maximum[2] = {{0}}; // added and subtracted
    for (size_t i = 0; i < sum_count(sums, sum); i++) {
        Summand summand = sum_summand(sums, sum, i);
        if (atom_node(sums, summand.atom).kind != ATOM_MAXIMUM)
            continue;
        if (maximum[summand.coefficient < 0].atom) {
            maximum[0] = maximum[1] = (Summand){0};
            break;
        }
        maximum[summand.coefficient < 0] = summand;
    }
    Sum rest = sum_subtract(sums, sum, sum_of_summands(sums, maximum, 2));
    SumList cases = {0};
    bool listed = add_cases(sums, &cases, rest, maximum[0]) &&
                  add_cases(sums, &cases, sum_constant(sums, 0), maximum[1]);
    Sum greatest = listed ? maximum_of_cases(sums, &cases) : NO_SUM;
    free(cases.items);
    return sum_within(sums, sum_add(sums, greatest, sum_of_summand(sums, maximum[1])),
                      (Interval){0, range.high});
}

// The one maximum that the sum adds, if it also subtracts some. False if it does not, or adds more.
static bool subtracts_maximum(const Sums *sums, Sum sum, Summand *added) {
    bool subtracts = false;
    *added = (Summand){0};
    for (size_t i = 0; i < sum_count(sums, sum); i++) {
        Summand summand = sum_summand(sums, sum, i);
        if (atom_node(sums, summand.atom).kind != ATOM_MAXIMUM)
            continue;
        if (summand.coefficient > 0 && added->atom)
            return false;
        *added = summand.coefficient > 0 ? summand : *added;
        subtracts |= summand.coefficient < 0;
    }
    return subtracts;
}

// In the least of some absolute values, each stays one case. NO_SUM for anything else.
static Sum maximum_of_minima(Sums *sums, Sum a, Sum b) {
    Sum sides[] = {sum_flat(sums, a), sum_flat(sums, b)};
    SumList cases = {0};
    Summand added[2];
    bool listed = subtracts_maximum(sums, sides[0], &added[0]) &&
                  subtracts_maximum(sums, sides[1], &added[1]);
    for (unsigned i = 0; listed && i < 2; i++)
        listed = add_cases(sums, &cases,
                           sum_subtract(sums, sides[i], sum_of_summand(sums, added[i])), added[i]);
    Sum greatest = listed ? maximum_of_cases(sums, &cases) : NO_SUM;
    free(cases.items);
    return greatest;
}

Sum sum_maximum(Sums *sums, Sum a, Sum b) {
    Interval left = sum_range(sums, a), right = sum_range(sums, b);
    Interval range = {MAXIMUM(left.low, right.low), MAXIMUM(left.high, right.high)};
    // The greater is at least the mean, which shows that an absolute value is not negative.
    Interval total = sum_range(sums, sum_add(sums, a, b));
    if (interval_is_bounded(total))
        range.low = MAXIMUM(range.low, total.low >> 1);
    Sum greatest = maximum_of_minima(sums, a, b);
    if (greatest == NO_SUM)
        greatest = sum_add(sums, b, positive_part(sums, sum_subtract(sums, a, b)));
    return sum_within(sums, greatest, range);
}

// NO_SUM unless the condition compares the two values. Where they are equal, either may be taken.
static Sum choose_extreme(Sums *sums, Sum condition, Sum then, Sum otherwise) {
    Sum difference = sum_subtract(sums, then, otherwise);
    for (int slack = 0; slack < 2 && difference != NO_SUM; slack++) {
        Sum is_less = sum_is_negative(sums, sum_scale(sums, difference, 1, -slack));
        if (condition == sum_scale(sums, is_less, -1, 1))
            return sum_maximum(sums, then, otherwise);
        if (condition == is_less)
            return sum_scale(
                sums,
                sum_maximum(sums, sum_scale(sums, then, -1, 0), sum_scale(sums, otherwise, -1, 0)),
                -1, 0);
    }
    return NO_SUM;
}

// The values are known only modulo 2^width, so the comparison may be of other congruent ones.
static Sum choose_congruent_extreme(Sums *sums, Sum condition, Sum then, Sum otherwise,
                                    unsigned width) {
    Sum extreme = choose_extreme(sums, condition, then, otherwise);
    bool is_limit = sum_is_constant(sums, then);
    for (int sign = -1; sign <= 1 && extreme == NO_SUM; sign += 2) {
        Sum moved = sum_scale(sums, is_limit ? then : otherwise, 1, sign * power_of_two(width));
        extreme =
            choose_extreme(sums, condition, is_limit ? moved : then, is_limit ? otherwise : moved);
    }
    for (int is_signed = 0; is_signed < 2 && extreme == NO_SUM; is_signed++)
        extreme = choose_extreme(sums, condition, sum_wrap(sums, then, width, is_signed),
                                 sum_wrap(sums, otherwise, width, is_signed));
    return extreme;
}

Sum sum_choose(Sums *sums, Sum condition, Sum then, Sum otherwise, unsigned width) {
    if (sum_is_constant(sums, condition))
        return sum_is(sums, condition, 1) ? then : otherwise;
    Sum difference = sum_subtract(sums, then, otherwise);
    if (condition == NO_SUM || difference == NO_SUM)
        return NO_SUM;
    if (!sum_is_constant(sums, difference) && sum_count(sums, condition) == 1) {
        Sum extreme = choose_congruent_extreme(sums, condition, then, otherwise, width);
        if (extreme != NO_SUM)
            return extreme;
    }
    return sum_within(sums, sum_add(sums, otherwise, sum_product(sums, condition, difference)),
                      interval_union(sum_range(sums, then), sum_range(sums, otherwise)));
}
