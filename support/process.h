// Runs a child process under limits and captures what it prints. Safe from any thread.
#ifndef VSHUF_SUPPORT_PROCESS_H
#define VSHUF_SUPPORT_PROCESS_H

#include "support/buffer.h"
#include "support/error.h"

#include <unistd.h>

// One of LLVM's programs: that of the LLVM that vshuf was built with, or else the one in PATH.
#define LLVM_TOOL(name) (access(LLVM_BINDIR "/" name, X_OK) == 0 ? LLVM_BINDIR "/" name : name)

// A limit of 0 is no limit.
typedef struct {
    const char *const *arguments;   // ends in NULL; the first is looked up in PATH
    const char *const *environment; // NULL, or NAME=VALUE additions ending in NULL
    const char *directory;          // NULL for the current one
    const void *input;              // standard input
    size_t input_size;
    double seconds;       // on the clock
    unsigned cpu_seconds; // unlike the clock, the same on a busy machine
    size_t memory_bytes;  // of address space
    size_t output_bytes;  // for each stream, and each file that the child writes
} Command;

typedef struct {
    Buffer output, errors;
    int status; // the exit status, or 128 plus the signal
    double cpu_seconds;
} ProcessResult;

// True if the child ran to its end, whatever its status. Otherwise `result` is empty, and the error
// is ERROR_TIMEOUT, ERROR_LIMIT (too much output) or ERROR_SYSTEM (as when it is not installed).
// Nothing that the child started outlives the call.
bool process_run(const Command *command, ProcessResult *result, Error *error);

void process_result_free(ProcessResult *result);

#endif
