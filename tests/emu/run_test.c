// Tests emulated and native runs of whole functions, and the text of lane values.
#include "emu/model/emulate.h"
#include "emu/native/native.h"
#include "formats/code/code.h"
#include "formats/text/lane_values.h"
#include "tests/helpers/harness.h"

#include <string.h>

#include "semantics/convention/convention.h"

enum { RUNS = 5 };

static uint64_t assemble(const char *code, Image *image) {
    Error error;
    CU_ASSERT_FATAL(code_read_memory("test.s", code, strlen(code), image, &error));
    const Symbol *function = code_function(image, NULL, &error);
    CU_ASSERT_PTR_NOT_NULL_FATAL(function);
    return function ? function->address : 0;
}

// Two buffers that share a page.
static State random_state(Random *random) {
    State state = {0};
    CU_ASSERT_FATAL(state_add_stack(&state, 256) && state_add_region(&state, STATE_BUFFERS, 32) &&
                    state_add_region(&state, STATE_BUFFERS + 64, 32));
    state_randomize(&state, random);
    state.registers.general[RDI] = STATE_BUFFERS;
    state.registers.general[RSI] = STATE_BUFFERS + 64;
    return state;
}

static void both_runs_use_constants_data_stack_and_buffers(void) {
    Image image;
    uint64_t entry = assemble(".text\n.globl f\nf: push %rbx\n movups (%rdi), %xmm0\n"
                              " pshufd $0x1b, %xmm0, %xmm0\n pxor .Lones(%rip), %xmm0\n"
                              " movups %xmm0, 4(%rsi)\n incl count(%rip)\n mov count(%rip), %eax\n"
                              " pop %rbx\n ret\n ud2\n"
                              ".section .rodata\n.p2align 4\n.Lones: .quad -1, -1\n"
                              ".data\ncount: .long 41\n",
                              &image);
    Random random = {1};
    State native[RUNS], model[RUNS];
    Error faults[RUNS], error;
    for (unsigned i = 0; i < RUNS; i++) {
        native[i] = random_state(&random);
        CU_ASSERT_FATAL(state_copy(&model[i], &native[i]));
    }
    CU_ASSERT_FATAL(native_run(&image, entry, native, faults, RUNS, &error));
    for (unsigned i = 0; i < RUNS; i++) {
        char difference[STATE_DIFFERENCE_SIZE];
        CU_ASSERT(state_differs(&model[i], &native[i], isa_of_host(), "this CPU", difference));
        CU_ASSERT(emulate(&image, entry, &model[i], NULL, &error));
        CU_ASSERT_FALSE(
            state_differs(&model[i], &native[i], isa_of_host(), "this CPU", difference));
        CU_ASSERT(faults[i].kind == ERROR_NONE && native[i].registers.general[0] == 42);
        const uint8_t *in = state_memory(&native[i], STATE_BUFFERS, 16);
        const uint8_t *out = state_memory(&native[i], STATE_BUFFERS + 68, 16);
        for (unsigned byte = 0; byte < 16; byte++)
            CU_ASSERT_EQUAL(out[byte], (uint8_t)~in[byte ^ 12]);
        state_free(&native[i]);
        state_free(&model[i]);
    }
    image_free(&image);
}

static void expect_fault(const char *code, const char *emulated, const char *native) {
    Image image;
    uint64_t entry = assemble(code, &image);
    Random random = {2};
    State states[] = {random_state(&random), random_state(&random), random_state(&random)};
    Error faults[2], error;
    CU_ASSERT(!emulate(&image, entry, &states[2], NULL, &error) && error.kind == ERROR_FAULT);
    CU_ASSERT(strstr(error.message, emulated) && strstr(error.message, "test.s:2"));
    CU_ASSERT_FATAL(native_run(&image, entry, states, faults, LENGTH(faults), &error));
    for (unsigned i = 0; i < LENGTH(faults); i++)
        CU_ASSERT(faults[i].kind == ERROR_FAULT && strstr(faults[i].message, native) &&
                  strstr(faults[i].message, "test.s:2"));
    for (unsigned i = 0; i < LENGTH(states); i++)
        state_free(&states[i]);
    image_free(&image);
}

