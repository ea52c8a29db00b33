// Respells the operands that listings have, and that GNU as would refuse or misread.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_OPERANDS_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_OPERANDS_H

#include "formats/code/assembly/statement.h"

#include <stdio.h>

typedef struct {
    const char *start;
    size_t length;
} NameSpan;

typedef enum {
    SYNTAX_ATT,
    SYNTAX_GNU_INTEL, // after .intel_syntax
    SYNTAX_ANY_INTEL, // the text does not say which assembler it is for
} AssemblySyntax;

// Such as "f(int)" in a branch or "f()::table" in a memory operand. Its start is NULL if none.
NameSpan operands_demangled_name(const Statement *statement);

// Writes an instruction or data. Refuses an operand on which assemblers differ.
bool operands_write(FILE *out, const Statement *statement, AssemblySyntax syntax, Error *error);

#endif
