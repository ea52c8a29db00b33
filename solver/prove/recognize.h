// Sees whether a function only moves its arguments' bytes, however its source says so.
#ifndef VSHUF_SOLVER_PROVE_RECOGNIZE_H
#define VSHUF_SOLVER_PROVE_RECOGNIZE_H

#include "semantics/convention/placement.h"

// A port is an argument register: first xmm0 to xmm7, then the pointers in rdi to r9.
enum { VECTOR_PORTS = 8, PORTS = VECTOR_PORTS + 6, NO_PORT = -1 };

typedef struct {
    Mask mask; // as wide as the widest of the result and the inputs that it reads
    unsigned input_count;
    int port[PORTS]; // of each input
    unsigned result_bytes;
    int destination; // the port that the result is stored through, or NO_PORT if it is returned
} Recognized;

// The answer rests on a few concrete runs, so prove whatever is built on it. Fails with
// ERROR_UNSUPPORTED and the reason if the function is no shuffle that fits a register.
bool recognize_shuffle(const Spec *spec, Abi abi, Isa isa, Recognized *recognized, Error *error);

#endif
