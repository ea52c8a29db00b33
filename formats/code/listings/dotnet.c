// Reads what .NET prints under DOTNET_JitDisasm: by its bytes if it has them, else by its text.
#include "formats/code/listings/readers.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>

#define HEADING "; Assembly listing for method "
#define TOTAL "; Total bytes of code "
#define WITH_BYTES "set DOTNET_JitDisasmWithCodeBytes=1, so that the bytes can be judged"

typedef struct {
    Printout *printout;
    size_t method; // its index among the units, which are it and then its constants
    bool has_method, has_bytes, has_text;
    const char *table_base; // the last block whose address was taken
} DotnetReader;

// The length of "G_M000_IG02" or "RWD00" at `at`, or 0.
static size_t label_length(const char *at, const char *prefix) {
    if (!starts_with_any_case(at, prefix) || !isdigit((unsigned char)at[strlen(prefix)]))
        return 0;
    return word_length(at);
}

static bool recognizes(const char *line) {
    size_t length = label_length(line, "G_M");
    return starts_with_any_case(line, HEADING) || (length > 0 && line[length] == ':') ||
           label_length(line, "RWD") > 0;
}

// Each method has the same labels.
static bool print_label(const DotnetReader *reader, Buffer *out, const char *at, size_t length) {
    return buffer_print(out, ".L%.*s.%zu", (int)length, at, reader->method);
}

static bool print_address(const DotnetReader *reader, Buffer *out, const char *at) {
    const char *constant = strcasestr(at, "@RWD");
    return buffer_print(out, reader->printout->target.bits == 64 ? "[rip + " : "[") &&
           (constant ? print_label(reader, out, constant + 1, label_length(constant + 1, "RWD"))
                     : printout_unknown(out, reader->printout->line)) &&
           buffer_print(out, "]");
}

// The end of a memory operand that is a constant or an address of the process, or NULL.
static const char *fixed_address_end(const char *at) {
    const char *inside = at + 1 + strspn(at + 1, "( ");
    bool is_fixed = *at == '[' && (starts_with_any_case(inside, "reloc") || *inside == '@' ||
                                   starts_with_any_case(inside, "0x"));
    const char *end = is_fixed ? strchr(at, ']') : NULL;
    return end && !memchr(at, '+', (size_t)(end - at)) ? end + 1 : NULL;
}

// The JIT's spelling of one instruction, as the assembler's.
static bool respell(DotnetReader *reader, const char *text, Buffer *out) {
    size_t length = strcspn(text, " \t");
    const char *at = skip_blanks(text + length);
    bool is_branch = is_listed(text, length, "call jmp tail.jmp rex.jmp");
    if (is_branch && !strcasestr(at, "G_M") && !(islower((unsigned char)*at) && strlen(at) <= 3))
        return buffer_print(out, "%s ", is_listed(text, length, "call") ? "call" : "jmp") &&
               printout_unknown(out, reader->printout->line);
    bool is_lea = is_listed(text, length, "lea");
    bool done = buffer_print(out, "%.*s ", (int)length, text);
    if (is_listed(text, length, "div idiv mul imul") && // they name their implicit operands
        (scan_text(&at, "rdx:rax,") || scan_text(&at, "edx:eax,")))
        at = skip_blanks(at);
    for (; done && *at; at += length) {
        length = word_length(at);
        if (fixed_address_end(at)) {
            length = (size_t)(fixed_address_end(at) - at);
            done = print_address(reader, out, at);
        } else if (label_length(at, "G_M")) {
            reader->table_base = is_lea ? at : reader->table_base;
            done = buffer_print(out, !is_lea                               ? ""
                                     : reader->printout->target.bits == 64 ? "[rip + "
                                                                           : "[") &&
                   print_label(reader, out, at, length) && buffer_print(out, is_lea ? "]" : "");
        } else if (is_listed(at, length, "gword bword")) { // a pointer, to the garbage collector
            done = buffer_print(out, reader->printout->target.bits == 64 ? "qword" : "dword");
        } else if (!is_listed(at, length, "short")) {
            length = MAXIMUM(length, 1);
            done = buffer_append(out, at, length);
        }
    }
    return done;
}

