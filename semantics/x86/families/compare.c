// Vector comparisons and tests, to lanes of ones, to mask bits or to flags.
#include "semantics/arithmetic/bit_functions.h"
#include "semantics/arithmetic/float_functions.h"
#include "semantics/x86/definition.h"
#include "semantics/x86/machine.h"

// A relation is the set of outcomes for which it holds.
enum { EQUAL = 1, GREATER = 2, LESS = 4, ALWAYS = 7, UNSIGNED = 8 };

static void conditions_out(Operation *op, const Term *holds) {
    if (op->out.size < 16 && !op->is_mmx)
        bits_out(op, holds);
    else
        for (unsigned i = 0; i < op->lanes; i++)
            lane_out(op, i, term_spread(op->terms, holds[i], op->lane_bits));
}

static Term relate_integers(const Operation *op, unsigned relation, unsigned lane) {
    Terms *terms = op->terms;
    Term a = lane_in(op, 0, lane), b = lane_in(op, 1, lane);
    bool is_signed = !(op->definition->variant & UNSIGNED);
    switch (relation) {
    case 0:
        return term_constant(terms, 1, 0);
    case EQUAL:
        return term_eq(terms, a, b);
    case GREATER:
        return term_less(terms, b, a, is_signed);
    case LESS:
        return term_less(terms, a, b, is_signed);
    default:
        return term_not(terms, relate_integers(op, relation ^ ALWAYS, lane));
    }
}

static Term vpcmp_case(const Operation *op, unsigned immediate, unsigned lane) {
    static const uint8_t relation[] = {EQUAL, LESS, LESS | EQUAL, 0};
    return relate_integers(op, relation[immediate % 4] ^ (immediate & 4 ? ALWAYS : 0), lane);
}

static Term vpcom_case(const Operation *op, unsigned immediate, unsigned lane) {
    static const uint8_t relation[] = {LESS,  LESS | EQUAL,   GREATER, GREATER | EQUAL,
                                       EQUAL, LESS | GREATER, 0,       ALWAYS};
    return relate_integers(op, relation[immediate], lane);
}

static Term cmpps_case(const Operation *op, unsigned immediate, unsigned lane) {
    return float_compare(op->terms, float_predicate_of_immediate(immediate), lane_in(op, 0, lane),
                         lane_in(op, 1, lane));
}

// Builds only the case that a known immediate picks.
static void compare_by_immediate(Operation *op, unsigned bits,
                                 Term (*compare)(const Operation *, unsigned, unsigned)) {
    Term index = immediate_bits(op, 0, bits), holds[VECTOR_MAX_BYTES] = {NO_TERM};
    uint64_t known;
    for (unsigned i = 0; i < op->lanes; i++) {
        if (term_value(op->terms, index, &known)) {
            holds[i] = compare(op, known, i);
            continue;
        }
        Term cases[16];
        for (unsigned immediate = 0; immediate < 1U << bits; immediate++)
            cases[immediate] = compare(op, immediate, i);
        holds[i] = term_select(op->terms, index, cases, 1U << bits);
    }
    conditions_out(op, holds);
}

static void pcmp(Operation *op) {
    Term holds[VECTOR_MAX_BYTES] = {NO_TERM};
    for (unsigned i = 0; i < op->lanes; i++)
        holds[i] = relate_integers(op, op->definition->variant, i);
    conditions_out(op, holds);
}

static void vpcmp(Operation *op) {
    compare_by_immediate(op, 3, vpcmp_case);
}

static void vpcom(Operation *op) {
    compare_by_immediate(op, 3, vpcom_case);
}

// The variant is how many bits of the immediate count, which is fewer in the legacy encoding.
static void cmpps(Operation *op) {
    compare_by_immediate(op, op->definition->variant, cmpps_case);
}

static void cmpss(Operation *op) {
    scalar_lane_only(op);
    cmpps(op);
}

static void vptestm(Operation *op) {
    Term holds[VECTOR_MAX_BYTES] = {NO_TERM};
    for (unsigned i = 0; i < op->lanes; i++) {
        Term none =
            term_is_zero(op->terms, term_and(op->terms, lane_in(op, 0, i), lane_in(op, 1, i)));
        holds[i] = op->definition->variant == EQUAL ? none : term_not(op->terms, none);
    }
    conditions_out(op, holds);
}

static void vpconflict(Operation *op) {
    for (unsigned i = 1; i < op->lanes; i++) {
        Term same[16];
        for (unsigned j = 0; j < i; j++)
            same[j] = term_eq(op->terms, lane_in(op, 0, j), lane_in(op, 0, i));
        lane_out(op, i,
                 term_zero_extend(op->terms, term_of_bits(op->terms, same, i), op->lane_bits));
    }
}

// The variant is how many top bits of each lane are tested.
static void ptest(Operation *op) {
    Terms *terms = op->terms;
    unsigned width = op->definition->variant;
    Term both = term_constant(terms, width, 0), second_only = both;
    for (unsigned i = 0; i < op->lanes; i++) {
        Term a = term_extract(terms, lane_in(op, 0, i), op->lane_bits - width, width);
        Term b = term_extract(terms, lane_in(op, 1, i), op->lane_bits - width, width);
        both = term_or(terms, both, term_and(terms, a, b));
        second_only = term_or(terms, second_only, term_and(terms, term_not(terms, a), b));
    }
    test_flags_out(op, term_is_zero(terms, both), term_is_zero(terms, second_only));
}

static void comiss(Operation *op) {
    Term a = lane_in(op, 0, 0), b = lane_in(op, 1, 0);
    test_flags_out(op, float_compare(op->terms, FLOAT_UNORDERED | FLOAT_EQUAL, a, b),
                   float_compare(op->terms, FLOAT_UNORDERED | FLOAT_LESS, a, b));
    op->machine->flag[FLAG_PARITY] = float_compare(op->terms, FLOAT_UNORDERED, a, b);
}

