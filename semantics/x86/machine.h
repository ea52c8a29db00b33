// The processor's state as terms, and the execution of one instruction on it.
#ifndef VSHUF_SEMANTICS_X86_MACHINE_H
#define VSHUF_SEMANTICS_X86_MACHINE_H

#include "semantics/x86/instruction.h"

typedef struct {
    Term address; // 64 bits
    unsigned size;
    unsigned alignment; // the access faults unless the address is a multiple of this
    // NULL, or one condition per byte: a byte that is not enabled is not accessed, and an access
    // with no byte enabled does not fault on alignment either.
    const Term *enabled;
    // NULL, or one condition per byte of a load, under which Intel's manual allows a fault but
    // processors have none.
    const Term *disputed;
} Access;

// What addresses mean is the runner's business: the emulator has bytes, the prover obligations.
// A load fills every byte, enabled or not.
typedef struct {
    void *context;
    bool (*load)(void *context, const Access *access, Term *bytes, Error *error);
    bool (*store)(void *context, const Access *access, const Term *bytes, Error *error);
} Memory;

typedef enum { FLAG_CARRY, FLAG_PARITY, FLAG_ZERO, FLAG_SIGN, FLAG_OVERFLOW, FLAG_COUNT } Flag;

enum { GENERAL_REGISTERS = 16, VECTOR_REGISTERS = 32, MASK_REGISTERS = 8 };
enum { X87_REGISTERS = 8, MMX_REGISTERS = 8 };

// What storing an x87 register gives.
typedef struct {
    Term as_float, as_double;
} X87Value;

// State left as NO_TERM is junk: it becomes a variable when first read. Its name is below, plus the
// register's or flag's number, or 64 times the register's number plus the byte's.
enum {
    JUNK_VECTOR = 0x10000,
    JUNK_GENERAL = 0x11000,
    JUNK_MASK = 0x11100,
    JUNK_FLAG = 0x11200,
    JUNK_CANARY = 0x11300,
    JUNK_MMX = 0x11400,
};

#define DIVIDE_ERROR "divides by zero, or gets a quotient that is too large"

// A result that the ISA leaves undefined is a fresh variable, in concrete runs too.
struct Machine {
    Terms *terms;
    Memory memory;
    // May be NULL. Hears where an instruction raises a divide error; its context is the memory's.
    void (*on_trap)(void *context, Term condition);
    Term general[GENERAL_REGISTERS]; // 64 bits, in encoding order
    Term vector[VECTOR_REGISTERS][VECTOR_MAX_BYTES];
    Term mask[MASK_REGISTERS]; // 64 bits
    Term mmx[MMX_REGISTERS];   // 64 bits; see machine_enter_mmx
    Term flag[FLAG_COUNT];
    X87Value x87[X87_REGISTERS]; // from the top; NO_TERM where empty
    Term x87_depth;              // see machine_x87_depth
    Term immediate; // unless NO_TERM, 64 bits in place of a scalar instruction's own: a symbol
    Term canary;    // junk if NO_TERM
};

void machine_init(Machine *machine, Terms *terms, Memory memory);

// Whether the register is a general, vector, MMX or mask register.
bool machine_has_register(ZydisRegister name);

// Reads or replaces exactly the named register's bytes. Only a 32-bit general register also clears
// the bytes above it.
Vector machine_read(Machine *machine, ZydisRegister name);
void machine_write(Machine *machine, ZydisRegister name, const Vector *value);

// The same for a general, MMX or mask register, as one term.
Term machine_get(Machine *machine, ZydisRegister name);
void machine_set(Machine *machine, ZydisRegister name, Term value);

Term machine_flag(Machine *machine, Flag flag);

// How many x87 registers are full, in 8 bits. None are at first.
Term machine_x87_depth(const Machine *machine);

// MMX and the x87 share their registers, so each leaves those of the other undefined. An MMX
// instruction also marks the whole stack as full, until emms.
void machine_enter_mmx(Machine *machine);
void machine_forget_mmx(Machine *machine);

// Takes the other machine's state where the condition holds.
void machine_merge(Machine *machine, Machine *other, Term condition);

// The address that a memory operand names.
Term machine_address(Machine *machine, const Instruction *instruction,
                     const ZydisDecodedOperand *operand);

// The same with 64 bits in place of the index register's, or NO_TERM for none.
Term machine_indexed_address(Machine *machine, const Instruction *instruction,
                             const ZydisDecodedOperand *operand, Term index);

// How many lanes a gather or scatter moves.
unsigned scattered_lanes(const Instruction *instruction);

// Fails with ERROR_UNSUPPORTED on what is not modelled, or with the memory's error.
bool machine_execute(Machine *machine, const Instruction *instruction, Error *error);

// The same with 8-bit terms in place of a vector instruction's own immediates, unless NULL.
bool machine_execute_with(Machine *machine, const Instruction *instruction, const Term *immediates,
                          Error *error);

// movs and stos. A repeated one needs a constant in its counter, which is NONE for any other.
bool instruction_is_string(const Instruction *instruction);
ZydisRegister string_counter(const Instruction *instruction);
bool string_execute(Machine *machine, const Instruction *instruction, Error *error);

// The operands that a vector instruction's meaning gets as its inputs, and how many they are.
unsigned instruction_sources(const Instruction *instruction,
                             const ZydisDecodedOperand *source[OPERATION_MAX_INPUTS]);

#endif
