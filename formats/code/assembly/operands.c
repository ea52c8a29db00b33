// Respells demangled names, the numbers and sizes of MASM and NASM, and gcc's Intel syntax.
#include "formats/code/assembly/operands.h"

#include "formats/text/scan.h"
#include "support/array.h"
#include "support/text.h"

#include <ctype.h>

// Where the symbol of a memory operand starts, given the "::" within it.
static const char *qualified_name_start(const char *operands, const char *scope) {
    static const char *const leads[] = {"rip + ", "FLAT:", "offset ", "ptr [", "PTR ", "["};
    for (size_t i = 0; i < LENGTH(leads); i++) {
        const char *lead = strstr(operands, leads[i]);
        if (lead && lead + strlen(leads[i]) <= scope)
            return lead + strlen(leads[i]);
    }
    while ((*operands == '$' || *operands == '%') && strchr(operands, ',') &&
           strchr(operands, ',') < scope)
        operands = skip_blanks(strchr(operands, ',') + 1);
    return operands + (*operands == '$');
}

NameSpan operands_demangled_name(const Statement *statement) {
    const char *operands = statement_operands(statement);
    const char *scope = strstr(operands, "::");
    const char *parenthesis = strchr(operands, '(');
    if ((!scope && !parenthesis) || strchr(operands, '"') || *operands == '@')
        return (NameSpan){0};
    if (parenthesis && parenthesis > operands && statement_is_direct_branch(statement) &&
        (!strchr("+- ", parenthesis[-1]) || strstr(operands, "operator")))
        return (NameSpan){operands, strcspn(operands, "@")};
    if (!scope)
        return (NameSpan){0};
    const char *start = qualified_name_start(operands, scope);
    const char *end = scope;
    for (; scope; scope = strstr(end, "::"))
        end = scope + 2;
    while (is_word_character(*end))
        end++;
    return (NameSpan){start, (size_t)(end - start)};
}

// GNU as would take 010 for eight, where MASM and NASM take it for ten. In a branch, or beside
// brackets, 1b is a label.
static bool write_number(FILE *out, NameSpan word, bool may_be_label, AssemblySyntax syntax,
                         Error *error) {
    int digits = (int)word.length - 1;
    int suffix = tolower((unsigned char)word.start[digits]);
    if (suffix == 'h' && strspn(word.start, "0123456789abcdefABCDEF") == (size_t)digits)
        fprintf(out, "0x%.*s", digits, word.start);
    else if (suffix == 'b' && digits == 1 && !may_be_label)
        return FAIL(error, ERROR_INPUT,
                    "%.2s could be binary or hexadecimal; write 0b or 0x before it", word.start);
    else if (suffix == 'b' && strspn(word.start, "01") == (size_t)digits && !may_be_label)
        fprintf(out, "0b%.*s", digits, word.start);
    else if (syntax == SYNTAX_ANY_INTEL && *word.start == '0' &&
             strspn(word.start, "0123456789") == word.length &&
             word.length - strspn(word.start, "0") > 1)
        return FAIL(error, ERROR_INPUT,
                    "assemblers differ on the base of %.*s; remove its leading 0, or write 0x",
                    (int)MINIMUM(word.length, 60), word.start);
    else
        fwrite(word.start, 1, word.length, out);
    return true;
}

// To GNU as, "dword [rax]" is [rax + 4].
static bool write_size(FILE *out, NameSpan word, AssemblySyntax syntax, Error *error) {
    if (syntax == SYNTAX_GNU_INTEL)
        return FAIL(error, ERROR_INPUT,
                    "without ptr, GNU as adds the size of '%.*s' to the address; write '%.*s ptr'",
                    (int)word.length, word.start, (int)word.length, word.start);
    if (is_listed(word.start, word.length, "yword zword"))
        fprintf(out, "%cmmword ptr", *word.start);
    else
        fprintf(out, "%.*s ptr", (int)word.length, word.start);
    return true;
}

static bool lacks_ptr(NameSpan word) {
    const char *next = skip_blanks(word.start + word.length);
    bool is_address =
        *next == '[' || (name_length(next) > 0 && !starts_with_any_case(next, "ptr") &&
                         !starts_with_any_case(next, "bcst") && strchr(next, '['));
    return is_address && is_listed(word.start, word.length,
                                   "byte word dword fword qword mmword tbyte oword xmmword yword "
                                   "ymmword zword zmmword");
}

