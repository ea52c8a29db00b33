// Splits assembly text into statements.
#include "formats/code/assembly/listing.h"

#include "formats/code/assembly/dialect.h"
#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>

typedef struct {
    Listing *listing;
    unsigned line;
    unsigned comment_line;   // where the open block comment started, or 0
    bool semicolon_comments; // as in the Intel syntax of every assembler but GNU's and LLVM's
    bool follows_semicolon;
    bool has_ended;
    Error *error;
} Splitter;

// The '#' of a demangled "{lambda(int)#1}" starts no comment.
static bool is_lambda_number(const char *line, const char *at) {
    size_t digits = strspn(at + 1, "0123456789");
    return digits > 0 && at[1 + digits] == '}' && memmem(line, (size_t)(at - line), "{lambda(", 8);
}

// Keeps what GNU as would read first after a semicolon, unless that is plainly no statement.
static bool add_remark(Splitter *splitter, char *text) {
    text += strspn(text, BLANKS ";");
    while (name_length(text) > 0 && text[name_length(text)] == ':') {
        text += name_length(text) + 1;
        text += strspn(text, BLANKS ";");
    }
    char *end = text;
    while (*end && !strchr(";#", *end) && !starts_with(end, "//") && !starts_with(end, "/*"))
        end++;
    *end = '\0';
    trim_blanks(text);
    Statement remark = {.text = text, .line = splitter->line, .kind = STATEMENT_INSTRUCTION};
    Error ignored;
    bool is_candidate = *text == '.'
                            ? directive_classify(&remark, &ignored)
                            : (isalpha((unsigned char)*text) || *text == '{') &&
                                  !strpbrk(text, "\"'=") && *statement_operands(&remark) != ':';
    return !is_candidate || ARRAY_PUSH(&splitter->listing->remarks, remark) ||
           FAIL_OUT_OF_MEMORY(splitter->error);
}

static bool cut_line_comment(Splitter *splitter, const char *line, char *comment) {
    bool is_first = line + strspn(line, BLANKS) == comment;
    const char *extension = strrchr(splitter->listing->name, '.');
    bool is_preprocessed = extension && strcmp(extension, ".S") == 0;
    if (is_first && !comment_check(comment, splitter->error))
        return false;
    if (comment[strlen(comment) - 1] == '\\' && (*comment != '#' || is_preprocessed))
        return FAIL(splitter->error, ERROR_INPUT,
                    "a preprocessor would take the next line into this comment; remove the \\ at "
                    "its end");
    bool is_remark = *comment == ';' && !is_first;
    *comment = '\0';
    return !is_remark || add_remark(splitter, comment + 1);
}

// Blanks up to the end of the comment or the line, and moves there.
static bool blank_block_comment(Splitter *splitter, const char *line, char **at) {
    char *close = strstr(*at + (splitter->comment_line ? 0 : 2), "*/");
    char *end = close ? close + 2 : *at + strlen(*at);
    if (*at > line && is_word_character((*at)[-1]) && is_word_character(*end))
        return FAIL(splitter->error, ERROR_INPUT,
                    "assemblers differ on a comment inside a word; put a space beside it");
    memset(*at, ' ', (size_t)(end - *at));
    *at = end;
    if (close || !splitter->comment_line)
        splitter->comment_line = close ? 0 : splitter->line;
    return true;
}

static bool blank_comments(Splitter *splitter, char *line) {
    for (char *at = line;;) {
        at += splitter->comment_line ? 0 : strcspn(at, "\"'#/;");
        if (!*at)
            return true;
        if (splitter->comment_line || starts_with(at, "/*")) {
            if (!blank_block_comment(splitter, line, &at))
                return false;
        } else if (*at == '"' || *at == '\'') {
            if (!skip_quoted(at))
                return FAIL(splitter->error, ERROR_INPUT, "the line ends inside quotes");
            at += skip_quoted(at) - at;
        } else if ((*at == '#' && !is_lambda_number(line, at)) || starts_with(at, "//") ||
                   (*at == ';' && splitter->semicolon_comments)) {
            return cut_line_comment(splitter, line, at);
        } else {
            at++;
        }
    }
}

// Notes are left out before the assembler runs, and a use of such a macro would go with them.
static bool check_macro_name(const Statement *macro, Error *error) {
    Statement use = {.text = (char *)statement_operands(macro)};
    Error ignored;
    return *use.text != '.' || !directive_classify(&use, &ignored) || use.kind != STATEMENT_NOTE ||
           FAIL(error, ERROR_INPUT, "this macro has the name of a directive; rename it");
}

