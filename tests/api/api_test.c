// The public library, through its header alone.
#include "tests/helpers/harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <vshuf/vshuf.h>
#include <xmmintrin.h>

static vshuf_status verify(vshuf_context *context, const char *text, const char *isa,
                           const void *code, size_t size, size_t alignment) {
    vshuf_mask *mask = NULL;
    vshuf_status status = vshuf_mask_parse(context, NULL, text, &mask);
    if (status == VSHUF_OK)
        status = vshuf_verify(context, mask, isa, code, size, alignment);
    vshuf_mask_free(mask);
    return status;
}

static void masks_are_canonical(void) {
    vshuf_context *context = vshuf_context_new();
    vshuf_mask *mask = NULL;
    const int lanes[] = {0, 5, VSHUF_LANE_ANY, VSHUF_LANE_ZERO};
    CU_ASSERT_EQUAL(vshuf_mask_from_lanes(context, "v8i32", lanes, 4, &mask), VSHUF_BAD_INPUT);
    EXPECT_TEXT(vshuf_message(context), "mask has 4 lanes, but v8i32 has 8");
    CU_ASSERT_EQUAL(vshuf_mask_parse(context, NULL, NULL, &mask), VSHUF_BAD_INPUT);
    CU_ASSERT_PTR_NULL(mask);
    CU_ASSERT_EQUAL_FATAL(vshuf_mask_from_lanes(context, "__m128i", lanes, 4, &mask), VSHUF_OK);
    EXPECT_TEXT(vshuf_message(context), "");
    vshuf_context_free(context);
    EXPECT_TEXT(vshuf_mask_type(mask), "v4i32");
    EXPECT_TEXT(vshuf_mask_text(mask), "0,5,u,z");
    vshuf_mask_free(mask);
}

static void each_verdict_has_its_status(void) {
    vshuf_context *context = vshuf_context_new();
    const char blend[] = "\x66\x0F\x3A\x0C\xC1\x02\xC3"; // blendps $2, %xmm1, %xmm0; ret
    CU_ASSERT_EQUAL(verify(context, "0,5,u,3", NULL, blend, 7, 1), VSHUF_OK);
    CU_ASSERT_EQUAL(verify(context, "0,5,6,3", NULL, blend, 7, 1), VSHUF_REFUTED);
    EXPECT_PART(vshuf_message(context), "lane 2");
    CU_ASSERT_EQUAL(verify(context, "0,5,u,3", "sse2", blend, 7, 1), VSHUF_REFUTED);
    CU_ASSERT_EQUAL(verify(context, "0,5,u,3", NULL, blend, 6, 1), VSHUF_UNSUPPORTED);
    CU_ASSERT_EQUAL(verify(context, "0,1,2,3", NULL, "\x0F\x31\xC3", 3, 1), VSHUF_UNSUPPORTED);
    EXPECT_PART(vshuf_message(context), "rdtsc");
    CU_ASSERT_EQUAL(verify(context, "0,5,u,3", "sse9", blend, 7, 1), VSHUF_BAD_INPUT);
    CU_ASSERT_EQUAL(verify(context, "0,5,u,3", NULL, blend, 7, 3), VSHUF_BAD_INPUT);
    CU_ASSERT_EQUAL(verify(context, "0,5,u,3", NULL, blend, 0, 1), VSHUF_BAD_INPUT);

    // andps 9(%rip), %xmm0; ret; then the constant, which must be aligned
    uint8_t clear[32] = {0x0F, 0x54, 0x05, 9, 0, 0, 0, 0xC3};
    memset(clear + 16, 0xFF, 12);
    CU_ASSERT_EQUAL(verify(context, "0,1,2,z", NULL, clear, sizeof clear, 16), VSHUF_OK);
    CU_ASSERT_EQUAL(verify(context, "0,1,2,z", NULL, clear, sizeof clear, 8), VSHUF_REFUTED);
    vshuf_context_free(context);
}

static vshuf_sequence *synthesize(vshuf_context *context, const char *text, const char *isa) {
    vshuf_mask *mask = NULL;
    vshuf_sequence *sequence = NULL;
    if (vshuf_mask_parse(context, NULL, text, &mask) == VSHUF_OK)
        vshuf_synthesize(context, mask, isa, &sequence);
    vshuf_mask_free(mask);
    return sequence;
}