// In "3 << 6 + 1" GNU as shifts first, and NASM adds first.
static bool mixes_operators(const char *at) {
    uint64_t sums = 0, bitwise = 0; // a bit for each open parenthesis
    for (char last = ','; *at; last = strchr(BLANKS, *at) ? last : *at, at++) {
        sums |= strchr("+-", *at) && (is_word_character(last) || last == ')');
        bitwise |= strchr("<>|&^", *at) != NULL;
        if (sums & bitwise)
            return true;
        if (strchr(",)", *at)) {
            sums = *at == ',' ? 0 : sums >> 1;
            bitwise = *at == ',' ? 0 : bitwise >> 1;
        } else if (*at == '(') {
            sums <<= 1;
            bitwise <<= 1;
        }
    }
    return false;
}

// gcc writes "movsx rax, edi", "OFFSET FLAT:x" and "jmp [QWORD PTR x]", which llvm-mc refuses.
// Writes the mnemonic, and narrows [*at, *end) to the operands.
static void write_intel_mnemonic(FILE *out, const Statement *statement, const char **at,
                                 const char **end) {
    const char *operands = statement_operands(statement);
    const char *source = strchr(operands, ',');
    source = source ? skip_blanks(source + 1) : "";
    size_t length = name_length(source);
    bool is_dword = is_listed(
        source, length, "dword eax ebx ecx edx esi edi ebp r8d r9d r10d r11d r12d r13d r14d r15d");
    if (is_dword && statement_is(statement, "movsx"))
        fputs("movsxd ", out);
    else
        fwrite(*at, 1, (size_t)(operands - *at), out);
    *at = operands;
    if (*operands == '[' && (*end)[-1] == ']' && starts_with(operands + 2, "WORD PTR ")) {
        ++*at;
        --*end;
    }
}

bool operands_write(FILE *out, const Statement *statement, AssemblySyntax syntax, Error *error) {
    NameSpan demangled = operands_demangled_name(statement);
    const char *at = statement->text;
    if (syntax == SYNTAX_ATT && !demangled.start) {
        fputs(at, out);
        return true;
    }
    bool may_be_label = statement_is_direct_branch(statement) || strchr(at, '[') ||
                        statement->kind == STATEMENT_DATA;
    if (syntax == SYNTAX_ANY_INTEL && statement->kind == STATEMENT_INSTRUCTION &&
        !demangled.start && !strchr(at, '"') && mixes_operators(statement_operands(statement)))
        return FAIL(error, ERROR_INPUT,
                    "assemblers differ on which operator comes first in '%.200s'; add parentheses",
                    at);
    const char *end = at + strlen(at);
    if (syntax != SYNTAX_ATT)
        write_intel_mnemonic(out, statement, &at, &end);
    for (bool done = true; at < end;) {
        NameSpan word = {at, MAXIMUM(symbol_length(at), 1)};
        if (*at == '\'' && skip_quoted(at))
            word.length = (size_t)(skip_quoted(at) - at);
        if (demangled.start > at && demangled.start < at + word.length)
            word.length = (size_t)(demangled.start - at);
        if (at == demangled.start) {
            word = demangled;
            fprintf(out, "\"%.*s\"", (int)word.length, at);
        } else if (syntax != SYNTAX_ATT && isdigit((unsigned char)*at)) {
            // Data keeps the meaning of its directive, which only GNU's syntax has.
            done =
                write_number(out, word, may_be_label,
                             statement->kind == STATEMENT_DATA ? SYNTAX_GNU_INTEL : syntax, error);
        } else if (syntax != SYNTAX_ATT && starts_with(at, "OFFSET FLAT:")) {
            word.length = strlen("OFFSET FLAT:");
            fputs("offset ", out);
        } else if (syntax != SYNTAX_ATT && word.length >= 4 && lacks_ptr(word)) {
            done = write_size(out, word, syntax, error);
        } else {
            fwrite(at, 1, word.length, out);
        }
        if (!done)
            return false;
        at += word.length;
    }
    return true;
}
