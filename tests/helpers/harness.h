// The main function of every CUnit test program, and assertions that show both sides of a text.
#ifndef VSHUF_TESTS_HELPERS_HARNESS_H
#define VSHUF_TESTS_HELPERS_HARNESS_H

#include <CUnit/Basic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool any_part_skipped;

// Something could not run here. Unless a test fails, the program then counts as skipped.
static inline void skip_part(const char *what, const char *reason) {
    printf("(skipped %s: %s) ", what, reason);
    any_part_skipped = true;
}

#define EXPECT_TEXT(actual, expected) expect_text(actual, expected, true, __FILE__, __LINE__)
#define EXPECT_PART(actual, expected) expect_text(actual, expected, false, __FILE__, __LINE__)

static inline void expect_text(const char *actual, const char *expected, bool whole,
                               const char *file, unsigned line) {
    bool holds = whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL;
    if (!holds)
        printf("\n%s:%u:\n  expected: %s\n  actual:   %s\n", file, line, expected, actual);
    CU_assertImplementation(holds, line, expected, file, "", CU_FALSE);
}

// clang-format off
#define TEST(function) {#function, function}
// clang-format on

#define RUN_TESTS(...)                                                                             \
    int main(void) {                                                                               \
        CU_TestInfo tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL};                                    \
        CU_SuiteInfo suites[] = {{.pName = __FILE__, .pTests = tests}, CU_SUITE_INFO_NULL};        \
        if (CU_initialize_registry() != CUE_SUCCESS || CU_register_suites(suites) != CUE_SUCCESS)  \
            return 99;                                                                             \
        CU_basic_set_mode(CU_BRM_VERBOSE);                                                         \
        CU_basic_run_tests();                                                                      \
        unsigned failures = CU_get_number_of_failures();                                           \
        CU_cleanup_registry();                                                                     \
        return failures ? 1 : any_part_skipped ? 77 : 0;                                           \
    }

#endif
