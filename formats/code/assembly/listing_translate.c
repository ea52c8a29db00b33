// Writes a listing for GNU as: it supplies what was stripped, drops what only debuggers need (and
// older assemblers refuse), and marks each instruction so that its line can be found again.
#include "formats/code/assembly/listing.h"

#include "formats/code/code.h"
#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define SECTION_DIRECTIVES ".text .data .bss .section .pushsection .popsection .previous"
#define DATA_DIRECTIVES                                                                            \
    ".long .quad .byte .short .value .word .int .octa .zero .space .skip .fill .float .single "    \
    ".double .ascii .asciz .string .2byte .4byte .8byte .hword"

typedef struct {
    const Listing *listing;
    FILE *out;
    bool is_intel;
    bool in_debug_section;
    unsigned block_depth; // of .macro and .rept, where a mark would be defined many times

    bool declares_functions;
    bool has_instructions;
    bool is_open;       // the last instruction runs on into whatever follows
    bool in_unlabelled; // inside code that had no label
    size_t data_end;    // the statement after the constant being written, or 0
    bool data_assumed;
} Translator;

static const Statement *statement_at(const Translator *translator, size_t index) {
    const Listing *listing = translator->listing;
    return index < listing->statements.count ? &listing->statements.items[index] : NULL;
}

static bool is_local_label(const char *name) {
    return starts_with_any_case(name, ".L") || isdigit((unsigned char)*name);
}

static void write_name(FILE *out, const char *name) {
    bool is_demangled = *name != '"' && strpbrk(name, "(:");
    fprintf(out, is_demangled ? "\"%s\"" : "%s", name);
}

// Where the symbol of a memory operand starts, given the "::" within it.
static const char *qualified_name_start(const char *operands, const char *scope) {
    static const char *const leads[] = {"rip + ", "FLAT:", "offset ", "ptr [", "PTR ", "["};
    for (size_t i = 0; i < LENGTH(leads); i++) {
        const char *lead = strstr(operands, leads[i]);
        if (lead && lead < scope)
            return lead + strlen(leads[i]);
    }
    while ((*operands == '$' || *operands == '%') && strchr(operands, ',') &&
           strchr(operands, ',') < scope)
        operands = strchr(operands, ',') + 1 + strspn(strchr(operands, ',') + 1, " \t");
    return operands + (*operands == '$');
}

// Quotes a demangled name, such as "f(int)" in a branch or "f()::table" in a memory operand.
static void write_instruction(FILE *out, const Statement *statement) {
    const char *text = statement->text;
    const char *operands = statement_operands(statement);
    const char *scope = strstr(operands, "::");
    const char *start = operands;
    const char *end = operands;
    if (strchr(operands, '"')) {
        end = start;
    } else if ((tolower((unsigned char)*text) == 'j' || starts_with_any_case(text, "call")) &&
               operands[strcspn(operands, "([*")] == '(' && !strchr(operands, '%')) {
        end = strchrnul(operands, '@');
    } else if (scope) {
        start = qualified_name_start(operands, scope);
        for (; scope; scope = strstr(end, "::"))
            end = scope + 2;
        while (is_word_character(*end))
            end++;
    }
    if (end > start)
        fprintf(out, "%.*s\"%.*s\"%s", (int)(start - text), text, (int)(end - start), start, end);
    else
        fputs(text, out);
}

// The assembler takes upper case everywhere but in these directives' keywords.
static void write_lowered(FILE *out, const Statement *statement) {
    bool keeps_name = statement_is(statement, ".type");
    bool in_flags = false;
    bool in_name = true;
    for (const char *at = statement->text; *at; at++) {
        in_name &= *at != ',';
        in_flags ^= *at == '"';
        bool kept = in_name ? keeps_name : in_flags && strchr("MSGTR", *at);
        fputc(kept ? *at : tolower((unsigned char)*at), out);
    }
}

