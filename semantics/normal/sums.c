// Stores sums and atoms, each once, and adds and scales them.
#include "semantics/normal/sums.h"

#include <string.h>

bool sums_reset(Sums *sums) {
    key_table_clear(&sums->keys);
    key_table_clear(&sums->atom_keys);
    sums->nodes.count = sums->of_key.count = sums->atoms.count = 0;
    sums->work = 0;
    sums->out_of_memory = false;
    // Atom 0 is the number 1. NO_SUM shares the key of zero, so that it can be read safely.
    return ARRAY_PUSH(&sums->nodes, (SumNode){.range = interval_unbounded()}) &&
           ARRAY_PUSH(&sums->atoms, (AtomNode){.range = interval_of(1)}) &&
           sum_constant(sums, 0) != NO_SUM;
}

void sums_free(Sums *sums) {
    key_table_free(&sums->keys);
    key_table_free(&sums->atom_keys);
    free(sums->nodes.items);
    free(sums->of_key.items);
    free(sums->atoms.items);
    free(sums->draft.items);
    free(sums->words.items);
}

static bool fits(Integer value) {
    return value >= INT64_MIN && value <= INT64_MAX;
}

// False if a product could be too large for an Integer.
static bool is_factor(Integer value) {
    return value >= -power_of_two(62) * 2 && value <= power_of_two(62) * 2;
}

static Sum intern(Sums *sums, const Summand *summands, size_t count) {
    uint32_t key;
    sums->work += count;
    if (sums->keys.bytes.count / sizeof *summands + 4 * sums->nodes.count > SUMS_MAX_SUMMANDS ||
        !sums_allocated(sums, ARRAY_RESERVE(&sums->nodes, sums->nodes.count + 1)) ||
        !sums_allocated(sums, ARRAY_RESERVE(&sums->of_key, sums->of_key.count + 1)) ||
        !sums_allocated(sums, key_table_add(&sums->keys, summands, count * sizeof *summands, &key)))
        return NO_SUM;
    if (key < sums->of_key.count)
        return sums->of_key.items[key];
    Interval range = interval_of(summands[0].coefficient);
    for (size_t i = 1; i < count; i++)
        range = interval_add(range, interval_multiply(atom_node(sums, summands[i].atom).range,
                                                      interval_of(summands[i].coefficient)));
    Sum sum = (Sum)sums->nodes.count++;
    sums->nodes.items[sum] =
        (SumNode){.range = range, .flat = sum, .key = key, .count = (uint32_t)count - 1};
    return sums->of_key.items[sums->of_key.count++] = sum;
}

Sum sum_constant(Sums *sums, Integer value) {
    return fits(value) ? intern(sums, &(Summand){(int64_t)value, 0}, 1) : NO_SUM;
}

Sum sum_within(Sums *sums, Sum sum, Interval range) {
    if (sum == NO_SUM || !interval_is_bounded(range))
        return sum;
    range = interval_meet(range, sum_range(sums, sum));
    sums->nodes.items[sum].range = range;
    return range.low == range.high ? sum_constant(sums, range.low) : sum;
}

Sum sum_of_atom(Sums *sums, AtomKind kind, uint32_t parameter, const Sum *arguments, size_t count,
                Interval range) {
    if (!sums_allocated(sums, ARRAY_RESERVE(&sums->words, count + 2)) ||
        !sums_allocated(sums, ARRAY_RESERVE(&sums->atoms, sums->atoms.count + 1)))
        return NO_SUM;
    uint32_t *key = sums->words.items, number;
    key[0] = kind;
    key[1] = parameter;
    for (size_t i = 0; i < count; i++)
        if ((key[2 + i] = arguments[i]) == NO_SUM)
            return NO_SUM;
    if (sums->atom_keys.bytes.count / sizeof *key > SUMS_MAX_SUMMANDS ||
        !sums_allocated(sums,
                        key_table_add(&sums->atom_keys, key, (count + 2) * sizeof *key, &number)))
        return NO_SUM;
    if (!interval_is_bounded(range))
        range = interval_unbounded();
    if (++number == sums->atoms.count)
        sums->atoms.items[sums->atoms.count++] =
            (AtomNode){range, kind, parameter, (uint32_t)count};
    return sum_within(sums, intern(sums, (Summand[]){{0, 0}, {1, number}}, 2), range);
}

static const Summand *summands_of(const Sums *sums, Sum sum) {
    return key_table_key(&sums->keys, sums->nodes.items[sum].key);
}

