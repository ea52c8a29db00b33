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

static const Definition rows[] = {
    {SSE(ANDPS), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_AND},
    {SSE(ANDPD), bitwise, .lane_bits = 64, .inputs = 2, .variant = TERM_AND},
    {SSE(PAND), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_AND},
    {ONLY(VPANDD), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_AND},
    {ONLY(VPANDQ), bitwise, .lane_bits = 64, .inputs = 2, .variant = TERM_AND},
    {SSE(ORPS), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_OR},
    {SSE(ORPD), bitwise, .lane_bits = 64, .inputs = 2, .variant = TERM_OR},
    {SSE(POR), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_OR},
    {ONLY(VPORD), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_OR},
    {ONLY(VPORQ), bitwise, .lane_bits = 64, .inputs = 2, .variant = TERM_OR},
    {SSE(XORPS), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_XOR},
    {SSE(XORPD), bitwise, .lane_bits = 64, .inputs = 2, .variant = TERM_XOR},
    {SSE(PXOR), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_XOR},
    {ONLY(VPXORD), bitwise, .lane_bits = 32, .inputs = 2, .variant = TERM_XOR},
    {ONLY(VPXORQ), bitwise, .lane_bits = 64, .inputs = 2, .variant = TERM_XOR},
    {SSE(ANDNPS), and_not, .lane_bits = 32, .inputs = 2},
    {SSE(ANDNPD), and_not, .lane_bits = 64, .inputs = 2},
    {SSE(PANDN), and_not, .lane_bits = 32, .inputs = 2},
    {ONLY(VPANDND), and_not, .lane_bits = 32, .inputs = 2},
    {ONLY(VPANDNQ), and_not, .lane_bits = 64, .inputs = 2},
    {ONLY(VPCMOV), vpcmov, .lane_bits = 32, .inputs = 3},
    {ONLY(VPTERNLOGD), vpternlog, .lane_bits = 32, .inputs = 4},
    {ONLY(VPTERNLOGQ), vpternlog, .lane_bits = 64, .inputs = 4},
};

FAMILY(logic_family, "logic", rows);