static void sequences_run_on_the_processor(void) {
    vshuf_context *context = vshuf_context_new();
    vshuf_sequence *sequence = synthesize(context, "0,z,2,z,4,5,z,7,8,9,10,z,12,13,14,15", "sse2");
    EXPECT_TEXT(vshuf_message(context), "");
    CU_ASSERT_PTR_NOT_NULL_FATAL(sequence);
    CU_ASSERT_EQUAL(vshuf_sequence_cost(sequence), 2); // pand and its constant
    CU_ASSERT_EQUAL(vshuf_sequence_lower_bound(sequence), 2);
    size_t size = 0;
    const void *code = vshuf_sequence_code(sequence, &size);
    void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CU_ASSERT_FATAL(page != MAP_FAILED);
    CU_ASSERT_FATAL(mprotect(memcpy(page, code, size), size, PROT_READ | PROT_EXEC) == 0);
    __m128 value;
    memcpy(&value, "abcdefghijklmnop", sizeof value);
    value = ((__m128(*)(__m128, __m128))page)(value, value);
    char bytes[sizeof value];
    memcpy(bytes, &value, sizeof value);
    CU_ASSERT_EQUAL(memcmp(bytes, "a\0c\0ef\0hijk\0mnop", sizeof bytes), 0);
    munmap(page, size);

    char *text = NULL;
    CU_ASSERT_EQUAL(vshuf_sequence_print(context, sequence, VSHUF_FORMAT_C, "a b", &text),
                    VSHUF_BAD_INPUT);
    CU_ASSERT_EQUAL_FATAL(vshuf_sequence_print(context, sequence, VSHUF_FORMAT_ATT, "clear", &text),
                          VSHUF_OK);
    EXPECT_PART(text, "clear:");
    free(text);
    vshuf_sequence_free(sequence);
    CU_ASSERT_PTR_NULL(synthesize(context, "0,5,u,3", "sse9"));
    vshuf_context_free(context);
}

static void machines_keep_their_state(void) {
    vshuf_context *context = vshuf_context_new();
    vshuf_machine *machine = vshuf_machine_new();
    uint64_t address = 0;
    char *memory = vshuf_machine_add_memory(machine, 16, &address);
    size_t size = 0;
    memcpy(vshuf_machine_register(machine, "rdi", NULL), &address, sizeof address);
    memcpy(vshuf_machine_register(machine, "XMM0", &size), "aaaabbbbccccdddd", 16);
    CU_ASSERT_EQUAL(size, 16);
    CU_ASSERT_PTR_NULL(vshuf_machine_register(machine, "xmm32", NULL));
    // shufps $27, %xmm0, %xmm0, and then movaps %xmm0, (%rdi)
    CU_ASSERT_EQUAL(vshuf_emulate(context, machine, "\x0F\xC6\xC0\x1B", 4, 1), VSHUF_OK);
    CU_ASSERT_EQUAL(vshuf_emulate(context, machine, "\x0F\x29\x07\xC3", 4, 1), VSHUF_OK);
    CU_ASSERT_EQUAL(memcmp(memory, "ddddccccbbbbaaaa", 16), 0);
    // movups %xmm0, 1(%rdi)
    CU_ASSERT_EQUAL(vshuf_emulate(context, machine, "\x0F\x11\x47\x01", 4, 1), VSHUF_FAULT);
    vshuf_machine_free(machine);
    vshuf_context_free(context);
}

// Counts the right verdicts, as CUnit's assertions are not for threads.
static void *work(void *right) {
    vshuf_context *context = vshuf_context_new();
    for (unsigned i = 0; i < 256; i++) {
        const uint8_t shufps[] = {0x0F, 0xC6, 0xC1, (uint8_t)i, 0xC3};
        *(unsigned *)right += verify(context, "3,2,5,4", NULL, shufps, sizeof shufps, 1) ==
                              (i == 0x1B ? VSHUF_OK : VSHUF_REFUTED);
    }
    vshuf_sequence *sequence = synthesize(context, "3,2,5,4", "sse2");
    *(unsigned *)right += sequence && vshuf_sequence_cost(sequence) == 1;
    vshuf_sequence_free(sequence);
    vshuf_context_free(context);
    return NULL;
}

static void contexts_are_independent(void) {
    enum { THREADS = 3 };
    pthread_t threads[THREADS];
    unsigned right[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        CU_ASSERT_FATAL(pthread_create(&threads[i], NULL, work, &right[i]) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        CU_ASSERT_EQUAL(right[i], 257);
    }
}

static void *use_everything(void *unused) {
    masks_are_canonical();
    each_verdict_has_its_status();
    sequences_run_on_the_processor();
    machines_keep_their_state();
    return unused;
}

// That is a thread's default under musl.
static void a_small_stack_is_enough(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    pthread_attr_setguardsize(&attributes, 16 << 20); // so that no frame can step over it
    pthread_t thread;
    CU_ASSERT_FATAL(pthread_create(&thread, &attributes, use_everything, NULL) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

RUN_TESTS(TEST(masks_are_canonical), TEST(each_verdict_has_its_status),
          TEST(sequences_run_on_the_processor), TEST(machines_keep_their_state),
          TEST(contexts_are_independent), TEST(a_small_stack_is_enough))
