// A Program with its registers chosen: a function or a fragment, instruction by instruction.
#ifndef VSHUF_SEMANTICS_PROGRAM_ROUTINE_H
#define VSHUF_SEMANTICS_PROGRAM_ROUTINE_H

#include "semantics/code/image.h"
#include "semantics/program/program.h"
#include "semantics/program/prototype.h"
#include "semantics/x86/instruction.h"

enum { NO_CONSTANT = -1 };

// Aligned to its size, which is a power of two.
typedef struct {
    uint8_t bytes[VECTOR_MAX_BYTES];
    unsigned size;
    unsigned lane_bits; // the grain in which it reads best
    int step;
} PoolConstant;

typedef struct {
    Instruction instruction;
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    int constant; // what a %rip or absolute operand names; its displacement is the offset into that
    int step;     // the value that it computes, loads, copies or stores, or NO_STEP
    const Store *store; // that it makes, in the routine's program, or NULL
} RoutineLine;

// What Windows adds to a function's name: f@@32 for vectorcall with 32 bytes of arguments.
typedef struct {
    CallKind call; // CALL_C for nothing
    unsigned bytes;
} NameDecoration;

// Empty when zeroed. A function's last line is `ret`.
typedef struct {
    Program program;      // with its steps commuted as they run
    Prototype *prototype; // of a user's function, else NULL
    ARRAY(RoutineLine) lines;
    ARRAY(PoolConstant) pool;
    Target target;
    NameDecoration decoration;
    bool is_fragment;
    bool is_placed; // otherwise than as the System V function of the program's signature
    unsigned copies, spills;
    // Instructions that only bridge the calling convention, as when integer vectors arrive and
    // leave as scalars with SSE alone. They are no part of the sequence's cost.
    unsigned marshalling;
} Routine;

void routine_free(Routine *routine);

// The function `name` and its constants; a fragment gets a `ret`. On success the caller frees the
// image.
bool routine_image(const Routine *routine, const char *name, Image *image, Error *error);

#endif
