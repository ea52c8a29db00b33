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

// By $CC, or else cc, at -O2.
bool c_file_to_code(const char *path, COptions options, Image *image, Error *error);

#endif
