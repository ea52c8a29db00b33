// Every instruction form that the model accepts, found by decoding the whole opcode space.
#ifndef VSHUF_EMU_CHECK_FORM_H
#define VSHUF_EMU_CHECK_FORM_H

#include "semantics/x86/instruction.h"
#include "support/array.h"

// What tells forms apart. It has no padding, so it is compared as bytes.
typedef struct {
    uint16_t mnemonic, encoding;
    uint16_t masking;   // a ZydisMaskMode, or 0
    uint16_t broadcast; // how often an embedded broadcast repeats, or 0
    uint16_t rounding;  // 1 for {sae}, 2 for {er}
    struct {
        uint16_t type;  // a ZydisOperandType, or 0 past the last
        uint16_t bits;  // of memory or an immediate
        uint16_t class; // of a register, or of a vector index
        uint16_t fixed; // the register, if the opcode implies it
    } operand[ZYDIS_MAX_OPERAND_COUNT_VISIBLE];
} FormKey;

// One opcode of a form. The bytes after `head` are its address and immediates.
typedef struct {
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    uint8_t head;
} Opcode;

enum { FORM_NAME_SIZE = 96 };

typedef struct {
    FormKey key;
    char name[FORM_NAME_SIZE]; // "evex vshufps zmm{k}{z}, zmm, m32{1to16}, imm8"
    const Definition *definition;
    Isa isa;       // enough for all of its opcodes
    unsigned bits; // of the mode that it is decoded in
    bool has_memory, has_immediate, uses_x87, uses_mmx;
    ARRAY(Opcode) opcodes;
} Form;

typedef ARRAY(Form) Forms;

// Those of 32-bit or of 64-bit code, sorted by mnemonic, then by name.
bool forms_find(unsigned bits, Forms *forms, Error *error);
void forms_free(Forms *forms);

// Keeps the forms within `isa` whose name or mnemonic matches a shell pattern, in either case.
void forms_keep_matching(Forms *forms, const char *pattern, Isa isa);
// Keeps a random `count` of them.
void forms_keep_sample(Forms *forms, size_t count, uint64_t seed);

// Decodes the bytes at `address`, and tells whether they are a modelled instance of the form.
bool form_decode(const Form *form, const uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH],
                 uint64_t address, Instruction *instruction);

FormKey form_key(const Instruction *instruction);
void form_name(const FormKey *key, char name[FORM_NAME_SIZE]);

#endif
