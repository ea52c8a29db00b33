// One statement of assembly text, and what can be told from it alone.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_STATEMENT_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_STATEMENT_H

#include "semantics/code/image.h"
#include "support/error.h"

#include <stddef.h>

#define BLANKS " \t\f\v"

typedef enum {
    STATEMENT_LABEL,
    STATEMENT_INSTRUCTION, // or the use of a macro
    STATEMENT_DATA,        // bytes, which may as well be code
    STATEMENT_ALIGNMENT,
    STATEMENT_SECTION,
    STATEMENT_ASSIGNMENT,
    STATEMENT_SETTING, // of a symbol or of the assembler
    STATEMENT_NOTE,    // changes no byte that a program loads, and no symbol
    STATEMENT_MACRO,
    STATEMENT_MACRO_END,
    STATEMENT_REPEAT,
    STATEMENT_REPEAT_END,
    STATEMENT_IF,
    STATEMENT_ELSE,
    STATEMENT_IF_END,
} StatementKind;

typedef struct {
    char *text; // trimmed, without its comment or a label's colon
    unsigned line;
    StatementKind kind;
    TargetSystem system; // if only its object format has this directive
    bool follows_semicolon;
} Statement;

// Past the string or character constant at `at`, or NULL if the text ends inside it.
const char *skip_quoted(const char *at);

// The length of the symbol, number or mnemonic at `at`, quoted or not.
size_t name_length(const char *at);

// The same, with the '@' and '?' that names have on Windows.
size_t symbol_length(const char *at);

// Whether the statement starts with one of the words in `list`; see is_listed.
bool statement_is(const Statement *statement, const char *list);

// What follows its first word.
const char *statement_operands(const Statement *statement);

// Whether it names where to go, as `jne done` and `call f` do, and `jmp *table(,%rax,8)` does not.
bool statement_is_direct_branch(const Statement *statement);

// Whether execution never goes on to the next instruction.
bool statement_ends_flow(const Statement *statement);

// Sets the kind and system of a statement that starts with a dot. Refuses a directive that is not
// in the table.
bool directive_classify(Statement *statement, Error *error);

// Fails with a hint if the instruction shows that the text is of a kind that cannot be judged.
bool instruction_text_check(const Statement *statement, Error *error);

// The same for a line that starts with '#' or ';', which could otherwise pass as a comment.
bool comment_check(const char *line, Error *error);

#endif