static bool read_bytes(DotnetReader *reader, const char *line, size_t digits) {
    Printout *printout = reader->printout;
    const char *text = skip_blanks(line + digits);
    const char *constant = strcasestr(text, "@RWD");
    size_t start = printout_unit(printout)->bytes.size;
    reader->has_bytes = true;
    if (!printout_add_row(printout, text, NULL) || !printout_add_bytes(printout, line, digits))
        return false;
    bool is_64 = printout->target.bits == 64;
    ZydisDecodedInstruction decoded;
    if (!ZYAN_SUCCESS(printout_decode(printout, start, digits / 2, &decoded)))
        return true;
    const ZydisDecodedInstructionRaw *raw = &decoded.raw;
    if (raw->imm[0].is_relative && raw->imm[0].size == 32 && !strcasestr(text, "G_M"))
        return printout_add_field(printout, (PrintedField){start + raw->imm[0].offset, 4, 4, NULL},
                                  NULL);
    if (raw->disp.size != 32 || !(constant || strcasestr(text, "reloc")))
        return true;
    PrintedField field = {start + raw->disp.offset, 4,
                          is_64 ? decoded.length - raw->disp.offset : 0, NULL};
    Buffer label = {0};
    bool done =
        !constant || print_label(reader, &label, constant + 1, label_length(constant + 1, "RWD"));
    done = done ? printout_add_field(printout, field, label.data)
                : FAIL_OUT_OF_MEMORY(printout->error);
    buffer_free(&label);
    return done;
}

static bool read_instruction(DotnetReader *reader, const char *line) {
    Printout *printout = reader->printout;
    size_t digits = hex_word_length(line);
    if (digits > 0 && digits % 2 == 0 && line[digits])
        return read_bytes(reader, line, digits);
    if (starts_with_any_case(line, "align ")) // padding, which does nothing
        return true;
    if (!isalpha((unsigned char)*line))
        return PRINTOUT_FAIL(printout, "'%.200s' is not from DOTNET_JitDisasm", line);
    if (strcasestr(line, "0xD1FFAB1E"))
        return PRINTOUT_FAIL(printout, "0xD1FFAB1E stands for a number that the listing hides; "
                                       "unset DOTNET_JitDisasmDiffable");
    reader->has_text = true;
    Buffer source = {0};
    bool done = respell(reader, line, &source) ? printout_add_row(printout, line, source.data)
                                               : FAIL_OUT_OF_MEMORY(printout->error);
    buffer_free(&source);
    return done;
}

// The assembler's encodings may differ in length from the JIT's, so a table is made anew.
static bool read_case(DotnetReader *reader, const char *block, const char *base) {
    Printout *printout = reader->printout;
    PrintedField field = {printout_unit(printout)->bytes.size, 4, 0, NULL};
    Buffer entry = {0};
    bool done = print_label(reader, &entry, block, label_length(block, "G_M")) &&
                (!base || (buffer_print(&entry, " - ") &&
                           print_label(reader, &entry, base, label_length(base, "G_M"))));
    done = done ? printout_add_field(printout, field, entry.data)
                : FAIL_OUT_OF_MEMORY(printout->error);
    buffer_free(&entry);
    return done && printout_add_bytes(printout, "00000000", 8);
}

// "dq 0000000300000002h, 0000000500000004h", or "dd 0000005Dh ; case G_M000_IG12".
static bool read_data(DotnetReader *reader, const char *at, const char *comment) {
    Printout *printout = reader->printout;
    static const char sizes[] = "bwdq";
    size_t size = 1U << (strchr(sizes, tolower((unsigned char)at[1])) - sizes);
    at = skip_blanks(at + 2);
    if (size == 4 && label_length(at, "G_M"))
        return read_case(reader, at, strstr(at + 1, "G_M"));
    if (size == 4 && !reader->has_bytes && scan_text(&comment, "case ") &&
        label_length(comment, "G_M"))
        return read_case(reader, comment, reader->table_base);
    do {
        at = skip_blanks(at);
        const char *start = at;
        uint64_t value = 0;
        if (!scan_digits(&at, 16, &value) || (size_t)(at - start) != 2 * size ||
            !scan_text(&at, "h"))
            return PRINTOUT_FAIL(printout, "'%.60s' is not %zu hexadecimal digits and an h", start,
                                 2 * size);
        if (!buffer_append(&printout_unit(printout)->bytes, &value, size))
            return FAIL_OUT_OF_MEMORY(printout->error);
    } while (scan_text(&at, ",") && !scan_end(&at));
    return scan_end(&at) || PRINTOUT_FAIL(printout, "'%.60s' follows the constant", at);
}

static bool has_constant(const DotnetReader *reader, const char *name) {
    const Printout *printout = reader->printout;
    size_t length = label_length(name, "RWD");
    for (size_t i = reader->method + 1; i < printout->units.count; i++) {
        const char *defined = printout->units.items[i].name + strlen(".L");
        if (strncmp(defined, name, length) == 0 && defined[length] == '.')
            return true;
    }
    return false;
}

// Call while the method is the last unit.
static bool end_code(DotnetReader *reader) {
    Printout *printout = reader->printout;
    PrintedUnit *unit = printout_unit(printout);
    if (!reader->has_method || unit->is_constant)
        return true;
    if (reader->has_bytes && reader->has_text)
        return PRINTOUT_FAIL(printout, "only some of the method's lines have bytes; copy it whole");
    for (size_t i = 0; !reader->has_bytes && i < unit->rows.count; i++)
        if (!printout_hide_address(printout, i))
            return false;
    return printout_find_fields(printout, NULL, 0);
}

