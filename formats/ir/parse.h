// Turns untrusted text or bitcode into a valid LLVM module.
#ifndef VSHUF_FORMATS_IR_PARSE_H
#define VSHUF_FORMATS_IR_PARSE_H

#include "semantics/convention/target.h"
#include "support/array.h"
#include "support/buffer.h"
#include "support/error.h"

#include <llvm-c/Core.h>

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

// The data layout that llc has for the target. Equal layouts are the same pointer.
const char *data_layout_of(Target target);

// Normalizes `content` if it is text. The caller frees `parsed`, whatever the result.
bool ir_parse(const char *name, Buffer *content, bool trusted, Target target, ParsedIr *parsed,
              Error *error);
void parsed_ir_free(ParsedIr *parsed);

#endif
