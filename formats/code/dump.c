// Finds the fields of dumped code that may refer to what the dump lacks, and links it.
#include "formats/code/dump.h"

#include "formats/code/disassembly.h"
#include "formats/code/object/layout.h"
#include "formats/code/object/link.h"
#include "semantics/x86/instruction.h"

#include <string.h>

// No object's code lies this high, and GNU ld starts an executable with fixed addresses here.
enum { EXECUTABLE_BASE = 0x400000, FIELD_BITS = 32 };

void dump_free(Dump *dump) {
    object_free(&dump->object);
    buffer_free(&dump->bytes);
    free(dump->files.items);
    free(dump->runs.items);
    free(dump->rows.items);
}

bool dump_add_reference(Dump *dump, ObjectRelocation relocation, const char *name, Error *error) {
    relocation.size = MAXIMUM(relocation.size, 1);
    relocation.symbol = (uint32_t)dump->object.symbols.count;
    // Sections and local labels are not in the dump, and no other file can define them.
    if (!name || !*name || *name == '.' || *name == '*')
        relocation.refusal = DISASSEMBLY_MISSING;
    else if (!object_add_symbol(&dump->object, (ObjectSymbol){.name = name}, error))
        return false;
    return object_add_relocation(&dump->object, relocation, error);
}

// A dump does not show whether a function that it defines is weak.
static bool refuse_own_symbols(Object *object, Error *error) {
    KeyTable defined = {0};
    bool done = true;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const ObjectSymbol *symbol = &object->symbols.items[i];
        if (symbol->place == SYMBOL_IN_SECTION)
            done &= key_table_add(&defined, symbol->name, strlen(symbol->name), &(uint32_t){0});
    }
    for (size_t i = 0; i < object->relocations.count; i++) {
        ObjectRelocation *relocation = &object->relocations.items[i];
        const char *name =
            relocation->refusal ? NULL : object->symbols.items[relocation->symbol].name;
        if (name && key_table_find(&defined, name, strlen(name), NULL))
            relocation->refusal = DISASSEMBLY_MISSING;
    }
    key_table_free(&defined);
    return done || FAIL_OUT_OF_MEMORY(error);
}

// How a field of zeros is to be taken. Before linking, each field that awaits a symbol is one.
typedef enum { ZEROS_ARE_NUMBERS, ZEROS_ARE_ASSUMED, ZEROS_ARE_SUSPECT } ZeroReading;

static ZeroReading zero_reading(const DumpedFile *file) {
    if (file->shows_relocations || file->origin == DUMPED_FROM_BYTES)
        return ZEROS_ARE_NUMBERS;
    if (file->origin == DUMPED_FROM_OBJECT || file->lowest == 0)
        return ZEROS_ARE_SUSPECT;
    if (file->has_stubs || file->lowest >= EXECUTABLE_BASE)
        return ZEROS_ARE_NUMBERS;
    return file->origin != DUMPED_FROM_UNKNOWN && file->lowest >= LAYOUT_PAGE ? ZEROS_ARE_ASSUMED
                                                                              : ZEROS_ARE_SUSPECT;
}

typedef struct {
    Dump *dump;
    Image *image;
    Error *error;
    size_t listed, next; // how many relocations the dump lists, and the first not yet passed
} FieldSearch;

static bool is_listed_field(FieldSearch *search, uint32_t run, uint64_t offset) {
    const ObjectRelocation *all = search->dump->object.relocations.items;
    while (search->next < search->listed &&
           (all[search->next].section < run ||
            (all[search->next].section == run && all[search->next].offset < offset)))
        search->next++;
    return search->next < search->listed && all[search->next].section == run &&
           all[search->next].offset == offset;
}

// "call 1030 <memcpy@plt>" names what it calls.
static bool stub_name(FieldSearch *search, const DumpRow *row, const char **name) {
    const char *start = strchr(row->text, '<'), *end = start ? strstr(start, "@plt>") : NULL;
    *name = end ? object_text(&search->dump->object, search->error, "%.*s", (int)(end - start - 1),
                              start + 1)
                : NULL;
    return *name || !end;
}

typedef struct {
    unsigned offset, bits;
    uint64_t value;
    bool is_branch, leaves; // it is known to refer to something outside the run
} DumpField;

static bool check_field(FieldSearch *search, const DumpRow *row, DumpField field) {
    Dump *dump = search->dump;
    ZeroReading reading = zero_reading(&dump->files.items[dump->runs.items[row->run].file]);
    if (field.bits < FIELD_BITS || is_listed_field(search, row->run, row->offset + field.offset))
        return true;
    search->image->link_assumed |= field.value == 0 && reading == ZEROS_ARE_ASSUMED;
    if (!field.leaves && (field.value != 0 || reading != ZEROS_ARE_SUSPECT))
        return true;
    const char *name = NULL;
    ObjectRelocation relocation = {.section = row->run,
                                   .offset = row->offset + field.offset,
                                   .size = field.bits / 8,
                                   .origin = FROM_FIELD,
                                   .addend = -(int64_t)field.bits / 8};
    return (!field.is_branch || stub_name(search, row, &name)) &&
           dump_add_reference(dump, relocation, name, search->error);
}

