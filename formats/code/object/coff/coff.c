// Reads a COFF object's header, sections and relocations.
#include "formats/code/object/coff/coff.h"

#include "formats/text/scan.h"

#define BIG_OBJECT_CLASS "\xC7\xA1\xBA\xD1\xEE\xBA\xA9\x4B\xAF\x20\xFA\xF6\x6A\xA4\xDC\xB8"

enum {
    MACHINE_I386 = 0x014C,
    MACHINE_X86_64 = 0x8664,
    MACHINE_ARM64 = 0xAA64,
    HEADER_SIZE = 20,
    BIG_HEADER_SIZE = 56,
    RELOCATION_SIZE = 10,
    DEFAULT_ALIGNMENT = 16,
};

#define FLAG_ZEROS 0x00000080U
#define FLAG_ALIGNMENT 0x00F00000U
#define FLAG_MANY_RELOCATIONS 0x01000000U
#define FLAG_EXECUTE 0x20000000U
#define FLAG_READ 0x40000000U
#define FLAG_WRITE 0x80000000U
// Whether it holds code or data, which the permissions say too, and whether it is padded or paged.
#define FLAGS_HARMLESS 0x0C000068U
#define FLAGS_MODELLED                                                                             \
    (FLAG_ZEROS | COFF_COMDAT | FLAG_ALIGNMENT | FLAG_MANY_RELOCATIONS | FLAG_EXECUTE |            \
     FLAG_READ | FLAG_WRITE)

typedef enum { COFF_UNKNOWN, COFF_NOTHING, COFF_ADDRESS, COFF_IN_IMAGE, COFF_RELATIVE } CoffMeaning;

typedef struct {
    CoffMeaning meaning;
    uint8_t size;
    uint8_t bias; // a relative field counts from so many bytes past its start
} CoffRelocationType;

// The unknown ones are section numbers and offsets, for debuggers and thread-local variables.
static const CoffRelocationType x86_64_types[] = {
    {COFF_NOTHING, 0, 0},  {COFF_ADDRESS, 8, 0},  {COFF_ADDRESS, 4, 0},  {COFF_IN_IMAGE, 4, 0},
    {COFF_RELATIVE, 4, 4}, {COFF_RELATIVE, 4, 5}, {COFF_RELATIVE, 4, 6}, {COFF_RELATIVE, 4, 7},
    {COFF_RELATIVE, 4, 8}, {COFF_RELATIVE, 4, 9},
};
static const CoffRelocationType i386_types[] = {
    [0x00] = {COFF_NOTHING, 0, 0},
    [0x06] = {COFF_ADDRESS, 4, 0},
    [0x07] = {COFF_IN_IMAGE, 4, 0},
    [0x14] = {COFF_RELATIVE, 4, 4},
};

static bool is_big(const uint8_t *bytes, size_t size) {
    return size >= BIG_HEADER_SIZE && coff_number(bytes, 4) == 0xFFFF0000 &&
           memcmp(bytes + 12, BIG_OBJECT_CLASS, 16) == 0;
}

// There is no magic number, but an object has no optional header, and text has no zeros.
bool coff_has_magic(const uint8_t *bytes, size_t size) {
    uint32_t machine = size >= HEADER_SIZE ? coff_number(bytes, 2) : 0;
    return is_big(bytes, size) ||
           ((machine == MACHINE_I386 || machine == MACHINE_X86_64 || machine == MACHINE_ARM64) &&
            coff_number(bytes + 16, 2) == 0);
}

// "/123" and "//base64" are offsets of long names.
static const char *section_name(CoffReader *reader, const uint8_t *header) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *name = object_text(reader->object, reader->error, "%.8s", (const char *)header);
    if (!name || *name != '/')
        return name;
    uint64_t offset = 0;
    for (const char *c = name + 2; name[1] == '/' && *c && strchr(digits, *c); c++)
        offset = 64 * offset + (uint64_t)(strchr(digits, *c) - digits);
    scan_digits(&(const char *){name + 1}, 10, name[1] == '/' ? &(uint64_t){0} : &offset);
    name = coff_long_name(reader, offset);
    return name || FAIL_DAMAGED(reader->error, "COFF", "a section's name") ? name : NULL;
}

static void classify(uint32_t flags, ObjectSection *section) {
    // The part before a $ names the section of the program that this one joins.
    size_t length = strcspn(section->name, "$");
    if (is_listed(section->name, length, ".tls"))
        section->refusal = "the thread-local section";
    else if ((flags & ~(FLAGS_MODELLED | FLAGS_HARMLESS)) ||
             !(flags & (FLAG_READ | FLAG_EXECUTE)) ||
             is_listed(section->name, length, ".idata .didat .pdata .eh_frame .00cfg"))
        section->refusal = "the linker's or loader's section";
    else if ((flags & FLAG_WRITE) || is_listed(section->name, length, ".data .bss"))
        section->kind = SECTION_WRITABLE;
    else
        section->kind = flags & FLAG_EXECUTE ? SECTION_CODE : SECTION_CONSTANT;
    unsigned bits = (flags & FLAG_ALIGNMENT) >> 20;
    section->alignment = bits ? UINT64_C(1) << (bits - 1) : DEFAULT_ALIGNMENT;
}

static bool claim(CoffReader *reader, uint64_t offset, uint64_t size, const char *what) {
    reader->claimed += size;
    return (table_fits(reader->size, offset, size, 1) && reader->claimed <= reader->size) ||
           FAIL_DAMAGED(reader->error, "COFF", what);
}

