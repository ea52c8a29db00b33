// Runs an assembler as a child process, under limits.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_TOOL_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_TOOL_H

#include "support/buffer.h"
#include "support/error.h"

enum { TOOL_ARGUMENT_LIMIT = 8 };

typedef struct {
    const char *arguments[TOOL_ARGUMENT_LIMIT]; // "-o OUTPUT INPUT" is added
    const char *need;                           // what to say if it cannot be run
} AssemblerTool;

// Empty when zeroed.
typedef struct {
    bool succeeded;
    Buffer object;
    Buffer messages;
    char *unread; // of the messages
} Assembled;

typedef struct {
    bool is_error; // or else a warning
    size_t line;   // of the source, or 0
    const char *text;
} AssemblerMessage;

// True if the tool ran to its end, even if it refused the source. `name` is for messages. Either
// way, the caller frees `result`.
bool tool_run(const AssemblerTool *tool, const char *name, const Buffer *source, Assembled *result,
              Error *error);

// Takes the next error or warning. False after the last.
bool tool_next_message(Assembled *result, AssemblerMessage *message);

// The first error, or else the first warning that the assembler guessed. False if the object is
// good.
bool tool_find_problem(Assembled *result, AssemblerMessage *message);

void assembled_free(Assembled *result);

#endif
