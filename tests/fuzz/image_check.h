// What every image must satisfy, whichever reader made it.
#ifndef VSHUF_TESTS_FUZZ_IMAGE_CHECK_H
#define VSHUF_TESTS_FUZZ_IMAGE_CHECK_H

#include "semantics/code/image.h"

#include <assert.h>

static inline void check_sections(const Image *image) {
    uint64_t end = 0;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        assert(section->address >= end && section->alignment > 0);
        assert(section->is_piece || section->address % section->alignment == 0);
        end = section->address + section->size;
    }
    assert(end <= INT32_MAX);
}

static inline bool is_in_one_section(const Image *image, uint64_t address, uint64_t size) {
    const Section *first = image_section_at(image, address);
    return size == 0 || (first && first == image_section_at(image, address + size - 1));
}

static inline void check_image(const Image *image) {
    check_sections(image);
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        assert(is_in_one_section(image, symbol->address, symbol->size));
    }
    uint64_t end = 0;
    for (size_t i = 0; i < image->relocations.count; i++) {
        const Relocation *field = &image->relocations.items[i];
        assert(field->address >= end && is_in_one_section(image, field->address, field->size));
        assert(field->target == NO_SECTION || field->target < image->sections.count);
        assert(field->origin == NO_SECTION || field->origin < image->sections.count);
        end = field->address + field->size;
    }
}

#endif
