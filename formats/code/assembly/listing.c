// Splits assembly text into statements, and tells its syntax.
#include "formats/code/assembly/listing.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <Zydis/Zydis.h>
#include <ctype.h>
#include <string.h>

#define BLANKS " \t\f\v"

typedef struct {
    Listing *listing;
    unsigned line;
    bool in_block_comment;
    bool semicolon_comments; // as in the Intel syntax of other assemblers
    Error *error;
} Splitter;

bool statement_is(const Statement *statement, const char *list) {
    return statement->kind != STATEMENT_LABEL &&
           is_listed(statement->text, strcspn(statement->text, BLANKS), list);
}

const char *statement_operands(const Statement *statement) {
    const char *operands = statement->text + strcspn(statement->text, BLANKS);
    return operands + strspn(operands, BLANKS);
}

// Past a string, or a character constant such as '#' or 'a.
static char *skip_quoted(char *at) {
    if (*at == '\'') {
        at += at[1] == '\\' && at[2] ? 3 : at[1] ? 2 : 1;
        return at + (*at == '\'');
    }
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

static char *skip_name(char *at) {
    if (*at == '"')
        return skip_quoted(at);
    while (is_word_character(*at) || *at == '.' || *at == '$' || (*at & 0x80))
        at++;
    return at;
}

static bool is_mnemonic(const char *word, size_t length) {
    for (int i = 1; i <= ZYDIS_MNEMONIC_MAX_VALUE; i++) {
        const char *name = ZydisMnemonicGetString((ZydisMnemonic)i);
        if (*name == tolower((unsigned char)*word) && is_listed(word, length, name))
            return true;
    }
    // Zydis has one name for each condition, and none for prefixes.
    static const char *const conditional[] = {"j", "set", "cmov"};
    for (size_t i = 0; i < LENGTH(conditional); i++) {
        size_t stem = strlen(conditional[i]);
        if (length > stem && is_listed(word, stem, conditional[i]) &&
            is_listed(word + stem, length - stem, "e ne a ae na nae g ge ng nge c nc pe po"))
            return true;
    }
    return is_listed(word, length, "rep repz repe repnz repne lock notrack movabs sal retq cltq");
}

static bool is_register(const char *word, size_t length) {
    for (int i = 1; i <= ZYDIS_REGISTER_MAX_VALUE; i++)
        if (is_listed(word, length, ZydisRegisterGetString((ZydisRegister)i)))
            return true;
    return false;
}

// Whether what follows a semicolon is prose. When in doubt it is a statement, and so gets checked.
static bool is_remark(char *at) {
    at += strspn(at, BLANKS);
    char *end = skip_name(at);
    const char *next = end + strspn(end, BLANKS);
    if (*at == '.' || *at == '{' || is_mnemonic(at, (size_t)(end - at)))
        return false;
    if (*end == ':') { // a label, or "note: ..."
        const char *rest = end + 1 + strspn(end + 1, BLANKS);
        return *rest && !is_mnemonic(rest, strcspn(rest, BLANKS));
    }
    size_t length = strcspn(next, BLANKS ",{");
    char after = next[length + strspn(next + length, BLANKS)];
    return !((after == ',' || after == '{') && is_register(next, length));
}

// The '#' of a demangled "{lambda(int)#1}" starts no comment.
static bool is_lambda_number(const char *at) {
    size_t digits = strspn(at + 1, "0123456789");
    return digits > 0 && at[1 + digits] == '}';
}

static void blank_comments(Splitter *splitter, char *at) {
    while (*at) {
        if (splitter->in_block_comment) {
            char *close = strstr(at, "*/");
            size_t length = close ? (size_t)(close + 2 - at) : strlen(at);
            memset(at, ' ', length);
            at += length;
            splitter->in_block_comment = !close;
            continue;
        }
        at += strcspn(at, "\"'#/;");
        if (*at == '"' || *at == '\'') {
            at = skip_quoted(at);
        } else if (at[0] == '/' && at[1] == '*') {
            at = (char *)memset(at, ' ', 2) + 2;
            splitter->in_block_comment = true;
        } else if ((*at == '#' && !is_lambda_number(at)) || (at[0] == '/' && at[1] == '/') ||
                   (*at == ';' && splitter->semicolon_comments && is_remark(at + 1))) {
            *at = '\0';
        } else if (*at) {
            at++;
        }
    }
}

static bool add(Splitter *splitter, StatementKind kind, char *text) {
    Listing *listing = splitter->listing;
    if (listing->statements.count == LISTING_STATEMENT_LIMIT)
        return FAIL(splitter->error, ERROR_LIMIT,
                    "more than the limit of %d statements; split the file",
                    LISTING_STATEMENT_LIMIT);
    Statement statement = {.kind = kind, .line = splitter->line};
    statement.text = text;
    return statement_check(&statement, splitter->error) &&
           (ARRAY_PUSH(&listing->statements, statement) || FAIL_OUT_OF_MEMORY(splitter->error));
}

static bool add_statement(Splitter *splitter, char *text) {
    char *end = text + strlen(text);
    while (end > text && strchr(BLANKS, end[-1]))
        *--end = '\0';
    for (;;) {
        text += strspn(text, BLANKS);
        if (!*text)
            return true;
        char *after = skip_name(text);
        char *next = after + strspn(after, BLANKS);
        if (after > text && *next == ':' && next[1] != ':') {
            *after = '\0';
        } else if (end[-1] == ':' && (strchr(text, '(') || strstr(text, "::"))) {
            next = end - 1; // a demangled name
            *next = '\0';
        } else {
            bool is_directive = *text == '.' || *next == '=';
            return add(splitter, is_directive ? STATEMENT_DIRECTIVE : STATEMENT_INSTRUCTION, text);
        }
        if (!add(splitter, STATEMENT_LABEL, text))
            return false;
        text = next + 1;
    }
}

static bool add_line(Splitter *splitter, char *line) {
    line += strspn(line, BLANKS);
    if (!splitter->in_block_comment && !comment_check(line, splitter->error))
        return false;
    if (starts_with(line, "```")) // the fence of a Markdown block
        return true;
    blank_comments(splitter, line);
    for (char *at = line;;) {
        at += strcspn(at, "\"';");
        if (*at == '"' || *at == '\'') {
            at = skip_quoted(at);
            continue;
        }
        bool is_last = *at == '\0';
        *at++ = '\0';
        if (!add_statement(splitter, line))
            return false;
        if (is_last)
            return true;
        line = at;
    }
}

static bool names_att_register(const char *text) {
    for (const char *at = text; (at = strchr(at, '%')); at++)
        if (at[1] && strchr("xyzrekXYZREK", at[1]))
            return true;
    return false;
}

static void classify(Listing *listing) {
    bool is_settled = false;
    listing->is_intel = listing->is_stripped = true;
    for (size_t i = 0; i < listing->statements.count; i++) {
        const Statement *statement = &listing->statements.items[i];
        if (listing->is_stripped && statement->kind == STATEMENT_DIRECTIVE &&
            statement_is(statement,
                         ".text .data .bss .section .pushsection .align .p2align .balign"))
            listing->is_stripped = false;
        if (is_settled)
            continue;
        if (statement_is(statement, ".intel_syntax retq callq") ||
            (statement->kind == STATEMENT_INSTRUCTION && strpbrk(statement->text, "%"))) {
            listing->is_intel = false;
            is_settled = true;
        }
        is_settled |= statement_is(statement, ".att_syntax");
    }
}

bool listing_read(const char *name, char *text, Listing *listing, Error *error) {
    *listing = (Listing){.name = name};
    Splitter splitter = {.listing = listing, .error = error};
    // Without a line break, as from -e, a semicolon can only part statements.
    splitter.semicolon_comments = strchr(text, '\n') && !names_att_register(text) &&
                                  !strcasestr(text, ".intel_syntax") && !strcasestr(text, ".macro");
    for (char *line; (line = take_line(&text));) {
        splitter.line++;
        if (!add_line(&splitter, line)) {
            error_locate(error, "%s:%u", name, splitter.line);
            return false;
        }
    }
    classify(listing);
    return true;
}
