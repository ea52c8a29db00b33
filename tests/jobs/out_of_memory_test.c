// A failed allocation in the library gives VSHUF_FAILURE, leaks nothing, and leaves the context fit
// for use. tests/cli/out-of-memory.t does the same for the tools.
#include "tests/helpers/failing_memory.h"
#include "tests/helpers/harness.h"

#include <stdlib.h>
#include <vshuf/vshuf.h>

static vshuf_status use_library(vshuf_context *context) {
    vshuf_mask *mask = NULL;
    vshuf_sequence *sequence = NULL;
    char *text = NULL;
    vshuf_status status = vshuf_mask_parse(context, "v4i32", "1,0,z,3", &mask);
    if (status == VSHUF_OK)
        status = vshuf_synthesize(context, mask, "ssse3", &sequence);
    for (vshuf_format format = 0; status == VSHUF_OK && format <= VSHUF_FORMAT_C_ASM; format++) {
        status = vshuf_sequence_print(context, sequence, format, "f", &text);
        free(text);
    }
    if (status == VSHUF_OK) // paddd %xmm1, %xmm0; ret
        status = vshuf_verify(context, mask, NULL, "\x66\x0F\xFE\xC1\xC3", 5, 1);
    vshuf_sequence_free(sequence);
    vshuf_mask_free(mask);
    return status;
}

static const char *use_library_again(const void *unused) {
    (void)unused;
    vshuf_context *context = vshuf_context_new();
    if (!context)
        return NULL;
    vshuf_status first = use_library(context);
    vshuf_status second = memory_has_failed() ? use_library(context) : first;
    vshuf_context_free(context);
    if (memory_has_failed() && first != VSHUF_FAILURE)
        return "the status is not VSHUF_FAILURE";
    return second == VSHUF_REFUTED ? NULL : "the context no longer works";
}

static void the_library_fails_and_recovers(void) {
    FailureSurvey found = fail_each_allocation(use_library_again, NULL);
    printf("(%zu sites) ", found.sites);
    CU_ASSERT(found.sites > 0);
    CU_ASSERT_EQUAL(found.faults, 0);
}

static const char *leak_on_failure(const void *unused) {
    (void)unused;
    void *volatile first = malloc(1), *volatile second = malloc(1);
    if (!second)
        return NULL; // NOLINT(clang-analyzer-unix.Malloc)
    free(first);
    free(second);
    return NULL;
}

static void a_planted_leak_is_found(void) {
    FailureSurvey found = fail_each_allocation(leak_on_failure, NULL);
    CU_ASSERT_EQUAL(found.sites, 2);
    CU_ASSERT_EQUAL(found.faults, 1);
}

RUN_TESTS(TEST(the_library_fails_and_recovers), TEST(a_planted_leak_is_found))
