// Every spelling of a mask or a type gives the canonical one, and bad ones name their fault.
#include "formats/text/mask/mask_text.h"

#include "support/array.h"
#include "support/random.h"
#include "tests/helpers/harness.h"

#include <string.h>

// "TYPE MASK", or the message.
static const char *reading(const char *type_spelling, const char *spelling) {
    static Error error;
    static char result[TYPE_TEXT_SIZE + MASK_TEXT_SIZE];
    VectorType type;
    Mask mask;
    if ((type_spelling && !type_parse_for_mask(type_spelling, spelling, &type, &error)) ||
        !mask_parse(spelling, type_spelling ? &type : NULL, &mask, NULL, &error))
        return error.message;
    type_text(mask.type, result);
    size_t length = strlen(result);
    result[length] = ' ';
    mask_text(&mask, result + length + 1);
    return result;
}

static void spellings_agree(void) {
    static const char *const spellings[] = {
        "0,5,u,3",
        "0 5 U 3",
        "<0, 5, undef, 3>",
        "[0, 5, poison, 3]",
        "{0, 5, -1, 3,}",
        "{ 0, 5, -1, 3 };",
        "(0;5;u;3)",
        "\"0,5,u,3\"",
        "0x0,0X5,u,0x03",
        "00,05,u,03",
        "a0 b1 u a3",
        "A[0], B[1], u, a[3]",
        "0,5,\u22121,3",
        "\uFEFF0,\u00A05,\r\nu,\t3\r\n",
        "0,5,u,3 # a remark",
        "<i32 0, i32 5, i32 undef, i32 3>",
        "<4 x i32> <i32 0, i32 5, i32 poison, i32 3>",
        "xmm0[0],xmm1[1,u],xmm0[3]",
        "xmm3[0],mem[1],u,xmm3[3]",
        "insertps $64, %xmm1, %xmm0  # xmm0 = xmm0[0],xmm1[1],u,xmm0[3]",
        "; SSE-NEXT: shufps {{.*#+}} xmm0 = xmm0[0],xmm1[1,u],xmm0[3]",
    };
    for (size_t i = 0; i < LENGTH(spellings); i++) {
        EXPECT_TEXT(reading(NULL, spellings[i]), "v4f32 0,5,u,3");
        EXPECT_TEXT(reading("v4i32", spellings[i]), "v4i32 0,5,u,3");
    }
}

static void comments_of_llc(void) {
    EXPECT_TEXT(reading(NULL, "xmm0[0],xmm1[1],zero,xmm0[3]"), "v4f32 0,5,z,3");
    EXPECT_TEXT(reading(NULL, "xmm1[1,0]"), "v2f64 3,2");
    EXPECT_TEXT(reading(NULL, "ymm0[2,3],ymm1[0,1]"), "v4f64 2,3,4,5");
    EXPECT_TEXT(reading(NULL, "xmm0 = xmm0[1,0,3,2,4,5,6,7]"), "v8i16 1,0,3,2,4,5,6,7");
    EXPECT_TEXT(reading(NULL, "ymm0 = xmm0[0],zero,xmm0[1],zero"), "v4f64 0,z,1,z");
}

static void shufflevector_lines(void) {
    EXPECT_TEXT(reading(NULL, "  %s = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> "
                              "<i32 0, i32 5, i32 undef, i32 3>, !dbg !7 ; done"),
                "v4i32 0,5,u,3");
    EXPECT_TEXT(reading(NULL, "%shufflevector = shufflevector <2 x double> %a, <2 x double> "
                              "zeroinitializer, <2 x i32> <i32 1, i32 2>"),
                "v2f64 1,z");
    EXPECT_TEXT(reading(NULL, "shufflevector <2 x i64> %a, <2 x i64> %a, <2 x i32> <i32 3, i32 0>"),
                "v2i64 1,0");
    EXPECT_TEXT(
        reading(NULL, "shufflevector <2 x i64> %a, <2 x i64> poison, <2 x i32> <i32 3, i32 0>"),
        "v2i64 u,0");
    EXPECT_TEXT(
        reading(NULL, "shufflevector <2 x i64> %0, <2 x i64> undef, <2 x i32> zeroinitializer"),
        "v2i64 0,0");
    EXPECT_TEXT(reading(NULL, "shufflevector <2 x i64> %0, <2 x i64> %1, <2 x i32> splat (i32 3)"),
                "v2i64 3,3");
    EXPECT_TEXT(reading(NULL, "shufflevector <2 x double> %a, <2 x double> <double 0.000000e+00, "
                              "double undef>, <2 x i32> <i32 3, i32 2>"),
                "v2f64 u,z");
    EXPECT_PART(reading(NULL, "shufflevector <2 x double> %a, <2 x double> <double -0.0, double "
                              "0.0>, <2 x i32> <i32 0, i32 2>"),
                "a constant other than zero");
    EXPECT_PART(reading("v4f32", "shufflevector <2 x i64> %a, <2 x i64> %b, <2 x i32> poison"),
                "is on v2i64, but the type given is v4f32");
}

