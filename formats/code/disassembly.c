// Reads the text that `objdump -d` prints. The bytes count, and the mnemonics only name lines.
#include "formats/code/disassembly.h"

#include "formats/code/code.h"
#include "formats/code/object/layout.h"
#include "formats/text/scan.h"
#include "semantics/x86/instruction.h"
#include "support/buffer.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

// A run is lines at consecutive addresses, and becomes a section. Until then, the addresses of its
// lines and symbols are offsets into it.
typedef struct {
    Image *image;
    Error *error;
    unsigned line;
    uint64_t start; // the run's address, as printed
    Buffer bytes;
    size_t first_line, first_symbol;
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

static bool end_run(DumpReader *reader) {
    Image *image = reader->image;
    if (reader->bytes.size == 0)
        return true;
    // An object's dump does not show how its sections are aligned, and code does not depend on it.
    Section section = {.name = ".text", .kind = SECTION_CODE, .size = reader->bytes.size};
    section.bytes = (uint8_t *)reader->bytes.data;
    section.alignment = layout_alignment_of(reader->start);
    if (!layout_add(image, &section, reader->error))
        return false;
    for (; reader->first_line < image->lines.count; reader->first_line++)
        image->lines.items[reader->first_line].address += section.address;
    for (; reader->first_symbol < image->symbols.count; reader->first_symbol++) {
        Symbol *symbol = &image->symbols.items[reader->first_symbol];
        symbol->size = section.size - symbol->address;
        symbol->address += section.address;
    }
    reader->bytes.size = 0;
    return true;
}

static bool move_to(DumpReader *reader, uint64_t address) {
    if (reader->bytes.size > 0 && address == reader->start + reader->bytes.size)
        return true;
    bool ended = end_run(reader);
    reader->start = address;
    return ended;
}

static bool add_function(DumpReader *reader, const char *name) {
    Symbol symbol = {.name = (char *)name, .address = reader->bytes.size};
    symbol.is_function = *name != '.' && !strstr(name, "@plt");
    return image_add_symbol(reader->image, &symbol) || FAIL_OUT_OF_MEMORY(reader->error);
}

static bool read_row(DumpReader *reader, uint64_t address, const char *at) {
    Image *image = reader->image;
    if (starts_with_any_case(at, "R_X86_64_"))
        return true;
    if (!is_byte(at))
        return FAIL(reader->error, ERROR_INPUT,
                    "the line has no instruction bytes; run objdump -d without --no-show-raw-insn");
    if (!move_to(reader, address) ||
        (image->symbols.count == 0 && !add_function(reader, CODE_DEFAULT_FUNCTION)))
        return false;
    SourceLine line = {.address = reader->bytes.size, .line = reader->line};
    for (uint64_t value = 0; is_byte(at); at = skip_blanks(at)) {
        scan_digits(&at, 16, &value);
        if (!buffer_append(&reader->bytes, &(uint8_t){(uint8_t)value}, 1))
            return FAIL_OUT_OF_MEMORY(reader->error);
    }
    size_t length = strcspn(at, "#");
    while (length > 0 && isspace((unsigned char)at[length - 1]))
        length--;
    if (length == 0) // the rest of a long instruction
        return true;
    line.text = strndup(at, length);
    if (line.text && ARRAY_PUSH(&image->lines, line))
        return true;
    free(line.text);
    return FAIL_OUT_OF_MEMORY(reader->error);
}

static bool read_line(DumpReader *reader, char *line) {
    const char *at = skip_blanks(line);
    const char *format = strstr(line, "file format ");
    uint64_t address = 0;
    if (format && !strstr(format, "elf64-x86-64") && !strstr(format, "binary"))
        return FAIL(reader->error, ERROR_INPUT,
                    "the %.60s is not x86-64 ELF, the only one modelled; compile with "
                    "--target=x86_64-linux-gnu",
                    format);
    if (scan_row(&(const char *){at}, &address)) {
        scan_row(&at, &address);
        return read_row(reader, address, at);
    }
    if (scan_heading(&at, &address)) {
        *strrchr(line, '>') = '\0';
        char *version = strstr(line, "@@");
        if (version)
            *version = '\0';
        return move_to(reader, address) && add_function(reader, at);
    }
    return !scan_text(&at, "Disassembly of section") || end_run(reader);
}

// The offset of a 32-bit field that refers to something outside the dump, or 0. Before linking,
// such a field is zero, and so seems to refer to the next instruction.
static unsigned missing_field(const Instruction *instruction, const Section *section,
                              bool *is_relative) {
    const ZydisDecodedInstructionRaw *raw = &instruction->decoded.raw;
    uint64_t next = instruction->address + instruction->decoded.length - section->address;
    *is_relative = true;
    if (raw->imm[0].is_relative && raw->imm[0].size == 32 &&
        (raw->imm[0].value.s == 0 || next + raw->imm[0].value.u >= section->size))
        return raw->imm[0].offset;
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || raw->disp.size != 32 ||
            instruction->decoded.mnemonic == ZYDIS_MNEMONIC_NOP)
            continue;
        *is_relative = operand->mem.base == ZYDIS_REGISTER_RIP;
        if (*is_relative ? raw->disp.value == 0 || next + (uint64_t)raw->disp.value >= section->size
                         : operand->mem.base == ZYDIS_REGISTER_NONE &&
                               operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN)
            return raw->disp.offset;
    }
    return 0;
}

