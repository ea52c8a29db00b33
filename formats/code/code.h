// Reads machine code in any form that users have it. Safe from any thread.
//
// The forms are assembly in either syntax, listings without directives, NASM, what JITs and
// debuggers print, `objdump -d` text, ELF objects, libraries and executables, and hex bytes. Code
// without a label is one function, named CODE_DEFAULT_FUNCTION; as text, it may leave out its final
// `ret`.
//
// On success the caller frees the image; on failure it is empty.
#ifndef VSHUF_FORMATS_CODE_CODE_H
#define VSHUF_FORMATS_CODE_CODE_H

#include "semantics/code/image.h"
#include "support/error.h"

#define CODE_DEFAULT_FUNCTION "f"
#define CODE_ARGUMENT "-e"

// "-" is standard input.
bool code_read_file(const char *path, Image *image, Error *error);

// The content of such a file, as from `-e` or a compiler. `name` stands for it in messages.
// In a single line, or under the name CODE_ARGUMENT, a semicolon always parts statements.
bool code_read_memory(const char *name, const void *data, size_t size, Image *image, Error *error);

// The same, where the IR's triple or an option names the target. Text is assembled for it unless
// the text itself shows another, so the image's target may differ. With neither, it is 64-bit code.
bool code_read_memory_for(const char *name, const void *data, size_t size, Target expected,
                          Image *image, Error *error);

// Raw bytes that start with one function, followed by any constants that it reads through %rip.
// They are taken as read-only and placed at a multiple of `alignment`, a power of two.
bool code_from_bytes(const char *name, const uint8_t *bytes, size_t size, uint64_t alignment,
                     Image *image, Error *error);

// As code_read_file, but of an archive only the members that these functions need, if any is named.
// For `expected`, see code_read_memory_for.
bool code_read_functions(const char *path, const char *const *names, size_t count, Target expected,
                         Image *image, Error *error);

// The function of that name or, given NULL, the only function. The error lists the choices.
const Symbol *code_function(const Image *image, const char *name, Error *error);

#endif
