// Takes C and C++ files to IR through clang's front end, or to code through the user's compiler.
#ifndef VSHUF_JOBS_C_FILE_H
#define VSHUF_JOBS_C_FILE_H

#include "semantics/code/image.h"
#include "semantics/x86/isa.h"
#include "support/buffer.h"

// All zeros is the default.
typedef struct {
    const char *flags; // words for the shell, or NULL
    Isa isa;           // becomes -m flags
    Target target;
} COptions;

// By its name.
bool is_c_file(const char *path);

// No optimization has touched the result.
bool c_file_to_bitcode(const char *path, COptions options, Buffer *bitcode, Error *error);

// The declarations whose names contain `name`, a C identifier, as clang prints them back.
bool c_file_print(const char *path, COptions options, const char *name, Buffer *text, Error *error);

// All that comes before a function's body, without a target attribute, and the type of its result.
typedef struct {
    Buffer text, result_type;
} CDeclarator;

// It is left empty for a function that is overloaded or in a namespace. `new_name` may be NULL. The
// caller frees it in any case.
bool c_file_declarator(const char *path, COptions options, const char *symbol, const char *new_name,
                       CDeclarator *declarator, Error *error);
void c_declarator_free(CDeclarator *declarator);

// By $CC, or else cc, at -O2.
bool c_file_to_code(const char *path, COptions options, Image *image, Error *error);

#endif
