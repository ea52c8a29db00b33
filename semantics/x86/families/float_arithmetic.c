// Floating-point arithmetic, packed and scalar.
#include "semantics/arithmetic/float_functions.h"
#include "semantics/x86/definition.h"

enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, SMALLER, LARGER, OPERATOR = 7, SCALAR = 8 };

static Term calculate(const Operation *op, Term a, Term b) {
    static Term (*const function[])(Terms *, Term, Term) = {
        float_add, float_subtract, float_multiply, float_divide, float_minimum, float_maximum};
    return function[op->definition->variant & OPERATOR](op->terms, a, b);
}

static void narrow_if_scalar(Operation *op) {
    if (op->definition->variant & SCALAR)
        scalar_lane_only(op);
}

static void binary(Operation *op) {
    narrow_if_scalar(op);
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, calculate(op, lane_in(op, 0, i), lane_in(op, 1, i)));
}

static void horizontal(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        LanePair pair = horizontal_pair(op, i);
        lane_out(op, i, calculate(op, pair.even, pair.odd));
    }
}

static void addsub(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(
            op, i,
            (i % 2 ? float_add : float_subtract)(op->terms, lane_in(op, 0, i), lane_in(op, 1, i)));
}

static void square_root(Operation *op) {
    narrow_if_scalar(op);
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, float_square_root(op->terms, lane_in(op, op->input_count - 1, i)));
}

enum { OF_ROOT = 1 };

static void estimate(Operation *op) {
    narrow_if_scalar(op);
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i,
                 float_estimate(op->terms, lane_in(op, op->input_count - 1, i),
                                has_option(op, OF_ROOT)));
}

// Which of several NaNs comes out is up to the processor.
static void dot_product(Operation *op) {
    Terms *terms = op->terms;
    unsigned count = block_lanes(op);
    for (unsigned first = 0; first < op->lanes; first += count) {
        Term sum[4] = {NO_TERM};
        for (unsigned i = 0; i < count; i++)
            sum[i] = term_ite(
                terms, immediate_bits(op, 4 + i, 1),
                float_multiply(terms, lane_in(op, 0, first + i), lane_in(op, 1, first + i)),
                lane_zero(op));
        for (size_t left = count; left > 1; left /= 2)
            for (size_t i = 0; i < left / 2; i++)
                sum[i] = float_add(terms, sum[2 * i], sum[2 * i + 1]);
        for (unsigned i = 0; i < count; i++)
            lane_out(op, first + i,
                     term_ite(terms, immediate_bits(op, i, 1), float_hide_nan(terms, sum[0]),
                              lane_zero(op)));
    }
}

// A fused row names its two factors by their places among the sources, as its mnemonic does, and
// the addend is the source left over.
#define FACTORS(first, second) ((first) << 8 | (second) << 12)
enum { NEGATED = 1, EVEN_SUBTRACTS = 2, ODD_SUBTRACTS = 4, CLEARS_REST = 16 };

static void fused(Operation *op) {
    unsigned variant = op->definition->variant;
    unsigned first = (variant >> 8 & 3) - 1, second = (variant >> 12) - 1;
    if (!(variant & CLEARS_REST))
        narrow_if_scalar(op);
    for (unsigned i = 0; i < (variant & SCALAR ? 1 : op->lanes); i++)
        lane_out(op, i,
                 float_fused(op->terms, lane_in(op, first, i), lane_in(op, second, i),
                             lane_in(op, 3 - first - second, i), variant & NEGATED,
                             variant & (i % 2 ? ODD_SUBTRACTS : EVEN_SUBTRACTS)));
}

// clang-format off
#define FOUR_FORMS(name, function, scalar_inputs, packed_inputs, operator)                         \
    {SSE(name##PS), function, SINGLES, .inputs = (packed_inputs), .variant = (operator)},          \
    {SSE(name##PD), function, DOUBLES, .inputs = (packed_inputs), .variant = (operator)},          \
    {SSE(name##SS), function, SINGLES, .inputs = (scalar_inputs), .variant = (operator) | SCALAR}, \
    {SSE(name##SD), function, DOUBLES, .inputs = (scalar_inputs), .variant = (operator) | SCALAR}

// FMA's three orders, then FMA4.
#define FUSED(name, form, type, options)                                                           \
    {ONLY(name##132##form), fused, type, .inputs = 3, .variant = (options) | FACTORS(1, 3)},       \
    {ONLY(name##213##form), fused, type, .inputs = 3, .variant = (options) | FACTORS(2, 1)},       \
    {ONLY(name##231##form), fused, type, .inputs = 3, .variant = (options) | FACTORS(2, 3)},       \
    {ONLY(name##form), fused, type, .inputs = 3, .variant = (options) | FACTORS(1, 2) | CLEARS_REST}
#define FUSED_PACKED(name, options)                                                                \
    FUSED(name, PS, SINGLES, options), FUSED(name, PD, DOUBLES, options)
#define FUSED_ALL(name, options)                                                                   \
    FUSED_PACKED(name, options),                                                                   \
    FUSED(name, SS, SINGLES, (options) | SCALAR), FUSED(name, SD, DOUBLES, (options) | SCALAR)
// clang-format on

static const Definition rows[] = {
    FOUR_FORMS(ADD, binary, 2, 2, ADD),
    FOUR_FORMS(SUB, binary, 2, 2, SUBTRACT),
    FOUR_FORMS(MUL, binary, 2, 2, MULTIPLY),
    FOUR_FORMS(DIV, binary, 2, 2, DIVIDE),
    FOUR_FORMS(MIN, binary, 2, 2, SMALLER),
    FOUR_FORMS(MAX, binary, 2, 2, LARGER),
    FOUR_FORMS(SQRT, square_root, 2, 1, 0),
    {SSE(HADDPS), horizontal, SINGLES, .inputs = 2, .variant = ADD},
    {SSE(HADDPD), horizontal, DOUBLES, .inputs = 2, .variant = ADD},
    {SSE(HSUBPS), horizontal, SINGLES, .inputs = 2, .variant = SUBTRACT},
    {SSE(HSUBPD), horizontal, DOUBLES, .inputs = 2, .variant = SUBTRACT},
    {SSE(ADDSUBPS), addsub, SINGLES, .inputs = 2},
    {SSE(ADDSUBPD), addsub, DOUBLES, .inputs = 2},
    {SSE(DPPS), dot_product, SINGLES, .inputs = 3},
    {SSE(DPPD), dot_product, DOUBLES, .inputs = 3},
    {SSE(RCPPS), estimate, SINGLES, .inputs = 1},
    {SSE(RCPSS), estimate, SINGLES, .inputs = 2, .variant = SCALAR},
    {SSE(RSQRTPS), estimate, SINGLES, .inputs = 1, .variant = OF_ROOT},
    {SSE(RSQRTSS), estimate, SINGLES, .inputs = 2, .variant = OF_ROOT | SCALAR},
    FUSED_ALL(VFMADD, 0),
    FUSED_ALL(VFMSUB, EVEN_SUBTRACTS | ODD_SUBTRACTS),
    FUSED_ALL(VFNMADD, NEGATED),
    FUSED_ALL(VFNMSUB, NEGATED | EVEN_SUBTRACTS | ODD_SUBTRACTS),
    FUSED_PACKED(VFMADDSUB, EVEN_SUBTRACTS),
    FUSED_PACKED(VFMSUBADD, ODD_SUBTRACTS),
};

FAMILY(float_arithmetic_family, "float arithmetic", rows);
