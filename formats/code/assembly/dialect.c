// Finds the marks of a syntax, a mode and an object format in assembly text.
#include "formats/code/assembly/dialect.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <Zydis/Zydis.h>
#include <ctype.h>

// A register with its '%', an operand that starts with '$', or a suffix that Intel does not have.
static bool shows_att(const char *code, size_t length) {
    for (size_t i = 0; i + 1 < length; i++)
        if ((code[i] == '%' && isalpha((unsigned char)code[i + 1])) ||
            (code[i + 1] == '$' && strchr(BLANKS, code[i]) && isdigit((unsigned char)code[i + 2])))
            return true;
    return is_listed(code, name_length(code), "retq retl callq calll");
}

bool dialect_is_gnu(const char *text) {
    while (*(text += strspn(text, BLANKS "\n"))) {
        size_t length = strcspn(text, "\n;#/\"");
        if (shows_att(text, length) ||
            is_listed(text, name_length(text),
                      ".intel_syntax .att_syntax .macro .globl .global .def"))
            return true;
        text += length;
        const char *close = starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        if (!close && starts_with(text, "/*"))
            return false;
        text = close ? close + 2 : strchrnul(text, '\n');
    }
    return false;
}

bool dialect_starts_as_intel(const Listing *listing) {
    const Statement *statement = NULL;
    for (size_t i = 0; (statement = listing_at(listing, i)); i++) {
        if (statement->kind == STATEMENT_SETTING &&
            statement_is(statement, ".intel_syntax .att_syntax"))
            return statement_is(statement, ".att_syntax");
        if (statement->kind == STATEMENT_INSTRUCTION &&
            shows_att(statement->text, strcspn(statement->text, "\"")))
            return false;
    }
    return true;
}

// The number of a register such as r9d or xmm12, or 0.
static uint64_t register_number(const char *word, size_t length) {
    const char *at = word + (tolower((unsigned char)*word) == 'r'              ? 1
                             : length > 3 && is_listed(word, 3, "xmm ymm zmm") ? 3
                                                                               : 0);
    uint64_t number = 0;
    if (at == word || !scan_digits(&at, 10, &number))
        return 0;
    size_t rest = length - (size_t)(at - word);
    return rest == 0 || is_listed(at, rest, "d w b l") ? number : 0;
}

bool is_register_name(const char *word, size_t length) {
    for (int i = 1; i <= ZYDIS_REGISTER_MAX_VALUE; i++)
        if (is_listed(word, length, ZydisRegisterGetString((ZydisRegister)i)))
            return true;
    return register_number(word, length) > 0;
}

// The next word that could be a register: in AT&T syntax, only those after a '%' can.
static const char *next_register(const char *text, const char *at, size_t *length) {
    bool is_att = strchr(text, '%');
    for (; *at; at += MAXIMUM(*length, 1))
        if ((*length = symbol_length(at)) > 0 && at > text && (!is_att || at[-1] == '%'))
            return at;
    return NULL;
}

unsigned instruction_text_bits(const char *text) {
    bool moves_stack = is_listed(text, name_length(text), "push pop");
    const char *address = strpbrk(text, "([");
    unsigned bits = 0;
    size_t length = 0;
    for (const char *at = text; (at = next_register(text, at + length, &length));) {
        if (register_number(at, length) >= 8 ||
            is_listed(at, length, "rax rbx rcx rdx rsi rdi rbp rsp rip sil dil"))
            return 64;
        if (address && address < at
                ? is_listed(at, length, "esp")
                : moves_stack && is_listed(at, length, "eax ebx ecx edx esi edi ebp"))
            bits = 32;
    }
    return bits;
}

static bool names_apx_register(const char *text) {
    size_t length = 0;
    for (const char *at = text; (at = next_register(text, at + length, &length));)
        if (tolower((unsigned char)*at) == 'r' && register_number(at, length) >= 16)
            return true;
    return false;
}

static unsigned statement_bits(const Statement *statement) {
    const char *text = statement->text;
    if (statement->kind == STATEMENT_INSTRUCTION)
        return statement_is(statement, "retq callq pushq popq")   ? 64
               : statement_is(statement, "retl calll pushl popl") ? 32
                                                                  : instruction_text_bits(text);
    if (statement->kind == STATEMENT_SETTING)
        return statement_is(statement, ".code64 .seh_proc")  ? 64
               : statement_is(statement, ".code32 .safeseh") ? 32
                                                             : 0;
    // Its lowest bit says that exception handlers are registered, as only i386 has them.
    const char *features =
        statement->kind == STATEMENT_ASSIGNMENT ? strstr(text, "@feat.00") : NULL;
    uint64_t value = 0;
    features = features ? strpbrk(features, "=,") : NULL;
    return features && scan_number(&(const char *){features + 1}, &value) && value & 1 ? 32 : 0;
}

static bool find_bits(const Listing *listing, unsigned *bits, Error *error) {
    const Statement *shows[2] = {0}; // 32-bit code for certain, and 64-bit code
    const Statement *statement = NULL;
    for (size_t i = 0; (statement = listing_at(listing, i)); i++) {
        if (shows[1] && statement->kind != STATEMENT_SETTING)
            continue;
        unsigned shown = statement_bits(statement);
        *bits = shown && !shows[1] ? shown : *bits;
        // 64-bit code may address through esp, and the assembler refuses the rest.
        if (shown == 64 || (shown == 32 && statement->kind == STATEMENT_SETTING))
            shows[shown == 64] = statement;
    }
    return !shows[0] || !shows[1] ||
           FAIL(error, ERROR_INPUT,
                "%s:%u: '%.100s' is for 32-bit code, but line %u is for 64-bit code; give each a "
                "file of its own",
                listing->name, shows[0]->line, shows[0]->text, shows[1]->line);
}

// Windows compilers name each constant by its value.
static TargetSystem system_of(const Statement *statement) {
    const char *text = statement->text;
    bool is_constant = statement->kind == STATEMENT_LABEL && starts_with(text, "__") &&
                       is_listed(text, strcspn(text, "@"), "__real __xmm __ymm __zmm");
    return is_constant ? SYSTEM_WINDOWS : statement->system;
}

bool dialect_find(const Listing *listing, Target expected, Dialect *dialect, Error *error) {
    *dialect = (Dialect){.target = target_completed(expected, (Target){.bits = 64})};
    const Statement *shows = NULL;
    const Statement *statement = NULL;
    bool is_intel = listing->is_intel;
    for (size_t i = 0; (statement = listing_at(listing, i)); i++) {
        is_intel |=
            statement->kind == STATEMENT_SETTING && statement_is(statement, ".intel_syntax");
        dialect->needs_llvm |= is_intel && statement->kind == STATEMENT_INSTRUCTION &&
                               names_apx_register(statement->text);
        TargetSystem system = system_of(statement);
        if (system && shows && system != system_of(shows))
            return FAIL(error, ERROR_INPUT,
                        "%s:%u: '%.100s' is for another object format than '%.100s' on line %u",
                        listing->name, statement->line, statement->text, shows->text, shows->line);
        shows = system && !shows ? statement : shows;
    }
    if (shows)
        dialect->target.system = system_of(shows);
    // Bare instructions are the same bytes in any format, and GNU as is the quicker.
    dialect->format = dialect->target.system && (shows || !listing->is_stripped)
                          ? dialect->target.system
                          : SYSTEM_ELF;
    return find_bits(listing, &dialect->target.bits, error);
}