static bool read_section(CoffReader *reader, const uint8_t *header) {
    uint32_t flags = coff_number(header + COFF_SECTION_FLAGS, 4);
    uint32_t offset = coff_number(header + 20, 4);
    ObjectSection section = {.name = section_name(reader, header),
                             .size = coff_number(header + 16, 4)};
    if (!section.name)
        return false;
    classify(flags, &section);
    if (coff_number(header + 12, 4) != 0)
        section.refusal = "the section with a preset address";
    if (!section.refusal && !(flags & FLAG_ZEROS) && offset != 0 && section.size > 0) {
        if (!claim(reader, offset, section.size, "a section's content"))
            return false;
        section.bytes = reader->bytes + offset;
    }
    return object_add_section(reader->object, section, reader->error);
}

static bool read_relocation(CoffReader *reader, uint32_t section, const uint8_t *entry) {
    Object *object = reader->object;
    bool is_i386 = object->target.bits == 32;
    uint32_t number = coff_number(entry + 8, 2);
    CoffRelocationType type = {COFF_UNKNOWN, 0, 0};
    if (number < (is_i386 ? LENGTH(i386_types) : LENGTH(x86_64_types)))
        type = (is_i386 ? i386_types : x86_64_types)[number];
    ObjectRelocation relocation = {.section = section,
                                   .offset = coff_number(entry, 4),
                                   .size = type.meaning == COFF_UNKNOWN ? 4 : type.size,
                                   .symbol = coff_number(entry + 4, 4),
                                   .origin_symbol = reader->symbol_count,
                                   .origin = type.meaning == COFF_RELATIVE   ? FROM_FIELD
                                             : type.meaning == COFF_IN_IMAGE ? FROM_SYMBOL
                                                                             : FROM_ZERO};
    if (type.meaning == COFF_NOTHING)
        return true;
    if (type.meaning == COFF_UNKNOWN) {
        relocation.refusal = object_text(object, reader->error, "a relocation of type %u", number);
        return relocation.refusal && object_add_relocation(object, relocation, reader->error);
    }
    if (relocation.symbol >= reader->symbol_count ||
        !object_field(object, &relocation, &relocation.addend))
        return FAIL_DAMAGED(reader->error, "COFF", "a relocation");
    relocation.addend -= type.bias;
    if (object->symbols.items[relocation.symbol].is_slot)
        relocation.target = TO_SLOT;
    return object_add_relocation(object, relocation, reader->error);
}

static bool read_relocations(CoffReader *reader, uint32_t section) {
    const uint8_t *header = reader->sections + (size_t)section * COFF_SECTION_SIZE;
    uint64_t offset = coff_number(header + 24, 4), count = coff_number(header + 32, 2), first = 0;
    if (reader->object->sections.items[section].refusal || count == 0)
        return true;
    // A count too large for the header stands in the first entry.
    if ((coff_number(header + COFF_SECTION_FLAGS, 4) & FLAG_MANY_RELOCATIONS) &&
        count == UINT16_MAX && table_fits(reader->size, offset, 1, RELOCATION_SIZE)) {
        count = coff_number(reader->bytes + offset, 4);
        first = 1;
    }
    bool done = claim(reader, offset, count * RELOCATION_SIZE, "its relocations");
    for (uint64_t i = first; done && i < count; i++)
        done = read_relocation(reader, section, reader->bytes + offset + i * RELOCATION_SIZE);
    return done;
}

static bool read_header(CoffReader *reader) {
    const uint8_t *bytes = reader->bytes;
    bool big = is_big(bytes, reader->size);
    uint32_t machine = coff_number(bytes + (big ? 6 : 0), 2);
    if (machine != MACHINE_I386 && machine != MACHINE_X86_64)
        return FAIL(reader->error, ERROR_INPUT,
                    "the COFF file is not for x86; compile with --target=x86_64-windows-msvc");
    reader->object->target =
        (Target){.bits = machine == MACHINE_I386 ? 32 : 64, .system = SYSTEM_WINDOWS};
    reader->number_size = big ? 4 : 2;
    reader->section_count = big ? coff_number(bytes + 44, 4) : coff_number(bytes + 2, 2);
    reader->symbol_count = coff_number(bytes + (big ? 52 : 12), 4);
    uint64_t sections = big ? BIG_HEADER_SIZE : HEADER_SIZE;
    uint64_t symbols = coff_number(bytes + (big ? 48 : 8), 4);
    uint64_t names = symbols + (uint64_t)reader->symbol_count * (16 + reader->number_size);
    if (!table_fits(reader->size, sections, reader->section_count, COFF_SECTION_SIZE) ||
        names > reader->size)
        return FAIL_DAMAGED(reader->error, "COFF", "its tables");
    reader->sections = bytes + sections;
    reader->symbols = bytes + symbols;
    reader->names = (const char *)bytes + names;
    if (symbols != 0 && table_fits(reader->size, names, 1, 4))
        reader->names_size = coff_number(bytes + names, 4);
    return (table_fits(reader->size, names, reader->names_size, 1) &&
            (reader->names_size <= 4 || reader->names[reader->names_size - 1] == '\0')) ||
           FAIL_DAMAGED(reader->error, "COFF", "its names");
}

bool coff_read(const uint8_t *bytes, size_t size, Object *object, Error *error) {
    CoffReader reader = {.bytes = bytes, .size = size, .object = object, .error = error};
    bool done = read_header(&reader);
    for (size_t i = 0; done && i < reader.section_count; i++)
        done = read_section(&reader, reader.sections + i * COFF_SECTION_SIZE);
    done = done && coff_read_symbols(&reader);
    for (uint32_t i = 0; done && i < reader.section_count; i++)
        done = read_relocations(&reader, i);
    return done;
}
