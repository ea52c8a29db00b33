// Sees one native run through to its end. For the child: nothing here allocates.
#ifndef VSHUF_EMU_NATIVE_SUPERVISOR_H
#define VSHUF_EMU_NATIVE_SUPERVISOR_H

#include "emu/native/gate.h"
#include "emu/native/host.h"
#include "emu/native/mappings.h"

// Set all but the last group.
typedef struct {
    Host *host;
    CodeGate *gate;
    const Mappings *fixed, *varying; // as mapped
    Registers *registers;
    bool ends_at_hlt;

    Stepper stepper;
    uint64_t depth; // of calls
    bool has_ended;
    uint64_t blamed; // the instruction that a failure is about
} Supervisor;

// Fails with ERROR_FAULT, ERROR_TIMEOUT or ERROR_UNSUPPORTED.
bool supervise(Supervisor *supervisor, uint64_t entry, Error *error);

#endif
