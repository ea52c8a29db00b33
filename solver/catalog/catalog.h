// Every instruction form that can move bytes, with the byte map of each of its settings.
//
// The tables are generated during the build, by running the semantics on labelled bytes.
#ifndef VSHUF_SOLVER_CATALOG_CATALOG_H
#define VSHUF_SOLVER_CATALOG_CATALOG_H

#include "semantics/program/step.h"

#include <stddef.h>

// A result byte is 64 * operand + byte, for up to two data operands, or one of these.
enum { BYTE_ZERO = 0xFE, BYTE_JUNK = 0xFF };
typedef uint8_t ByteMap[64];

// What picks among a form's variants.
typedef enum {
    CONTROL_IMMEDIATE,  // for the whole vector; a form without one has a single variant
    CONTROL_CONSTANT,   // a constant vector, element by element
    CONTROL_WRITE_MASK, // element by element
    CONTROL_ZEROS,      // OR takes each byte from the operand whose partner is zero
} Control;

enum { ALL_ONES_ELEMENT = 0xFFFF, SLOT_CONTROL = 2, NO_SLOT = -1 };

typedef struct {
    // The immediate, with the second or the prelude's above it; or every control element's value.
    uint16_t value;
    uint16_t map;  // in catalog_maps
    uint8_t grain; // the widest of 1, 2 and 4 bytes that it moves whole
} CatalogVariant;

// A source, in the order of the definition's inputs.
typedef struct {
    uint8_t operand; // 0, 1 or SLOT_CONTROL
    uint8_t width;   // bytes of register or memory
    bool prelude;    // goes through the form's prelude first
} CatalogSlot;

typedef struct {
    ZydisMnemonic mnemonic;
    ZydisInstructionEncoding encoding;
    Isa isa;
    // Some instructions move lanes only after another: pinsrw after pextrw, packssdw after psrad.
    ZydisMnemonic prelude;
    uint8_t prelude_width;

    uint8_t width, slot_count, operand_count;
    CatalogSlot slot[3];
    bool overwrites_first;
    int8_t memory_slot; // the slot that this form reads from memory
    bool broadcasts;    // as an embedded broadcast
    bool folds_control; // the constant may be a memory operand
    uint8_t immediates; // 0 to 2
    uint8_t setting;    // the immediate, where the control is something else
    uint8_t control;    // a Control
    uint8_t element;    // bytes that one control element governs
    uint8_t guard;      // for unsigned packs, the bytes of a source lane: its top half must be zero
    uint8_t mask_element; // bytes that one bit of a write mask covers; 0 if it takes none
    uint8_t domain;       // a Domain

    // Forms with the same variants share them.
    uint32_t first_variant;
    uint16_t variant_count;
} CatalogForm;

extern const ByteMap catalog_maps[];
extern const CatalogVariant catalog_variants[];
extern const CatalogForm catalog_forms[];
extern const size_t catalog_form_count, catalog_map_count;

#endif
