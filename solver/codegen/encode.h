// Appends encoded instructions to a Routine.
#ifndef VSHUF_SOLVER_CODEGEN_ENCODE_H
#define VSHUF_SOLVER_CODEGEN_ENCODE_H

#include "semantics/program/routine.h"

enum { LOW_REGISTERS = 16 }; // those that legacy and VEX forms can name
enum { NO_REGISTER = -1 };

typedef struct {
    ZydisEncoderOperand operand;
    int constant; // as in RoutineLine
} Operand;

// After a failure nothing more is appended, so ask `error.kind` once at the end.
typedef struct {
    Routine *routine;
    int step; // for the lines that follow, like the store
    const Store *store;
    Error error;
} Encoder;

Operand operand_register(ZydisRegister name);
Operand operand_vector(unsigned number, unsigned width);     // or general, at GENERAL_WIDTH
Operand operand_general(ZydisRegister name, unsigned bytes); // the low bytes of a 64-bit register
Operand operand_memory(ZydisRegister base, int displacement, unsigned size);
Operand operand_immediate(int64_t value);

// Part of a STEP_CONSTANT, which joins the pool. `lane_bits` is the grain to print it in.
Operand operand_constant(Encoder *encoder, int step, unsigned offset, unsigned size,
                         unsigned lane_bits);

void encode_plain(Encoder *encoder, ZydisMnemonic mnemonic, unsigned count,
                  const Operand *operands);
#define ENCODE(encoder, name, ...)                                                                 \
    encode_plain(encoder, ZYDIS_MNEMONIC_##name, LENGTH(((Operand[]){__VA_ARGS__})),               \
                 (Operand[]){__VA_ARGS__})

// A copy, load or store of a whole vector, in the domain of the program's type.
void encode_move(Encoder *encoder, Operand to, Operand from, bool aligned);

// `number` is the register of its value.
void encode_store(Encoder *encoder, const Store *store, Operand to, unsigned number);

// Whether the level has a form of the store that names registers 16 to 31.
bool store_reaches_high_registers(const Store *store, Isa isa);

// A write mask that an instruction makes; `source` is the register of its source, if it has one.
void encode_made_mask(Encoder *encoder, const Step *step, unsigned number, int source);

// Between a mask register and a general register or memory, for a mask of this value.
void encode_mask_move(Encoder *encoder, Operand to, Operand from, uint64_t mask);
unsigned mask_bytes(uint64_t mask);

// Makes a STEP_WRITE_MASK by way of a general register, or from the pool with NO_REGISTER.
void encode_write_mask(Encoder *encoder, int step, unsigned number, int general);

// Makes a STEP_CONSTANT, STEP_ZERO or STEP_ONES in a register.
void encode_value(Encoder *encoder, int step, unsigned number);

// `sources` match the step's. `mask` is a mask register's number, 0 for none.
void encode_step(Encoder *encoder, const Step *step, unsigned destination, const Operand *sources,
                 unsigned mask);

// Whether the level has a form of the instruction that names registers 16 to 31.
bool step_reaches_high_registers(const Step *step, Isa isa);

#endif