static bool add(Splitter *splitter, StatementKind kind, char *text) {
    Listing *listing = splitter->listing;
    Error *error = splitter->error;
    if (listing->statements.count == LISTING_STATEMENT_LIMIT)
        return FAIL(error, ERROR_LIMIT, "more than the limit of %d statements; split the file",
                    LISTING_STATEMENT_LIMIT);
    if (splitter->has_ended)
        return FAIL(error, ERROR_INPUT,
                    "the assembler would not read this, after .end; remove one");
    Statement statement = {.line = splitter->line, .kind = kind};
    statement.follows_semicolon = splitter->follows_semicolon;
    statement.text = text;
    if (kind == STATEMENT_INSTRUCTION &&
        !(*text == '.' ? directive_classify(&statement, error)
                       : instruction_text_check(&statement, error)))
        return false;
    kind = statement.kind;
    if (kind == STATEMENT_MACRO && !check_macro_name(&statement, error))
        return false;
    splitter->has_ended = kind == STATEMENT_SETTING && statement_is(&statement, ".end");
    listing->is_stripped &= kind != STATEMENT_SECTION && kind != STATEMENT_ALIGNMENT;
    listing->has_macros |=
        kind == STATEMENT_MACRO || kind == STATEMENT_REPEAT || kind == STATEMENT_IF;
    return ARRAY_PUSH(&listing->statements, statement) || FAIL_OUT_OF_MEMORY(error);
}

// As "f(int, char):" or "ns::table:". An instruction's operands have commas outside brackets.
static bool is_demangled_label(const char *text) {
    if (text[strlen(text) - 1] != ':' || !(strchr(text, '(') || strstr(text, "::")) ||
        strstr(text, "(%"))
        return false;
    for (int depth = 0; *text; text++) {
        depth += (strchr("(<[{", *text) != NULL) - (strchr(")>]}", *text) != NULL);
        if (*text == ',' && depth == 0)
            return false;
    }
    return true;
}

static bool add_statement(Splitter *splitter, char *text) {
    trim_blanks(text);
    for (;;) {
        text += strspn(text, BLANKS);
        if (!*text)
            return true;
        char *after = text + symbol_length(text);
        char *next = after + strspn(after, BLANKS);
        if (after > text && *next == ':' && next[1] != ':') {
            *after = '\0';
        } else if (is_demangled_label(text)) {
            next = text + strlen(text) - 1;
            *next = '\0';
        } else {
            return add(splitter, *next == '=' ? STATEMENT_ASSIGNMENT : STATEMENT_INSTRUCTION, text);
        }
        if (!add(splitter, STATEMENT_LABEL, text))
            return false;
        text = next + 1;
    }
}

static bool add_line(Splitter *splitter, char *line) {
    line += strspn(line, BLANKS);
    if (!splitter->comment_line && is_markdown_fence(line))
        return true;
    if (!blank_comments(splitter, line))
        return false;
    line += strspn(line, BLANKS);
    if (*line == ';' && !strchr(".", line[strspn(line, BLANKS ";")]))
        return comment_check(line, splitter->error) &&
               FAIL(splitter->error, ERROR_INPUT,
                    "GNU as would run what follows this ';'; write # for a comment, or else remove "
                    "the ';'");
    splitter->follows_semicolon = false;
    for (char *at = line;;) {
        at += strcspn(at, "\"';");
        if (*at == '"' || *at == '\'') {
            at += skip_quoted(at) ? skip_quoted(at) - at : 1;
            continue;
        }
        bool is_last = *at == '\0';
        *at++ = '\0';
        if (!add_statement(splitter, line))
            return false;
        if (is_last)
            return true;
        splitter->follows_semicolon = true;
        line = at;
    }
}

bool listing_read(const char *name, char *text, bool is_argument, Listing *listing, Error *error) {
    *listing = (Listing){.name = name, .is_stripped = true};
    Splitter splitter = {.listing = listing, .error = error};
    splitter.semicolon_comments = !is_argument && !dialect_is_gnu(text);
    for (char *line; (line = take_line(&text));) {
        splitter.line++;
        if (!add_line(&splitter, line)) {
            error_locate(error, "%s:%u", name, splitter.line);
            return false;
        }
    }
    if (splitter.comment_line)
        return FAIL(error, ERROR_INPUT, "%s:%u: this comment never ends; close it with */", name,
                    splitter.comment_line);
    listing->is_intel = dialect_starts_as_intel(listing);
    return true;
}

void listing_free(Listing *listing) {
    free(listing->statements.items);
    free(listing->remarks.items);
}
