// XOP, which no current CPU runs, against SIMDe's portable implementation.
#include "semantics/x86/definition.h"
#include "support/random.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/simde.h"

#include <simde/x86/xop.h>

enum { ROUNDS = 200 };

typedef union {
    uint8_t byte[32];
    simde__m128i i;
    simde__m128 ps;
    simde__m128d pd;
    simde__m256i wide_i;
    simde__m256 wide_ps;
    simde__m256d wide_pd;
} XopValue;

// Mostly small and extreme bytes, so that counts are in range, lanes are equal and sums saturate.
static void fill(Random *random, XopValue in[3]) {
    static const uint8_t edges[] = {0, 0, 1, 5, 0x7F, 0x80, 0xFB, 0xFF};
    bool plain = random_below(random, 2);
    for (unsigned i = 0; i < 3 * 32; i++)
        in[i / 32].byte[i % 32] =
            plain ? (uint8_t)random_next(random) : edges[random_below(random, 8)];
    if (random_below(random, 4) == 0)
        memcpy(in[1].byte, in[0].byte, 8);
}

// The model leaves a shift by the lane's width or more undefined.
static bool is_out_of_range(const Operation *op, const XopValue *counts, unsigned byte) {
    const char *name = ZydisMnemonicGetString(op->definition->mnemonic);
    unsigned count = counts->byte[byte - byte % (op->lane_bits / 8)];
    return strncmp(name, "vpsh", 4) == 0 && count >= op->lane_bits && count <= 256 - op->lane_bits;
}

// A negative immediate is none.
static void check(ZydisMnemonic mnemonic, const XopValue in[3], int immediate,
                  const XopValue *expected, unsigned size) {
    Terms *terms = terms_new();
    Operation op;
    operation_init(&op, terms, definition_find(mnemonic), size);
    op.input_count = op.definition->inputs - (immediate >= 0);
    for (unsigned i = 0; i < op.input_count; i++)
        op.in[i] = vector_constant(terms, in[i].byte, size);
    if (immediate >= 0)
        op.immediate[0] = term_constant(terms, 8, (unsigned)immediate);
    operation_apply(&op);
    bool same = true;
    for (unsigned i = 0; i < size; i++)
        same &=
            is_out_of_range(&op, &in[1], i) || term_is(terms, op.out.byte[i], expected->byte[i]);
    if (!same)
        printf("\n%s differs", ZydisMnemonicGetString(mnemonic));
    CU_ASSERT(same);
    terms_free(terms);
}

// In AMD's manual a count is the low byte of its lane, but SIMDe reads the whole lane.
static simde__m128i widened(XopValue counts, unsigned lane_bytes) {
    for (unsigned i = 0; i < 16; i++)
        if (i % lane_bytes != 0)
            counts.byte[i] = counts.byte[i - 1] & 0x80 ? 0xFF : 0;
    return counts.i;
}