static bool check_row(FieldSearch *search, const DumpRow *row) {
    const Dump *dump = search->dump;
    const DumpRun *run = &dump->runs.items[row->run];
    Instruction instruction;
    Error ignored;
    if (!instruction_decode(&instruction,
                            (const uint8_t *)dump->bytes.data + run->first_byte + row->offset,
                            run->size - row->offset, row->offset, &ignored) ||
        instruction.decoded.mnemonic == ZYDIS_MNEMONIC_NOP)
        return true;
    const ZydisDecodedInstructionRaw *raw = &instruction.decoded.raw;
    uint64_t next = row->offset + instruction.decoded.length;
    DumpField displacement = {raw->disp.offset, raw->disp.size, (uint64_t)raw->disp.value, false,
                              false};
    DumpField immediate = {raw->imm[0].offset, raw->imm[0].size, raw->imm[0].value.u,
                           raw->imm[0].is_relative, false};
    immediate.leaves = immediate.is_branch && next + immediate.value >= run->size;
    bool is_suspect = zero_reading(&dump->files.items[run->file]) == ZEROS_ARE_SUSPECT;
    for (unsigned i = 0; i < instruction.decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction.operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.segment == ZYDIS_REGISTER_FS)
            continue;
        // Other formats than ELF keep an addend in the field, which then seems to stay inside.
        displacement.leaves = operand->mem.base == ZYDIS_REGISTER_RIP
                                  ? is_suspect || next + displacement.value >= run->size
                                  : operand->mem.base == ZYDIS_REGISTER_NONE &&
                                        operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN;
    }
    return check_field(search, row, displacement) && check_field(search, row, immediate);
}

static bool add_sections(Dump *dump, Error *error) {
    for (size_t i = 0; i < dump->runs.count; i++) {
        const DumpRun *run = &dump->runs.items[i];
        // An object's dump does not show how its sections are aligned.
        bool is_placed = dump->files.items[run->file].lowest != 0 ||
                         dump->files.items[run->file].origin == DUMPED_FROM_BYTES;
        ObjectSection section = {.name = ".text",
                                 .kind = SECTION_CODE,
                                 .bytes = (const uint8_t *)dump->bytes.data + run->first_byte,
                                 .size = run->size,
                                 .alignment = is_placed ? layout_alignment_of(run->start) : 1};
        if (!object_add_section(&dump->object, section, error))
            return false;
    }
    return true;
}

static bool add_line(Image *image, const DumpRow *row) {
    size_t length = strcspn(row->text, "#");
    while (length > 0 && strchr(" \t", row->text[length - 1]))
        length--;
    SourceLine line = {image->sections.items[row->run].address + row->offset, row->line,
                       strndup(row->text, length)};
    if (line.text && ARRAY_PUSH(&image->lines, line))
        return true;
    free(line.text);
    return false;
}

// In an executable with fixed addresses, any number in this range may be the address of its data.
// Linkers differ on where they start one.
static bool cover_fixed_addresses(const Dump *dump, Image *image, Error *error) {
    bool is_fixed = false;
    for (size_t i = 0; i < dump->files.count; i++)
        is_fixed |= dump->files.items[i].lowest - LAYOUT_START < LAYOUT_END - LAYOUT_START;
    Section rest = {.name = DISASSEMBLY_MISSING,
                    .kind = SECTION_EXTERNAL,
                    .address = layout_next(image, 1),
                    .alignment = 1,
                    .is_unmodelled = true};
    rest.size = LAYOUT_END - rest.address;
    return !is_fixed || layout_add_fixed(image, &rest, error);
}

static bool lacks_something(const Image *image, const Relocation *relocation) {
    return relocation->target != NO_SECTION &&
           image->sections.items[relocation->target].is_unmodelled;
}

// Functions that need nothing from outside can still be judged, if there are any.
static bool has_whole_function(const Dump *dump, const Image *image, Error *error) {
    const SourceLine *first = NULL;
    bool is_whole = true;
    size_t symbol = 0, heading = 0;
    const ObjectSymbol *symbols = dump->object.symbols.items;
    for (size_t i = 0; i < dump->rows.count; i++) {
        const DumpRow *row = &dump->rows.items[i];
        for (; symbol < dump->object.symbols.count; symbol++) {
            if (symbols[symbol].place != SYMBOL_IN_SECTION)
                continue;
            if (symbols[symbol].section > row->run ||
                (symbols[symbol].section == row->run && symbols[symbol].value > row->offset))
                break;
            if (heading++ > 0 && is_whole)
                return true;
            is_whole = true;
        }
        const SourceLine *line = &image->lines.items[i];
        uint64_t end = i + 1 < dump->rows.count && row[1].run == row->run
                           ? row[1].offset
                           : dump->runs.items[row->run].size;
        const Relocation *relocation = image_relocation_in(image, line->address, end - row->offset);
        if (relocation && lacks_something(image, relocation)) {
            first = first ? first : line;
            is_whole = false;
        }
    }
    return is_whole || !first ||
           FAIL(error, ERROR_INPUT,
                "%s:%u: '%.200s' may refer to a constant or code that objdump -d leaves out; give "
                "the object file itself",
                image->path, first->line, first->text);
}

bool dump_link(Dump *dump, Image *image, Error *error) {
    FieldSearch search = {dump, image, error, dump->object.relocations.count, 0};
    dump->object.target = (Target){.bits = 64};
    image->is_excerpt = true;
    bool done = refuse_own_symbols(&dump->object, error) && add_sections(dump, error);
    for (size_t i = 0; done && i < dump->rows.count; i++)
        done = check_row(&search, &dump->rows.items[i]);
    done = done && link_objects(&dump->object, 1, (Roots){0}, image, error) &&
           cover_fixed_addresses(dump, image, error);
    for (size_t i = 0; done && i < dump->rows.count; i++)
        done = add_line(image, &dump->rows.items[i]) || FAIL_OUT_OF_MEMORY(error);
    if (!done)
        error_locate(error, "%s", image->path);
    return done && has_whole_function(dump, image, error);
}
