// Tells what each ELF section will be in a running program: by ld's rules for an object, and by the
// program headers for a linked file.
#include "formats/code/object/elf/elf.h"

#include "formats/code/object/layout.h"

#include <fnmatch.h>
#include <string.h>

enum {
    MODELLED_FLAGS = SHF_WRITE | SHF_ALLOC | SHF_EXECINSTR | SHF_MERGE | SHF_STRINGS | SHF_GROUP,
    // These say where a section goes or that it stays, and no proof rests on its address.
    HARMLESS_FLAGS =
        SHF_INFO_LINK | SHF_LINK_ORDER | 0x200000 /* retain */ | 0x10000000 /* large */,
};

// The patterns of ld's default script. Only the loader writes to these, before the program starts.
static const char *const sealed_names[] = {".data.rel.ro", ".data.rel.ro.*",
                                           ".gnu.linkonce.d.rel.ro.*", NULL};
// These join writable sections, whatever their flags.
static const char *const writable_names[] = {".data",
                                             ".data.*",
                                             ".data1",
                                             ".bss",
                                             ".bss.*",
                                             ".ldata",
                                             ".ldata.*",
                                             ".lbss",
                                             ".lbss.*",
                                             ".gnu.linkonce.[dbl].*",
                                             ".gnu.linkonce.lb.*",
                                             NULL};
// The linker edits, sorts or drops these.
static const char *const rewritten_names[] = {".eh_frame*",     ".sframe",    ".[cd]tors*",
                                              ".got*",          ".gnu.lto_*", ".note.GNU-stack",
                                              ".gnu_debuglink", NULL};

static bool matches(const char *name, const char *const *patterns) {
    for (; *patterns; patterns++)
        if (strncmp(*patterns, name, 2) == 0 || (*patterns)[1] == '[')
            if (fnmatch(*patterns, name, 0) == 0)
                return true;
    return false;
}

static const char *refusal_of(const Elf64_Shdr *header) {
    if (!(header->sh_flags & SHF_ALLOC))
        return "the unloaded section";
    if (header->sh_flags & SHF_TLS)
        return "the thread-local section";
    if (header->sh_flags & SHF_COMPRESSED)
        return "the compressed section";
    if (header->sh_flags & ~(uint64_t)(MODELLED_FLAGS | HARMLESS_FLAGS))
        return "the specially flagged section";
    if (header->sh_type != SHT_PROGBITS && header->sh_type != SHT_NOBITS)
        return "the linker's or loader's table";
    return NULL;
}

static void classify_unlinked(const Elf64_Shdr *header, ObjectSection *section) {
    section->alignment = MAXIMUM(header->sh_addralign, 1);
    if (section->refusal)
        return;
    bool is_code = header->sh_flags & SHF_EXECINSTR;
    if (matches(section->name, rewritten_names))
        section->refusal = "the linker's or loader's table";
    else if (matches(section->name, sealed_names))
        section->kind = SECTION_CONSTANT;
    else if ((header->sh_flags & SHF_WRITE) || matches(section->name, writable_names))
        section->kind = SECTION_WRITABLE;
    else
        section->kind = is_code ? SECTION_CODE : SECTION_CONSTANT;
    if (!(header->sh_flags & SHF_MERGE) || header->sh_entsize == 0)
        return;
    if (section->kind == SECTION_CODE)
        section->refusal = "the mergeable code section";
    section->cutting = header->sh_flags & SHF_STRINGS ? CUT_AFTER_STRINGS : CUT_AT_ENTRIES;
    section->entry_size = MINIMUM(header->sh_entsize, MAXIMUM(header->sh_size, 1));
}

// The last segment of a type that holds the whole section, or an empty one.
static Elf64_Phdr segment_of(const ElfFile *file, const Elf64_Shdr *header, uint32_t type) {
    for (size_t i = file->header.e_phnum; i-- > 0;) {
        Elf64_Phdr segment = elf_segment(file, i);
        if (segment.p_type == type && header->sh_addr >= segment.p_vaddr &&
            table_fits(segment.p_memsz, header->sh_addr - segment.p_vaddr, header->sh_size, 1))
            return segment;
    }
    return (Elf64_Phdr){0};
}