static const Definition rows[] = {
    {SSE(PCMPEQB), pcmp, .lane_bits = 8, .inputs = 2, .variant = EQUAL},
    {SSE(PCMPEQW), pcmp, .lane_bits = 16, .inputs = 2, .variant = EQUAL},
    {SSE(PCMPEQD), pcmp, .lane_bits = 32, .inputs = 2, .variant = EQUAL},
    {SSE(PCMPEQQ), pcmp, .lane_bits = 64, .inputs = 2, .variant = EQUAL},
    {SSE(PCMPGTB), pcmp, .lane_bits = 8, .inputs = 2, .variant = GREATER},
    {SSE(PCMPGTW), pcmp, .lane_bits = 16, .inputs = 2, .variant = GREATER},
    {SSE(PCMPGTD), pcmp, .lane_bits = 32, .inputs = 2, .variant = GREATER},
    {SSE(PCMPGTQ), pcmp, .lane_bits = 64, .inputs = 2, .variant = GREATER},
    {ONLY(VPCMPB), vpcmp, .lane_bits = 8, .inputs = 3},
    {ONLY(VPCMPW), vpcmp, .lane_bits = 16, .inputs = 3},
    {ONLY(VPCMPD), vpcmp, .lane_bits = 32, .inputs = 3},
    {ONLY(VPCMPQ), vpcmp, .lane_bits = 64, .inputs = 3},
    {ONLY(VPCMPUB), vpcmp, .lane_bits = 8, .inputs = 3, .variant = UNSIGNED},
    {ONLY(VPCMPUW), vpcmp, .lane_bits = 16, .inputs = 3, .variant = UNSIGNED},
    {ONLY(VPCMPUD), vpcmp, .lane_bits = 32, .inputs = 3, .variant = UNSIGNED},
    {ONLY(VPCMPUQ), vpcmp, .lane_bits = 64, .inputs = 3, .variant = UNSIGNED},
    {ONLY(VPCOMB), vpcom, .lane_bits = 8, .inputs = 3},
    {ONLY(VPCOMW), vpcom, .lane_bits = 16, .inputs = 3},
    {ONLY(VPCOMD), vpcom, .lane_bits = 32, .inputs = 3},
    {ONLY(VPCOMQ), vpcom, .lane_bits = 64, .inputs = 3},
    {ONLY(VPCOMUB), vpcom, .lane_bits = 8, .inputs = 3, .variant = UNSIGNED},
    {ONLY(VPCOMUW), vpcom, .lane_bits = 16, .inputs = 3, .variant = UNSIGNED},
    {ONLY(VPCOMUD), vpcom, .lane_bits = 32, .inputs = 3, .variant = UNSIGNED},
    {ONLY(VPCOMUQ), vpcom, .lane_bits = 64, .inputs = 3, .variant = UNSIGNED},
    {ONLY(CMPPS), cmpps, SINGLES, .inputs = 3, .variant = 3},
    {ONLY(CMPPD), cmpps, DOUBLES, .inputs = 3, .variant = 3},
    {ONLY(CMPSS), cmpss, SINGLES, .inputs = 3, .variant = 3},
    {ONLY(CMPSD), cmpss, DOUBLES, .inputs = 3, .variant = 3},
    {ONLY(VCMPPS), cmpps, SINGLES, .inputs = 3, .variant = 4},
    {ONLY(VCMPPD), cmpps, DOUBLES, .inputs = 3, .variant = 4},
    {ONLY(VCMPSS), cmpss, SINGLES, .inputs = 3, .variant = 4},
    {ONLY(VCMPSD), cmpss, DOUBLES, .inputs = 3, .variant = 4},
    {ONLY(VPTESTMB), vptestm, .lane_bits = 8, .inputs = 2},
    {ONLY(VPTESTMW), vptestm, .lane_bits = 16, .inputs = 2},
    {ONLY(VPTESTMD), vptestm, .lane_bits = 32, .inputs = 2},
    {ONLY(VPTESTMQ), vptestm, .lane_bits = 64, .inputs = 2},
    {ONLY(VPTESTNMB), vptestm, .lane_bits = 8, .inputs = 2, .variant = EQUAL},
    {ONLY(VPTESTNMW), vptestm, .lane_bits = 16, .inputs = 2, .variant = EQUAL},
    {ONLY(VPTESTNMD), vptestm, .lane_bits = 32, .inputs = 2, .variant = EQUAL},
    {ONLY(VPTESTNMQ), vptestm, .lane_bits = 64, .inputs = 2, .variant = EQUAL},
    {ONLY(VPCONFLICTD), vpconflict, .lane_bits = 32, .inputs = 1},
    {ONLY(VPCONFLICTQ), vpconflict, .lane_bits = 64, .inputs = 1},
    {SSE(PTEST), ptest, .lane_bits = 64, .inputs = 2, .flags = ROW_FLAGS_ONLY, .variant = 64},
    {ONLY(VTESTPS), ptest, SINGLES, .inputs = 2, .flags = ROW_FLAGS_ONLY, .variant = 1},
    {ONLY(VTESTPD), ptest, DOUBLES, .inputs = 2, .flags = ROW_FLAGS_ONLY, .variant = 1},
    {SSE(COMISS), comiss, SINGLES, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {SSE(COMISD), comiss, DOUBLES, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {SSE(UCOMISS), comiss, SINGLES, .inputs = 2, .flags = ROW_FLAGS_ONLY},
    {SSE(UCOMISD), comiss, DOUBLES, .inputs = 2, .flags = ROW_FLAGS_ONLY},
};

FAMILY(compare_family, "compare", rows);
