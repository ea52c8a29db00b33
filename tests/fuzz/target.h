// What the libFuzzer targets share.
#ifndef VSHUF_TESTS_FUZZ_TARGET_H
#define VSHUF_TESTS_FUZZ_TARGET_H

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The input up to its first NUL, with no spare byte after it, so that reading on is caught.
static inline char *fuzz_string(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    assert(text);
    return text;
}

#endif
