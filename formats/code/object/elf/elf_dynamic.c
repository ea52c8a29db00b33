// Classifies the tags of a linked ELF file's dynamic section.
#include "formats/code/object/elf/elf.h"

enum { TAG_RELRSZ = 35, TAG_RELR = 36, TAG_RELRENT = 37, TAG_X86_64_PLT = 0x70000000 };

static const struct {
    uint64_t first, last;
} harmless_tags[] = {
    // Which other modules are loaded, and from where. Their symbols are not looked at.
    {DT_NEEDED, DT_NEEDED},
    {DT_SONAME, DT_RPATH},
    {DT_RUNPATH, DT_RUNPATH},
    {DT_POSFLAG_1, DT_POSFLAG_1},
    {DT_CONFIG, DT_AUDIT},
    // Tables that are read through their sections, and aids to searching them.
    {DT_PLTRELSZ, DT_PLTRELSZ},
    {DT_HASH, DT_SYMTAB},
    {DT_RELASZ, DT_SYMENT},
    {DT_RELSZ, DT_PLTREL},
    {DT_SYMTAB_SHNDX, TAG_RELRSZ},
    {TAG_RELRENT, TAG_RELRENT},
    {DT_GNU_HASH, DT_GNU_HASH},
    {DT_VERSYM, DT_VERSYM},
    {DT_RELACOUNT, DT_RELCOUNT},
    {DT_VERDEF, DT_VERNEEDNUM},
    // Code that runs at the start and the end, which can change only what is writable anyway.
    {DT_INIT, DT_FINI},
    {DT_INIT_ARRAY, DT_FINI_ARRAYSZ},
    {DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ},
    // When and how fast a symbol is bound, not to what.
    {DT_BIND_NOW, DT_BIND_NOW},
    {TAG_X86_64_PLT, TAG_X86_64_PLT + 3},
    // Rules out interposition, which is then assumed needlessly.
    {DT_SYMBOLIC, DT_SYMBOLIC},
    // For debuggers and checkers, and for thread-local variables, which are refused where used.
    {DT_DEBUG, DT_DEBUG},
    {DT_CHECKSUM, DT_CHECKSUM},
    {DT_TLSDESC_PLT, DT_TLSDESC_GOT},
};

static bool is_harmless(uint64_t tag) {
    for (size_t i = 0; i < LENGTH(harmless_tags); i++)
        if (tag >= harmless_tags[i].first && tag <= harmless_tags[i].last)
            return true;
    return false;
}

// The loader goes by the tags, and this reader by the sections, so the two must agree.
static bool is_read_as_section(const ElfFile *file, uint64_t address) {
    for (size_t i = 1; address != 0 && i < file->section_count; i++) {
        Elf64_Shdr section = elf_section(file, i);
        if ((section.sh_flags & SHF_ALLOC) && address - section.sh_addr <= section.sh_size &&
            (section.sh_type == SHT_RELA || section.sh_type == SHT_REL ||
             section.sh_type == SECTION_TYPE_RELR))
            return true;
    }
    return address == 0;
}

static void read_tag(ElfReader *reader, uint64_t tag, uint64_t value) {
    ElfDynamic *dynamic = &reader->dynamic;
    switch (tag) {
    case DT_PLTGOT:
        dynamic->lazy_slots = value;
        break;
    case DT_RELA:
    case DT_REL:
    case DT_JMPREL:
    case TAG_RELR:
        dynamic->has_unread |= !is_read_as_section(&reader->file, value);
        break;
    case DT_TEXTREL:
        dynamic->writes_text = true;
        break;
    case DT_FLAGS: // the other flags of both words are about searching, binding and unloading
        dynamic->writes_text |= (value & DF_TEXTREL) != 0;
        break;
    case DT_FLAGS_1:
        dynamic->is_executable |= (value & DF_1_PIE) != 0;
        break;
    case DT_FILTER:
    case DT_AUXILIARY:
        dynamic->is_filter = true;
        break;
    default:
        dynamic->has_unread |= !is_harmless(tag);
    }
}

void elf_read_dynamic(ElfReader *reader) {
    enum { TAG_LIMIT = 4096 };
    const ElfFile *file = &reader->file;
    Elf64_Shdr table = elf_section(file, elf_find_section(file, SHT_DYNAMIC));
    reader->dynamic.is_executable = file->header.e_type == ET_EXEC;
    uint64_t tag = DT_NULL, value = 0;
    for (size_t i = 0; i < TAG_LIMIT && elf_word(file, &table, 2 * i, &tag) && tag != DT_NULL &&
                       elf_word(file, &table, 2 * i + 1, &value);
         i++)
        read_tag(reader, tag, value);
    bool is_hidden = false;
    for (size_t i = 0; i < file->header.e_phnum; i++) {
        Elf64_Phdr segment = elf_segment(file, i);
        is_hidden |= segment.p_type == PT_DYNAMIC && segment.p_vaddr != table.sh_addr;
    }
    if (is_hidden || tag != DT_NULL)
        reader->dynamic.has_unread = reader->dynamic.writes_text = true;
}
