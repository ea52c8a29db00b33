// Every spelling of a mask or a type gives the canonical one, and bad ones name their fault.
#include "formats/text/mask/mask_text.h"

#include "support/array.h"
#include "support/random.h"
#include "tests/helpers/harness.h"

#include <stdio.h>
#include <string.h>

static const char *typed_line(const Shuffle *shuffle) {
    static char line[SHUFFLE_TYPE_SIZE + SHUFFLE_LANES_SIZE];
    shuffle_type_text(shuffle, line);
    size_t length = strlen(line);
    line[length] = ' ';
    shuffle_text(shuffle, line + length + 1);
    return line;
}

// "TYPE MASK", or the message.
static const char *reading(const char *type, const char *spelling) {
    static Error error;
    Shuffle shuffle;
    return shuffle_parse(spelling, &(MaskReading){.type = type}, &shuffle, &error)
               ? typed_line(&shuffle)
               : error.message;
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
    EXPECT_TEXT(reading(NULL, "shufflevector <2 x double> %a, <2 x double> <double -0.0, double "
                              "0.0>, <2 x i32> <i32 0, i32 2>"),
                "v2f64 0,=0x8000000000000000");
    EXPECT_PART(reading("v4f32", "shufflevector <2 x i64> %a, <2 x i64> %b, <2 x i32> poison"),
                "is on v2i64, but the type given is v4f32");
}

static void results_of_other_lengths(void) {
    static const char widening[] =
        "shufflevector <2 x i64> %a, <2 x i64> %b, <4 x i32> <i32 3, i32 0, i32 poison, i32 2>";
    EXPECT_TEXT(reading(NULL, widening), "v2i64:v4i64 3,0,u,2");
    EXPECT_TEXT(reading("v2i64", widening), "v2i64:v4i64 3,0,u,2");
    EXPECT_TEXT(reading("__m128i", widening), "v2i64:v4i64 3,0,u,2");
    EXPECT_TEXT(reading("v8f32:v2f32", "b7 a1"), "v8f32:v2f32 15,1");
    EXPECT_TEXT(reading("v4i16", "0,4,1,5"), "v4i16 0,4,1,5");
    EXPECT_PART(reading("v2i64:v8i64", widening), "mask has 4 lanes, but v8i64 has 8");
    EXPECT_PART(reading("v2i64:v4i64", "0,1,2,4"), "lane 3 is 4");
    EXPECT_PART(reading("v2i64:v4i32", "0,1,2,3"), "the same elements");
}

static void expect_ir_constant(const char *element, const char *value, const char *wanted) {
    char line[200];
    snprintf(line, sizeof line,
             "shufflevector <2 x %s> %%a, <2 x %s> splat (%s %s), <2 x i32> <i32 0, i32 3>",
             element, element, element, value);
    EXPECT_PART(reading(NULL, line), wanted);
}

// The bits are IEEE 754's.
static void constant_lanes(void) {
    EXPECT_TEXT(reading("v4i32", "=-1 1 =255 =0"), "v4i32 =0xffffffff,1,=0xff,z");
    EXPECT_TEXT(reading(NULL, "<0,=1,=-inf,=0x7fa00000>"),
                "v4f32 0,=0x3f800000,=0xff800000,=0x7fa00000");
    EXPECT_TEXT(reading("v4f16", "=1.5,=65504,=0x1p-24,=-0.0"),
                "v4f16 =0x3e00,=0x7bff,=0x1,=0x8000");
    EXPECT_TEXT(reading("v2bf16", "=1,=-2"), "v2bf16 =0x3f80,=0xc000");
    EXPECT_TEXT(reading(NULL, "mask=0,1,2,=1"), "v4f32 0,1,2,=0x3f800000");
    EXPECT_PART(reading("v2i8", "0,=256"), "lane 1 is the constant '256'");
    EXPECT_PART(reading("v2i32", "0,=1.5"), "lane 1 is the constant '1.5'");
    EXPECT_PART(reading("v2f16", "0,=0.1"), "lane 1 is the constant '0.1'");
    EXPECT_PART(reading("v2f16", "0,=65536"), "lane 1 is the constant '65536'");
    expect_ir_constant("i8", "-128", "0,=0x80");
    expect_ir_constant("float", "1.000000e+00", "0,=0x3f800000");
    expect_ir_constant("float", "0x3FB99999A0000000", "0,=0x3dcccccd");
    expect_ir_constant("float", "0x36A0000000000000", "0,=0x1");
    expect_ir_constant("float", "0x7FF4000000000000", "0,=0x7fa00000");
    expect_ir_constant("float", "0x3FB999999999999A", "no lane of v2f32 can hold");
    expect_ir_constant("double", "0x3FF0000000000000", "0,=0x3ff0000000000000");
    expect_ir_constant("half", "0xH3C00", "0,=0x3c00");
    expect_ir_constant("bfloat", "0xR3F80", "0,=0x3f80");
    expect_ir_constant("ptr", "@global", "the constant '@global'");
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
    EXPECT_PART(reading("v0f32", "0"), "has no lanes");
    EXPECT_PART(reading("v256f32", "0"), "limits of 256 lanes and 4096 bits");

    char wide[2 * (SHUFFLE_MAX_LANES + 1) + 1] = "";
    for (size_t i = 0; i + 1 < sizeof wide; i++)
        wide[i] = i % 2 ? ' ' : '0';
    EXPECT_PART(reading(NULL, wide), "limit of 256 lanes");
}

static void printed_masks_read_back(void) {
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        unsigned bits = 8U << random_below(&random, 4);
        unsigned most = MINIMUM(SHUFFLE_MAX_LANES, 8 * SHUFFLE_MAX_BYTES / bits);
        VectorType type = {ELEMENT_INTEGER, bits, 1 + (unsigned)random_below(&random, most)};
        Shuffle shuffle = {.operand = type, .result = type}, read;
        shuffle.result.lanes = round % 2 ? type.lanes : 1 + (unsigned)random_below(&random, most);
        for (unsigned i = 0; i < shuffle.result.lanes; i++)
            shuffle.lane[i] = (int16_t)((int)random_below(&random, 2 * type.lanes + 3) - 3);
        for (unsigned i = 0; i < type_bytes(shuffle.result); i++)
            if (shuffle.lane[8 * i / bits] == MASK_CONSTANT)
                shuffle.constant[i] = (uint8_t)(1 + random_below(&random, 255));
        Error error;
        CU_ASSERT_FATAL(shuffle_parse_typed(typed_line(&shuffle), &read, &error));
        CU_ASSERT_EQUAL(memcmp(&read, &shuffle, sizeof shuffle), 0);
    }
}

RUN_TESTS(TEST(spellings_agree), TEST(comments_of_llc), TEST(shufflevector_lines),
          TEST(results_of_other_lengths), TEST(constant_lanes), TEST(type_spellings),
          TEST(faults_are_named), TEST(printed_masks_read_back))
