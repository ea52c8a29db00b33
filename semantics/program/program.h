// A synthesized sequence before registers are chosen: steps that name earlier steps.
#ifndef VSHUF_SEMANTICS_PROGRAM_PROGRAM_H
#define VSHUF_SEMANTICS_PROGRAM_PROGRAM_H

#include "semantics/goal/kernel.h"
#include "support/array.h"

enum { NO_STEP = -1, STEP_MAX_SOURCES = 4 };

typedef enum {
    STEP_INPUT,      // listings call it by letter number `value`
    STEP_LOAD,       // `width` bytes at `place`, which is position `value` in a Kernel's inputs
    STEP_CONSTANT,   // the first `width` of `bytes`, in the constant pool; zeros above
    STEP_WRITE_MASK, // `value` in a mask register; `mnemonic`, if any, makes it from the sources
    STEP_ZERO,       // a cleared register
    STEP_ONES,       // a register of all ones
    STEP_INSTRUCTION,
} StepKind;

typedef struct {
    int step;
    uint8_t width; // bytes of the register named, or bytes read if `in_memory`
    // Folds a constant, a load or an input that is in memory into the instruction. Each of those is
    // loaded whole into a register, once, if any use is not folded.
    bool in_memory;
    bool broadcast; // an EVEX embedded broadcast of `width` bytes
    uint8_t offset; // where the read starts
} StepSource;

typedef struct {
    StepKind kind;
    uint8_t width; // bytes of the destination register; 4 is a general register
    uint64_t value;
    union {
        uint8_t bytes[64];
        BufferPlace place;
    };

    ZydisMnemonic mnemonic;            // as encoded: SHUFPS or VSHUFPS
    ZydisInstructionEncoding encoding; // VEX may become EVEX, for a high register
    // In the order of the definition's inputs, so legacy blendv has its xmm0 last.
    StepSource source[STEP_MAX_SOURCES];
    uint8_t source_count;
    bool overwrites_first; // source[0] is the destination, as in legacy forms and vpermt2ps
    bool has_immediate, has_second_immediate; // extrq and insertq: length, then index
    uint8_t immediate, second_immediate;
    int write_mask; // a STEP_WRITE_MASK, or NO_STEP
    int merge;      // what masked-off lanes keep, or NO_STEP for zeros; vpblendm has none
} Step;

// The `width` bytes of a value from its byte `from`.
typedef struct {
    int step;
    BufferPlace place;
    uint8_t width, from;
} Store;

// Empty when zeroed. The first `input_count` steps are the inputs, in order.
typedef struct {
    VectorType type;
    Isa isa;
    unsigned input_count;
    unsigned memory_inputs; // bit i: argument i is a pointer to an aligned vector
    ARRAY(Step) steps;
    unsigned output_count;
    int output[NETWORK_MAX_VECTORS];
    ARRAY(Store) stores;               // of those in one row that overlap, the later wins
    bool loads_first, stores_in_order; // between different rows, as in a Kernel
} Program;

// These are false, or NO_STEP, when memory runs out.
bool program_init(Program *program, VectorType type, Isa isa, unsigned input_count);
bool program_copy(Program *copy, const Program *program);
void program_free(Program *program);

// A step of a kind with no operands yet.
Step step_of_kind(StepKind kind, unsigned width);

// Returns an equal earlier step if there is one, so constants and values are shared.
int program_add(Program *program, const Step *step);

// Adds the steps of `part` with its inputs bound to `inputs`, and gives its outputs.
bool program_inline(Program *program, const Program *part, const int *inputs, int *outputs);

// Drops the steps that no output or store needs.
bool program_prune(Program *program);

// A constant with several uses costs less in a register than folded into each.
void program_load_shared_constants(Program *program);

unsigned program_count(const Program *program, StepKind kind);

// Whether it is of a whole vector at its own place in a buffer.
bool access_is_free(const Program *program, BufferPlace place, unsigned width);

// The `ops` cost. With `free_constants`, constants, zeros, ones and write masks count as hoisted.
unsigned program_cost(const Program *program, bool free_constants);

#endif