static void classify_linked(const ElfReader *reader, const Elf64_Shdr *header,
                            ObjectSection *section) {
    Elf64_Phdr segment = segment_of(&reader->file, header, PT_LOAD);
    uint64_t into = header->sh_addr - segment.p_vaddr;
    section->alignment = layout_alignment_of(header->sh_addr);
    // A thread-local section's addresses are also those of the section after it.
    if ((header->sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC && header->sh_type != SHT_NULL)
        section->address = reader->base + header->sh_addr;
    if (section->refusal)
        return;
    bool is_mapped = section->bytes ? header->sh_offset - segment.p_offset == into &&
                                          into + header->sh_size <= segment.p_filesz
                                    : into >= segment.p_filesz;
    if (segment.p_type != PT_LOAD || !is_mapped || !section->address)
        section->refusal = "the unloaded section";
    else if (reader->dynamic.has_unread &&
             ((segment.p_flags & PF_W) || reader->dynamic.writes_text))
        section->refusal = "an unknown dynamic tag's effect on";
    // Under lazy binding the PLT's slots stay writable, but only for the loader's sake.
    bool is_sealed =
        segment_of(&reader->file, header, PT_GNU_RELRO).p_type == PT_GNU_RELRO ||
        (strcmp(section->name, ".got.plt") == 0 &&
         (!reader->dynamic.lazy_slots || reader->dynamic.lazy_slots == header->sh_addr));
    if (segment.p_flags & PF_W)
        section->kind = is_sealed ? SECTION_CONSTANT : SECTION_WRITABLE;
    else if ((segment.p_flags & PF_X) && (header->sh_flags & SHF_EXECINSTR))
        section->kind = SECTION_CODE;
    else
        section->kind = SECTION_CONSTANT;
}

static bool read_section(ElfReader *reader, size_t index) {
    const ElfFile *file = &reader->file;
    Elf64_Shdr header = elf_section(file, index);
    ObjectSection section = {.name = elf_section_name(file, &header),
                             .refusal = refusal_of(&header),
                             .size = header.sh_size};
    if (!section.refusal && header.sh_addralign & (header.sh_addralign - 1))
        return FAIL_DAMAGED(reader->error, "ELF", "a section's alignment");
    if (!section.refusal && header.sh_type == SHT_PROGBITS && header.sh_size > 0)
        section.bytes = file->bytes + header.sh_offset;
    else if (!section.refusal && (header.sh_flags & SHF_EXECINSTR) && header.sh_size > 0)
        return FAIL(reader->error, ERROR_INPUT,
                    "section %.100s holds no code, as in a file of debug information; give the "
                    "program itself",
                    section.name);
    if (reader->object->is_linked)
        classify_linked(reader, &header, &section);
    else
        classify_unlinked(&header, &section);
    reader->position[index] = (uint32_t)reader->object->sections.count;
    return object_add_section(reader->object, section, reader->error);
}

static uint64_t sort_key(const ElfFile *file, size_t index) {
    Elf64_Shdr header = elf_section(file, index);
    return header.sh_flags & SHF_ALLOC ? header.sh_addr : 0;
}

static int compare_addresses(const void *a, const void *b, void *file) {
    uint64_t first = sort_key(file, *(const size_t *)a),
             second = sort_key(file, *(const size_t *)b);
    if (first == second)
        return *(const size_t *)a < *(const size_t *)b ? -1 : 1;
    return first < second ? -1 : 1;
}

bool elf_read_sections(ElfReader *reader) {
    size_t count = reader->file.section_count;
    size_t *order = calloc(count + 1, sizeof *order);
    if (!order)
        return FAIL_OUT_OF_MEMORY(reader->error);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    if (reader->object->is_linked)
        qsort_r(order, count, sizeof *order, compare_addresses, &reader->file);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = read_section(reader, order[i]);
    free(order);
    return done;
}
