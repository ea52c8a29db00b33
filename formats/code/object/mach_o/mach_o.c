// Reads a Mach-O object's load commands, sections and symbols.
#include "formats/code/object/mach_o/mach_o.h"

#include <string.h>

#define MAGIC_64 0xFEEDFACFU
#define MAGIC_32 0xFEEDFACEU
#define MAGIC_UNIVERSAL 0xBEBAFECAU

typedef struct {
    uint32_t magic, cpu, subtype, type, command_count, command_bytes, flags, reserved;
} MachOHeader;

typedef struct {
    uint32_t command, size;
    char name[16];
    uint64_t address, memory_size, offset, file_size;
    uint32_t most_protection, protection, section_count, flags;
} MachOSegment;

typedef struct {
    uint32_t command, size;
    char name[16];
    uint32_t address, memory_size, offset, file_size;
    uint32_t most_protection, protection, section_count, flags;
} MachOSegment32;

typedef struct {
    char name[16], segment[16];
    uint32_t address, size;
    uint32_t offset, alignment_bits, relocation_offset, relocation_count, flags, reserved[2];
} MachOSection32;

typedef struct {
    uint32_t command, size, unread[12], indirect_offset, indirect_count;
} MachOSymbolOrder;

typedef struct {
    uint32_t command, size, offset, count, names_offset, names_size;
} MachOSymbolTable;

typedef struct {
    uint32_t name;
    uint8_t type, section;
    uint16_t description;
    uint64_t value;
} MachOSymbol;

enum {
    CPU_I386 = 7,
    CPU_X86_64 = 0x01000007,
    FILE_OBJECT = 1,
    HAS_ATOMS = 0x2000,
    COMMAND_SYMBOLS = 0x2,
    COMMAND_SYMBOL_ORDER = 0xB,
    COMMAND_SEGMENT_32 = 0x1,
    COMMAND_SEGMENT = 0x19,
    MACH_O_SECTION_LIMIT = 255,
};

static const uint32_t harmless_commands[] = {
    0x1B, 0x2A,             // a UUID, the source's version
    0x24, 0x25, 0x2F, 0x30, // the oldest system that will do
    0x32,                   // the same, and the tools' versions
    0x29,                   // which bytes among the code are data, for disassemblers
    0x2D,                   // libraries to link with
};

enum { // the low byte of a section's flags
    TYPE_REGULAR = 0x0,
    TYPE_ZEROS = 0x1,
    TYPE_STRINGS = 0x2,
    TYPE_LITERALS_4 = 0x3,
    TYPE_LITERALS_8 = 0x4,
    TYPE_COALESCED = 0xB,
    TYPE_LITERALS_16 = 0xE,
};

#define ATTRIBUTES_CODE 0x80000400U
// These are about stripping, an archive's index, and whether there are relocations.
#define ATTRIBUTES_HARMLESS 0x78000300U

enum { // of a symbol's type and description
    IS_EXTERNAL = 0x01,
    PLACE_BITS = 0x0E,
    PLACE_UNDEFINED = 0x00,
    PLACE_ABSOLUTE = 0x02,
    PLACE_SECTION = 0x0E,
    DEBUG_BITS = 0xE0,
    WEAK_REFERENCE = 0x0040,
    WEAK_DEFINITION = 0x0080,
    IS_RESOLVER = 0x0100,
    IS_ALTERNATE_ENTRY = 0x0200,
    // How it is referred to, that it is not to be stripped, and that it is cold.
    DESCRIPTION_HARMLESS = 0x0437,
};

bool mach_o_has_magic(const uint8_t *bytes, size_t size) {
    uint32_t magic = 0;
    if (size >= sizeof magic)
        memcpy(&magic, bytes, sizeof magic);
    return magic == MAGIC_64 || magic == MAGIC_32 || magic == MAGIC_UNIVERSAL;
}

static bool fetch(const MachOReader *reader, uint64_t offset, void *entry, size_t size) {
    if (!table_fits(reader->size, offset, 1, size))
        return FAIL_DAMAGED(reader->error, "Mach-O", "a header or table");
    memcpy(entry, reader->bytes + offset, size);
    return true;
}

static bool is_named(const char field[16], const char *name) {
    return strncmp(field, name, 16) == 0;
}

