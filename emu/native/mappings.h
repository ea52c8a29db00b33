// The memory of a native run: planned by the parent, and mapped by the child.
#ifndef VSHUF_EMU_NATIVE_MAPPINGS_H
#define VSHUF_EMU_NATIVE_MAPPINGS_H

#include "emu/state.h"
#include "semantics/code/image.h"

typedef struct {
    uint64_t address, size;
    const uint8_t *bytes; // NULL for zeros
    int protection;
} Mapping;

// Sorted. Release `items` with free.
typedef ARRAY(Mapping) Mappings;

// These are false when memory runs out. The first is for what no run can change.
bool mappings_of_image(Mappings *mappings, const Image *image);
bool mappings_of_state(Mappings *mappings, const Image *image, const State *state);

// False if the addresses cannot be had.
bool mappings_map(const Mappings *mappings);
void mappings_unmap(const Mappings *mappings);

// How many bytes from the address on are in the pages of one mapping with this protection.
uint64_t mappings_reach(const Mappings *mappings, uint64_t address, int protection);

#endif
