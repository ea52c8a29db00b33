// The main function of every CUnit test program.
#ifndef VSHUF_TESTS_HELPERS_HARNESS_H
#define VSHUF_TESTS_HELPERS_HARNESS_H

#include <CUnit/Basic.h>
#include <stdbool.h>
#include <stdio.h>

static bool any_part_skipped;

// Something could not run here. Unless a test fails, the program then counts as skipped.
static inline void skip_part(const char *what, const char *reason) {
    printf("(skipped %s: %s) ", what, reason);
    any_part_skipped = true;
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