static void a_fault_is_a_result(void) {
    expect_fault("nop\nmovaps 4(%rdi), %xmm0", "not aligned", "general protection");
    expect_fault("nop\nmovups 8192(%rdi), %xmm0", "no memory", "page fault at 0x70002000");
    expect_fault("xor %esp, %esp\npush %rax", "no memory", "fault");
    expect_fault("f: nop\nmovb $0x90, f(%rip)", "read-only", "page fault");
}

static void expect_skipped(const char *code, const char *reason) {
    Image image;
    uint64_t entry = assemble(code, &image);
    Random random = {4};
    State state = random_state(&random);
    Error fault, error;
    CU_ASSERT(!native_run(&image, entry, &state, &fault, 1, &error));
    CU_ASSERT(error.kind == ERROR_UNSUPPORTED && strstr(error.message, reason));
    state_free(&state);
    image_free(&image);
}

static void only_modelled_code_runs_natively(void) {
    expect_skipped("nop\ncpuid", "cpuid is not modelled");
    expect_skipped("lea 1f(%rip), %rax\njmp *%rax\n1: cpuid", "cpuid is not modelled");
    expect_skipped("1: mov $0xA20F, %eax\nlea 1b+1(%rip), %rax\njmp *%rax",
                   "cpuid is not modelled");
    expect_skipped("1: mov $0x90909090, %eax\njmp 1b+1", "middle of an instruction");
    expect_skipped("call puts", "calls puts");
}

static void an_endless_run_is_stopped(void) {
    static const char *const loops[] = {"1: jmp 1b", "1: call 2f\njmp 1b\n2: ret"};
    for (size_t i = 0; i < LENGTH(loops); i++) {
        Image image;
        NativeCode code = {&image, assemble(loops[i], &image), .seconds = 0.01};
        Random random = {5};
        State states[] = {random_state(&random), random_state(&random)};
        Error faults[LENGTH(states)], error;
        CU_ASSERT(native_run_code(&code, states, faults, LENGTH(states), &error));
        CU_ASSERT(faults[0].kind == ERROR_TIMEOUT && faults[1].kind == ERROR_TIMEOUT);
        state_free(&states[0]);
        state_free(&states[1]);
        image_free(&image);
    }
}

// No processor has both.
static void a_missing_extension_is_skipped(void) {
    expect_skipped("vpperm xmm0, xmm0, xmm0, xmm0\nvpermt2d zmm0, zmm0, zmm0", "this CPU lacks");
}

static void lane_text_reads_back(void) {
    static const char *const TYPES[] = {"u8", "i8", "x16", "i32", "f32", "u64", "i64", "f64"};
    static const uint64_t EDGES[] = {0,
                                     1,
                                     0x80,
                                     0x80000000,
                                     0x7FA00000,
                                     0xFFC00000,
                                     0x7F800000,
                                     0x8000000000000000,
                                     0x7FF0000000000001,
                                     UINT64_MAX};
    Random random = {3};
    for (size_t i = 0; i < 200 * LENGTH(TYPES); i++) {
        LaneFormat format;
        Error error;
        CU_ASSERT_FATAL(lane_format_parse(TYPES[i % LENGTH(TYPES)], &format, &error));
        size_t round = i / LENGTH(TYPES), size;
        uint64_t value = round < LENGTH(EDGES) ? EDGES[round] : random_next(&random), again = 0;
        char text[LANE_TEXT_SIZE];
        lane_text(format, (uint8_t *)&value, text);
        CU_ASSERT(lanes_parse(text, format, (uint8_t *)&again, sizeof again, &size, &error));
        CU_ASSERT_EQUAL(again, value & low_bits(format.bits));
    }
}

RUN_TESTS(TEST(both_runs_use_constants_data_stack_and_buffers), TEST(a_fault_is_a_result),
          TEST(only_modelled_code_runs_natively), TEST(a_missing_extension_is_skipped),
          TEST(an_endless_run_is_stopped), TEST(lane_text_reads_back))
