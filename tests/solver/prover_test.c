// Proves small kernels against masks and networks, each beside a wrong twin.
#include "formats/code/code.h"
#include "jobs/prove/pipeline.h"
#include "tests/helpers/harness.h"

#include <string.h>

static const VectorType v4f32 = {ELEMENT_FLOAT, 32, 4}, v8f32 = {ELEMENT_FLOAT, 32, 8};

typedef struct {
    const char *code;
    Verdict verdict;
    const char *reason; // part of it
} KernelCase;

static void check_cases(const Mask *mask, unsigned memory_inputs, const char *level,
                        const KernelCase *cases, size_t count) {
    Error error;
    ProofOptions options = {0};
    Pipeline *pipeline = pipeline_new(&error);
    CU_ASSERT_FATAL(pipeline && (!level || isa_parse(level, &options.isa, &error)));
    for (size_t i = 0; i < count; i++) {
        char text[1024];
        snprintf(text, sizeof text, ".text\n.globl f\nf: %s\n", cases[i].code);
        Image image;
        Proof proof;
        CU_ASSERT_FATAL(code_read_memory("test.s", text, strlen(text), &image, &error));
        Shuffle shuffle;
        shuffle_of_mask(mask, &shuffle);
        ProofSource source = source_of_shuffle(&shuffle, memory_inputs);
        CU_ASSERT_FATAL(pipeline_prove(pipeline, &source, &image, "f", &options, &proof, &error));
        bool right = proof.verdict == cases[i].verdict && strstr(proof.reason, cases[i].reason);
        if (!right)
            printf("\n%s\n  gave %s: %s\n", cases[i].code, verdict_name(proof.verdict),
                   proof.reason);
        CU_ASSERT(right);
        proof_free(&proof);
        image_free(&image);
    }
    pipeline_free(pipeline);
}

#define PROVED(code)                                                                               \
    { code, VERDICT_PROVED, "" }
#define REFUTED(code, reason)                                                                      \
    { code, VERDICT_REFUTED, reason }
#define UNSUPPORTED(code, reason)                                                                  \
    { code, VERDICT_UNSUPPORTED, reason }
#define CHECK(mask, memory_inputs, level, ...)                                                     \
    do {                                                                                           \
        const KernelCase cases[] = {__VA_ARGS__};                                                  \
        check_cases(&(mask), memory_inputs, level, cases, LENGTH(cases));                          \
    } while (0)

static void lanes_are_compared(void) {
    Mask mask = {v4f32, .lane = {0, MASK_ANY, 6, MASK_ZERO}};
    CHECK(mask, 0, "sse4.1", PROVED("insertps $0xA8, %xmm1, %xmm0; ret"),
          PROVED("insertps $0xAA, %xmm1, %xmm0; ret"),
          REFUTED("insertps $0xE8, %xmm1, %xmm0; ret", "lane 2 should be b[2], but is b[3]"),
          REFUTED("insertps $0xA0, %xmm1, %xmm0; ret", "lane 3 should be 0, but is a[3]"),
          REFUTED("insertps $0xA8, %xmm2, %xmm0; ret", "but is junk"),
          REFUTED("vinsertps $0xA8, %xmm1, %xmm0, %xmm0; ret", "needs avx, but --isa is sse4.1"),
          UNSUPPORTED("jmp *%rax", "no code is known"), UNSUPPORTED("rdtsc; ret", "not modelled"));
}

// The twin is wrong only where a's first lane is 0x12345678, which no sample finds.
static void z3_decides_what_folding_does_not(void) {
    Mask mask = {v4f32, .lane = {4, 5, 6, 7}};
    CHECK(mask, 0, "sse2",
          PROVED("movdqa %xmm0, %xmm2; paddd %xmm1, %xmm0; psubd %xmm2, %xmm0; ret"),
          REFUTED("mov $0x12345678, %eax; movd %eax, %xmm2; pcmpeqd %xmm2, %xmm0;"
                  "pslldq $12, %xmm0; pxor %xmm1, %xmm0; ret",
                  "lane 3 should be b[3]"));
}

static void the_convention_is_kept(void) {
    Mask mask = {v4f32, .lane = {0, 1, 2, 3}};
    CHECK(mask, 0, "avx", PROVED("push %rbx; xor %ebx, %ebx; pop %rbx; ret"),
          REFUTED("xor %ebx, %ebx; ret", "rbx is not restored"),
          REFUTED("mov %r12d, %r12d; ret", "r12 is not restored"),
          REFUTED("mov %esp, %esp; ret", "rsp is not restored"),
          UNSUPPORTED("add $4096, %rsp; sub $4096, %rsp; ret", "caller's frame"),
          REFUTED("push %rax; ret", "rsp is not restored"), PROVED("pop %rax; push %rax; ret"),
          REFUTED("mov %rax, (%rsp); ret", "return address"),
          REFUTED("mov %rax, 8(%rsp); ret", "outside the stack frame"));
}

