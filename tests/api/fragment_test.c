// The public library as a JIT uses it: options, fragments and lists of instructions.
#include "support/random.h"
#include "tests/helpers/harness.h"

#include <stdlib.h>
#include <vshuf/vshuf.h>

enum { POOL = 1024, BUFFER = 2048, REGISTERS = 32, WIDEST = 64, ROUNDS = 48 };

// `settings` has names and values in turn, then NULL.
static vshuf_options *options_of(vshuf_context *context, const char *const *settings) {
    vshuf_options *options = vshuf_options_new();
    for (; *settings; settings += 2) {
        vshuf_options_set(context, options, settings[0], settings[1]);
        EXPECT_TEXT(vshuf_message(context), "");
    }
    return options;
}

#define OPTIONS(context, ...) options_of(context, (const char *[]){__VA_ARGS__, NULL})

static vshuf_mask *mask_of(vshuf_context *context, const char *type, const char *text) {
    vshuf_mask *mask = NULL;
    CU_ASSERT_EQUAL_FATAL(vshuf_mask_parse(context, type, text, &mask), VSHUF_OK);
    return mask;
}

static void bad_options_change_nothing(void) {
    static const char *const bad[][2] = {{"colour", "red"},
                                         {"isa", NULL},
                                         {"fragment", "yes"},
                                         {"isa", "sse9"},
                                         {"place", "a=xmm32"},
                                         {"scratch", "xmm1,rsp"},
                                         {"cost", "bytes"},
                                         {"cpu", "z80"},
                                         {"exclude", "shufps,nonsense"},
                                         {"target", "mips"},
                                         {"assume", "xmm1 = 0; ?"}};
    vshuf_context *context = vshuf_context_new();
    vshuf_options *options = vshuf_options_new();
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        CU_ASSERT_NOT_EQUAL(vshuf_options_set(context, options, bad[i][0], bad[i][1]), VSHUF_OK);
    vshuf_mask *mask = mask_of(context, "v4f32", "3,2,5,4");
    vshuf_sequence *sequence = NULL;
    CU_ASSERT_EQUAL_FATAL(vshuf_synthesize_with(context, mask, options, &sequence), VSHUF_OK);
    size_t size;
    CU_ASSERT(memcmp(vshuf_sequence_code(sequence, &size), "\x0F\xC6\xC1\x1B\xC3", 5) == 0);
    vshuf_sequence_free(sequence);
    vshuf_options_set(context, options, "place", "c=xmm3");
    CU_ASSERT_EQUAL(vshuf_synthesize_with(context, mask, options, &sequence), VSHUF_BAD_INPUT);
    CU_ASSERT_EQUAL(vshuf_verify_with(context, mask, options, "\x0F\xC6\xC1\x1B\xC3", 5, 1, 0, 0),
                    VSHUF_BAD_INPUT);
    vshuf_mask_free(mask);
    vshuf_options_free(options);
    vshuf_context_free(context);
}