Sum sum_combine(Sums *sums, Sum a, Integer times_a, Sum b, Integer times_b) {
    a = sum_flat(sums, a);
    b = sum_flat(sums, b);
    size_t a_end = sum_count(sums, a) + 1, b_end = sum_count(sums, b) + 1, count = 0;
    if (a == NO_SUM || b == NO_SUM || !is_factor(times_a) || !is_factor(times_b) ||
        !sums_allocated(sums, ARRAY_RESERVE(&sums->draft, a_end + b_end)))
        return NO_SUM;
    const Summand *left = summands_of(sums, a), *right = summands_of(sums, b);
    for (size_t i = 0, j = 0; i < a_end || j < b_end;) {
        uint64_t in_a = i < a_end ? left[i].atom : UINT64_MAX;
        uint64_t in_b = j < b_end ? right[j].atom : UINT64_MAX;
        Integer coefficient = in_a <= in_b ? times_a * left[i++].coefficient : 0;
        if ((in_b <= in_a &&
             __builtin_add_overflow(coefficient, times_b * right[j++].coefficient, &coefficient)) ||
            !fits(coefficient))
            return NO_SUM;
        if (coefficient != 0 || count == 0)
            sums->draft.items[count++] = (Summand){(int64_t)coefficient, MINIMUM(in_a, in_b)};
    }
    Interval range = interval_add(interval_multiply(sum_range(sums, a), interval_of(times_a)),
                                  interval_multiply(sum_range(sums, b), interval_of(times_b)));
    return sum_within(sums, intern(sums, sums->draft.items, count), range);
}

Sum sum_scale(Sums *sums, Sum a, Integer factor, Integer constant) {
    if (factor == 1 && constant == 0)
        return sum_flat(sums, a);
    return sum_combine(sums, a, factor, sum_constant(sums, 1), constant);
}

static int by_atom(const void *a, const void *b) {
    uint64_t left = ((const Summand *)a)->atom, right = ((const Summand *)b)->atom;
    return (left > right) - (left < right);
}

// The draft starts with a summand for the constant.
static Sum intern_unsorted_draft(Sums *sums) {
    Summand *draft = sums->draft.items;
    qsort(draft, sums->draft.count, sizeof *draft, by_atom);
    size_t count = 0;
    for (size_t i = 0; i < sums->draft.count;) {
        uint64_t atom = draft[i].atom;
        Integer coefficient = 0;
        for (; i < sums->draft.count && draft[i].atom == atom; i++)
            coefficient += draft[i].coefficient;
        if (!fits(coefficient))
            return NO_SUM;
        if (coefficient != 0 || atom == 0)
            draft[count++] = (Summand){(int64_t)coefficient, atom};
    }
    sums->work += sums->draft.count;
    return intern(sums, draft, count);
}

// The draft starts with a summand for the constant, and sums of coefficients wrap around.
static Sum intern_wrapping_draft(Sums *sums) {
    Summand *draft = sums->draft.items;
    qsort(draft, sums->draft.count, sizeof *draft, by_atom);
    for (size_t i = 1; i < sums->draft.count; i++)
        if (draft[i].atom == draft[i - 1].atom) {
            draft[i].coefficient =
                (int64_t)((uint64_t)draft[i].coefficient + (uint64_t)draft[i - 1].coefficient);
            draft[i - 1].coefficient = 0;
        }
    return intern_unsorted_draft(sums);
}

Sum sum_combine_wrapping(Sums *sums, Sum a, Sum b, int64_t times_b) {
    Sum exact = sum_combine(sums, a, 1, b, times_b);
    const Sum parts[] = {sum_flat(sums, a), sum_flat(sums, b)};
    if (exact != NO_SUM || parts[0] == NO_SUM || parts[1] == NO_SUM)
        return exact;
    sums->draft.count = 0;
    for (size_t i = 0; i < LENGTH(parts); i++)
        for (size_t j = 0; j <= sum_count(sums, parts[i]); j++) {
            Summand summand = summands_of(sums, parts[i])[j];
            summand.coefficient = (int64_t)((uint64_t)summand.coefficient * (i ? times_b : 1));
            if (!ARRAY_PUSH(&sums->draft, summand))
                return NO_SUM;
        }
    return intern_wrapping_draft(sums);
}

Sum sum_of_summands(Sums *sums, const Summand *summands, size_t count) {
    if (!sums_allocated(sums, ARRAY_RESERVE(&sums->draft, count + 1)))
        return NO_SUM;
    sums->draft.items[0] = (Summand){0, 0};
    for (size_t i = 0; i < count; i++)
        sums->draft.items[i + 1] = summands[i];
    sums->draft.count = count + 1;
    return intern_unsorted_draft(sums);
}

Sum sum_accumulate(Sums *sums, Sum a, int sign, Sum b) {
    size_t count = sum_count(sums, a) + sum_count(sums, b);
    if (count <= SUM_FEW_SUMMANDS || a == NO_SUM || b == NO_SUM)
        return sum_combine(sums, a, 1, b, sign);
    Interval added = sum_range(sums, b);
    SumNode node = {.range =
                        interval_add(sum_range(sums, a), sign > 0 ? added : interval_negate(added)),
                    .left = a,
                    .right = b,
                    .sign = sign,
                    .count = (uint32_t)MINIMUM(count, SUMS_MAX_SUMMANDS)};
    return sums_allocated(sums, ARRAY_PUSH(&sums->nodes, node)) ? (Sum)sums->nodes.count - 1
                                                                : NO_SUM;
}

