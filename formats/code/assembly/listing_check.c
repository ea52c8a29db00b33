// Recognizes text that is not x86 assembly, or not yet, and says how to get some.
#include "formats/code/assembly/statement.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>

#define FOR_LINUX "compile with --target=x86_64-linux-gnu"
#define IS_IR "this is LLVM IR, not machine code; give it as the source, or compile it with llc"
#define IS_FOREIGN "this is assembly for another processor than x86; " FOR_LINUX

// As AArch64's "v0.4s".
static bool is_neon_register(const char *operand) {
    uint64_t number = 0;
    return *operand++ == 'v' && scan_digits(&operand, 10, &number) && *operand == '.';
}

static const char *instruction_problem(const Statement *statement) {
    const char *operands = statement_operands(statement);
    if (*statement->text == '/')
        return "a lone / starts a comment for some assemblers only; write # instead";
    if (is_neon_register(operands) || statement_is(statement, "adrp ldr ldp stp"))
        return IS_FOREIGN;
    if (statement_is(statement, "define declare target"))
        return IS_IR;
    if (scan_word(&operands, "proc") && scan_end(&operands))
        return "this is MASM's syntax; assemble it with ml64, and give the object file";
    return NULL;
}

bool instruction_text_check(const Statement *statement, Error *error) {
    const char *problem = instruction_problem(statement);
    return !problem || FAIL(error, ERROR_INPUT, "%s", problem);
}

// Whether the C preprocessor would act on the line. A spaced "# if" is left to its "# endif": with
// none, the preprocessor would fail, so the line can only be a comment.
static bool is_for_preprocessor(const char *line) {
    const char *word = line + 1 + strspn(line + 1, BLANKS);
    while (starts_with(word, "/*") && strstr(word + 2, "*/")) {
        word = strstr(word + 2, "*/") + 2;
        word += strspn(word, BLANKS);
    }
    size_t length = word_length(word);
    if (!islower((unsigned char)*word))
        return false;
    if (is_listed(word, length, "include include_next import embed"))
        return word == line + 1 || strspn(skip_blanks(word + length), "\"<") > 0;
    return is_listed(word, length, "define undef endif") ||
           (word == line + 1 &&
            is_listed(word, length, "if ifdef ifndef elif elifdef elifndef else error"));
}

// GNU as reads on after the file's name in `# 12 "k.c"; ret`, and LLVM does not.
static bool is_line_marker_with_code(const char *line) {
    uint64_t number = 0;
    line++;
    if (!scan_number(&line, &number) || *(line = skip_blanks(line)) != '"')
        return false;
    line = skip_quoted(line);
    return line && strchr(line, ';');
}

bool comment_check(const char *line, Error *error) {
    if (starts_with(line, "; ModuleID"))
        return FAIL(error, ERROR_INPUT, IS_IR);
    if (*line == '#' && is_for_preprocessor(line))
        return FAIL(error, ERROR_INPUT,
                    "'%.60s' needs the C preprocessor; compile the file with cc -c, and give the "
                    "object file, or write ## if this is a comment",
                    line);
    if (*line == '#' && is_line_marker_with_code(line))
        return FAIL(error, ERROR_INPUT,
                    "assemblers differ on what follows a line marker; give it a line of its own");
    return true;
}
