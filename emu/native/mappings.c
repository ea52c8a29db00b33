// Lays an image and a state out in the pages of a child process.
#include "emu/native/mappings.h"

#include "emu/native/host.h"
#include "emu/native/layout.h"

#include <string.h>
#include <sys/mman.h>

static uint64_t page_end(const Mapping *mapping) {
    return (mapping->address + mapping->size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

static int compare_mappings(const void *a, const void *b) {
    const Mapping *left = a, *right = b;
    return (left->address > right->address) - (left->address < right->address);
}

static bool add(Mappings *mappings, Mapping mapping) {
    return mapping.size == 0 || ARRAY_PUSH(mappings, mapping);
}

static bool sort(Mappings *mappings) {
    if (mappings->count)
        qsort(mappings->items, mappings->count, sizeof(Mapping), compare_mappings);
    return true;
}

bool mappings_of_image(Mappings *mappings, const Image *image) {
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section->kind != SECTION_CODE && section->kind != SECTION_CONSTANT)
            continue;
        int protection = PROT_READ | (section->kind == SECTION_CODE ? PROT_EXEC : 0);
        if (!add(mappings, (Mapping){section->address, section->size, section->bytes, protection}))
            return false;
    }
    return true;
}

bool mappings_of_state(Mappings *mappings, const Image *image, const State *state) {
    const int protection = PROT_READ | PROT_WRITE;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section->kind == SECTION_WRITABLE &&
            !add(mappings, (Mapping){section->address, section->size, section->bytes, protection}))
            return false;
    }
    for (size_t i = 0; i < state->regions.count; i++) {
        const Region *region = &state->regions.items[i];
        if (!add(mappings, (Mapping){region->address, region->size, region->bytes, protection}))
            return false;
    }
    return sort(mappings);
}

// Neighbours may share a page, which is then executable if either is.
bool mappings_map(const Mappings *mappings) {
    uint64_t mapped_end = 0;
    for (size_t i = 0; i < mappings->count; i++) {
        const Mapping *mapping = &mappings->items[i];
        uint64_t start = MAXIMUM(mapping->address, mapped_end),
                 end = mapping->address + mapping->size;
        if (end < mapping->address || (start < end && !host_map(start, end - start)))
            return false;
        mapped_end = MAXIMUM(mapped_end, page_end(mapping));
        if (mapping->bytes)
            memcpy(host_pointer(mapping->address), mapping->bytes, mapping->size);
    }
    const int restricted[] = {PROT_READ, PROT_READ | PROT_EXEC};
    for (size_t pass = 0; pass < LENGTH(restricted); pass++)
        for (size_t i = 0; i < mappings->count; i++) {
            const Mapping *mapping = &mappings->items[i];
            if (mapping->protection == restricted[pass] &&
                !host_protect(mapping->address, mapping->size, mapping->protection))
                return false;
        }
    return true;
}

void mappings_unmap(const Mappings *mappings) {
    for (size_t i = 0; i < mappings->count; i++)
        host_unmap(mappings->items[i].address, mappings->items[i].size);
}

uint64_t mappings_reach(const Mappings *mappings, uint64_t address, int protection) {
    for (size_t i = 0; i < mappings->count; i++) {
        const Mapping *mapping = &mappings->items[i];
        if (address >= mapping->address / PAGE_BYTES * PAGE_BYTES && address < page_end(mapping) &&
            mapping->protection & protection)
            return page_end(mapping) - address;
    }
    return 0;
}
