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

enum { ALL_ONES_ELEMENT = -1, SLOT_CONTROL = 2, NO_SLOT = -1 };

typedef struct {
    // The immediate, with the second or the prelude's above it; or every control element's value.
    int32_t value;
    uint16_t map;  // in catalog_maps
    uint8_t grain; // the widest of 1, 2 and 4 bytes that it moves whole
    uint64_t care; // the bits of a constant's element that the map depends on
} CatalogVariant;

// The arithmetic instructions that move bytes under certain constants.
typedef enum {
    ARITHMETIC_NONE,
    ARITHMETIC_MULTIPLY, // by powers of 256, as a shift with a count for each lane
    ARITHMETIC_SIGN,     // psign keeps or clears a lane, and leaves most of its constant free
} CatalogArithmetic;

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
    // Some instructions move lanes only after another: pinsrw after pextrw, packssdw after psrad
    // or pmaddwd.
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
    uint8_t arithmetic;   // a CatalogArithmetic

    // Forms with the same variants share them.
    uint32_t first_variant;
    uint16_t variant_count;
} CatalogForm;

static inline uint8_t variant_control_byte(const CatalogVariant *variant, unsigned byte) {
    return (uint8_t)((uint64_t)(int64_t)variant->value >> 8 * byte);
}

// pmaddwd has no immediate. In its place, two bits for each doubleword say which words count once.
static inline bool prelude_has_constant(const CatalogForm *form) {
    return form->prelude == ZYDIS_MNEMONIC_PMADDWD;
}

static inline void prelude_constant(unsigned immediate, uint8_t bytes[16]) {
    for (unsigned i = 0; i < 16; i++)
        bytes[i] = i % 2 == 0 && immediate >> i / 2 & 1;
}

// Whether the engines try the form. pshufb does all that a multiply can, and AND all that psign
// can.
static inline bool form_is_searched(const CatalogForm *form, Isa isa) {
    return !form->arithmetic || (form->arithmetic == ARITHMETIC_MULTIPLY && !(isa & ISA_SSSE3));
}

extern const ByteMap catalog_maps[];
extern const CatalogVariant catalog_variants[];
extern const CatalogForm catalog_forms[];
extern const size_t catalog_form_count, catalog_map_count;

#endif
