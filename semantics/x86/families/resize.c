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

#define EXTEND extend, .inputs = 1, .role = ROLE_LOAD, .flags = ROW_CROSSES
#define NARROW narrow, .inputs = 1, .role = ROLE_NARROW, .flags = ROW_CROSSES
#define PACK_UNSIGNED pack, .inputs = 2, .role = ROLE_UNSIGNED_PACK

static const Definition rows[] = {
    {SSE(PMOVZXBW), EXTEND, .lane_bits = 16, .variant = 8},
    {SSE(PMOVZXBD), EXTEND, .lane_bits = 32, .variant = 8},
    {SSE(PMOVZXBQ), EXTEND, .lane_bits = 64, .variant = 8},
    {SSE(PMOVZXWD), EXTEND, .lane_bits = 32, .variant = 16},
    {SSE(PMOVZXWQ), EXTEND, .lane_bits = 64, .variant = 16},
    {SSE(PMOVZXDQ), EXTEND, .lane_bits = 64, .variant = 32},
    {SSE(PMOVSXBW), EXTEND, .lane_bits = 16, .variant = 8 | FROM_SIGNED},
    {SSE(PMOVSXBD), EXTEND, .lane_bits = 32, .variant = 8 | FROM_SIGNED},
    {SSE(PMOVSXBQ), EXTEND, .lane_bits = 64, .variant = 8 | FROM_SIGNED},
    {SSE(PMOVSXWD), EXTEND, .lane_bits = 32, .variant = 16 | FROM_SIGNED},
    {SSE(PMOVSXWQ), EXTEND, .lane_bits = 64, .variant = 16 | FROM_SIGNED},
    {SSE(PMOVSXDQ), EXTEND, .lane_bits = 64, .variant = 32 | FROM_SIGNED},
    {ONLY(VPMOVWB), NARROW, .lane_bits = 8, .variant = 16},
    {ONLY(VPMOVDB), NARROW, .lane_bits = 8, .variant = 32},
    {ONLY(VPMOVQB), NARROW, .lane_bits = 8, .variant = 64},
    {ONLY(VPMOVDW), NARROW, .lane_bits = 16, .variant = 32},
    {ONLY(VPMOVQW), NARROW, .lane_bits = 16, .variant = 64},
    {ONLY(VPMOVQD), NARROW, .lane_bits = 32, .variant = 64},
    {ONLY(VPMOVSWB), NARROW, .lane_bits = 8, .variant = 16 | SIGNED_SATURATE},
    {ONLY(VPMOVSDB), NARROW, .lane_bits = 8, .variant = 32 | SIGNED_SATURATE},
    {ONLY(VPMOVSQB), NARROW, .lane_bits = 8, .variant = 64 | SIGNED_SATURATE},
    {ONLY(VPMOVSDW), NARROW, .lane_bits = 16, .variant = 32 | SIGNED_SATURATE},
    {ONLY(VPMOVSQW), NARROW, .lane_bits = 16, .variant = 64 | SIGNED_SATURATE},
    {ONLY(VPMOVSQD), NARROW, .lane_bits = 32, .variant = 64 | SIGNED_SATURATE},
    {ONLY(VPMOVUSWB), NARROW, .lane_bits = 8, .variant = 16 | SATURATE},
    {ONLY(VPMOVUSDB), NARROW, .lane_bits = 8, .variant = 32 | SATURATE},
    {ONLY(VPMOVUSQB), NARROW, .lane_bits = 8, .variant = 64 | SATURATE},
    {ONLY(VPMOVUSDW), NARROW, .lane_bits = 16, .variant = 32 | SATURATE},
    {ONLY(VPMOVUSQW), NARROW, .lane_bits = 16, .variant = 64 | SATURATE},
    {ONLY(VPMOVUSQD), NARROW, .lane_bits = 32, .variant = 64 | SATURATE},
    {SSE(PACKSSWB), pack, .lane_bits = 8, .inputs = 2, .variant = 16 | SIGNED_SATURATE},
    {SSE(PACKSSDW), pack, .lane_bits = 16, .inputs = 2, .variant = 32 | SIGNED_SATURATE},
    {SSE(PACKUSWB), PACK_UNSIGNED, .lane_bits = 8, .variant = 16 | FROM_SIGNED | SATURATE},
    {SSE(PACKUSDW), PACK_UNSIGNED, .lane_bits = 16, .variant = 32 | FROM_SIGNED | SATURATE},
};

FAMILY(resize_family, "resize", rows);
