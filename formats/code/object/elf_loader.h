// Loads an ELF object, library or executable into an image, as a linker and a loader would.
#ifndef VSHUF_FORMATS_CODE_OBJECT_ELF_LOADER_H
#define VSHUF_FORMATS_CODE_OBJECT_ELF_LOADER_H

#include "formats/code/object/elf_file.h"
#include "semantics/code/image.h"

enum { ELF_NAME_LIMIT = 1 << 16, ELF_SYMBOL_LIMIT = 8000000 };

// Adds to an image that has no sections yet. Leaves the symbols unsorted.
bool elf_load(const void *bytes, size_t size, Image *image, Error *error);

// The rest is shared by the loader's two halves.
typedef struct {
    ElfFile file;
    Image *image;
    Error *error;
    size_t *position; // for each of the file's sections, 1 plus its index in the image, or 0
    uint64_t base;    // added to a linked file's addresses
    size_t name_bytes;
} ElfLoader;

// The image's copy of one of the file's sections, or NULL. Adding a section moves it.
Section *elf_loaded_section(const ElfLoader *loader, size_t index);

// False if the symbol lies in no loaded section.
bool elf_symbol_address(const ElfLoader *loader, const ElfSymbol *symbol, uint64_t *address);

// Counts a name that the image will copy. Names can share bytes in the file, without bound.
bool elf_admit_name(ElfLoader *loader, const char *name);

bool elf_relocate(ElfLoader *loader);

#endif
