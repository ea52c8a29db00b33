// Which instruction each x86 intrinsic stands for, and how its operands feed that instruction.
#ifndef VSHUF_FORMATS_IR_OPERATIONS_X86_H
#define VSHUF_FORMATS_IR_OPERATIONS_X86_H

#include <Zydis/Zydis.h>
#include <stdbool.h>

// The instruction's definition gives the value. The use says how undef and poison spread.
typedef enum {
    USE_DATA = 'd',  // its bits are moved, each to at most one place in a lane
    USE_UNDER = 'u', // data, for the lanes that the write mask leaves out
    USE_LANES = 'l', // each result lane is computed from the bits in its own place
    USE_PAIRS = 'p', // each 128 bits of the operand fill 64 bits of the result, and can give any
    USE_COUNT = 'c', // its low 64 bits bear on every lane
    USE_WHOLE = 'w', // bears on the result in some other way
    USE_MASK = 'k',  // the write mask
    USE_IMMEDIATE = 'i',
} Use;

// For an instruction that only sets flags.
// The last four are for comparisons of floats, and all but the very last fail on a NaN.
typedef enum {
    READS_NO_FLAG,
    READS_ZERO,
    READS_CARRY,
    READS_NEITHER,
    READS_NO_CARRY,
    READS_EQUAL,
    READS_LESS,
    READS_AT_MOST,
    READS_UNEQUAL
} FlagReading;

typedef struct {
    const char *stem;          // after "llvm.x86.EXTENSION."; empty for one on MMX values
    ZydisMnemonic mnemonic[4]; // for a first operand of 8, 16, 32 or 64-bit lanes
    // For each operand, a Use and the number of the definition's input or immediate.
    const char *operands;
    FlagReading reading;
} X86Intrinsic;

// NULL if there is none.
const X86Intrinsic *x86_intrinsic_find(const char *name);

// An intrinsic on MMX values is named after its instruction. False if that is not modelled.
bool x86_mmx_intrinsic(const char *name, unsigned operand_count, X86Intrinsic *intrinsic);

#endif
