// Runs code on the host's processor, in a child process with a time limit.
#ifndef VSHUF_EMU_NATIVE_NATIVE_H
#define VSHUF_EMU_NATIVE_NATIVE_H

#include "emu/state.h"
#include "semantics/code/image.h"

// Runs the code as `emulate` does, once from each state, and leaves the results in the states. One
// child serves them all. faults[i] becomes ERROR_NONE, or ERROR_FAULT with the place and cause, or
// ERROR_TIMEOUT for a run that is too long and all those after it. The processor guards memory by
// the page, so an access just outside a region may not fault.
//
// Fails with ERROR_UNSUPPORTED, which callers report as skipped, if a run comes to what the model
// does not know or the host lacks, or the addresses cannot be mapped. The message gives the reason,
// such as "this CPU lacks avx512f".
bool native_run(const Image *image, uint64_t entry, State *states, Error *faults, size_t count,
                Error *error);

enum { NATIVE_DEFAULT_SECONDS = 5 };

typedef struct {
    const Image *image;
    uint64_t entry;
    double seconds; // of processor time, for each run
    bool ends_at_hlt;
} NativeCode;

bool native_run_code(const NativeCode *code, State *states, Error *faults, size_t count,
                     Error *error);

#endif
