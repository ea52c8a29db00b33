// Bitwise logic. Lane widths matter only to write masks and broadcasts.
#include "semantics/x86/definition.h"

// The variant is the TermKind.
static void bitwise(Operation *op) {
    for (unsigned i = 0; i < op->out.size; i++)
        op->out.byte[i] =
            term_binary(op->terms, op->definition->variant, op->in[0].byte[i], op->in[1].byte[i]);
}

static void and_not(Operation *op) {
    for (unsigned i = 0; i < op->out.size; i++)
        op->out.byte[i] =
            term_and(op->terms, term_not(op->terms, op->in[0].byte[i]), op->in[1].byte[i]);
}

static Term choose_bits(Terms *terms, Term selector, Term if_set, Term if_clear) {
    // So an input that a truth table ignores, often junk, leaves no trace.
    if (if_set == if_clear)
        return if_set;
    Term set = term_and(terms, selector, if_set);
    return term_or(terms, set, term_and(terms, term_not(terms, selector), if_clear));
}

static void vpcmov(Operation *op) {
    for (unsigned i = 0; i < op->out.size; i++)
        op->out.byte[i] =
            choose_bits(op->terms, op->in[2].byte[i], op->in[0].byte[i], op->in[1].byte[i]);
}

// Each input in turn halves the truth table; the last one gives the index's lowest bit.
static void vpternlog(Operation *op) {
    for (unsigned i = 0; i < op->out.size; i++) {
        Term table[8];
        for (unsigned row = 0; row < 8; row++)
            table[row] = term_spread(op->terms, immediate_bits(op, row, 1), 8);
        for (unsigned input = 3; input-- > 0;)
            for (size_t row = 0; row < 1U << input; row++)
                table[row] = choose_bits(op->terms, op->in[input].byte[i], table[2 * row + 1],
                                         table[2 * row]);
        op->out.byte[i] = table[0];
    }
}

#define AND bitwise, .inputs = 2, .variant = TERM_AND, .role = ROLE_BITWISE
#define OR bitwise, .inputs = 2, .variant = TERM_OR, .role = ROLE_OR
#define XOR bitwise, .inputs = 2, .variant = TERM_XOR, .role = ROLE_XOR

static const Definition rows[] = {
    {SSE(ANDPS), AND, SINGLES},
    {SSE(ANDPD), AND, DOUBLES},
    {SSE(PAND), AND, .lane_bits = 32},
    {ONLY(VPANDD), AND, .lane_bits = 32},
    {ONLY(VPANDQ), AND, .lane_bits = 64},
    {SSE(ORPS), OR, SINGLES},
    {SSE(ORPD), OR, DOUBLES},
    {SSE(POR), OR, .lane_bits = 32},
    {ONLY(VPORD), OR, .lane_bits = 32},
    {ONLY(VPORQ), OR, .lane_bits = 64},
    {SSE(XORPS), XOR, SINGLES},
    {SSE(XORPD), XOR, DOUBLES},
    {SSE(PXOR), XOR, .lane_bits = 32},
    {ONLY(VPXORD), XOR, .lane_bits = 32},
    {ONLY(VPXORQ), XOR, .lane_bits = 64},
    {SSE(ANDNPS), and_not, SINGLES, .inputs = 2, .role = ROLE_BITWISE},
    {SSE(ANDNPD), and_not, DOUBLES, .inputs = 2, .role = ROLE_BITWISE},
    {SSE(PANDN), and_not, .lane_bits = 32, .inputs = 2, .role = ROLE_BITWISE},
    {ONLY(VPANDND), and_not, .lane_bits = 32, .inputs = 2, .role = ROLE_BITWISE},
    {ONLY(VPANDNQ), and_not, .lane_bits = 64, .inputs = 2, .role = ROLE_BITWISE},
    {ONLY(VPCMOV), vpcmov, .lane_bits = 32, .inputs = 3, .role = ROLE_BITWISE},
    {ONLY(VPTERNLOGD), vpternlog, .lane_bits = 32, .inputs = 4, .role = ROLE_BITWISE},
    {ONLY(VPTERNLOGQ), vpternlog, .lane_bits = 64, .inputs = 4, .role = ROLE_BITWISE},
};

FAMILY(logic_family, "logic", rows);
