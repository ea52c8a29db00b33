// The concrete registers and memory that a run, emulated or native, starts from and ends with.
#ifndef VSHUF_EMU_STATE_H
#define VSHUF_EMU_STATE_H

#include "semantics/x86/machine.h"
#include "support/array.h"
#include "support/random.h"

// layout.h repeats this layout for the assembler.
typedef struct {
    uint8_t vector[VECTOR_REGISTERS][VECTOR_MAX_BYTES];
    uint64_t general[GENERAL_REGISTERS]; // in encoding order
    uint64_t mask[MASK_REGISTERS];
    uint64_t flags;              // as in RFLAGS; only the model's flags count
    uint64_t mmx[MMX_REGISTERS]; // only the host loads and saves them
} Registers;

typedef struct {
    uint64_t address, size;
} ByteRange;

// The x87 stack from its top, as storing each register would give it. A run starts with it empty.
typedef struct {
    uint8_t depth;
    struct {
        uint8_t as_double[8], as_float[4];
    } value[X87_REGISTERS];
} X87Stack;

// Readable and writable memory.
typedef struct {
    uint64_t address, size;
    uint8_t *bytes;
    uint8_t *undefined; // as for State
} Region;

// Empty when zeroed. Owns its regions, which overlap neither each other nor an image's sections.
typedef struct {
    Registers registers;
    // Set by the emulator: the bits to which the model gives no value. They read as zero.
    Registers undefined;
    X87Stack x87, undefined_x87;
    ARRAY(Region) regions;
} State;

// A native run can map regions from STATE_BUFFERS up to STATE_BUFFERS_END on any host, and most
// other user addresses on most hosts.
enum {
    STATE_BUFFERS = 0x70000000,
    STATE_BUFFERS_END = 0x7E000000,
    STATE_STACK_POINTER = 0x7F000008, // aligned as on entry to a function
    STATE_STACK_ARGUMENTS = 4096,     // bytes of stack from the stack pointer up
};

// What a stack protector finds, on the model and on the processor.
#define STATE_CANARY ((uint64_t)0x5AFEC0DE7E57AB00)

void state_free(State *state);

// These are false, or NULL, when memory runs out.
bool state_copy(State *copy, const State *state);
// Returns the region's bytes, zeroed.
uint8_t *state_add_region(State *state, uint64_t address, uint64_t size);
// Points rsp at STATE_STACK_POINTER in a new region, with `depth` bytes below it.
bool state_add_stack(State *state, uint64_t depth);

// NULL if no region holds the address.
Region *state_region_at(const State *state, uint64_t address);
// NULL unless one region holds the whole range.
uint8_t *state_memory(const State *state, uint64_t address, uint64_t size);

void random_fill(Random *random, void *bytes, size_t size);

// Fills all memory, and every register but rsp.
void state_randomize(State *state, Random *random);

// Clears the upper halves of the general registers that 32-bit code has.
void registers_narrow(Registers *registers);

// The bytes of a general, vector, MMX or mask register, and how many; NULL for any other.
uint8_t *registers_find(Registers *registers, ZydisRegister name, unsigned *size);

// The depth for the tag word, or a register's two formats; NULL for any other register.
uint8_t *x87_find(X87Stack *stack, ZydisRegister name);

// A flag's bit in Registers.flags.
uint64_t flag_bit(Flag flag);
uint64_t modelled_flags(void);

enum { STATE_DIFFERENCE_SIZE = 512 };

// Compares the end of an emulated run with that of a real one from the same start, over the
// registers that `isa` has and all regions. Undefined bits match anything. Describes the first
// difference, calling the real side `actual_name`.
bool state_differs(const State *model, const State *actual, Isa isa, const char *actual_name,
                   char difference[STATE_DIFFERENCE_SIZE]);

#endif
