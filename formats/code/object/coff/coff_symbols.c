// Classifies COFF symbols, and finds the names that their sources gave them.
#include "formats/code/object/coff/coff.h"

#include "support/text.h"

#include <stdio.h>

#define IMPORT_PREFIX "__imp_"

enum { CLASS_EXTERNAL = 2, CLASS_STATIC = 3, CLASS_LABEL = 6, CLASS_WEAK = 105 };
enum { NUMBER_UNDEFINED = 0, NUMBER_ABSOLUTE = -1, TYPE_FUNCTION = 0x20 };
enum { PICK_ONLY = 1, PICK_ANY, PICK_SAME_SIZE, PICK_EXACT, PICK_WITH_OTHER };

typedef struct {
    const uint8_t *name, *extra; // `extra` is the first auxiliary record, or NULL
    uint32_t value;
    int32_t section; // from 1
    unsigned type, class, extra_count;
} CoffSymbol;

static CoffSymbol symbol_at(const CoffReader *reader, uint32_t index) {
    size_t size = 16 + reader->number_size;
    const uint8_t *entry = reader->symbols + index * size, *rest = entry + size - 4;
    uint32_t section = coff_number(entry + 12, reader->number_size);
    return (CoffSymbol){.name = entry,
                        .extra =
                            rest[3] > 0 && index + 1 < reader->symbol_count ? entry + size : NULL,
                        .value = coff_number(entry + 8, 4),
                        .section = reader->number_size == 2 && section >= 0xFF00 ? (int16_t)section
                                                                                 : (int32_t)section,
                        .type = coff_number(rest, 2),
                        .class = rest[2],
                        .extra_count = rest[3]};
}

// "f@@16" is vectorcall, and on i386 "_f" is cdecl, "_f@8" stdcall and "@f@8" fastcall.
static bool undecorate(CoffReader *reader, const char *name, ObjectSymbol *symbol) {
    bool is_i386 = reader->object->target.bits == 32;
    const char *mark = strrchr(name, '@');
    bool has_size =
        mark && mark > name && *name != '?' && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")];
    if (has_size && mark[-1] == '@') {
        symbol->decoration = CALL_VECTORCALL;
        mark--;
    } else if (is_i386 && (*name == '_' || (has_size && *name == '@'))) {
        if (has_size)
            symbol->decoration = *name == '_' ? CALL_STDCALL : CALL_FASTCALL;
        name++;
    }
    symbol->source_name =
        symbol->decoration == CALL_C
            ? name
            : object_text(reader->object, reader->error, "%.*s", (int)(mark - name), name);
    return symbol->source_name;
}

// A constant such as __xmm@0f0e... is named by its bytes, so every copy is the same. So is every
// copy of the pointer that MinGW names .refptr.NAME.
static bool is_named_by_content(const ObjectSymbol *symbol, const ObjectSection *section) {
    if (starts_with(symbol->name, ".refptr."))
        return true;
    const char *digits = strchr(symbol->name, '@');
    if (!digits || !starts_with(symbol->name, "__") || !section->bytes || symbol->value != 0 ||
        strlen(++digits) != 2 * section->size)
        return false;
    for (uint64_t i = 0; i < section->size; i++) {
        char pair[3];
        snprintf(pair, sizeof pair, "%02x", section->bytes[section->size - 1 - i]);
        if (strncasecmp(digits + 2 * i, pair, 2) != 0)
            return false;
    }
    return true;
}

static SymbolBinding binding_of(const CoffReader *reader, const uint8_t *picks,
                                const ObjectSymbol *symbol) {
    const uint8_t *header = reader->sections + (size_t)symbol->section * COFF_SECTION_SIZE;
    unsigned pick = picks[symbol->section];
    if (!symbol->is_global || !(coff_number(header + COFF_SECTION_FLAGS, 4) & COFF_COMDAT) ||
        pick == PICK_ONLY || pick == PICK_EXACT ||
        is_named_by_content(symbol, &reader->object->sections.items[symbol->section]))
        return BINDING_FIXED;
    return pick == PICK_ANY || pick == PICK_SAME_SIZE || pick == PICK_WITH_OTHER
               ? BINDING_ONE_OF_COPIES
               : BINDING_WEAK;
}

