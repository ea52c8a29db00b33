// Reads the text that `objdump -d` prints. The bytes count, and the mnemonics only name lines.
#include "formats/code/disassembly.h"

#include "formats/code/code.h"
#include "formats/code/dump.h"
#include "formats/code/object/elf/elf.h"
#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

#define RELOCATION_PREFIX "R_X86_64_"
#define GDB_HEADING "Dump of assembler code "

typedef struct {
    Dump dump;
    Error *error;
    unsigned line;
    bool is_in_run;
    const char *pending_name; // of the function whose first row is yet to come
} DumpReader;

static bool scan_address(const char **cursor, uint64_t *address) {
    scan_text(cursor, "0x");
    return scan_digits(cursor, 16, address);
}

static bool is_byte(const char *at) {
    return isxdigit((unsigned char)at[0]) && isxdigit((unsigned char)at[1]) &&
           (at[2] == '\0' || isspace((unsigned char)at[2]));
}

// "0000000000000010 <name>:". Leaves the cursor at the name.
static bool scan_heading(const char **cursor, uint64_t *address) {
    const char *at = *cursor;
    if (!scan_address(&at, address) || !starts_with(at, " <"))
        return false;
    const char *end = strchrnul(at, '\n');
    while (end[-1] == ' ' || end[-1] == '\t')
        end--;
    *cursor = at + 2;
    return end[-1] == ':' && end[-2] == '>';
}

// "  1c:", or gdb's "=> 0x401000 <+4>:". Leaves the cursor at what follows.
static bool scan_row(const char **cursor, uint64_t *address) {
    const char *at = *cursor;
    uint64_t offset = 0;
    if (starts_with(at, "=> "))
        at += 3;
    if (!scan_address(&at, address) ||
        (starts_with(at, " <+") &&
         !(scan_text(&at, "<+") && scan_number(&at, &offset) && scan_text(&at, ">"))) ||
        *at != ':')
        return false;
    *cursor = skip_blanks(at + 1);
    return true;
}

