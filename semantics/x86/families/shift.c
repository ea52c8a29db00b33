// Shifts and rotates of the bits in each lane.
#include "semantics/x86/definition.h"

// One count for all lanes: the immediate, or a vector's low 64 bits. The variant is the TermKind.
static void shift(Operation *op) {
    Terms *terms = op->terms;
    Term count = op->immediate[0] ? op->immediate[0] : vector_lane(terms, &op->in[1], 64, 0);
    Term limit = term_like(terms, count, op->lane_bits);
    count = term_ite(terms, term_ult(terms, count, limit), count, limit);
    count = term_zero_extend(terms, count, op->lane_bits);
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, term_binary(terms, op->definition->variant, lane_in(op, 0, i), count));
}

static void shift_each(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(
            op, i,
            term_binary(op->terms, op->definition->variant, lane_in(op, 0, i), lane_in(op, 1, i)));
}

enum { LEFT, RIGHT };

// Shifts the first input, filling from `filler`, by the immediate or the last input.
static void funnel(Operation *op, unsigned filler) {
    for (unsigned i = 0; i < op->lanes; i++) {
        Term count = op->immediate[0] ? op->immediate[0] : lane_in(op, filler + 1, i);
        Term value = lane_in(op, 0, i), fill = lane_in(op, filler, i);
        lane_out(op, i,
                 op->definition->variant == LEFT
                     ? term_funnel_left(op->terms, value, fill, count)
                     : term_funnel_right(op->terms, fill, value, count));
    }
}

static void rotate(Operation *op) {
    funnel(op, 0);
}

static void double_shift(Operation *op) {
    funnel(op, 1);
}

static void vpmultishiftqb(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        Term source = vector_lane(op->terms, &op->in[1], 64, i / 8);
        Term rotated = term_funnel_right(op->terms, source, source, lane_in(op, 0, i));
        lane_out(op, i, term_extract(op->terms, rotated, 0, 8));
    }
}

static const Definition rows[] = {
    {SSE(PSLLW), shift, .lane_bits = 16, .inputs = 2, .flags = ROW_READS_ALL | ROW_MAY_READ_LESS,
     .variant = TERM_SHL},
    {SSE(PSLLD), shift, .lane_bits = 32, .inputs = 2, .variant = TERM_SHL},
    {SSE(PSLLQ), shift, .lane_bits = 64, .inputs = 2, .variant = TERM_SHL},
    {ONLY(VPSLLVW), shift_each, .lane_bits = 16, .inputs = 2, .variant = TERM_SHL},
    {ONLY(VPSLLVD), shift_each, .lane_bits = 32, .inputs = 2, .variant = TERM_SHL},
    {ONLY(VPSLLVQ), shift_each, .lane_bits = 64, .inputs = 2, .variant = TERM_SHL},
    {SSE(PSRLW), shift, .lane_bits = 16, .inputs = 2, .flags = ROW_READS_ALL | ROW_MAY_READ_LESS,
     .variant = TERM_LSHR},
    {SSE(PSRLD), shift, .lane_bits = 32, .inputs = 2, .variant = TERM_LSHR},
    {SSE(PSRLQ), shift, .lane_bits = 64, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(VPSRLVW), shift_each, .lane_bits = 16, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(VPSRLVD), shift_each, .lane_bits = 32, .inputs = 2, .variant = TERM_LSHR},
    {ONLY(VPSRLVQ), shift_each, .lane_bits = 64, .inputs = 2, .variant = TERM_LSHR},
    {SSE(PSRAW), shift, .lane_bits = 16, .inputs = 2, .flags = ROW_READS_ALL | ROW_MAY_READ_LESS,
     .variant = TERM_ASHR},
    {SSE(PSRAD), shift, .lane_bits = 32, .inputs = 2, .variant = TERM_ASHR},
    {ONLY(VPSRAQ), shift, .lane_bits = 64, .inputs = 2, .variant = TERM_ASHR},
    {ONLY(VPSRAVW), shift_each, .lane_bits = 16, .inputs = 2, .variant = TERM_ASHR},
    {ONLY(VPSRAVD), shift_each, .lane_bits = 32, .inputs = 2, .variant = TERM_ASHR},
    {ONLY(VPSRAVQ), shift_each, .lane_bits = 64, .inputs = 2, .variant = TERM_ASHR},
    {ONLY(VPROLD), rotate, .lane_bits = 32, .inputs = 2, .variant = LEFT},
    {ONLY(VPROLQ), rotate, .lane_bits = 64, .inputs = 2, .variant = LEFT},
    {ONLY(VPSHLDW), double_shift, .lane_bits = 16, .inputs = 3, .variant = LEFT},
    {ONLY(VPSHLDD), double_shift, .lane_bits = 32, .inputs = 3, .variant = LEFT},
    {ONLY(VPSHLDQ), double_shift, .lane_bits = 64, .inputs = 3, .variant = LEFT},
    {ONLY(VPROLVD), rotate, .lane_bits = 32, .inputs = 2, .variant = LEFT},
    {ONLY(VPROLVQ), rotate, .lane_bits = 64, .inputs = 2, .variant = LEFT},
    {ONLY(VPSHLDVW), double_shift, .lane_bits = 16, .inputs = 3, .variant = LEFT},
    {ONLY(VPSHLDVD), double_shift, .lane_bits = 32, .inputs = 3, .variant = LEFT},
    {ONLY(VPSHLDVQ), double_shift, .lane_bits = 64, .inputs = 3, .variant = LEFT},
    {ONLY(VPRORD), rotate, .lane_bits = 32, .inputs = 2, .variant = RIGHT},
    {ONLY(VPRORQ), rotate, .lane_bits = 64, .inputs = 2, .variant = RIGHT},
    {ONLY(VPSHRDW), double_shift, .lane_bits = 16, .inputs = 3, .variant = RIGHT},
    {ONLY(VPSHRDD), double_shift, .lane_bits = 32, .inputs = 3, .variant = RIGHT},
    {ONLY(VPSHRDQ), double_shift, .lane_bits = 64, .inputs = 3, .variant = RIGHT},
    {ONLY(VPRORVD), rotate, .lane_bits = 32, .inputs = 2, .variant = RIGHT},
    {ONLY(VPRORVQ), rotate, .lane_bits = 64, .inputs = 2, .variant = RIGHT},
    {ONLY(VPSHRDVW), double_shift, .lane_bits = 16, .inputs = 3, .variant = RIGHT},
    {ONLY(VPSHRDVD), double_shift, .lane_bits = 32, .inputs = 3, .variant = RIGHT},
    {ONLY(VPSHRDVQ), double_shift, .lane_bits = 64, .inputs = 3, .variant = RIGHT},
    {ONLY(VPROTB), rotate, .lane_bits = 8, .inputs = 2, .variant = LEFT},
    {ONLY(VPROTW), rotate, .lane_bits = 16, .inputs = 2, .variant = LEFT},
    {ONLY(VPROTD), rotate, .lane_bits = 32, .inputs = 2, .variant = LEFT},
    {ONLY(VPROTQ), rotate, .lane_bits = 64, .inputs = 2, .variant = LEFT},
    {ONLY(VPMULTISHIFTQB), vpmultishiftqb, .lane_bits = 8, .inputs = 2},
};

FAMILY(shift_family, "shift", rows);