// `picks` has how the linker chooses among the copies of each section.
static void place(const CoffReader *reader, CoffSymbol entry, uint8_t *picks,
                  ObjectSymbol *symbol) {
    bool is_weak = entry.class == CLASS_WEAK;
    symbol->is_global = is_weak || entry.class == CLASS_EXTERNAL;
    // A weak symbol names the one that serves if no file defines it.
    if (is_weak && entry.extra && coff_number(entry.extra, 4) < reader->symbol_count)
        entry = symbol_at(reader, coff_number(entry.extra, 4));
    symbol->value = entry.value;
    // The other classes are for debuggers.
    if (entry.class != CLASS_EXTERNAL && entry.class != CLASS_STATIC &&
        entry.class != CLASS_LABEL) {
        symbol->refusal = "the unknown kind of symbol";
    } else if (entry.section > 0 && (uint32_t)entry.section <= reader->section_count) {
        symbol->place = SYMBOL_IN_SECTION;
        symbol->section = (uint32_t)entry.section - 1;
        symbol->is_function = symbol->is_global || entry.type == TYPE_FUNCTION;
        symbol->is_section =
            !symbol->is_function && entry.class == CLASS_STATIC && entry.value == 0 &&
            (entry.extra ||
             strcmp(symbol->name, reader->object->sections.items[symbol->section].name) == 0);
        if (symbol->is_section && entry.extra)
            picks[symbol->section] = entry.extra[14];
        symbol->binding = binding_of(reader, picks, symbol);
    } else if (entry.section == NUMBER_ABSOLUTE && !is_weak) {
        symbol->place = SYMBOL_NUMBER;
    } else if (entry.section != NUMBER_UNDEFINED && entry.section != NUMBER_ABSOLUTE) {
        symbol->refusal = "the unknown kind of symbol";
    }
    if (is_weak)
        symbol->binding = BINDING_WEAK;
    // Only the weak symbol's own name is the source's.
    symbol->is_function &= !starts_with(symbol->name, ".weak.");
}

static bool read_symbol(CoffReader *reader, CoffSymbol entry, uint8_t *picks) {
    ObjectSymbol symbol = {0};
    if (coff_number(entry.name, 4) != 0)
        symbol.name = object_text(reader->object, reader->error, "%.8s", (const char *)entry.name);
    else if (!(symbol.name = coff_long_name(reader, coff_number(entry.name + 4, 4))))
        symbol.name = "";
    if (!symbol.name || !object_add_symbol(reader->object, symbol, reader->error))
        return false;
    place(reader, entry, picks, &symbol);
    symbol.is_slot = symbol.place == SYMBOL_UNDEFINED && starts_with(symbol.name, IMPORT_PREFIX);
    bool done =
        undecorate(reader, symbol.name + (symbol.is_slot ? strlen(IMPORT_PREFIX) : 0), &symbol);
    reader->object->symbols.items[reader->object->symbols.count - 1] = symbol;
    return done;
}

bool coff_read_symbols(CoffReader *reader) {
    uint8_t *picks = calloc((size_t)reader->section_count + 1, 1);
    bool done = picks || FAIL_OUT_OF_MEMORY(reader->error);
    for (uint32_t i = 0, extra = 0; done && i < reader->symbol_count; i++) {
        if (extra > 0) {
            extra--;
            ObjectSymbol none = {.name = "", .refusal = "an auxiliary record"};
            done = object_add_symbol(reader->object, none, reader->error);
        } else {
            extra = symbol_at(reader, i).extra_count;
            done = read_symbol(reader, symbol_at(reader, i), picks);
        }
    }
    free(picks);
    // Offsets into the image count from this.
    return done &&
           object_add_symbol(reader->object, (ObjectSymbol){.name = "__ImageBase"}, reader->error);
}
