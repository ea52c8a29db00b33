// What the user says in place of the calling convention: where values are, and what may change.
#ifndef VSHUF_SEMANTICS_SPEC_OVERRIDES_H
#define VSHUF_SEMANTICS_SPEC_OVERRIDES_H

#include "semantics/spec/placement.h"

// A bit for each register that the code may change.
typedef struct {
    uint32_t generals, vectors, masks;
} Scratch;

// Does nothing for a place that is none of these registers.
static inline void scratch_add(Scratch *scratch, PlaceKind place, unsigned number) {
    scratch->generals |= place == PLACE_GENERAL ? 1U << number : 0;
    scratch->vectors |= place == PLACE_VECTOR ? 1U << number : 0;
    scratch->masks |= place == PLACE_MASK ? 1U << number : 0;
}

enum {
    MAX_OVERRIDES = 64,
    OVERRIDE_MAX_REGISTERS = 8,
    OVERRIDE_MAX_OFFSET = 1 << 16,
    OVERRIDE_TEXT_SIZE = 256
};

// One --place.
typedef struct {
    char name[FACT_NAME_SIZE], text[OVERRIDE_TEXT_SIZE];
    // These hold the value, lowest part first. For memory there is one, which holds an address.
    ZydisRegister registers[OVERRIDE_MAX_REGISTERS];
    unsigned count;
    bool in_memory;
    int offset;
    unsigned alignment; // of the value's own address; 0 if not stated
} Override;

// Empty when zeroed. Released with free(places.items).
typedef struct {
    CallKind call; // for a function that does not state its own
    ARRAY(Override) places;
    Scratch scratch;
    SpareStack spare;
    char scratch_text[OVERRIDE_TEXT_SIZE]; // empty if the convention says what may change
} Overrides;

// Whether they depart from the convention, rather than just choose it.
static inline bool overrides_exist(const Overrides *overrides) {
    return overrides->places.count > 0 || *overrides->scratch_text;
}

#endif