// clang-format off
#define A in[0].i
#define AB in[0].i, in[1].i
#define ABC in[0].i, in[1].i, in[2].i
#define COMPARES(X, M, type)                                                                       \
    X(M, 0, i, mm_comlt_##type, AB) X(M, 1, i, mm_comle_##type, AB)                                \
    X(M, 2, i, mm_comgt_##type, AB) X(M, 3, i, mm_comge_##type, AB)                                \
    X(M, 4, i, mm_comeq_##type, AB) X(M, 5, i, mm_comneq_##type, AB)                               \
    X(M, 6, i, mm_comfalse_##type, AB) X(M, 7, i, mm_comtrue_##type, AB)
#define BY_WIDTH(X, S, bits)                                                                       \
    COMPARES(X, VPCOM##S, epi##bits) COMPARES(X, VPCOMU##S, epu##bits)                             \
    X(VPSHL##S, -1, i, mm_shl_epi##bits, A, widened(in[1], (bits) / 8))                            \
    X(VPSHA##S, -1, i, mm_sha_epi##bits, A, widened(in[1], (bits) / 8))
#define PERMUTES(X, immediate)                                                                     \
    X(VPERMIL2PS, immediate, ps, mm_permute2_ps, in[0].ps, in[1].ps, in[2].i, immediate)           \
    X(VPERMIL2PD, immediate, pd, mm_permute2_pd, in[0].pd, in[1].pd, in[2].i, immediate)           \
    X(VPERMIL2PS, immediate, wide_ps, mm256_permute2_ps, in[0].wide_ps, in[1].wide_ps,             \
      in[2].wide_i, immediate)                                                                     \
    X(VPERMIL2PD, immediate, wide_pd, mm256_permute2_pd, in[0].wide_pd, in[1].wide_pd,             \
      in[2].wide_i, immediate)

// The mnemonic, its immediate, the result's type, and SIMDe's function with its arguments.
#define INSTRUCTIONS(X)                                                                            \
    BY_WIDTH(X, B, 8) BY_WIDTH(X, W, 16) BY_WIDTH(X, D, 32) BY_WIDTH(X, Q, 64)                     \
    PERMUTES(X, 0) PERMUTES(X, 1) PERMUTES(X, 2) PERMUTES(X, 3)                                    \
    X(VPPERM, -1, i, mm_perm_epi8, ABC) X(VPCMOV, -1, i, mm_cmov_si128, ABC)                       \
    X(VPROTB, 3, i, mm_roti_epi8, A, 3) X(VPROTW, 251, i, mm_roti_epi16, A, -5)                    \
    X(VPROTD, 17, i, mm_roti_epi32, A, 17) X(VPROTQ, 223, i, mm_roti_epi64, A, -33)                \
    X(VPHADDBW, -1, i, mm_haddw_epi8, A) X(VPHADDUBW, -1, i, mm_haddw_epu8, A)                     \
    X(VPHADDBD, -1, i, mm_haddd_epi8, A) X(VPHADDUBD, -1, i, mm_haddd_epu8, A)                     \
    X(VPHADDBQ, -1, i, mm_haddq_epi8, A) X(VPHADDUBQ, -1, i, mm_haddq_epu8, A)                     \
    X(VPHADDWD, -1, i, mm_haddd_epi16, A) X(VPHADDUWD, -1, i, mm_haddd_epu16, A)                   \
    X(VPHADDWQ, -1, i, mm_haddq_epi16, A) X(VPHADDUWQ, -1, i, mm_haddq_epu16, A)                   \
    X(VPHADDDQ, -1, i, mm_haddq_epi32, A) X(VPHADDUDQ, -1, i, mm_haddq_epu32, A)                   \
    X(VPHSUBBW, -1, i, mm_hsubw_epi8, A) X(VPHSUBWD, -1, i, mm_hsubd_epi16, A)                     \
    X(VPHSUBDQ, -1, i, mm_hsubq_epi32, A)                                                          \
    X(VPMACSSWW, -1, i, mm_maccs_epi16, ABC) X(VPMACSSDD, -1, i, mm_maccs_epi32, ABC)              \
    X(VPMACSWW, -1, i, mm_macc_epi16, ABC) X(VPMACSDD, -1, i, mm_macc_epi32, ABC)                  \
    X(VPMACSDQL, -1, i, mm_macclo_epi32, ABC) X(VPMACSDQH, -1, i, mm_macchi_epi32, ABC)            \
    X(VPMADCSWD, -1, i, mm_maddd_epi16, ABC)

#define COMPUTE(mnemonic, immediate, type, function, ...)                                          \
    {                                                                                              \
        XopValue out = {.type = simde_##function(__VA_ARGS__)};                                       \
        check(ZYDIS_MNEMONIC_##mnemonic, in, immediate, &out, sizeof out.type);                    \
    }
// clang-format on

static void check_all(const XopValue in[3]) {
    INSTRUCTIONS(COMPUTE)
}

static void xop_agrees_with_simde(void) {
    Random random = {1};
    for (unsigned round = 0; round < ROUNDS; round++) {
        XopValue in[3];
        fill(&random, in);
        check_all(in);
    }
}

RUN_TESTS(TEST(xop_agrees_with_simde))
