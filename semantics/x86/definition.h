// The instruction table: what each mnemonic means, apart from where its operands live.
//
// A family file holds short functions over an Operation, and one row per instruction:
//
//     {SSE(SHUFPS), shufps, SINGLES, .inputs = 3}
//
// SSE(X) names both X and VX, and ONLY(X) one mnemonic. `inputs` counts sources and immediates; a
// form that spells out fewer has its destination register as the first. So the legacy, VEX and EVEX
// forms share a row, and encodings, write masks, broadcasts and memory are left to execute.c.
#ifndef VSHUF_SEMANTICS_X86_DEFINITION_H
#define VSHUF_SEMANTICS_X86_DEFINITION_H

#include "semantics/term/vector.h"
#include "support/error.h"

#include <Zydis/Zydis.h>

typedef struct Definition Definition;
typedef struct Instruction Instruction;
typedef struct Machine Machine;
typedef struct Scalar Scalar;

enum { OPERATION_MAX_INPUTS = 4 };

typedef struct {
    Terms *terms;
    const Definition *definition;
    unsigned lane_bits;

    // Sources in Intel's order, without immediates. A register comes whole; a mask register is 8
    // bytes. A broadcast operand is already repeated.
    Vector in[OPERATION_MAX_INPUTS];
    unsigned input_count;
    Term immediate[2]; // 8 bits each, or NO_TERM
    bool from_memory, to_memory;
    bool is_mmx; // so a block is 64 bits

    Term mask;    // one bit per lane, 64 wide; all ones without a write mask
    Vector under; // what masked-off lanes get: the old destination, or zeros
    bool zeroing;

    // Comes zeroed, sized as the destination. Results for a mask register are its bits.
    Vector out;
    // Lanes of the destination, or of the first source if that is not a vector. The write mask
    // covers this many, so an instruction that produces fewer lowers it.
    unsigned lanes;

    // For flags. NULL when the meaning is applied outside a machine.
    Machine *machine;
} Operation;

typedef enum {
    ROW_ALIGNED = 1 << 0,       // memory must be aligned in every encoding
    ROW_UNALIGNED = 1 << 1,     // not even the legacy encoding needs alignment
    ROW_USES_MASK = 1 << 2,     // the meaning reads `mask` and `under` itself
    ROW_PACKED = 1 << 3,        // memory holds the selected lanes side by side
    ROW_SIGN_MASKED = 1 << 4,   // the first source's sign bits are a zeroing write mask
    ROW_FLAGS_ONLY = 1 << 5,    // the first operand is only read, and the result is in the flags
    ROW_READS_ALL = 1 << 6,     // no write mask suppresses a fault, whatever class Zydis gives it
    ROW_CROSSES = 1 << 7,       // moves lanes between 128-bit blocks, which takes longer
    ROW_UNSEARCHED = 1 << 8,    // left out of the synthesizer's catalog
    ROW_MAY_READ_LESS = 1 << 9, // with an immediate, processors defy ROW_READS_ALL
} RowFlag;

// What the cost, the synthesizer and the printers must know beyond the meaning.
typedef enum {
    ROLE_PLAIN,
    ROLE_FREE,      // costs nothing
    ROLE_COPY,      // of a whole vector
    ROLE_LOAD,      // from memory it only loads, though it may widen or repeat
    ROLE_MASK_COPY, // to or from a mask register
    ROLE_BITWISE,   // has no lanes but for its write mask, as the next two
    ROLE_OR,
    ROLE_XOR,
    ROLE_SIGN_BLEND,    // the legacy form takes its selector in xmm0
    ROLE_MASK_BLEND,    // the write mask picks between the sources
    ROLE_INDEX_FIRST,   // a permute that overwrites its indices
    ROLE_NARROW,        // makes, and masks, fewer lanes than its destination has
    ROLE_UNSIGNED_PACK, // moves the lanes whose top halves are zero
} RowRole;

typedef enum { DOMAIN_INTEGER, DOMAIN_SINGLE, DOMAIN_DOUBLE } Domain;

struct Definition {
    ZydisMnemonic mnemonic, vex_mnemonic;
    void (*meaning)(Operation *operation);
    uint16_t lane_bits; // of the result, and so of the write mask
    uint8_t inputs;
    uint16_t flags; // RowFlag
    RowRole role;
    Domain domain;
    uint32_t variant; // tells apart rows that share a function

    // Instead of `meaning`, for the general-purpose instructions and for gathers.
    bool (*effect)(Machine *machine, const Instruction *instruction, Error *error);
    void (*scalar)(Scalar *scalar); // what the effect runs for a general-purpose row; see scalar.h
};

#define SSE(name) ZYDIS_MNEMONIC_##name, ZYDIS_MNEMONIC_V##name
#define ONLY(name) ZYDIS_MNEMONIC_##name, ZYDIS_MNEMONIC_INVALID
#define SINGLES .lane_bits = 32, .domain = DOMAIN_SINGLE
#define DOUBLES .lane_bits = 64, .domain = DOMAIN_DOUBLE

typedef struct {
    const char *name;
    const Definition *rows;
    size_t count;
} Family;

#define FAMILY(variable, name, rows)                                                               \
    const Family variable = {name, rows, sizeof rows / sizeof *rows}

// NULL past the last family.
const Family *family_at(size_t index);

// NULL for a mnemonic that is not modelled.
const Definition *definition_find(ZydisMnemonic mnemonic);

// ROLE_PLAIN for a mnemonic that is not modelled.
RowRole mnemonic_role(ZydisMnemonic mnemonic);

// An unmasked operation with a vector result, whose sources the caller then adds. This is how IR
// intrinsics and rules apply a meaning without a machine.
void operation_init(Operation *operation, Terms *terms, const Definition *definition,
                    unsigned result_bytes);

// Runs the meaning, then the write mask.
void operation_apply(Operation *operation);

// For rows whose `variant` is a set of options.
static inline bool has_option(const Operation *op, unsigned option) {
    return op->definition->variant & option;
}

// Shorthand for meanings, in lanes of the row's width.

static inline Term lane_in(const Operation *op, unsigned input, unsigned lane) {
    return vector_lane(op->terms, &op->in[input], op->lane_bits, lane);
}

static inline void lane_out(Operation *op, unsigned lane, Term value) {
    vector_set_lane(op->terms, &op->out, lane, value);
}

static inline Term lane_zero(const Operation *op) {
    return term_constant(op->terms, op->lane_bits, 0);
}

static inline Term immediate_bits(const Operation *op, unsigned low, unsigned width) {
    return term_extract(op->terms, op->immediate[0], low, width);
}

// Lanes in each 128 bits, or in an MMX register.
static inline unsigned block_lanes(const Operation *op) {
    return (op->is_mmx ? 64 : 128) / op->lane_bits;
}

// Lane first + (index modulo count) of an input, for a power of two.
Term lane_select(const Operation *op, unsigned input, unsigned first, unsigned count, Term index);

typedef struct {
    Term even, odd;
} LanePair;

// The neighbours that a horizontal instruction combines into a lane.
LanePair horizontal_pair(const Operation *op, unsigned lane);

// Makes lane 0 the only one to compute. The others come from the first input.
void scalar_lane_only(Operation *op);

// One bit for each lane, as the result for a mask or general register.
void bits_out(Operation *op, const Term *bits);

// Sets the zero and carry flags, and clears the others.
void test_flags_out(Operation *op, Term zero, Term carry);

#endif