static bool end_method(DotnetReader *reader) {
    Printout *printout = reader->printout;
    if (!reader->has_method || !end_code(reader))
        return !reader->has_method;
    const PrintedUnit *method = &printout->units.items[reader->method];
    for (size_t i = 0; i < method->rows.count; i++) {
        const char *constant = strcasestr(method->rows.items[i].shown, "@RWD");
        if (constant && !has_constant(reader, constant + 1)) {
            printout->line = method->rows.items[i].line;
            return PRINTOUT_FAIL(printout,
                                 "%.*s is not defined; copy the constants after the method too",
                                 (int)label_length(constant + 1, "RWD"), constant + 1);
        }
    }
    *reader = (DotnetReader){.printout = printout};
    return true;
}

static bool begin_method(DotnetReader *reader, const char *name) {
    if (!end_method(reader))
        return false;
    reader->has_method = true;
    reader->method = reader->printout->units.count;
    return printout_begin(reader->printout, name, name ? strcspn(name, "(") : 0, false);
}

// A size or an offset, against the method's bytes so far.
static bool check_size(const DotnetReader *reader, const char *at) {
    uint64_t stated = 0;
    if (!reader->has_bytes || !scan_number(&at, &stated))
        return true;
    size_t size = reader->printout->units.items[reader->method].bytes.size;
    return stated == size ||
           PRINTOUT_FAIL(reader->printout,
                         "the method has %zu of its %zu bytes up to here; copy all of its lines",
                         size, (size_t)stated);
}

static bool read_comment(DotnetReader *reader, const char *line) {
    Printout *printout = reader->printout;
    if (starts_with_any_case(line, HEADING))
        return begin_method(reader, line + strlen(HEADING));
    if (starts_with_any_case(line, TOTAL))
        return check_size(reader, line + strlen(TOTAL));
    if (!starts_with_any_case(line, "; Emitting "))
        return true;
    if (!strcasestr(line, "X64") && !strcasestr(line, "X86"))
        return PRINTOUT_FAIL(printout, "this code is for another processor than x86");
    printout->target.bits = strcasestr(line, "X64") ? 64 : 32;
    printout->target.system = strcasestr(line, "Windows") ? SYSTEM_WINDOWS : SYSTEM_ELF;
    return true;
}

static bool add_label(DotnetReader *reader, const char *line, size_t length, bool is_constant) {
    enum { CONSTANT_ALIGNMENT = 64 };
    Printout *printout = reader->printout;
    Buffer label = {0};
    bool done = (print_label(reader, &label, line, length) &&
                 buffer_print(&label, is_constant ? "" : ":")) ||
                FAIL_OUT_OF_MEMORY(printout->error);
    done = done &&
           (is_constant ? end_code(reader) && printout_begin(printout, label.data, label.size, true)
                        : printout_add_row(printout, "", label.data));
    buffer_free(&label);
    if (done && is_constant) {
        printout_unit(printout)->alignment = CONSTANT_ALIGNMENT;
        printout->data_assumed = true;
    }
    return done;
}

static bool read_line(DotnetReader *reader, char *line) {
    Printout *printout = reader->printout;
    if (*line == ';')
        return read_comment(reader, line);
    char *comment = strchrnul(line, ';');
    if (*comment)
        *comment++ = '\0';
    trim_blanks(line);
    if (!reader->has_method && !begin_method(reader, NULL))
        return false;
    size_t length = label_length(line, "RWD");
    if (length > 0 && !add_label(reader, line, length, true))
        return false;
    const char *at = skip_blanks(line + length);
    if (printout_unit(printout)->is_constant)
        return is_listed(at, strcspn(at, " \t"), "db dw dd dq")
                   ? read_data(reader, at, comment)
                   : PRINTOUT_FAIL(printout,
                                   "'%.200s' is not a constant; copy the listing alone, "
                                   "with the heading of each method",
                                   line);
    length = label_length(line, "G_M");
    if (length == 0 || strcmp(line + length, ":") != 0)
        return read_instruction(reader, line);
    const char *offset = strstr(comment, "offset=0x");
    return (!offset || check_size(reader, offset + strlen("offset="))) &&
           add_label(reader, line, length, false);
}

static bool read_lines(Printout *printout, char *text) {
    DotnetReader reader = {.printout = printout};
    for (char *line; (line = printout_next_line(printout, &text));)
        if (!read_line(&reader, line))
            return false;
    return end_method(&reader);
}

const PrintoutReader dotnet_reader = {recognizes, read_lines, WITH_BYTES};