static void write_directive(Translator *translator, const Statement *statement) {
    const char *text = statement->text;
    if (statement_is(statement, ".intel_syntax .att_syntax"))
        translator->is_intel = statement_is(statement, ".intel_syntax");
    if (isupper((unsigned char)text[1]) &&
        statement_is(statement, ".section .pushsection .type .intel_syntax .att_syntax"))
        write_lowered(translator->out, statement);
    else if (translator->is_intel && statement_is(statement, ".size"))
        // In Intel syntax, a function named "and" or "shl" would read as an operator.
        fprintf(translator->out, ".att_syntax; %s; .intel_syntax noprefix", text);
    else
        fputs(text, translator->out);
}

static bool is_dropped(Translator *translator, const Statement *statement) {
    if (statement->kind != STATEMENT_DIRECTIVE)
        return translator->in_debug_section;
    if (starts_with_any_case(statement->text, ".cfi_") ||
        statement_is(statement, ".loc .file .ident .addrsig .addrsig_sym .prefalign"))
        return true;
    if (!statement_is(statement, SECTION_DIRECTIVES))
        return translator->in_debug_section;
    translator->in_debug_section = statement_is(statement, ".section") &&
                                   starts_with_any_case(statement_operands(statement), ".debug_");
    return false;
}

// If the labels at `index` stand before data alone, the index of the statement after that data.
static size_t find_data_end(const Translator *translator, size_t index) {
    const Statement *next = NULL;
    while ((next = statement_at(translator, index)) && next->kind == STATEMENT_LABEL)
        index++;
    // Compilers' constants are data even where the function's own label was left out.
    bool is_constant = starts_with_any_case(statement_at(translator, index - 1)->text, ".LC");
    size_t end = 0;
    for (; (next = statement_at(translator, index)) && next->kind == STATEMENT_DIRECTIVE; index++)
        if (statement_is(next, DATA_DIRECTIVES))
            end = index + 1;
    return next && next->kind == STATEMENT_INSTRUCTION && !is_constant ? 0 : end;
}

// Each constant gets a section to itself, as nothing is known of what lay next to it.
static void place_data(Translator *translator, size_t index) {
    if (translator->data_end != 0 && index == translator->data_end) {
        fputs(".text; ", translator->out);
        translator->data_end = 0;
    }
    if (translator->data_end != 0 || statement_at(translator, index)->kind != STATEMENT_LABEL ||
        (index > 0 && statement_at(translator, index - 1)->kind == STATEMENT_LABEL))
        return;
    translator->data_end = find_data_end(translator, index);
    if (translator->data_end != 0) {
        fprintf(translator->out, ".section .rodata.%zu,\"a\"; .p2align 6; ", index);
        translator->data_assumed = true;
    }
}

// Undeclared, a function starts at each name that the code before does not run into.
static void write_label(Translator *translator, size_t index) {
    const char *name = statement_at(translator, index)->text;
    if (!translator->declares_functions && !translator->is_open && !is_local_label(name) &&
        translator->block_depth == 0 &&
        !(translator->has_instructions && statement_at(translator, index + 1) &&
          statement_is(statement_at(translator, index + 1), DATA_DIRECTIVES) &&
          find_data_end(translator, index) != 0)) {
        fputs(".type ", translator->out);
        write_name(translator->out, name);
        fputs(",@function; ", translator->out);
    }
    write_name(translator->out, name);
    fputc(':', translator->out);
}

