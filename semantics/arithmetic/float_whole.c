// Reads a float term back as a whole number. Only what is certain from the term's form is found.
#include "semantics/arithmetic/float_whole.h"

#include "semantics/arithmetic/float_values.h"
#include "semantics/term/interval.h"

#include <math.h>

enum { MAX_DEPTH = 2, MAX_POWER = 100 };

// The float is exactly bias + field, and is not -0.
typedef struct {
    Integer bias;
    Term field;    // unsigned, in 64 bits
    uint64_t bits; // that the field may have
} WholeFloat;

static bool is_applied(const Terms *terms, Term term, FloatFunction function, unsigned from) {
    TermNode node = term_node(terms, term);
    return node.kind == TERM_APPLY &&
           node.value == float_function_name(function, ROUND_NEAREST, from, node.width);
}

// The operands of a sum or product, which float_functions.c sorts by value.
static bool operands_of(Terms *terms, Term term, FloatFunction function, Term operand[2]) {
    if (!is_applied(terms, term, function, term_width(terms, term)))
        return false;
    TermNode node = term_node(terms, term), first = term_node(terms, node.argument[0]);
    bool is_sorted =
        first.kind == TERM_ITE &&
        node.argument[1] == term_folded(terms, term_ite(terms, first.argument[0], first.argument[2],
                                                        first.argument[1]));
    operand[0] = is_sorted ? first.argument[1] : node.argument[0];
    operand[1] = is_sorted ? first.argument[2] : node.argument[1];
    return true;
}

static unsigned trailing_zeros(Integer value) {
    unsigned count = 0;
    while (count < MAX_POWER && (value >> count & 1) == 0)
        count++;
    return count;
}

// Whether the format holds every value that it may have.
static bool is_representable(WholeFloat whole, unsigned width) {
    unsigned unit = trailing_zeros(whole.bias | (Integer)whole.bits);
    Integer limit = power_of_two(fraction_bits(width) + 1);
    return whole.bias >> unit >= -limit && (whole.bias + (Integer)whole.bits) >> unit <= limit;
}

static bool scale(Terms *terms, WholeFloat *whole, unsigned power) {
    if (power >= 64 || whole->bits << power >> power != whole->bits)
        return false;
    whole->field = term_shl(terms, whole->field, term_constant(terms, 64, power));
    whole->bits <<= power;
    return true;
}

static bool read_constant(Terms *terms, unsigned width, uint64_t bits, WholeFloat *whole) {
    long double value = float_value(width, bits);
    if (!(fabsl(value) < ldexpl(1, MAX_POWER)) || value == 0 || value != truncl(value))
        return false;
    *whole = (WholeFloat){(Integer)value, term_constant(terms, 64, 0), 0};
    return true;
}

// A known exponent so large that the fraction counts whole numbers.
static bool read_biased(Terms *terms, Term a, WholeFloat *whole) {
    unsigned width = term_width(terms, a), fraction = fraction_bits(width);
    uint64_t top;
    if (!term_value(terms, term_extract(terms, a, fraction, width - fraction), &top))
        return false;
    uint64_t power = top - low_bits(width - fraction - 2);
    if (power < fraction || power >= MAX_POWER)
        return false;
    Term field = term_zero_extend(terms, term_extract(terms, a, 0, fraction), 64);
    *whole = (WholeFloat){power_of_two((unsigned)power), field, possible_bits(terms, field)};
    return scale(terms, whole, (unsigned)power - fraction);
}

static bool join(Terms *terms, WholeFloat a, WholeFloat b, WholeFloat *sum) {
    if (a.bits & b.bits)
        return false;
    *sum = (WholeFloat){a.bias + b.bias, term_or(terms, a.field, b.field), a.bits | b.bits};
    return true;
}

static bool read_whole(Terms *terms, Term a, unsigned depth, WholeFloat *whole);

static bool read_product(Terms *terms, Term a, Term factor, unsigned depth, WholeFloat *whole) {
    WholeFloat by;
    uint64_t bits;
    return term_value(terms, factor, &bits) &&
           read_constant(terms, term_width(terms, a), bits, &by) &&
           by.bias == power_of_two(trailing_zeros(by.bias)) && read_whole(terms, a, depth, whole) &&
           whole->bias == 0 && scale(terms, whole, trailing_zeros(by.bias));
}

static bool read_whole(Terms *terms, Term a, unsigned depth, WholeFloat *whole) {
    a = term_folded(terms, a);
    unsigned width = term_width(terms, a);
    uint64_t bits;
    if (term_value(terms, a, &bits))
        return read_constant(terms, width, bits, whole);
    if (is_applied(terms, a, FLOAT_FROM_SIGNED, 64)) {
        Term field = term_node(terms, a).argument[0];
        *whole = (WholeFloat){0, field, possible_bits(terms, field)};
        return whole->bits <= INT64_MAX && is_representable(*whole, width);
    }
    Term operand[2];
    WholeFloat left, right;
    if (depth > 0 && operands_of(terms, a, FLOAT_ADD, operand))
        return read_whole(terms, operand[0], depth - 1, &left) &&
               read_whole(terms, operand[1], depth - 1, &right) &&
               join(terms, left, right, whole) && is_representable(*whole, width);
    if (depth > 0 && operands_of(terms, a, FLOAT_MULTIPLY, operand))
        return read_product(terms, operand[0], operand[1], depth - 1, whole) ||
               read_product(terms, operand[1], operand[0], depth - 1, whole);
    return term_node(terms, a).kind == TERM_CONCAT && read_biased(terms, a, whole);
}

// A lone field that reaches the sign is left as a sum, which can be read back, until the other half
// joins it.
Term float_whole_sum(Terms *terms, Term a, Term b) {
    WholeFloat left, right, sum;
    return read_whole(terms, a, MAX_DEPTH, &left) && read_whole(terms, b, MAX_DEPTH, &right) &&
                   join(terms, left, right, &sum) && sum.bias == 0 &&
                   (sum.bits <= INT64_MAX || (left.bits && right.bits))
               ? sum.field
               : NO_TERM;
}

// By Sterbenz's lemma, the difference of two floats within a factor of two is exact.
bool float_exact_difference(Terms *terms, Term a, ExactDifference *difference) {
    unsigned width = term_width(terms, a), fraction = fraction_bits(width);
    Term operand[2];
    if (!operands_of(terms, term_folded(terms, a), FLOAT_ADD, operand))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        uint64_t bits;
        if (!term_value(terms, operand[i], &bits) || bits & low_bits(fraction))
            continue;
        uint64_t exponent = (bits ^ (uint64_t)1 << (width - 1)) >> fraction;
        uint64_t power = exponent - low_bits(width - fraction - 2);
        if (power != 31 && power != 63)
            continue;
        Term top = term_extract(terms, operand[!i], fraction, width - fraction);
        *difference = (ExactDifference){
            operand[!i], term_eq(terms, top, term_like(terms, top, exponent)), (unsigned)power};
        return true;
    }
    return false;
}
