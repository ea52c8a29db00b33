// Sees whether a function only moves its arguments' bytes, however its source says so.
#ifndef VSHUF_SOLVER_PROVE_RECOGNIZE_H
#define VSHUF_SOLVER_PROVE_RECOGNIZE_H

#include "semantics/spec/placement.h"

// A port is an argument register, in the convention's order: the vectors, then the pointers.
enum { VECTOR_PORTS = LENGTH((RegisterOrder){0}.number), PORTS = 2 * VECTOR_PORTS, NO_PORT = -1 };

typedef struct {
    Mask mask; // as wide as the widest of the result and the inputs that it reads
    unsigned input_count;
    int port[PORTS];    // of each input
    Piece input[PORTS]; // where it is, or the pointer to it
    Piece output;       // likewise
    unsigned result_bytes;
} Recognized;

// The answer rests on a few concrete runs, so prove whatever is built on it. Fails with
// ERROR_UNSUPPORTED and the reason if the function is no shuffle that fits a register.
bool recognize_shuffle(const Spec *spec, Abi abi, Isa isa, Recognized *recognized, Error *error);

#endif