static void classify(const MachOReader *reader, const MachOSection *header,
                     ObjectSection *section) {
    unsigned type = header->flags & 0xFF;
    bool has_pointers = reader->is_32_bit && type == MACH_O_POINTERS;
    section->cutting = reader->has_atoms ? CUT_AT_SYMBOLS : CUT_NOWHERE;
    section->entry_size = type == TYPE_LITERALS_4 || has_pointers ? 4
                          : type == TYPE_LITERALS_8               ? 8
                          : type == TYPE_LITERALS_16              ? 16
                                                                  : 1;
    if (type == TYPE_STRINGS || section->entry_size > 1)
        section->cutting = type == TYPE_STRINGS ? CUT_AFTER_STRINGS : CUT_AT_ENTRIES;
    else if (type != TYPE_REGULAR && type != TYPE_ZEROS && type != TYPE_COALESCED)
        section->refusal = "the thread-local or loader's section";
    if (header->flags & ~(ATTRIBUTES_CODE | ATTRIBUTES_HARMLESS | 0xFF) ||
        is_named(header->segment, "__LD") || is_named(header->name, "__eh_frame"))
        section->refusal = "the linker's or debugger's section";
    // The linker moves __DATA,__const to a segment that only the loader writes to.
    if (is_named(header->segment, "__TEXT"))
        section->kind = header->flags & ATTRIBUTES_CODE || is_named(header->name, "__text")
                            ? SECTION_CODE
                            : SECTION_CONSTANT;
    else if (has_pointers || is_named(header->segment, "__DATA_CONST") ||
             (is_named(header->segment, "__DATA") && is_named(header->name, "__const")))
        section->kind = SECTION_CONSTANT;
    else
        section->kind = SECTION_WRITABLE;
}

static bool fetch_section(const MachOReader *reader, uint64_t segment, uint64_t index,
                          MachOSection *header) {
    if (!reader->is_32_bit)
        return fetch(reader, segment + sizeof(MachOSegment) + index * sizeof *header, header,
                     sizeof *header);
    MachOSection32 narrow;
    if (!fetch(reader, segment + sizeof(MachOSegment32) + index * sizeof narrow, &narrow,
               sizeof narrow))
        return false;
    *header = (MachOSection){.address = narrow.address, .size = narrow.size};
    memcpy(header, &narrow, offsetof(MachOSection32, address));
    memcpy((char *)header + offsetof(MachOSection, offset),
           (const char *)&narrow + offsetof(MachOSection32, offset),
           sizeof narrow - offsetof(MachOSection32, offset));
    return true;
}

static bool read_section(MachOReader *reader, uint64_t segment, uint64_t index) {
    MachOSection header;
    if (!fetch_section(reader, segment, index, &header))
        return false;
    ObjectSection section = {.size = header.size};
    section.name =
        object_text(reader->object, reader->error, "%.16s,%.16s", header.segment, header.name);
    if (!section.name)
        return false;
    classify(reader, &header, &section);
    bool has_content = !section.refusal && (header.flags & 0xFF) != TYPE_ZEROS && header.size > 0;
    reader->claimed += (has_content ? header.size : 0) + 8 * (uint64_t)header.relocation_count;
    if (header.alignment_bits >= 32 || reader->sections.count == MACH_O_SECTION_LIMIT ||
        reader->claimed > reader->size ||
        (has_content && !table_fits(reader->size, header.offset, header.size, 1)))
        return FAIL_DAMAGED(reader->error, "Mach-O", "a section");
    section.alignment = UINT64_C(1) << header.alignment_bits;
    section.bytes = has_content ? reader->bytes + header.offset : NULL;
    return (ARRAY_PUSH(&reader->sections, header) || FAIL_OUT_OF_MEMORY(reader->error)) &&
           object_add_section(reader->object, section, reader->error);
}

static bool read_segment(MachOReader *reader, uint64_t offset) {
    uint32_t count = 0;
    bool done = fetch(reader,
                      offset + (reader->is_32_bit ? offsetof(MachOSegment32, section_count)
                                                  : offsetof(MachOSegment, section_count)),
                      &count, sizeof count);
    for (uint64_t i = 0; done && i < count; i++)
        done = read_section(reader, offset, i);
    return done;
}

static bool read_symbol_order(MachOReader *reader, uint64_t offset) {
    MachOSymbolOrder order;
    if (!fetch(reader, offset, &order, sizeof order))
        return false;
    reader->indirect_offset = order.indirect_offset;
    reader->indirect_count = order.indirect_count;
    return true;
}

static ObjectSymbol describe(const MachOReader *reader, MachOSymbol entry, const char *name) {
    ObjectSymbol symbol = {.name = name,
                           .source_name = name + (*name == '_'),
                           .value = entry.value,
                           .is_global = entry.type & IS_EXTERNAL};
    unsigned place = entry.type & PLACE_BITS, weak = WEAK_DEFINITION | WEAK_REFERENCE;
    // A definition with both marks is one that the linker may hide, as an inline function's is.
    if (symbol.is_global && (entry.description & weak))
        symbol.binding = (entry.description & weak) == weak && place == PLACE_SECTION
                             ? BINDING_ONE_OF_COPIES
                             : BINDING_WEAK;
    if (entry.type & DEBUG_BITS) {
        symbol = (ObjectSymbol){.name = "", .refusal = "a debugger's symbol"};
    } else if (place == PLACE_SECTION && entry.section - 1U < reader->sections.count) {
        symbol.place = SYMBOL_IN_SECTION;
        symbol.section = entry.section - 1U;
        symbol.value -= reader->sections.items[symbol.section].address;
        symbol.is_indirect = entry.description & IS_RESOLVER;
        symbol.is_inner = (entry.description & IS_ALTERNATE_ENTRY) || *name == 'L';
        // There are no types, but only what a source names has an underscore.
        symbol.is_function = symbol.is_global || *name == '_';
        if (entry.description & ~(weak | IS_RESOLVER | IS_ALTERNATE_ENTRY | DESCRIPTION_HARMLESS))
            symbol.refusal = "the unknown kind of symbol";
    } else if (place == PLACE_ABSOLUTE) {
        symbol.place = SYMBOL_NUMBER;
    } else if (place != PLACE_UNDEFINED) {
        symbol.refusal = "the alias or unknown kind of symbol";
    }
    return symbol;
}

