// Holds the model against SIMDe: XOP, and other instructions that Bochs gets wrong.
#include "tests/harness.h"

#if __has_include(<simde/x86/xop.h>)

#include "emu/edge_values.h"
#include "emu/emulate.h"
#include "formats/code.h"

#pragma GCC diagnostic ignored "-Wpsabi"
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512/conflict.h>
#include <simde/x86/gfni.h>
#include <simde/x86/xop.h>
#include <stdio.h>
#include <string.h>

typedef union {
    int8_t bytes[16];
    simde__m128i i;
    simde__m128 ps;
    simde__m128d pd;
    simde__m256i wide_i;
    simde__m256 wide_ps;
    simde__m256d wide_pd;
} Value;

// The result goes to register 0, from registers 1, 2 and 3. The reference may change register 2
// first.
static void compare(const char *code, void (*reference)(Value *v)) {
    Image image;
    Error error;
    CU_ASSERT_FATAL(code_read_memory("test", code, strlen(code), &image, &error));
    const Symbol *function = code_function(&image, NULL, &error);
    Random random = {1};
    unsigned mismatches = 0;
    for (unsigned round = 0; round < 120 && function; round++) {
        State state = {0};
        Value values[4] = {0};
        for (unsigned i = 1; i < LENGTH(values); i++) {
            edge_vector(&random, (ValueKind)random_below(&random, VALUES_FLOAT_EDGES),
                        8U << random_below(&random, 4), state.registers.vector[i]);
            memcpy(&values[i], state.registers.vector[i], sizeof values[i]);
        }
        reference(values);
        memcpy(state.registers.vector[2], &values[2], sizeof values[2]);
        CU_ASSERT(emulate(&image, function->address, &state, NULL, &error));
        mismatches +=
            memcmp(state.registers.vector[0], (uint8_t *)&values[0], sizeof values[0]) != 0;
    }
    if (mismatches)
        printf("(%s differs %u times) ", code, mismatches);
    CU_ASSERT(function && mismatches == 0);
    image_free(&image);
}

// SIMDe is exact only for counts within the lane.
static simde__m128i small_counts(Value *value, unsigned lane_bits) {
    for (unsigned i = 0; i < sizeof value->bytes; i += lane_bits / 8) {
        int64_t count = value->bytes[i] % (int)lane_bits;
        memcpy(&value->bytes[i], &count, lane_bits / 8);
    }
    return value->i;
}

#define AGREES(name, code, member, call)                                                           \
    static void name##_reference(Value *v) {                                                       \
        v[0].member = call;                                                                        \
    }                                                                                              \
    static void name(void) {                                                                       \
        compare(code, name##_reference);                                                           \
    }
#define SHIFT(name, function, bits)                                                                \
    AGREES(name, #name " xmm0, xmm1, xmm2", i,                                                     \
           simde_mm_##function##_epi##bits(v[1].i, small_counts(&v[2], bits)))
#define TERNARY(name, function)                                                                    \
    AGREES(name, #name " xmm0, xmm1, xmm2, xmm3", i, simde_mm_##function(v[1].i, v[2].i, v[3].i))
#define PERMUTE(kind, control)                                                                     \
    AGREES(kind##control, "vpermil2" #kind " xmm0, xmm1, xmm2, xmm3, " #control, kind,             \
           simde_mm_permute2_##kind(v[1].kind, v[2].kind, v[3].i, control))                        \
    AGREES(wide_##kind##control, "vpermil2" #kind " ymm0, ymm1, ymm2, ymm3, " #control,            \
           wide_##kind,                                                                            \
           simde_mm256_permute2_##kind(v[1].wide_##kind, v[2].wide_##kind, v[3].wide_i, control))

// clang-format off
TERNARY(vpperm, perm_epi8) TERNARY(vpcmov, cmov_si128)
PERMUTE(ps, 0) PERMUTE(ps, 1) PERMUTE(ps, 2) PERMUTE(ps, 3)
PERMUTE(pd, 0) PERMUTE(pd, 1) PERMUTE(pd, 2) PERMUTE(pd, 3)
TERNARY(vpmacsww, macc_epi16) TERNARY(vpmacssww, maccs_epi16) TERNARY(vpmacssdd, maccs_epi32)
AGREES(vgf2p8affineqb, "vgf2p8affineqb xmm0, xmm1, xmm2, 0x63", i,
       simde_mm_gf2p8affine_epi64_epi8(v[1].i, v[2].i, 0x63))
SHIFT(vpshab, sha, 8) SHIFT(vpshaw, sha, 16) SHIFT(vpshad, sha, 32) SHIFT(vpshaq, sha, 64)
SHIFT(vpshlb, shl, 8) SHIFT(vpshlw, shl, 16) SHIFT(vprotb, rot, 8)
AGREES(vpconflictd, "vpconflictd ymm0, ymm1", wide_i, simde_mm256_conflict_epi32(v[1].wide_i))
AGREES(vpconflictq, "vpconflictq ymm0, ymm1", wide_i, simde_mm256_conflict_epi64(v[1].wide_i))

#define PERMUTES(control) TEST(ps##control), TEST(pd##control), TEST(wide_ps##control), TEST(wide_pd##control)
RUN_TESTS(TEST(vpperm), TEST(vpcmov), PERMUTES(0), PERMUTES(1), PERMUTES(2), PERMUTES(3),
          TEST(vpmacsww), TEST(vpmacssww), TEST(vpmacssdd), TEST(vpshab), TEST(vpshlb), TEST(vprotb),
          TEST(vpshaw), TEST(vpshad), TEST(vpshaq), TEST(vpshlw), TEST(vgf2p8affineqb),
          TEST(vpconflictd), TEST(vpconflictq))
// clang-format on

#else

int main(void) {
    return 77; // skipped: libsimde-dev is not installed
}

#endif
