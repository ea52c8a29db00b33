// Changes of lane width: extensions, truncations and packs.
#include "semantics/x86/definition.h"

// A variant is the source's lane width, plus these.
enum { FROM_SIGNED = 1 << 8, TO_SIGNED = 1 << 9, SATURATE = 1 << 10 };
enum { SIGNED_SATURATE = FROM_SIGNED | TO_SIGNED | SATURATE };

static unsigned source_bits(const Operation *op) {
    return op->definition->variant & 0xFF;
}

static Term resized(const Operation *op, unsigned input, unsigned lane) {
    unsigned variant = op->definition->variant;
    Term value = vector_lane(op->terms, &op->in[input], source_bits(op), lane);
    if (variant & SATURATE)
        return term_saturate(op->terms, value, variant & FROM_SIGNED, variant & TO_SIGNED,
                             op->lane_bits);
    return variant & FROM_SIGNED ? term_sign_extend(op->terms, value, op->lane_bits)
                                 : term_zero_extend(op->terms, value, op->lane_bits);
}

static void extend(Operation *op) {
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, resized(op, 0, i));
}

static void narrow(Operation *op) {
    op->lanes = op->in[0].size * 8 / source_bits(op);
    extend(op);
}

static void pack(Operation *op) {
    unsigned half = block_lanes(op) / 2;
    for (unsigned i = 0; i < op->lanes; i++)
        lane_out(op, i, resized(op, i / half % 2, i / (2 * half) * half + i % half));
}

static const Definition rows[] = {
    {SSE(PMOVZXBW), extend, .lane_bits = 16, .inputs = 1, .variant = 8},
    {SSE(PMOVZXBD), extend, .lane_bits = 32, .inputs = 1, .variant = 8},
    {SSE(PMOVZXBQ), extend, .lane_bits = 64, .inputs = 1, .variant = 8},
    {SSE(PMOVZXWD), extend, .lane_bits = 32, .inputs = 1, .variant = 16},
    {SSE(PMOVZXWQ), extend, .lane_bits = 64, .inputs = 1, .variant = 16},
    {SSE(PMOVZXDQ), extend, .lane_bits = 64, .inputs = 1, .variant = 32},
    {SSE(PMOVSXBW), extend, .lane_bits = 16, .inputs = 1, .variant = 8 | FROM_SIGNED},
    {SSE(PMOVSXBD), extend, .lane_bits = 32, .inputs = 1, .variant = 8 | FROM_SIGNED},
    {SSE(PMOVSXBQ), extend, .lane_bits = 64, .inputs = 1, .variant = 8 | FROM_SIGNED},
    {SSE(PMOVSXWD), extend, .lane_bits = 32, .inputs = 1, .variant = 16 | FROM_SIGNED},
    {SSE(PMOVSXWQ), extend, .lane_bits = 64, .inputs = 1, .variant = 16 | FROM_SIGNED},
    {SSE(PMOVSXDQ), extend, .lane_bits = 64, .inputs = 1, .variant = 32 | FROM_SIGNED},
    {ONLY(VPMOVWB), narrow, .lane_bits = 8, .inputs = 1, .variant = 16},
    {ONLY(VPMOVDB), narrow, .lane_bits = 8, .inputs = 1, .variant = 32},
    {ONLY(VPMOVQB), narrow, .lane_bits = 8, .inputs = 1, .variant = 64},
    {ONLY(VPMOVDW), narrow, .lane_bits = 16, .inputs = 1, .variant = 32},
    {ONLY(VPMOVQW), narrow, .lane_bits = 16, .inputs = 1, .variant = 64},
    {ONLY(VPMOVQD), narrow, .lane_bits = 32, .inputs = 1, .variant = 64},
    {ONLY(VPMOVSWB), narrow, .lane_bits = 8, .inputs = 1, .variant = 16 | SIGNED_SATURATE},
    {ONLY(VPMOVSDB), narrow, .lane_bits = 8, .inputs = 1, .variant = 32 | SIGNED_SATURATE},
    {ONLY(VPMOVSQB), narrow, .lane_bits = 8, .inputs = 1, .variant = 64 | SIGNED_SATURATE},
    {ONLY(VPMOVSDW), narrow, .lane_bits = 16, .inputs = 1, .variant = 32 | SIGNED_SATURATE},
    {ONLY(VPMOVSQW), narrow, .lane_bits = 16, .inputs = 1, .variant = 64 | SIGNED_SATURATE},
    {ONLY(VPMOVSQD), narrow, .lane_bits = 32, .inputs = 1, .variant = 64 | SIGNED_SATURATE},
    {ONLY(VPMOVUSWB), narrow, .lane_bits = 8, .inputs = 1, .variant = 16 | SATURATE},
    {ONLY(VPMOVUSDB), narrow, .lane_bits = 8, .inputs = 1, .variant = 32 | SATURATE},
    {ONLY(VPMOVUSQB), narrow, .lane_bits = 8, .inputs = 1, .variant = 64 | SATURATE},
    {ONLY(VPMOVUSDW), narrow, .lane_bits = 16, .inputs = 1, .variant = 32 | SATURATE},
    {ONLY(VPMOVUSQW), narrow, .lane_bits = 16, .inputs = 1, .variant = 64 | SATURATE},
    {ONLY(VPMOVUSQD), narrow, .lane_bits = 32, .inputs = 1, .variant = 64 | SATURATE},
    {SSE(PACKSSWB), pack, .lane_bits = 8, .inputs = 2, .variant = 16 | SIGNED_SATURATE},
    {SSE(PACKSSDW), pack, .lane_bits = 16, .inputs = 2, .variant = 32 | SIGNED_SATURATE},
    {SSE(PACKUSWB), pack, .lane_bits = 8, .inputs = 2, .variant = 16 | FROM_SIGNED | SATURATE},
    {SSE(PACKUSDW), pack, .lane_bits = 16, .inputs = 2, .variant = 32 | FROM_SIGNED | SATURATE},
};

FAMILY(resize_family, "resize", rows);