static bool read_symbols(MachOReader *reader, MachOSymbolTable table) {
    if (!table_fits(reader->size, table.names_offset, table.names_size, 1) ||
        (table.names_size > 0 && reader->bytes[(size_t)table.names_offset + table.names_size - 1]))
        return FAIL_DAMAGED(reader->error, "Mach-O", "its names");
    reader->symbol_count = table.count;
    for (uint64_t i = 0; i < table.count; i++) {
        MachOSymbol entry = {0};
        size_t size = sizeof entry - (reader->is_32_bit ? 4 : 0); // the value is half as wide
        if (!fetch(reader, table.offset + i * size, &entry, size))
            return false;
        const char *name = entry.name > 0 && entry.name < table.names_size
                               ? (const char *)reader->bytes + table.names_offset + entry.name
                               : "";
        if (!object_add_symbol(reader->object, describe(reader, entry, name), reader->error))
            return false;
    }
    for (uint32_t i = 0; i < reader->sections.count; i++) {
        ObjectSymbol whole = {
            .name = "", .place = SYMBOL_IN_SECTION, .section = i, .is_section = true};
        if (!object_add_symbol(reader->object, whole, reader->error))
            return false;
    }
    return true;
}

static bool check_header(const MachOHeader *header, Error *error) {
    if (header->magic == MAGIC_UNIVERSAL)
        return FAIL(error, ERROR_INPUT,
                    "this is a universal Mach-O file; take one part with lipo -thin x86_64");
    if (header->cpu != (header->magic == MAGIC_64 ? CPU_X86_64 : CPU_I386))
        return FAIL(error, ERROR_INPUT,
                    "the Mach-O file is not for x86; compile with --target=x86_64-apple-macos");
    return header->type == FILE_OBJECT ||
           FAIL(error, ERROR_INPUT,
                "the Mach-O file is linked, but only objects are read; give the .o or .a file");
}

static bool check_harmless(uint32_t command, Error *error) {
    for (size_t i = 0; i < LENGTH(harmless_commands); i++)
        if (harmless_commands[i] == command)
            return true;
    return FAIL(error, ERROR_INPUT,
                "the Mach-O file has the load command 0x%x, which is not known; give its assembly",
                command);
}

static bool read_commands(MachOReader *reader, const MachOHeader *header) {
    MachOSymbolTable table = {0};
    uint64_t offset = sizeof *header - (reader->is_32_bit ? sizeof header->reserved : 0);
    uint32_t segment = reader->is_32_bit ? COMMAND_SEGMENT_32 : COMMAND_SEGMENT;
    for (uint32_t i = 0; i < header->command_count; i++) {
        struct {
            uint32_t kind, size;
        } command;
        if (!fetch(reader, offset, &command, sizeof command))
            return false;
        if (command.size < sizeof command || (command.kind == COMMAND_SYMBOLS && table.command))
            return FAIL_DAMAGED(reader->error, "Mach-O", "a load command");
        if (!(command.kind == segment                ? read_segment(reader, offset)
              : command.kind == COMMAND_SYMBOL_ORDER ? read_symbol_order(reader, offset)
              : command.kind == COMMAND_SYMBOLS      ? fetch(reader, offset, &table, sizeof table)
                                                     : check_harmless(command.kind, reader->error)))
            return false;
        offset += command.size;
    }
    return read_symbols(reader, table);
}

bool mach_o_read(const uint8_t *bytes, size_t size, Object *object, Error *error) {
    MachOReader reader = {.bytes = bytes, .size = size, .object = object, .error = error};
    MachOHeader header;
    if (!fetch(&reader, 0, &header, sizeof header) || !check_header(&header, error))
        return false;
    reader.is_32_bit = header.magic == MAGIC_32;
    object->target = (Target){.bits = reader.is_32_bit ? 32 : 64, .system = SYSTEM_DARWIN};
    reader.has_atoms = header.flags & HAS_ATOMS;
    bool done = read_commands(&reader, &header);
    for (uint32_t i = 0; done && i < reader.sections.count; i++)
        done = object->sections.items[i].refusal || mach_o_read_relocations(&reader, i);
    free(reader.sections.items);
    return done;
}
