// Classifies ELF symbols by type, binding, visibility and version.
#include "formats/code/object/elf/elf.h"

#include "support/text.h"

enum { LARGE_COMMON = 0xFF02, VERSION_HIDDEN = 0x8000, VERSION_LIMIT = 1024 };

static const char *refusal_of(const ElfReader *reader, const ElfSymbol *symbol, bool is_dynamic) {
    const Elf64_Sym *entry = &symbol->entry;
    unsigned type = ELF64_ST_TYPE(entry->st_info), binding = ELF64_ST_BIND(entry->st_info);
    if (type == STT_TLS)
        return "the thread-local variable";
    if ((type > STT_TLS && type != STT_GNU_IFUNC) ||
        (binding > STB_WEAK && binding != STB_GNU_UNIQUE) ||
        entry->st_other != ELF64_ST_VISIBILITY(entry->st_other) ||
        (!symbol->section && entry->st_shndx != SHN_UNDEF && entry->st_shndx != SHN_ABS &&
         entry->st_shndx != SHN_COMMON && entry->st_shndx != LARGE_COMMON))
        return "the unknown kind of symbol";
    if (is_dynamic && reader->dynamic.is_filter && symbol->section && binding != STB_LOCAL)
        return "the filter library's stand-in";
    return NULL;
}

static SymbolBinding binding_of(const ElfReader *reader, const ElfSymbol *symbol) {
    unsigned binding = ELF64_ST_BIND(symbol->entry.st_info);
    bool is_visible = ELF64_ST_VISIBILITY(symbol->entry.st_other) == STV_DEFAULT;
    if (binding == STB_LOCAL ||
        (reader->object->is_linked && (reader->dynamic.is_executable || !is_visible)))
        return BINDING_FIXED;
    Elf64_Shdr home = elf_section(&reader->file, symbol->section);
    if (binding == STB_GNU_UNIQUE || (home.sh_flags & SHF_GROUP) ||
        starts_with(elf_section_name(&reader->file, &home), ".gnu.linkonce."))
        return BINDING_ONE_OF_COPIES;
    return binding == STB_WEAK ? BINDING_WEAK : is_visible ? BINDING_INTERPOSABLE : BINDING_FIXED;
}

static bool copy_from(const ElfFile *file, const Elf64_Shdr *table, uint64_t offset, void *entry,
                      size_t size) {
    if (table->sh_type == SHT_NULL || !table_fits(table->sh_size, offset, 1, size))
        return false;
    memcpy(entry, file->bytes + table->sh_offset + offset, size);
    return true;
}

// The version tables of the dynamic symbols, which are alike in both classes.
typedef struct {
    Elf64_Shdr numbers, definitions;
} ElfVersions;

// The version's name if the symbol is not the default one of its name, else NULL.
static const char *hidden_version(const ElfFile *file, const ElfVersions *versions, size_t index) {
    Elf64_Half number = 0;
    if (!elf_entry(file, &versions->numbers, index, &number, sizeof number) ||
        !(number & VERSION_HIDDEN))
        return NULL;
    Elf64_Shdr names = elf_section(file, versions->definitions.sh_link);
    Elf64_Verdef definition;
    Elf64_Verdaux name;
    uint64_t offset = 0;
    for (int i = 0; i < VERSION_LIMIT &&
                    copy_from(file, &versions->definitions, offset, &definition, sizeof definition);
         i++, offset += definition.vd_next)
        if (definition.vd_ndx == number - VERSION_HIDDEN &&
            copy_from(file, &versions->definitions, offset + definition.vd_aux, &name, sizeof name))
            return elf_string(file, &names, name.vda_name);
    return "";
}

