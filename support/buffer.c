// Bytes in memory that may also be read as a C string.
#include "support/buffer.h"

#include "support/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool buffer_reserve(Buffer *buffer, size_t more) {
    size_t wanted = buffer->size + more + 1;
    if (wanted <= buffer->size)
        return false;
    if (wanted > buffer->capacity)
        buffer->data = array_grow(buffer->data, &buffer->capacity, wanted, 1);
    if (!buffer->data || wanted > buffer->capacity)
        return false;
    buffer->data[buffer->size] = '\0';
    return true;
}

bool buffer_append(Buffer *buffer, const void *data, size_t size) {
    if (!buffer_reserve(buffer, size))
        return false;
    if (size > 0)
        memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return true;
}

bool buffer_print(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return false;
    bool appended = buffer_append(buffer, text, (size_t)length);
    free(text);
    return appended;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