static void write_statement(Translator *translator, size_t index) {
    const Statement *statement = statement_at(translator, index);
    if (statement->kind == STATEMENT_LABEL) {
        write_label(translator, index);
        return;
    }
    bool is_instruction = statement->kind == STATEMENT_INSTRUCTION;
    if (translator->block_depth == 0 &&
        (is_instruction || statement_is(statement, ".rept .irp .irpc")))
        fprintf(translator->out, LISTING_MARK "%zu: ", index);
    if (is_instruction) {
        write_instruction(translator->out, statement);
        if (translator->block_depth == 0 && !starts_with_any_case(statement->text, "nop"))
            translator->is_open = !statement_is(statement, "ret retq jmp jmpq ud2 int3");
        return;
    }
    write_directive(translator, statement);
    if (statement_is(statement, ".macro .rept .irp .irpc"))
        translator->block_depth++;
    else if (translator->block_depth > 0 && statement_is(statement, ".endm .endr"))
        translator->block_depth--;
}

// Finds whether the first code has a name, and where unnamed code ends: at its last instruction.
static void survey(Translator *translator, size_t *first_code, size_t *last_code) {
    bool is_named = false;
    size_t data_end = 0;
    unsigned macro_depth = 0;
    const Statement *statement = NULL;
    for (size_t i = 0; (statement = statement_at(translator, i)); i++) {
        if (statement->kind == STATEMENT_DIRECTIVE) {
            translator->declares_functions |=
                statement_is(statement, ".type") && strcasestr(statement->text, "function");
            macro_depth += statement_is(statement, ".macro");
            macro_depth -= macro_depth > 0 && statement_is(statement, ".endm");
        }
        if (macro_depth > 0)
            continue;
        if (statement->kind == STATEMENT_LABEL && !translator->has_instructions && !is_named &&
            i >= data_end && !is_local_label(statement->text)) {
            data_end = find_data_end(translator, i);
            is_named = data_end == 0;
        }
        if (statement->kind == STATEMENT_INSTRUCTION ||
            statement_is(statement, ".rept .irp .irpc .endr")) {
            *first_code = translator->has_instructions ? *first_code : i;
            *last_code = i;
            translator->has_instructions = true;
        }
        if (is_named && translator->declares_functions && translator->has_instructions)
            break;
    }
    translator->in_unlabelled = translator->has_instructions && !is_named;
}

static void write_listing(Translator *translator) {
    size_t first_code = 0;
    size_t last_code = 0;
    survey(translator, &first_code, &last_code);
    // Unlabelled bytes just before the first instruction are code too.
    size_t first_bytes = first_code;
    while (first_bytes > 0 &&
           statement_is(statement_at(translator, first_bytes - 1), DATA_DIRECTIVES))
        first_bytes--;
    if (first_bytes == 0 || statement_at(translator, first_bytes - 1)->kind != STATEMENT_LABEL)
        first_code = first_bytes;
    FILE *out = translator->out;
    fputs(translator->is_intel ? ".intel_syntax noprefix\n" : "\n", out);
    const Statement *statement = NULL;
    for (size_t i = 0; (statement = statement_at(translator, i)); i++) {
        if (translator->listing->is_stripped && translator->has_instructions)
            place_data(translator, i);
        if (translator->in_unlabelled && i == first_code) {
            fputs(".type " CODE_DEFAULT_FUNCTION ",@function; " CODE_DEFAULT_FUNCTION ": ", out);
            translator->is_open = true;
        }
        if (!is_dropped(translator, statement))
            write_statement(translator, i);
        if (translator->in_unlabelled && i == last_code && translator->is_open)
            fputs("; ret", out);
        fputc('\n', out);
    }
}

bool listing_translate(const Listing *listing, Buffer *source, bool *data_assumed, Error *error) {
    *source = (Buffer){0};
    Translator translator = {.listing = listing, .is_intel = listing->is_intel};
    translator.out = open_memstream(&source->data, &source->size);
    if (!translator.out)
        return FAIL_OUT_OF_MEMORY(error);
    write_listing(&translator);
    bool written = !ferror(translator.out);
    if (fclose(translator.out) != 0 || !written) {
        buffer_free(source);
        return FAIL_OUT_OF_MEMORY(error);
    }
    source->capacity = source->size + 1;
    *data_assumed = translator.data_assumed;
    return true;
}
