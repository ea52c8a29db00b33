// Runs the ELF reader's passes.
#include "formats/code/object/elf/elf.h"

#include <string.h>

bool elf_has_magic(const uint8_t *bytes, size_t size) {
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

bool elf_read(const uint8_t *bytes, size_t size, Object *object, Error *error) {
    ElfReader reader = {.object = object, .error = error};
    if (!elf_open(&reader.file, bytes, size, error))
        return false;
    unsigned type = reader.file.header.e_type;
    object->target = (Target){.bits = reader.file.is_32_bit ? 32 : 64, .system = SYSTEM_ELF};
    object->is_linked = type != ET_REL;
    object->has_fixed_addresses = type == ET_EXEC;
    reader.base = type == ET_DYN ? IMAGE_LIBRARY_BASE : 0;
    if (object->is_linked)
        elf_read_dynamic(&reader);
    if (!(reader.position = calloc(reader.file.section_count + 1, sizeof *reader.position)))
        return FAIL_OUT_OF_MEMORY(error);
    bool done =
        elf_read_sections(&reader) && elf_read_symbols(&reader) && elf_read_relocations(&reader);
    free(reader.position);
    free(reader.loaded.items);
    free(reader.indirect.items);
    return done;
}