// Sets `*patched` if the line's instruction now refers to `missing`.
static bool redirect(Image *image, uint64_t address, uint64_t missing, bool *patched) {
    const Section *section = image_section_at(image, address);
    Instruction instruction;
    Error ignored;
    bool is_relative = false;
    uint8_t *bytes = section->bytes + (address - section->address);
    size_t room = section->address + section->size - address;
    unsigned field = instruction_decode(&instruction, bytes, room, address, &ignored)
                         ? missing_field(&instruction, section, &is_relative)
                         : 0;
    *patched = field != 0;
    if (field == 0)
        return true;
    uint32_t value =
        (uint32_t)(is_relative ? missing - address - instruction.decoded.length : missing);
    memcpy(bytes + field, &value, sizeof value);
    return is_relative || ARRAY_PUSH(&image->pointers, address + field);
}

// Functions that need nothing from outside can still be judged, if there are any.
static bool redirect_missing(Image *image, Error *error) {
    uint64_t missing = 0;
    if (!layout_add_external(image, DISASSEMBLY_MISSING, &missing, error))
        return false;
    const SourceLine *first = NULL;
    bool any_complete = false;
    size_t line = 0;
    for (size_t i = 0; i < image->symbols.count; i++) {
        bool is_complete = true;
        uint64_t end = i + 1 < image->symbols.count ? image->symbols.items[i + 1].address : missing;
        for (; line < image->lines.count && image->lines.items[line].address < end; line++) {
            bool patched = false;
            if (!redirect(image, image->lines.items[line].address, missing, &patched))
                return FAIL_OUT_OF_MEMORY(error);
            first = patched && !first ? &image->lines.items[line] : first;
            is_complete &= !patched;
        }
        any_complete |= is_complete;
    }
    return any_complete || !first ||
           FAIL(error, ERROR_INPUT,
                "%s:%u: '%.200s' refers to a constant or code that objdump -d leaves out; give the "
                "object file itself",
                image->path, first->line, first->text);
}

bool disassembly_read(char *text, Image *image, Error *error) {
    DumpReader reader = {.image = image, .error = error};
    bool done = true;
    for (char *line; done && (line = take_line(&text));) {
        reader.line++;
        done = read_line(&reader, line);
    }
    done = done && end_run(&reader);
    buffer_free(&reader.bytes);
    if (done && (image->sections.count == 0 || reader.first_symbol < image->symbols.count))
        done = FAIL(error, ERROR_INPUT, "the dump ends before its code; copy all of it");
    if (!done)
        error_locate(error, "%s:%u", image->path, reader.line);
    return done && redirect_missing(image, error);
}