static void the_frame_is_modelled(void) {
    Mask mask = {v4f32, .lane = {4, 5, 6, 7}};
    CHECK(mask, 0, "avx", PROVED("movups %xmm1, -128(%rsp); movups -128(%rsp), %xmm0; ret"),
          REFUTED("movups %xmm1, -129(%rsp); movups -129(%rsp), %xmm0; ret", "outside the stack"),
          PROVED("movaps %xmm1, -24(%rsp); movaps -24(%rsp), %xmm0; ret"),
          REFUTED("movaps %xmm1, -16(%rsp); movaps -16(%rsp), %xmm0; ret", "aligned to 16"),
          REFUTED("vmovaps %ymm1, -40(%rsp); movaps %xmm1, %xmm0; ret", "aligned to 32"),
          PROVED("push %rbp; mov %rsp, %rbp; and $-32, %rsp; vmovaps %ymm1, -32(%rsp);"
                 "movaps -32(%rsp), %xmm0; leave; ret"),
          // Realigning moves the stack pointer by 0 or 16, and this is right for one of them.
          REFUTED("push %rbp; mov %rsp, %rbp; and $-32, %rsp; vmovaps %ymm1, -32(%rsp);"
                  "movaps -32(%rbp), %xmm0; leave; ret",
                  "but is junk"),
          REFUTED("sub $200, %rsp; movups %xmm1, (%rsp); add $200, %rsp; sub $200, %rsp;"
                  "movups (%rsp), %xmm0; add $200, %rsp; ret",
                  "but is junk"),
          PROVED("movups %xmm1, -32(%rsp); movups %xmm1, -16(%rsp); and $16, %edi;"
                 "movups -32(%rsp,%rdi), %xmm0; ret"),
          REFUTED("movups %xmm1, -32(%rsp); movups %xmm1, -16(%rsp); and $20, %edi;"
                  "movups -32(%rsp,%rdi), %xmm0; ret",
                  ""),
          REFUTED("movups -32(%rsp,%rdi), %xmm0; movaps %xmm1, %xmm0; ret", "outside the stack"));
}

#define CONTROL ".byte 4,5,6,7, 0,1,2,3, 8,9,10,11, 12,13,14,15"

static void constants_are_read_only_and_aligned(void) {
    Mask mask = {v4f32, .lane = {1, 0, 2, 3}};
    CHECK(
        mask, 0, "avx",
        PROVED("pshufb c(%rip), %xmm0; ret; .section .rodata; .balign 16; c: " CONTROL),
        PROVED(
            "mov $c, %eax; pshufb (%rax), %xmm0; ret; .section .rodata; .balign 16; c: " CONTROL),
        PROVED("mov c@GOTPCREL(%rip), %rax; pshufb (%rax), %xmm0; ret;"
               ".section .rodata; .balign 16; c: " CONTROL),
        REFUTED("pshufb c(%rip), %xmm0; ret; .section .rodata; .balign 8; c: " CONTROL, "aligned"),
        REFUTED("pshufb c(%rip), %xmm0; ret; .data; .balign 16; c: " CONTROL, "writable"),
        REFUTED("vpshufb c(%rip), %xmm0, %xmm0; vmovups c(%rip), %ymm1; ret;"
                ".section .rodata; .balign 16; c: " CONTROL,
                "outside the constants"),
        UNSUPPORTED(
            "pshufb c(%rip), %xmm0; ret; .section .rodata; .balign 16; .weak c; c: " CONTROL,
            "weak"),
        UNSUPPORTED("vpshufb c(%rip), %xmm0, %xmm0; ret;"
                    ".section .rodata.cst4,\"aM\",@progbits,4; c: " CONTROL,
                    "reorder"),
        UNSUPPORTED("pshufb elsewhere(%rip), %xmm0; ret", "elsewhere"));
}

static void only_the_source_s_memory_is_touched(void) {
    Mask mask = {v4f32, .lane = {4, 5, 6, 7}};
    CHECK(mask, 2, "avx", PROVED("movaps (%rdi), %xmm0; ret"),
          REFUTED("vmovups (%rdi), %ymm0; ret", "reaches b+16"),
          REFUTED("vmovaps (%rdi), %ymm0; ret", "aligned to 32"),
          REFUTED("movaps (%rdi), %xmm0; movaps %xmm0, (%rdi); ret", "does not store to"),
          REFUTED("movups (%edi), %xmm0; ret", "dereferenceable"),
          PROVED("vpcmpeqd %xmm1, %xmm1, %xmm1; vmaskmovps (%rdi), %ymm1, %ymm0; ret"),
          PROVED("and $-16, %rdi; movaps (%rdi), %xmm0; ret"),
          REFUTED("and $-32, %rdi; movaps (%rdi), %xmm0; ret", "should be b[0]"));
}

static void an_open_placement_is_unsupported(void) {
    Mask mask = {v8f32, .lane = {8, 9, 10, 11, 12, 13, 14, 15}};
    CHECK(mask, 0, NULL, PROVED("vmovaps %ymm1, %ymm0; ret"),
          REFUTED("vmovaps %ymm2, %ymm0; ret", "junk"),
          UNSUPPORTED("movaps %xmm2, %xmm0; movaps %xmm3, %xmm1; ret", "give --isa"));
    CHECK(mask, 0, "sse2", PROVED("movaps %xmm2, %xmm0; movaps %xmm3, %xmm1; ret"),
          REFUTED("movaps %xmm2, %xmm0; ret", "lane 4 should be b[4], but is a[4]"));
}

RUN_TESTS(TEST(lanes_are_compared), TEST(z3_decides_what_folding_does_not),
          TEST(the_convention_is_kept), TEST(the_frame_is_modelled),
          TEST(constants_are_read_only_and_aligned), TEST(only_the_source_s_memory_is_touched),
          TEST(an_open_placement_is_unsupported))
