// Takes a statement apart into words.
#include "formats/code/assembly/statement.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>

const char *skip_quoted(const char *at) {
    if (*at == '\'') { // 'a', or 'a
        at += at[1] == '\\' ? 2 : 1;
        return *at ? at + 1 + (at[1] == '\'') : NULL;
    }
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return *at ? at + 1 : NULL;
}

size_t name_length(const char *at) {
    const char *end = at;
    if (*at == '"')
        return (end = skip_quoted(at)) ? (size_t)(end - at) : strlen(at);
    for (;; end++) {
        if (*end == '\\') // a macro's \argument, \@ or \()
            end += end[1] == '@' ? 1 : starts_with(end, "\\()") ? 2 : 0;
        else if (!is_word_character(*end) && *end != '.' && *end != '$' && !(*end & 0x80))
            return (size_t)(end - at);
    }
}

size_t symbol_length(const char *at) {
    size_t length = name_length(at);
    while (at[length] == '@' || at[length] == '?')
        length += 1 + name_length(at + length + 1);
    return length;
}

bool statement_is(const Statement *statement, const char *list) {
    return statement->kind != STATEMENT_LABEL &&
           is_listed(statement->text, name_length(statement->text), list);
}

const char *statement_operands(const Statement *statement) {
    const char *operands = statement->text + name_length(statement->text);
    return operands + strspn(operands, BLANKS);
}

static Statement without_branch_prefix(const Statement *statement) {
    Statement bare = *statement;
    if (statement_is(statement, "rep repz bnd notrack"))
        bare.text += statement_operands(statement) - statement->text;
    return bare;
}

bool statement_is_direct_branch(const Statement *statement) {
    Statement bare = without_branch_prefix(statement);
    const char *operands = statement_operands(&bare);
    if (bare.kind != STATEMENT_INSTRUCTION ||
        (tolower((unsigned char)*bare.text) != 'j' &&
         !statement_is(&bare, "call callq calll loop loope loopne loopz loopnz xbegin")))
        return false;
    // A demangled name has brackets and stars of its own, but only after a parenthesis.
    char first = operands[strcspn(operands, "([*")];
    return (first == '\0' || first == '(') && !strchr(operands, '%') &&
           !strcasestr(operands, "word ptr ");
}

bool statement_ends_flow(const Statement *statement) {
    Statement bare = without_branch_prefix(statement);
    return statement_is(&bare, "ret retq retl jmp jmpq jmpl ud2 int3");
}
