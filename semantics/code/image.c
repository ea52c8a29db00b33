// Builds images and looks things up in them.
#include "semantics/code/image.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void image_free(Image *image) {
    for (size_t i = 0; i < image->sections.count; i++) {
        free(image->sections.items[i].name);
        free(image->sections.items[i].bytes);
    }
    for (size_t i = 0; i < image->symbols.count; i++)
        free(image->symbols.items[i].name);
    for (size_t i = 0; i < image->lines.count; i++)
        free(image->lines.items[i].text);
    free(image->sections.items);
    free(image->symbols.items);
    free(image->lines.items);
    free(image->relocations.items);
    free(image->path);
    *image = (Image){0};
}

bool image_add_section(Image *image, const Section *section) {
    Section copy = *section;
    copy.name = strdup(section->name);
    copy.bytes = section->bytes ? malloc(section->size + 1) : NULL;
    if (copy.bytes)
        memcpy(copy.bytes, section->bytes, section->size);
    if (copy.name && (copy.bytes || !section->bytes) && ARRAY_PUSH(&image->sections, copy))
        return true;
    free(copy.name);
    free(copy.bytes);
    return false;
}

bool image_add_symbol(Image *image, const Symbol *symbol) {
    Symbol copy = *symbol;
    copy.name = strdup(symbol->name);
    if (copy.name && ARRAY_PUSH(&image->symbols, copy))
        return true;
    free(copy.name);
    return false;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Symbol *)a)->name, ((const Symbol *)b)->name);
}

static int by_address(const void *a, const void *b) {
    uint64_t left = ((const SourceLine *)a)->address, right = ((const SourceLine *)b)->address;
    return (left > right) - (left < right);
}

void image_sort_symbols(Image *image) {
    if (image->symbols.count > 0)
        qsort(image->symbols.items, image->symbols.count, sizeof(Symbol), by_name);
}

static const Symbol *find_name(const Image *image, const char *name) {
    Symbol key = {.name = (char *)name};
    if (image->symbols.count == 0)
        return NULL;
    return bsearch(&key, image->symbols.items, image->symbols.count, sizeof key, by_name);
}

const Symbol *image_symbol(const Image *image, const char *name) {
    const Symbol *symbol = find_name(image, name);
    return symbol && !symbol->refusal ? symbol : NULL;
}

const char *image_refusal(const Image *image, const char *name) {
    const Symbol *symbol = find_name(image, name);
    return symbol ? symbol->refusal : NULL;
}

const SourceLine *image_line_at(const Image *image, uint64_t address) {
    SourceLine key = {.address = address};
    if (image->lines.count == 0)
        return NULL;
    return bsearch(&key, image->lines.items, image->lines.count, sizeof key, by_address);
}

const Section *image_section_at(const Image *image, uint64_t address) {
    size_t low = 0;
    for (size_t high = image->sections.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (image->sections.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const Section *section = low > 0 ? &image->sections.items[low - 1] : NULL;
    return section && address - section->address < section->size ? section : NULL;
}

const Relocation *image_relocation_in(const Image *image, uint64_t address, uint64_t size) {
    const Relocation *all = image->relocations.items;
    size_t low = 0;
    for (size_t high = image->relocations.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all[middle].address + all[middle].size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = size > 0 && low < image->relocations.count && all[low].address < address + size;
    return found ? &all[low] : NULL;
}

const Symbol *image_function_at(const Image *image, uint64_t address) {
    const Symbol *nearest = NULL;
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (symbol->is_function && address - symbol->address < symbol->size &&
            (!nearest || symbol->address > nearest->address))
            nearest = symbol;
    }
    return nearest;
}

void image_place(const Image *image, uint64_t address, char place[IMAGE_PLACE_SIZE]) {
    const char *path = image->path ? image->path : "code";
    const SourceLine *line = image_line_at(image, address);
    if (line) {
        snprintf(place, IMAGE_PLACE_SIZE, "%s:%u", path, line->line);
        return;
    }
    const Symbol *nearest = image_function_at(image, address);
    if (nearest)
        snprintf(place, IMAGE_PLACE_SIZE, "%s:%s+0x%" PRIx64, path, nearest->name,
                 address - nearest->address);
    else
        snprintf(place, IMAGE_PLACE_SIZE, "%s:0x%" PRIx64, path, address - image_base(image));
}
