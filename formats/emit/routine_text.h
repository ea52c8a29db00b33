// Prints a Routine as a whole assembly or C file.
#ifndef VSHUF_FORMATS_EMIT_ROUTINE_TEXT_H
#define VSHUF_FORMATS_EMIT_ROUTINE_TEXT_H

#include "semantics/program/routine.h"

#include <stdio.h>

typedef enum {
    EMIT_ATT,
    EMIT_INTEL,
    EMIT_C,     // intrinsics, which a compiler may lower anew
    EMIT_C_ASM, // one asm statement for each instruction, which it may not
} EmitFormat;

typedef struct {
    EmitFormat format;
    const char *name;    // any symbol for assembly; see routine_check_name for C
    const char *heading; // lines for an opening comment, or NULL
    const char *const
        *inputs; // a bitwise function's variables, for comments that are formulas; else NULL
    // For a routine with a prototype: all before the body of the user's own C function, and its
    // type.
    const char *declarator, *result_type; // may be NULL
} EmitOptions;

// Whether the name can be that of a function in every format.
bool routine_check_name(const char *name, Error *error);

// Whether the routine can be printed as C.
bool routine_check_c(const Routine *routine, const EmitOptions *options, Error *error);

// A file that the caller frees, or NULL. Files that define different names may be concatenated.
char *routine_text(const Routine *routine, const EmitOptions *options, Error *error);

// A line's operands as EMIT_INTEL spells them in the function f, then empty texts.
typedef char OperandTexts[ZYDIS_MAX_OPERAND_COUNT_VISIBLE + 1][64];

// False when memory runs out.
bool routine_operands(const Routine *routine, const RoutineLine *line, OperandTexts texts);

#endif
