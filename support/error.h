// How the library refuses: a function returns false or NULL and fills an Error.
#ifndef VSHUF_SUPPORT_ERROR_H
#define VSHUF_SUPPORT_ERROR_H

#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,       // the user's input is malformed
    ERROR_LIMIT,       // the input is past a stated limit
    ERROR_UNSUPPORTED, // the input is fine, but outside the model
    ERROR_TIMEOUT,
    ERROR_FAULT,    // emulated code would raise an exception
    ERROR_SYSTEM,   // memory, files or a child process failed
    ERROR_INTERNAL, // a check of our own answer failed
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024]; // place, cause and way out, without a final newline
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Puts "PLACE: " before the message.
void error_locate(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// For `return FAIL(...)`. Macros, so that static analysis sees the false.
#define FAIL(error, kind, ...) (error_set(error, kind, __VA_ARGS__), false)
#define FAIL_OUT_OF_MEMORY(error) FAIL(error, ERROR_SYSTEM, "out of memory")

#endif