static int latest_first(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left < right) - (left > right);
}

// Lists the sums that a put-off one is made of, each after all that use it.
static bool list_parts(Sums *sums, Sum sum) {
    sums->visit++;
    sums->words.count = 0;
    bool listed = sums_allocated(sums, ARRAY_PUSH(&sums->words, sum));
    for (size_t i = 0; listed && i < sums->words.count; i++) {
        SumNode *node = &sums->nodes.items[sums->words.items[i]];
        node->weight = i == 0;
        const Sum parts[] = {node->left, node->right};
        for (size_t j = 0; j < LENGTH(parts) && node->flat == NO_SUM; j++) {
            if (sums->nodes.items[parts[j]].visit != sums->visit)
                listed = listed && sums_allocated(sums, ARRAY_PUSH(&sums->words, parts[j]));
            sums->nodes.items[parts[j]].visit = sums->visit;
        }
    }
    if (listed)
        qsort(sums->words.items, sums->words.count, sizeof *sums->words.items, latest_first);
    return listed;
}

static bool add_product(int64_t *total, int64_t a, int64_t b) {
    Integer sum = *total + (Integer)a * b;
    *total = (int64_t)sum;
    return fits(sum);
}

Sum sum_flat(Sums *sums, Sum sum) {
    if (sum == NO_SUM || sums->nodes.items[sum].flat != NO_SUM)
        return sums->nodes.items[sum].flat;
    bool added = list_parts(sums, sum);
    sums->draft.count = 0;
    for (size_t i = 0; added && i < sums->words.count; i++) {
        SumNode *nodes = sums->nodes.items, node = nodes[sums->words.items[i]];
        if (node.flat == NO_SUM) {
            added = add_product(&nodes[node.left].weight, node.weight, 1) &&
                    add_product(&nodes[node.right].weight, node.weight, node.sign);
            continue;
        }
        const Summand *summands = summands_of(sums, node.flat);
        for (size_t j = 0; added && j <= sum_count(sums, node.flat); j++) {
            Summand scaled = {0, summands[j].atom};
            added = add_product(&scaled.coefficient, node.weight, summands[j].coefficient) &&
                    sums->draft.count < SUMS_MAX_SUMMANDS &&
                    sums_allocated(sums, ARRAY_PUSH(&sums->draft, scaled));
        }
    }
    Sum flat = sum_within(sums, added ? intern_unsorted_draft(sums) : NO_SUM, sum_range(sums, sum));
    return sums->nodes.items[sum].flat = flat;
}

// Starts a draft with no constant and room for as many summands as the sum has.
static bool start_draft(Sums *sums, Sum sum) {
    sums->draft.count = 0;
    return sum != NO_SUM &&
           sums_allocated(sums, ARRAY_RESERVE(&sums->draft, sum_count(sums, sum) + 1)) &&
           sums_allocated(sums, ARRAY_PUSH(&sums->draft, (Summand){0, 0}));
}

Sum sum_quotient(Sums *sums, Sum sum, Integer divisor) {
    sum = sum_flat(sums, sum);
    if (!start_draft(sums, sum))
        return NO_SUM;
    for (size_t i = 0; i < sum_count(sums, sum); i++) {
        Summand summand = sum_summand(sums, sum, i);
        Integer quotient = summand.coefficient / divisor;
        if (!fits(quotient))
            return NO_SUM;
        if (quotient * divisor == summand.coefficient)
            sums->draft.items[sums->draft.count++] = (Summand){(int64_t)quotient, summand.atom};
    }
    return intern(sums, sums->draft.items, sums->draft.count);
}

Sum sum_reduced(Sums *sums, Sum sum, unsigned width) {
    sum = sum_flat(sums, sum);
    if (!start_draft(sums, sum))
        return NO_SUM;
    bool changes = sum_is_constant(sums, sum);
    for (size_t i = 0; i < sum_count(sums, sum); i++) {
        Summand summand = sum_summand(sums, sum, i);
        int64_t coefficient = signed_bits((uint64_t)summand.coefficient, width);
        changes |= coefficient != summand.coefficient;
        if (coefficient != 0)
            sums->draft.items[sums->draft.count++] = (Summand){coefficient, summand.atom};
    }
    sums->draft.items[0].coefficient = signed_bits((uint64_t)sum_offset(sums, sum), width);
    return changes ? intern(sums, sums->draft.items, sums->draft.count) : sum;
}

uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

uint64_t sum_content(const Sums *sums, Sum sum, uint64_t also) {
    for (size_t i = 0; i < sum_count(sums, sum) && also != 1; i++)
        also = common_divisor(magnitude_of(sum_summand(sums, sum, i).coefficient), also);
    return also;
}