static void fragments_are_verified_in_their_buffer(void) {
    vshuf_context *context = vshuf_context_new();
    vshuf_options *options = OPTIONS(context, "fragment", NULL, "place", "a=xmm3", "place",
                                     "b=xmm5", "place", "result=xmm3", "scratch", "none");
    vshuf_mask *mask = mask_of(context, "v4f32", "3,2,5,4");
    // ud2; shufps $0x1b, %xmm5, %xmm3; movaps %xmm5, %xmm6; ret
    const char code[] = "\x0F\x0B\x0F\xC6\xDD\x1B\x0F\x28\xF5\xC3";
    static const struct {
        size_t start, end;
        vshuf_status status;
    } cases[] = {{2, 6, VSHUF_OK},        {0, 6, VSHUF_REFUTED},     {2, 2, VSHUF_REFUTED},
                 {2, 9, VSHUF_REFUTED},   {2, 5, VSHUF_UNSUPPORTED}, {2, 10, VSHUF_UNSUPPORTED},
                 {6, 2, VSHUF_BAD_INPUT}, {2, 11, VSHUF_BAD_INPUT}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CU_ASSERT_EQUAL(
            vshuf_verify_with(context, mask, options, code, 10, 1, cases[i].start, cases[i].end),
            cases[i].status);
    vshuf_options_set(context, options, "scratch", "xmm6");
    CU_ASSERT_EQUAL(vshuf_verify_with(context, mask, options, code, 10, 1, 2, 9), VSHUF_OK);
    vshuf_mask_free(mask);

    mask = mask_of(context, "v4f32", "0,1,2,3");
    CU_ASSERT_EQUAL(vshuf_verify_with(context, mask, options, NULL, 0, 1, 0, 0), VSHUF_OK);
    vshuf_mask_free(mask);

    mask = mask_of(context, "v4f32", "0,z,1,z");
    const char widen[] = "\x41\x0F\x14\xDF"; // unpcklps %xmm15, %xmm3
    CU_ASSERT_EQUAL(vshuf_verify_with(context, mask, options, widen, 4, 1, 0, 4), VSHUF_REFUTED);
    vshuf_options_set(context, options, "assume", "xmm15 = 0");
    CU_ASSERT_EQUAL(vshuf_verify_with(context, mask, options, widen, 4, 1, 0, 4), VSHUF_OK);
    vshuf_mask_free(mask);
    vshuf_options_free(options);
    vshuf_context_free(context);
}

// Gives the mnemonics and operands of the answer, and releases the options.
static const char *listed(vshuf_context *context, const char *type, const char *lanes,
                          vshuf_options *options) {
    static char text[256];
    vshuf_mask *mask = mask_of(context, type, lanes);
    vshuf_sequence *sequence = NULL;
    vshuf_synthesize_with(context, mask, options, &sequence);
    size_t used = (size_t)snprintf(text, sizeof text, "%s", vshuf_message(context));
    for (size_t i = 0; sequence && vshuf_sequence_mnemonic(sequence, i); i++) {
        const char *word = vshuf_sequence_mnemonic(sequence, i);
        for (size_t k = 0; word && used < sizeof text;
             word = vshuf_sequence_operand(sequence, i, k++))
            used += (size_t)snprintf(text + used, sizeof text - used, "%s ", word);
    }
    vshuf_sequence_free(sequence);
    vshuf_mask_free(mask);
    vshuf_options_free(options);
    return text;
}

static void options_steer_the_search(void) {
    vshuf_context *c = vshuf_context_new();
    EXPECT_TEXT(listed(c, "v4f32", "3,2,5,4",
                       OPTIONS(c, "isa", "avx", "fragment", NULL, "place", "a=xmm3", "place",
                               "b=[rsp+24]", "place", "result=xmm9")),
                "vshufps xmm9 xmm3 xmmword ptr [rsp+24] 0x1b ");
    EXPECT_TEXT(listed(c, "v4i32", "1,0,3,2", OPTIONS(c, "exclude", "pshufd")),
                "shufps xmm0 xmm0 0xb1 ret ");
    EXPECT_TEXT(listed(c, "v4i32", "1,0,3,2", OPTIONS(c, "exclude", "shufps")),
                "pshufd xmm0 xmm0 0xb1 ret ");
    const char *reverse = "7,6,5,4,3,2,1,0";
    EXPECT_PART(listed(c, "v8i16", reverse, OPTIONS(c, "cpu", "skylake", "cost", "latency")),
                "vpshufb");
    CU_ASSERT_PTR_NULL(strstr(
        listed(c, "v8i16", reverse, OPTIONS(c, "isa", "ssse3", "no-constants", NULL)), "rip"));
    EXPECT_PART(listed(c, "v4f32", "3,2,5,4", OPTIONS(c, "target", "x86_64-pc-windows-msvc")),
                "[rdx]");
    EXPECT_TEXT(listed(c, "v4f32", "3,2,5,4",
                       OPTIONS(c, "target", "x86_64-pc-windows-msvc", "convention", "vectorcall")),
                "shufps xmm0 xmm1 0x1b ret ");
    EXPECT_PART(listed(c, "v16i8", "1,17,3,3,30,9,8,7,22,5,4,19,2,1,0,31",
                       OPTIONS(c, "isa", "ssse3", "fragment", NULL, "scratch", "none")),
                "add to --scratch");
    vshuf_context_free(c);
}

static void constants_of_32_bit_code_have_addresses(void) {
    vshuf_context *context = vshuf_context_new();
    vshuf_options *options =
        OPTIONS(context, "target", "i686-linux-gnu", "isa", "ssse3", "fragment", NULL);
    vshuf_mask *mask = mask_of(context, "v16i8", "3,9,1,14,0,2,7,5,4,15,6,8,13,10,12,11");
    vshuf_sequence *sequence = NULL;
    CU_ASSERT_EQUAL_FATAL(vshuf_synthesize_with(context, mask, options, &sequence), VSHUF_OK);
    size_t size, field;
    CU_ASSERT_PTR_NULL(vshuf_sequence_code(sequence, &size));
    const void *bytes = vshuf_sequence_bytes(sequence, 0, &size);
    CU_ASSERT(size == 9 &&
              memcmp(bytes, "\x66\x0F\x38\x00\x05\0\0\0\0", 9) == 0); // pshufb 0, %xmm0
    const void *constant = vshuf_sequence_constant(sequence, 0, &size, &field);
    CU_ASSERT(size == 16 && field == 5 && memcmp(constant, "\3\11\1\16", 4) == 0);
    vshuf_sequence_free(sequence);
    vshuf_mask_free(mask);
    vshuf_options_free(options);
    vshuf_context_free(context);
}

// Lays the instructions out as an assembler would, with the constants elsewhere. Gives their size.
static size_t assemble(const vshuf_sequence *sequence, uint8_t buffer[BUFFER]) {
    size_t used = 0, pool = POOL;
    for (size_t i = 0; i < vshuf_sequence_length(sequence); i++, pool += WIDEST) {
        size_t size, constant_size, field;
        const void *bytes = vshuf_sequence_bytes(sequence, i, &size);
        const void *constant = vshuf_sequence_constant(sequence, i, &constant_size, &field);
        uint8_t *start = memcpy(buffer + used, bytes, size);
        used += size;
        if (!constant) {
            pool -= WIDEST;
            continue;
        }
        int32_t distance;
        memcpy(&distance, start + field, sizeof distance);
        distance += (int32_t)(pool - used);
        memcpy(start + field, &distance, sizeof distance);
        memcpy(buffer + pool, constant, constant_size);
    }
    return used;
}

typedef struct {
    const char *isa, *type;
    unsigned lanes, bytes, registers;
} FragmentLevel;

typedef struct {
    FragmentLevel level;
    int lanes[WIDEST];
    unsigned input[2], result;
    uint32_t scratch;
} FragmentCase;

static uint8_t *vector_of(vshuf_machine *machine, unsigned number) {
    char name[16];
    snprintf(name, sizeof name, "zmm%u", number);
    return vshuf_machine_register(machine, name, NULL);
}

static void check_on_the_emulator(vshuf_context *context, const FragmentCase *test,
                                  const uint8_t *code, Random *random) {
    vshuf_machine *machine = vshuf_machine_new();
    uint8_t before[REGISTERS][WIDEST];
    for (unsigned i = 0; i < REGISTERS; i++)
        for (unsigned byte = 0; byte < WIDEST; byte++)
            vector_of(machine, i)[byte] = before[i][byte] = (uint8_t)random_below(random, 256);
    CU_ASSERT_EQUAL(vshuf_emulate(context, machine, code, BUFFER, WIDEST), VSHUF_OK);
    unsigned lanes = test->level.lanes, size = test->level.bytes / lanes;
    for (unsigned byte = 0; byte < test->level.bytes; byte++) {
        int lane = test->lanes[byte / size];
        uint8_t wanted =
            lane < 0 ? 0 : before[test->input[lane / lanes]][lane % lanes * size + byte % size];
        CU_ASSERT(lane == VSHUF_LANE_ANY || vector_of(machine, test->result)[byte] == wanted);
    }
    for (unsigned i = 0; i < REGISTERS; i++)
        CU_ASSERT(i == test->result || test->scratch >> i & 1 ||
                  memcmp(vector_of(machine, i), before[i], WIDEST) == 0);
    vshuf_machine_free(machine);
}

static vshuf_options *draw_case(vshuf_context *context, FragmentCase *test, Random *random) {
    static const char *const names[] = {"a", "b", "result"};
    FragmentLevel level = test->level;
    for (unsigned i = 0; i < level.lanes; i++)
        test->lanes[i] = (int)random_below(random, 2 * level.lanes + 2) + VSHUF_LANE_ZERO;
    test->input[0] = random_below(random, level.registers);
    test->input[1] =
        (test->input[0] + 1 + random_below(random, level.registers - 1)) % level.registers;
    unsigned choice = random_below(random, 3);
    test->result = choice < 2 ? test->input[choice] : random_below(random, level.registers);
    vshuf_options *options = OPTIONS(context, "isa", level.isa, "fragment", NULL);
    char text[32];
    for (unsigned i = 0; i < 3; i++) {
        snprintf(text, sizeof text, "%s=zmm%u", names[i], i < 2 ? test->input[i] : test->result);
        vshuf_options_set(context, options, "place", text);
    }
    uint32_t taken = 1U << test->input[0] | 1U << test->input[1] | 1U << test->result;
    while (__builtin_popcount(test->scratch & ~taken & 0xFFFF) < 3) {
        unsigned number = random_below(random, level.registers);
        snprintf(text, sizeof text, "xmm%u", number);
        if (!(test->scratch >> number & 1))
            vshuf_options_set(context, options, "scratch", text);
        test->scratch |= 1U << number;
    }
    if (random_below(random, 2))
        vshuf_options_set(context, options, "scratch", random_below(random, 2) ? "k3" : "k5,r10");
    return options;
}

static void random_fragments_keep_to_their_registers(void) {
    static const FragmentLevel levels[] = {
        {"sse2", "v4f32", 4, 16, 16},   {"sse4.1", "v4i32", 4, 16, 16},
        {"avx2", "v4i64", 4, 32, 16},   {"avx2", "v8f32", 8, 32, 16},
        {"avx512", "v8i16", 8, 16, 32}, {"avx512", "v8f64", 8, 64, 32}};
    vshuf_context *context = vshuf_context_new();
    Random random = {14};
    for (size_t round = 0; round < ROUNDS; round++) {
        FragmentCase test = {.level = levels[round * (sizeof levels / sizeof *levels) / ROUNDS]};
        vshuf_options *options = draw_case(context, &test, &random);
        vshuf_mask *mask = NULL;
        vshuf_sequence *sequence = NULL;
        vshuf_mask_from_lanes(context, test.level.type, test.lanes, test.level.lanes, &mask);
        vshuf_synthesize_with(context, mask, options, &sequence);
        EXPECT_TEXT(vshuf_message(context), "");
        CU_ASSERT_PTR_NOT_NULL_FATAL(sequence);
        uint8_t buffer[BUFFER] = {0};
        size_t end = assemble(sequence, buffer);
        CU_ASSERT_EQUAL(vshuf_verify_with(context, mask, options, buffer, BUFFER, WIDEST, 0, end),
                        VSHUF_OK);
        buffer[end] = 0xC3;
        check_on_the_emulator(context, &test, buffer, &random);
        vshuf_sequence_free(sequence);
        vshuf_mask_free(mask);
        vshuf_options_free(options);
    }
    vshuf_context_free(context);
}

RUN_TESTS(TEST(bad_options_change_nothing), TEST(fragments_are_verified_in_their_buffer),
          TEST(options_steer_the_search), TEST(constants_of_32_bit_code_have_addresses),
          TEST(random_fragments_keep_to_their_registers))
