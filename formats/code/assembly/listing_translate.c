// Writes a listing for the assembler: it supplies what was stripped, drops notes (which older
// assemblers refuse), and marks each instruction so that its line can be found again.
#include "formats/code/assembly/listing_translate.h"

#include "formats/code/assembly/operands.h"
#include "formats/code/assembly/outline.h"
#include "formats/code/code.h"
#include "support/text.h"

#include <ctype.h>

typedef struct {
    const Listing *listing;
    FILE *out;
    Error *error;
    TargetSystem format;
    size_t constant; // the statement where the last one started
    AssemblySyntax syntax;
    bool has_bare_registers; // for certain
    bool in_debug_section;   // for certain
    unsigned block_depth;    // of .macro and .rept, where a mark would be defined many times
    bool data_assumed;
} Translator;

static void write_name(FILE *out, const char *name) {
    bool is_demangled = *name != '"' && strpbrk(name, "(:") && !strchr(name, '\\');
    fprintf(out, is_demangled ? "\"%s\"" : "%s", name);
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

// One that is not loaded.
static bool is_debug_section(const Statement *statement, TargetSystem format) {
    const char *operands = statement_operands(statement);
    const char *flags = strchr(operands, '"');
    return statement_is(statement, ".section") && starts_with_any_case(operands, ".debug_") &&
           (!flags ||
            flags[1 + strspn(flags + 1, format == SYSTEM_WINDOWS ? "dr" : "MSGe")] == '"');
}

static void write_directive(Translator *translator, const Statement *statement) {
    const char *text = statement->text;
    bool is_certain = !translator->listing->has_macros;
    if (statement->kind == STATEMENT_SECTION)
        translator->in_debug_section =
            is_certain && is_debug_section(statement, translator->format);
    if (statement_is(statement, ".intel_syntax .att_syntax")) {
        bool is_intel = statement_is(statement, ".intel_syntax");
        translator->syntax = is_intel ? SYNTAX_GNU_INTEL : SYNTAX_ATT;
        translator->has_bare_registers = is_intel && is_certain && strcasestr(text, "noprefix");
    }
    if (isupper((unsigned char)text[1]) &&
        statement_is(statement, ".section .pushsection .type .intel_syntax .att_syntax"))
        write_lowered(translator->out, statement);
    else if (translator->has_bare_registers && statement_is(statement, ".size"))
        // In Intel syntax, a function named "and" or "shl" would read as an operator.
        fprintf(translator->out, ".att_syntax; %s; .intel_syntax noprefix", text);
    else
        fputs(text, translator->out);
    if (statement->kind == STATEMENT_MACRO || statement->kind == STATEMENT_REPEAT)
        translator->block_depth++;
    else if (statement->kind == STATEMENT_MACRO_END || statement->kind == STATEMENT_REPEAT_END)
        translator->block_depth -= translator->block_depth > 0;
}

// Debug data refers to labels that only the notes define.
static bool is_dropped(const Translator *translator, const Statement *statement) {
    return statement->kind == STATEMENT_NOTE ||
           (translator->in_debug_section &&
            (statement->kind == STATEMENT_DATA || statement->kind == STATEMENT_LABEL));
}

static void declare_function(const Translator *translator, const char *name) {
    fputs(translator->format == SYSTEM_ELF ? ".type " : ".globl ", translator->out);
    write_name(translator->out, name);
    fputs(translator->format == SYSTEM_ELF ? ",@function; " : "; ", translator->out);
}

// Each constant gets a section to itself, as nothing is known of what lay next to it.
static void enter_constant(const Translator *translator) {
    fprintf(translator->out,
            translator->format == SYSTEM_WINDOWS  ? ".section .rdata$%zu,\"dr\"; "
            : translator->format == SYSTEM_DARWIN ? ".section __TEXT,__const%zu; "
                                                  : ".section .rodata.%zu,\"a\"; ",
            translator->constant);
}

static void write_mark(const Translator *translator, size_t index) {
    if (translator->format == SYSTEM_DARWIN) // or a linker could part the code there
        fprintf(translator->out, ".alt_entry " LISTING_MARK "%zu; ", index);
    fprintf(translator->out, LISTING_MARK "%zu: ", index);
}

static bool write_statement(Translator *translator, size_t index, ListingOutline outline) {
    const Statement *statement = listing_at(translator->listing, index);
    FILE *out = translator->out;
    StatementKind kind = statement->kind;
    if (translator->block_depth == 0 &&
        (kind == STATEMENT_INSTRUCTION || kind == STATEMENT_REPEAT ||
         (kind == STATEMENT_DATA && translator->listing->shown)))
        write_mark(translator, index);
    if (outline.names_function)
        declare_function(translator, statement->text);
    if (kind == STATEMENT_LABEL) {
        write_name(out, statement->text);
        fputc(':', out);
    } else if (kind == STATEMENT_INSTRUCTION || kind == STATEMENT_DATA) {
        return operands_write(out, statement, translator->syntax, translator->error);
    } else {
        write_directive(translator, statement);
    }
    return true;
}

static bool write_line(Translator *translator, size_t index, ListingOutline outline) {
    FILE *out = translator->out;
    if (outline.starts_snippet) {
        declare_function(translator, CODE_DEFAULT_FUNCTION);
        fputs(CODE_DEFAULT_FUNCTION ": ", out);
    }
    if (outline.starts_constant) {
        translator->constant = index;
        enter_constant(translator);
        fputs(".p2align 6; ", out);
    }
    translator->data_assumed |= outline.starts_constant;
    if (outline.stays_in_code) {
        fputs(".text; ", out);
        if (!write_statement(translator, index, outline))
            return false;
        fputs("; ", out);
        enter_constant(translator);
    }
    if (!is_dropped(translator, listing_at(translator->listing, index)) &&
        !write_statement(translator, index, outline))
        return false;
    fputs(outline.ends_constant ? "; .text\n" : outline.needs_return ? "; ret\n" : "\n", out);
    return true;
}

static bool write_listing(Translator *translator) {
    const Listing *listing = translator->listing;
    ListingOutline *outline = outline_listing(listing, translator->format, translator->error);
    bool done = outline != NULL;
    fputs(listing->is_intel ? ".intel_syntax noprefix\n" : "\n", translator->out);
    for (size_t i = 0; done && i < listing->statements.count; i++)
        if (!(done = write_line(translator, i, outline[i])))
            error_locate(translator->error, "%s:%u", listing->name, listing_at(listing, i)->line);
    free(outline);
    return done;
}

bool listing_translate(const Listing *listing, TargetSystem format, Buffer *source,
                       bool *data_assumed, Error *error) {
    *source = (Buffer){0};
    Translator translator = {.listing = listing,
                             .error = error,
                             .format = format,
                             .syntax = listing->is_intel ? SYNTAX_ANY_INTEL : SYNTAX_ATT,
                             .has_bare_registers = listing->is_intel && !listing->has_macros};
    translator.out = open_memstream(&source->data, &source->size);
    if (!translator.out)
        return FAIL_OUT_OF_MEMORY(error);
    bool done = write_listing(&translator);
    bool written = !ferror(translator.out);
    if (fclose(translator.out) != 0 || !written || !source->data)
        done = FAIL_OUT_OF_MEMORY(error);
    source->capacity = source->size + 1;
    if (!done)
        buffer_free(source);
    *data_assumed = translator.data_assumed;
    return done;
}
