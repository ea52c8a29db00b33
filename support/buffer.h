// Bytes in memory that may also be read as a C string.
#ifndef VSHUF_SUPPORT_BUFFER_H
#define VSHUF_SUPPORT_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

// Empty when zeroed. Once anything was appended, even nothing, data[size] is a NUL.
typedef struct {
    char *data;
    size_t size, capacity;
} Buffer;

// These are false when memory runs out, and leave the content as it was.
bool buffer_reserve(Buffer *buffer, size_t more);
bool buffer_append(Buffer *buffer, const void *data, size_t size);
bool buffer_print(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

void buffer_free(Buffer *buffer);

#endif