// A program that names f gets f@@V, the default version. The others stay f@V.
static bool settle_name(ElfReader *reader, const char *hidden, ObjectSymbol *symbol) {
    const char *name = symbol->name, *mark = memchr(name, '@', strnlen(name, OBJECT_NAME_LIMIT));
    Object *object = reader->object;
    if (hidden && symbol->place != SYMBOL_UNDEFINED)
        return (symbol->name = object_text(object, reader->error, "%s@%s", name, hidden)) != NULL;
    if (!mark || !symbol->is_global || (mark[1] != '@' && symbol->place != SYMBOL_UNDEFINED))
        return true;
    const char *plain = object_text(object, reader->error, "%.*s", (int)(mark - name), name);
    *(mark[1] == '@' ? &symbol->name : &symbol->source_name) = plain;
    return plain;
}

static bool read_symbol(ElfReader *reader, const ElfSymbol *source, bool is_dynamic,
                        const char *hidden) {
    const Elf64_Sym *entry = &source->entry;
    unsigned type = ELF64_ST_TYPE(entry->st_info);
    ObjectSymbol symbol = {.name = source->name,
                           .refusal = refusal_of(reader, source, is_dynamic),
                           .value = entry->st_value,
                           .size = entry->st_size,
                           .binding = binding_of(reader, source),
                           .is_global = ELF64_ST_BIND(entry->st_info) != STB_LOCAL,
                           .is_section = type == STT_SECTION,
                           .is_indirect = type == STT_GNU_IFUNC};
    symbol.is_function =
        type == STT_FUNC || symbol.is_indirect || (type == STT_NOTYPE && symbol.is_global);
    // A common symbol is left undefined: it is writable, and any other file may define it.
    if (source->section) {
        symbol.place = SYMBOL_IN_SECTION;
        symbol.section = reader->position[source->section];
        if (reader->object->is_linked)
            symbol.value -= elf_section(&reader->file, source->section).sh_addr;
    } else if (entry->st_shndx == SHN_ABS || (!symbol.is_global && !*symbol.name)) {
        symbol.place = SYMBOL_NUMBER;
    }
    return settle_name(reader, hidden, &symbol) &&
           object_add_symbol(reader->object, symbol, reader->error);
}

static bool read_table(ElfReader *reader, size_t table) {
    const ElfFile *file = &reader->file;
    ElfSymbols symbols = elf_symbols(file, table);
    bool is_dynamic = symbols.table.sh_type == SHT_DYNSYM;
    ElfVersions versions = {0};
    size_t numbers = elf_find_section(file, SHT_GNU_versym);
    size_t definitions = elf_find_section(file, SHT_GNU_verdef);
    if (is_dynamic && numbers)
        versions.numbers = elf_section(file, numbers);
    if (is_dynamic && definitions)
        versions.definitions = elf_section(file, definitions);
    ElfSymbol symbol;
    Object *object = reader->object;
    bool is_linkers = false;
    for (size_t i = 0; table && elf_symbol(file, &symbols, i, &symbol); i++) {
        if (!read_symbol(reader, &symbol, is_dynamic, hidden_version(file, &versions, i)))
            return false;
        // GNU ld lists what it made local under a file without a name. Others keep it hidden.
        if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_FILE)
            is_linkers = !*symbol.name;
        object->symbols.items[object->symbols.count - 1].was_global =
            object->is_linked && (is_linkers || symbol.entry.st_other != STV_DEFAULT);
    }
    return true;
}

bool elf_read_symbols(ElfReader *reader) {
    Object *object = reader->object;
    size_t full_table = elf_find_section(&reader->file, SHT_SYMTAB);
    reader->symbol_table =
        object->is_linked ? elf_find_section(&reader->file, SHT_DYNSYM) : full_table;
    if (!read_table(reader, reader->symbol_table))
        return false;
    reader->symbol_count = object->symbols.count;
    if (object->is_linked && !read_table(reader, full_table))
        return false;
    reader->got_symbol = (uint32_t)object->symbols.count;
    return object_add_symbol(object, (ObjectSymbol){.name = "_GLOBAL_OFFSET_TABLE_"},
                             reader->error);
}
