// The C library's functions that compilers call unasked, by what the standard says of them.
#ifndef VSHUF_SEMANTICS_CODE_LIBRARY_CALL_H
#define VSHUF_SEMANTICS_CODE_LIBRARY_CALL_H

#include "semantics/convention/convention.h"
#include "semantics/x86/machine.h"

enum { LIBRARY_MAX_BYTES = 1 << 20 };

typedef enum { LIBRARY_COPY, LIBRARY_MOVE, LIBRARY_FILL, LIBRARY_ABORT } LibraryEffect;

typedef struct {
    const char *name;
    LibraryEffect effect;
    bool is_checked; // a fourth argument is the room at the destination
} LibraryFunction;

// NULL if the function is not modelled.
const LibraryFunction *library_function(const char *name);

// A call on a machine as it is at the callee's entry. Set the first three.
typedef struct {
    const LibraryFunction *function;
    Machine *machine;
    const Convention *convention;
    Term destination, source, length; // the source of a fill is its byte
    Term overflows;                   // where a checked form aborts
} LibraryCall;

bool library_read_arguments(LibraryCall *call, Error *error);

// Where a copy of this many bytes is undefined. Compilers copy an object onto itself, so that is
// allowed.
Term library_overlaps(const LibraryCall *call, uint64_t length);

// Does all but return, and leaves junk in every register that a callee may change.
bool library_execute(const LibraryCall *call, uint64_t length, Error *error);

// The same for the compiler runtime's conversions to and from half. False, with nothing done, if
// the name is none of them, or the target is not x86-64 ELF.
bool library_convert(const char *name, Machine *machine, Target target);

#endif
