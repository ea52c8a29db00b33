// Lane-by-lane choices between two vectors.
#include "semantics/x86/definition.h"

static void blend_by_immediate(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        Term second = immediate_bits(op, i % 8, 1);
        lane_out(op, i, term_ite(op->terms, second, lane_in(op, 1, i), lane_in(op, 0, i)));
    }
}

static void blend_by_sign(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++) {
        Term second = term_sign(op->terms, lane_in(op, 2, i));
        lane_out(op, i, term_ite(op->terms, second, lane_in(op, 1, i), lane_in(op, 0, i)));
    }
}

// The first source stands where other masked instructions have their old destination.
static void blend_by_mask(Operation *op) {
    op->out = op->in[1];
    if (!op->zeroing)
        op->under = op->in[0];
}

static const Definition rows[] = {
    {SSE(BLENDPS), blend_by_immediate, SINGLES, .inputs = 3},
    {SSE(BLENDPD), blend_by_immediate, DOUBLES, .inputs = 3},
    {SSE(PBLENDW), blend_by_immediate, .lane_bits = 16, .inputs = 3},
    {ONLY(VPBLENDD), blend_by_immediate, .lane_bits = 32, .inputs = 3},
    {SSE(BLENDVPS), blend_by_sign, SINGLES, .inputs = 3, .role = ROLE_SIGN_BLEND},
    {SSE(BLENDVPD), blend_by_sign, DOUBLES, .inputs = 3, .role = ROLE_SIGN_BLEND},
    {SSE(PBLENDVB), blend_by_sign, .lane_bits = 8, .inputs = 3, .role = ROLE_SIGN_BLEND},
    {ONLY(VPBLENDMB), blend_by_mask, .lane_bits = 8, .inputs = 2, .role = ROLE_MASK_BLEND},
    {ONLY(VPBLENDMW), blend_by_mask, .lane_bits = 16, .inputs = 2, .role = ROLE_MASK_BLEND},
    {ONLY(VPBLENDMD), blend_by_mask, .lane_bits = 32, .inputs = 2, .role = ROLE_MASK_BLEND},
    {ONLY(VPBLENDMQ), blend_by_mask, .lane_bits = 64, .inputs = 2, .role = ROLE_MASK_BLEND},
    {ONLY(VBLENDMPS), blend_by_mask, SINGLES, .inputs = 2, .role = ROLE_MASK_BLEND},
    {ONLY(VBLENDMPD), blend_by_mask, DOUBLES, .inputs = 2, .role = ROLE_MASK_BLEND},
};

FAMILY(blend_family, "blend", rows);
