// Recognizes text that is not x86-64 assembly for ELF, and says how to get some.
#include "formats/code/assembly/listing.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <string.h>

#define FOR_LINUX "compile with --target=x86_64-linux-gnu"
#define IS_IR "this is LLVM IR, not machine code; give it as the source, or compile it with llc"
#define IS_32_BIT "this is 32-bit code, but only x86-64 is modelled; compile with -m64"
#define IS_MACH_O "this is Mach-O assembly, but only ELF is read; " FOR_LINUX
#define IS_WINDOWS "this is assembly for Windows, whose calling convention differs; " FOR_LINUX
#define IS_FOREIGN "this is assembly for another processor than x86; " FOR_LINUX

static const char *directive_problem(const Statement *statement) {
    if (starts_with(statement->text, ".cfi_"))
        return NULL;
    if (statement_is(statement, ".include .incbin"))
        return "other files are not read; paste their content, or give the object file";
    if (statement_is(statement, ".code32 .code16"))
        return IS_32_BIT;
    if (statement_is(statement, ".syntax .eabi_attribute .attribute .abiversion .functype") ||
        (statement_is(statement, ".arch") &&
         scan_text(&(const char *){statement_operands(statement)}, "arm")))
        return IS_FOREIGN;
    if (statement_is(statement, ".def .seh_proc"))
        return IS_WINDOWS;
    if (statement_is(statement, ".build_version .macosx_version_min .subsections_via_symbols") ||
        (statement_is(statement, ".section") &&
         starts_with(statement_operands(statement), "__TEXT,")))
        return IS_MACH_O;
    return NULL;
}

// As AArch64's "v0.4s".
static bool is_neon_register(const char *operand) {
    uint64_t number = 0;
    return *operand++ == 'v' && scan_digits(&operand, 10, &number) && *operand == '.';
}

static const char *instruction_problem(const Statement *statement) {
    const char *operands = statement_operands(statement);
    if (statement_is(statement, "retl calll pushl") || strstr(operands, "(%esp") ||
        strstr(operands, "[esp"))
        return IS_32_BIT;
    if (is_neon_register(operands) || statement_is(statement, "adrp ldr ldp stp"))
        return IS_FOREIGN;
    if (statement_is(statement, "define declare target"))
        return IS_IR;
    if (statement_is(statement, "section global bits default"))
        return "this is NASM syntax; run nasm -f elf64, and give the object file";
    if (scan_word(&operands, "proc") && (scan_end(&operands) || *operands == ';'))
        return IS_WINDOWS;
    return NULL;
}

bool statement_check(const Statement *statement, Error *error) {
    const char *problem = NULL;
    if (statement->kind == STATEMENT_DIRECTIVE)
        problem = directive_problem(statement);
    else if (statement->kind == STATEMENT_INSTRUCTION)
        problem = instruction_problem(statement);
    return !problem || FAIL(error, ERROR_INPUT, "%s", problem);
}

bool comment_check(const char *line, Error *error) {
    if (starts_with(line, "; ModuleID"))
        return FAIL(error, ERROR_INPUT, IS_IR);
    if (*line == '#' &&
        is_listed(line + 1, strcspn(line + 1, " \t<\""), "include define if ifdef ifndef"))
        return FAIL(
            error, ERROR_INPUT,
            "this needs the C preprocessor; compile it with cc -c, and give the object file");
    return true;
}
