// Cuts a value into parts that each fit a register, as a compiler's type legalization does.
#ifndef VSHUF_SEMANTICS_CONVENTION_PARTS_H
#define VSHUF_SEMANTICS_CONVENTION_PARTS_H

#include "semantics/convention/convention.h"
#include "semantics/convention/value_type.h"
#include "semantics/x86/isa.h"

typedef enum {
    ABI_LLVM,
    ABI_GCC, // differs on vectors that fit no register
    // Up to 14, LLVM passes half as an integer. 18 and 19 place the first lanes of an i64 vector
    // that goes lane by lane as they would an i128.
    ABI_OLD_LLVM,
} Abi;

typedef enum { PART_INTEGER, PART_FLOAT, PART_VECTOR, PART_MEMORY } PartKind;

// A value as `count` parts of `bits` each, the last perhaps shorter.
typedef struct {
    PartKind kind;
    unsigned count, bits;
    unsigned slot_bytes;  // in memory
    unsigned lane_stride; // if not 0, each bit is the lowest of a lane of this many bytes
} Parts;

typedef struct {
    const Convention *convention;
    Abi abi;
    Isa isa;
    unsigned vector_bytes; // of the widest register that passes a vector
    Error *error;
} Cutter;

bool parts_of(const Cutter *cutter, ValueType type, Parts *parts);

// Fails with "passing v3i7 is not modelled", and `why` after it.
bool parts_refuse(const Cutter *cutter, ValueType type, const char *why);

static inline unsigned power_of_two_above(unsigned number) {
    return number <= 1 ? 1 : 2U << (31 - __builtin_clz(number - 1));
}

#endif
