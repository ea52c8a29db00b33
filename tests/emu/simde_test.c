// Holds encoded instructions against SIMDe where Bochs gets them wrong. xop_test.c has the meanings
// of all of XOP.
#include "tests/helpers/harness.h"

#if __has_include(<simde/x86/xop.h>)

#include "emu/check/edge_values.h"
#include "emu/model/emulate.h"
#include "formats/code/code.h"
#include "tests/helpers/simde.h"

#include <simde/x86/avx512/conflict.h>
#include <simde/x86/gfni.h>
#include <simde/x86/xop.h>
#include <stdio.h>
#include <string.h>

typedef union {
    int8_t bytes[16];
    simde__m128i i;
    simde__m128 ps;
    simde__m256i wide;
} SimdeValue;

// The result goes to register 0, from registers 1, 2 and 3. The reference may change register 2
// first.
static void compare(const char *code, void (*reference)(SimdeValue *v)) {
    Image image;
    Error error;
    CU_ASSERT_FATAL(code_read_memory("test", code, strlen(code), &image, &error));
    const Symbol *function = code_function(&image, NULL, &error);
    Random random = {1};
    unsigned mismatches = 0;
    for (unsigned round = 0; round < 120 && function; round++) {
        State state = {0};
        SimdeValue values[4] = {0};
        for (unsigned i = 1; i < LENGTH(values); i++) {
            edge_vector(&random, (EdgeKind)random_below(&random, VALUES_FLOAT_EDGES),
                        8U << random_below(&random, 4), state.registers.vector[i]);
            memcpy(&values[i], state.registers.vector[i], sizeof values[i]);
        }
        reference(values);
        memcpy(state.registers.vector[2], &values[2], sizeof values[2]);
        CU_ASSERT(state_add_stack(&state, 0) &&
                  emulate(&image, function->address, &state, NULL, &error));
        mismatches +=
            memcmp(state.registers.vector[0], (uint8_t *)&values[0], sizeof values[0]) != 0;
        state_free(&state);
    }
    if (mismatches)
        printf("(%s differs %u times) ", code, mismatches);
    CU_ASSERT(function && mismatches == 0);
    image_free(&image);
}

// SIMDe is exact only for counts within the lane.
static simde__m128i small_counts(SimdeValue *value) {
    for (unsigned i = 0; i < sizeof value->bytes; i++)
        value->bytes[i] %= 8;
    return value->i;
}

#define AGREES(name, code, member, call)                                                           \
    static void name##_reference(SimdeValue *v) {                                                  \
        v[0].member = call;                                                                        \
    }                                                                                              \
    static void name(void) {                                                                       \
        compare(code, name##_reference);                                                           \
    }

// Each has one form for each value of the W bit, which orders its last two operands.
AGREES(vpperm, "vpperm xmm0, xmm1, xmm2, xmm3", i, simde_mm_perm_epi8(v[1].i, v[2].i, v[3].i))
AGREES(vpperm_from_memory, "vmovups [rsp], xmm3; vpperm xmm0, xmm1, xmm2, [rsp]", i,
       simde_mm_perm_epi8(v[1].i, v[2].i, v[3].i))
AGREES(vpermil2ps, "vpermil2ps xmm0, xmm1, xmm2, xmm3, 2", ps,
       simde_mm_permute2_ps(v[1].ps, v[2].ps, v[3].i, 2))
AGREES(vpermil2ps_from_memory, "vmovups [rsp], xmm3; vpermil2ps xmm0, xmm1, xmm2, [rsp], 2", ps,
       simde_mm_permute2_ps(v[1].ps, v[2].ps, v[3].i, 2))
AGREES(vpshab, "vpshab xmm0, xmm1, xmm2", i, simde_mm_sha_epi8(v[1].i, small_counts(&v[2])))
AGREES(vpshab_from_memory, "vmovups [rsp], xmm2; vpshab xmm0, xmm1, [rsp]", i,
       simde_mm_sha_epi8(v[1].i, small_counts(&v[2])))

AGREES(vgf2p8affineqb, "vgf2p8affineqb xmm0, xmm1, xmm2, 0x63", i,
       simde_mm_gf2p8affine_epi64_epi8(v[1].i, v[2].i, 0x63))
AGREES(vpconflictd, "vpconflictd ymm0, ymm1", wide, simde_mm256_conflict_epi32(v[1].wide))
AGREES(vpconflictq, "vpconflictq ymm0, ymm1", wide, simde_mm256_conflict_epi64(v[1].wide))

RUN_TESTS(TEST(vpperm), TEST(vpperm_from_memory), TEST(vpermil2ps), TEST(vpermil2ps_from_memory),
          TEST(vpshab), TEST(vpshab_from_memory), TEST(vgf2p8affineqb), TEST(vpconflictd),
          TEST(vpconflictq))

#else

int main(void) {
    return 77; // skipped: libsimde-dev is not installed
}

#endif
