// Turns untrusted text or bitcode into a valid LLVM module.
#ifndef VSHUF_FORMATS_IR_PARSE_H
#define VSHUF_FORMATS_IR_PARSE_H

#include "support/array.h"
#include "support/buffer.h"
#include "support/error.h"

#include <llvm-c/Core.h>

#define X86_64_DATA_LAYOUT                                                                         \
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

enum {
    IR_MAX_NESTING = 128,        // of brackets, types and constants
    IR_MAX_TYPE_LANES = 1 << 16, // in any vector type of a text file
};

// Empty when zeroed.
typedef struct {
    LLVMContextRef context;
    LLVMModuleRef module;
    ARRAY(unsigned) definition_lines; // of each `define`; none for bitcode
} ParsedIr;

// Normalizes `content` if it is text. The caller frees `parsed`, whatever the result.
bool ir_parse(const char *name, Buffer *content, bool trusted, ParsedIr *parsed, Error *error);
void parsed_ir_free(ParsedIr *parsed);

#endif
