// A Routine's frame: which registers it has, and where its inputs, outputs and spills are.
#ifndef VSHUF_SOLVER_CODEGEN_FRAME_H
#define VSHUF_SOLVER_CODEGEN_FRAME_H

#include "solver/codegen/encode.h"
#include "solver/codegen/linkage.h"

// A kernel's pointer or stride, once the frame is entered.
typedef struct {
    uint8_t home;
    bool is_unsigned;
    int32_t unit; // by which a stride is scaled; 0 for a pointer
} FrameParameter;

// A general register that holds a pointer plus so many of a scaled stride.
typedef struct {
    uint8_t number, parameter, stride;
    int64_t rows;
    unsigned last_use; // 0 while it is empty
} FrameRow;

typedef struct {
    const Linkage *linkage;
    // Once it is entered: the register of each input, or of the pointer to it, and the outputs'.
    uint8_t input[NETWORK_MAX_VECTORS], output;
    unsigned output_bytes;
    Scratch free;               // for values
    uint32_t borrowed;          // the vector registers among those that must be saved first
    unsigned first;             // the register that a Schedule calls the first
    int mask_general;           // for making write masks, or NO_REGISTER
    unsigned slots, slot_bytes; // for spills; borrowed registers lie after them

    uint64_t parameters; // a bit for each that the kernel uses
    uint32_t addressing; // the general registers that those and the rows take
    FrameParameter parameter[KERNEL_MAX_PARAMETERS + 1];
    FrameRow row[4];
    unsigned row_count, clock;
} Frame;

// The registers that exist and may change, but for those that hold a pointer.
Scratch frame_scratch(const Program *program, const Linkage *linkage);

// With no spill slots yet. Fails with ERROR_UNSUPPORTED if the scratch registers cannot do.
bool frame_plan(const Program *program, const Linkage *linkage, Frame *frame, Error *error);

// Frees one more vector register, at the price of saving it. False if there is none.
bool frame_borrow(Frame *frame, const Program *program);

// The bytes by which the stack pointer is lowered, after any realigning; 0 if the red zone will do.
unsigned frame_size(const Frame *frame);
bool frame_realigns(const Frame *frame);

// Whether a general register holds the pointer to an input or the output.
bool frame_uses_general(const Frame *frame, const Program *program, unsigned number);

// A general register, as wide as a pointer.
ZydisRegister frame_general(const Frame *frame, unsigned number);

// The stack pointer as a base stands for its value at entry.
Operand frame_memory(const Frame *frame, unsigned base, int offset, unsigned size);

// A scalar argument, before the frame is entered.
Operand frame_piece(const Frame *frame, Piece piece, unsigned size);

// Part of an input that is in memory.
Operand frame_input(const Frame *frame, int input, unsigned offset, unsigned size);

Operand frame_output(const Frame *frame);

// The start of a spill slot, which is aligned.
Operand frame_slot(const Frame *frame, unsigned slot, unsigned size);

// Part of an aligned vector below the stack pointer at entry.
Operand frame_red_zone(const Frame *frame, unsigned slot, unsigned byte, unsigned size);

#endif
