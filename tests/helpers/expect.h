// Assertions on text that show both sides when they fail.
#ifndef VSHUF_TESTS_HELPERS_EXPECT_H
#define VSHUF_TESTS_HELPERS_EXPECT_H

#include "tests/helpers/harness.h"

#include <stdbool.h>
#include <string.h>

#define EXPECT_TEXT(actual, expected) expect_text(actual, expected, true, __FILE__, __LINE__)
#define EXPECT_PART(actual, expected) expect_text(actual, expected, false, __FILE__, __LINE__)

static inline void expect_text(const char *actual, const char *expected, bool whole,
                               const char *file, unsigned line) {
    bool holds = whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL;
    if (!holds)
        printf("\n%s:%u:\n  expected: %s\n  actual:   %s\n", file, line, expected, actual);
    CU_assertImplementation(holds, line, expected, file, "", CU_FALSE);
}

#endif