static void type_spellings(void) {
    static const char *const spellings[] = {"v8f32", "V8F32", "<8 x float>",
                                            "8xf32", "f32x8", "__m256"};
    for (size_t i = 0; i < LENGTH(spellings); i++)
        EXPECT_TEXT(reading(spellings[i], "0,1,2,3,4,5,6,15"), "v8f32 0,1,2,3,4,5,6,15");
    EXPECT_TEXT(reading("__m128d", "1,2"), "v2f64 1,2");
    EXPECT_TEXT(reading("__m128i", "1,2"), "v2i64 1,2");
    EXPECT_TEXT(reading("__m128i", "1,2,3,4"), "v4i32 1,2,3,4");
    EXPECT_TEXT(reading("u32x4", "1,2,3,4"), "v4i32 1,2,3,4");
    EXPECT_TEXT(reading("<8 x bfloat>", "0,0,0,0,0,0,0,0"), "v8bf16 0,0,0,0,0,0,0,0");
    CU_ASSERT_EQUAL(type_natural(8, 16).lane_bits, 16);
    CU_ASSERT_EQUAL(type_natural(8, 32).lane_bits, 32);
}

static void faults_are_named(void) {
    EXPECT_TEXT(reading("v4f32", "0,1,2"), "mask has 3 lanes, but v4f32 has 4");
    EXPECT_PART(reading(NULL, "0,1,2"), "mask has 3 lanes");
    EXPECT_PART(reading(NULL, "0,1,2,8"), "lane 3 is 8");
    EXPECT_PART(reading(NULL, "0,1,2,a4"), "lane 3 is a4");
    EXPECT_PART(reading(NULL, "0,1,c2,3"), "lane 2 reads input c");
    EXPECT_PART(reading(NULL, "0,,1,2,3"), "lane 1 is ',1'");
    EXPECT_PART(reading(NULL, "0,-2,1,2"), "lane 1 is '-2'");
    EXPECT_PART(reading(NULL, "0,1.5,2"), "lane 1 is '1.5'");
    EXPECT_PART(reading(NULL, "0-1"), "lane 0 is '0-1'");
    EXPECT_PART(reading(NULL, "0,18446744073709551617"), "lane 1 is '1844");
    EXPECT_PART(reading(NULL, "<0,1,2,3"), "closing bracket");
    EXPECT_PART(reading(NULL, "<0,1> 2 3"), "followed by '2 3'");
    EXPECT_PART(reading(NULL, " "), "empty");
    EXPECT_PART(reading(NULL, "zmm0 {%k1} = zmm0[0,1]"), "write mask");
    EXPECT_PART(reading("v4f32", "ymm0[0,1,2,3]"), "256-bit registers");
    EXPECT_PART(reading("v4f33", "0"), "unknown type 'v4f33'");
    EXPECT_PART(reading("v2f32", "0,1"), "has 64 bits");
    EXPECT_PART(reading("v32f32", "0"), "has 1024 bits");

    char wide[2 * (MASK_MAX_LANES + 1) + 1] = "";
    for (size_t i = 0; i + 1 < sizeof wide; i++)
        wide[i] = i % 2 ? ' ' : '0';
    EXPECT_PART(reading(NULL, wide), "limit of 64 lanes");
}

static void printed_masks_read_back(void) {
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        unsigned bits = 8U << random_below(&random, 4);
        Mask mask = {.type = {ELEMENT_INTEGER, bits, (128U << random_below(&random, 3)) / bits}};
        for (unsigned i = 0; i < mask.type.lanes; i++)
            mask.lane[i] = (int16_t)((int)random_below(&random, 2 * mask.type.lanes + 2) - 2);
        char line[TYPE_TEXT_SIZE + MASK_TEXT_SIZE];
        type_text(mask.type, line);
        size_t length = strlen(line);
        line[length] = '\t';
        mask_text(&mask, line + length + 1);
        Mask read;
        Error error;
        CU_ASSERT_FATAL(mask_parse_typed(line, &read, &error));
        CU_ASSERT_EQUAL(memcmp(&read, &mask, sizeof mask), 0);
    }
}

RUN_TESTS(TEST(spellings_agree), TEST(comments_of_llc), TEST(shufflevector_lines),
          TEST(type_spellings), TEST(faults_are_named), TEST(printed_masks_read_back))
