// Runs a user's compiler command.
#ifndef VSHUF_JOBS_COMPILER_H
#define VSHUF_JOBS_COMPILER_H

#include "semantics/code/image.h"
#include "support/buffer.h"
#include "support/error.h"

enum { COMPILER_SECONDS = 600 };

// `command` is for the shell: the source on its standard input, code on its standard output. Fails
// with what the compiler said, if its status is not 0. `printed` gets the code or, if there is
// none, the messages.
bool compiler_output(const char *command, double seconds, const void *source, size_t size,
                     Buffer *printed, Error *error);

// Also reads that code, for which `name` stands in messages. `printed` may be NULL.
bool compiler_run(const char *command, double seconds, const void *source, size_t size,
                  const char *name, Target expected, Image *image, Buffer *printed, Error *error);

#endif