bool disassembly_is_text(const char *text) {
    enum { LINES_SEARCHED = 40 };
    for (int i = 0; *text && i < LINES_SEARCHED; i++) {
        const char *line = skip_blanks(text);
        const char *at = line;
        uint64_t address = 0;
        if ((isxdigit((unsigned char)*line) || *line == '=') &&
            (scan_heading(&(const char *){line}, &address) ||
             (scan_row(&at, &address) && is_byte(at))))
            return true;
        if (starts_with(line, "Disassembly of section "))
            return true;
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return false;
}

static DumpRun *last_run(const DumpReader *reader) {
    return &reader->dump.runs.items[reader->dump.runs.count - 1];
}

static DumpedFile *last_file(const DumpReader *reader) {
    return &reader->dump.files.items[reader->dump.files.count - 1];
}

static bool begin_file(DumpReader *reader, DumpedFile file) {
    reader->is_in_run = false;
    return ARRAY_PUSH(&reader->dump.files, file) || FAIL_OUT_OF_MEMORY(reader->error);
}

static bool move_to(DumpReader *reader, uint64_t address) {
    Dump *dump = &reader->dump;
    if (reader->is_in_run && address == last_run(reader)->start + last_run(reader)->size)
        return true;
    reader->is_in_run = true;
    last_file(reader)->lowest = MINIMUM(last_file(reader)->lowest, address);
    DumpRun run = {.start = address, .first_byte = dump->bytes.size, .file = dump->files.count - 1};
    return ARRAY_PUSH(&dump->runs, run) || FAIL_OUT_OF_MEMORY(reader->error);
}

static bool add_function(DumpReader *reader, const char *name) {
    bool is_stub = strstr(name, "@plt");
    last_file(reader)->has_stubs |= is_stub;
    ObjectSymbol symbol = {.name = name,
                           .place = SYMBOL_IN_SECTION,
                           .section = (uint32_t)reader->dump.runs.count - 1,
                           .value = last_run(reader)->size,
                           .is_function = *name != '.' && !is_stub};
    reader->pending_name = NULL;
    return object_add_symbol(&reader->dump.object, symbol, reader->error);
}

// "R_X86_64_PC32  table-0x4", of a field in the rows so far.
static bool read_relocation(DumpReader *reader, uint64_t address, char *text) {
    if (!reader->is_in_run || address - last_run(reader)->start >= last_run(reader)->size)
        return FAIL(reader->error, ERROR_INPUT,
                    "the relocation is not under its instruction; copy all of the dump");
    last_file(reader)->shows_relocations = true;
    ObjectRelocation relocation = {.section = (uint32_t)reader->dump.runs.count - 1,
                                   .offset = address - last_run(reader)->start};
    const char *type = text + strlen(RELOCATION_PREFIX);
    size_t length = strcspn(type, " \t");
    bool is_modelled = elf_name_relocation(type, length, &relocation);
    char *name = (char *)skip_blanks(type + length);
    name[strcspn(name, " \t")] = '\0';
    char *sign = name + strcspn(name, "+-");
    const char *at = sign + (*sign != '\0');
    uint64_t addend = 0;
    is_modelled &= !*sign || (scan_number(&at, &addend) && !*at);
    relocation.addend = (int64_t)(*sign == '-' ? -addend : addend);
    *sign = '\0';
    return dump_add_reference(&reader->dump, relocation, is_modelled ? name : NULL, reader->error);
}

// objdump -w puts an instruction's relocations at the end of its row.
static bool read_relocations_in_row(DumpReader *reader, char *text) {
    for (char *type; (type = strcasestr(text, ": " RELOCATION_PREFIX));) {
        char *start = type;
        while (start > text && isxdigit((unsigned char)start[-1]))
            start--;
        uint64_t address = UINT64_MAX;
        scan_digits(&(const char *){start}, 16, &address);
        char *name = type + 2 + strcspn(type + 2, " \t");
        name += strspn(name, " \t");
        text = name + strcspn(name, " \t");
        text += *text != '\0';
        *start = '\0';
        if (!read_relocation(reader, address, type + 2))
            return false;
    }
    return true;
}

static bool read_row(DumpReader *reader, uint64_t address, char *text) {
    Dump *dump = &reader->dump;
    if (starts_with_any_case(text, RELOCATION_PREFIX))
        return read_relocation(reader, address, text);
    if (starts_with(text, "R_386_") || starts_with(text, "X86_64_RELOC_") ||
        starts_with(text, "IMAGE_REL_"))
        return FAIL(reader->error, ERROR_INPUT,
                    "only dumps of x86-64 ELF are read; give the object file itself");
    if (!is_byte(text))
        return FAIL(reader->error, ERROR_INPUT,
                    "the line has no instruction bytes; run objdump -d without --no-show-raw-insn");
    if (!reader->pending_name && dump->runs.count == 0)
        reader->pending_name = CODE_DEFAULT_FUNCTION;
    if (!move_to(reader, address) ||
        (reader->pending_name && !add_function(reader, reader->pending_name)))
        return false;
    DumpRow row = {(uint32_t)dump->runs.count - 1, reader->line, last_run(reader)->size, NULL};
    const char *at = text;
    for (uint64_t value = 0; is_byte(at); at = skip_blanks(at), last_run(reader)->size++) {
        scan_digits(&at, 16, &value);
        if (!buffer_append(&dump->bytes, &(uint8_t){(uint8_t)value}, 1))
            return FAIL_OUT_OF_MEMORY(reader->error);
    }
    row.text = at;
    if (!read_relocations_in_row(reader, text + (at - text)))
        return false;
    // A row without text is the rest of a long instruction.
    return !*at || ARRAY_PUSH(&dump->rows, row) || FAIL_OUT_OF_MEMORY(reader->error);
}

// "k.o:     file format elf64-x86-64"
static bool read_file_heading(DumpReader *reader, const char *line, const char *format) {
    if (!strstr(format, "elf64-x86-64") && !strstr(format, "binary"))
        return FAIL(reader->error, ERROR_INPUT,
                    "the %.60s is not x86-64 ELF, whose dumps alone are read; give the object "
                    "file itself",
                    format);
    DumpedFile file = {.lowest = UINT64_MAX, .origin = DUMPED_FROM_FILE};
    if (strstr(format, "binary"))
        file.origin = DUMPED_FROM_BYTES;
    else if (strstr(line, ".o:") || strstr(line, ".o):") || strstr(line, ".ko:"))
        file.origin = DUMPED_FROM_OBJECT;
    return begin_file(reader, file);
}

// "Dump of assembler code for function f:"
static bool read_gdb_heading(DumpReader *reader, char *rest) {
    const char *name = rest;
    char *colon = strrchr(rest, ':');
    if (colon && scan_text(&name, "for function ")) {
        *colon = '\0';
        reader->pending_name = name;
    }
    return begin_file(reader, (DumpedFile){.lowest = UINT64_MAX, .origin = DUMPED_BY_DEBUGGER});
}

// Lines of other kinds are source text and remarks. Were one code, the addresses would show a gap.
static bool read_line(DumpReader *reader, char *line) {
    const char *at = skip_blanks(line);
    const char *format = strstr(line, "file format ");
    uint64_t address = 0;
    if (format)
        return read_file_heading(reader, line, format);
    if (starts_with(at, GDB_HEADING))
        return read_gdb_heading(reader, line + (at - line) + strlen(GDB_HEADING));
    if (scan_row(&(const char *){at}, &address)) {
        scan_row(&at, &address);
        return read_row(reader, address, line + (at - line));
    }
    if (scan_heading(&at, &address)) {
        *strrchr(line, '>') = '\0';
        char *version = strstr(line, "@@");
        if (version)
            *version = '\0';
        return move_to(reader, address) && add_function(reader, at);
    }
    reader->is_in_run &= !scan_text(&at, "Disassembly of section");
    return true;
}

bool disassembly_read(char *text, Image *image, Error *error) {
    DumpReader reader = {.error = error};
    bool done = begin_file(&reader, (DumpedFile){.lowest = UINT64_MAX});
    for (char *line; done && (line = take_line(&text));) {
        reader.line++;
        done = read_line(&reader, line);
    }
    if (done &&
        (reader.dump.runs.count == 0 || last_run(&reader)->size == 0 || reader.pending_name))
        done = FAIL(error, ERROR_INPUT, "the dump ends before its code; copy all of it");
    if (!done)
        error_locate(error, "%s:%u", image->path, reader.line);
    done = done && dump_link(&reader.dump, image, error);
    dump_free(&reader.dump);
    return done;
}
