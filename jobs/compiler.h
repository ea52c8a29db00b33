// Runs a user's compiler command.
#ifndef VSHUF_JOBS_COMPILER_H
#define VSHUF_JOBS_COMPILER_H

#include "semantics/code/image.h"
#include "support/buffer.h"
#include "support/error.h"

enum { COMPILER_SECONDS = 600 };

// `command` is for the shell: IR on its standard input, code on its standard output. `name` stands
// for that code in messages. Fails with what the compiler said, if its status is not 0. `printed`
// may be NULL; it gets the compiler's code or, if there is none, its messages.
bool compiler_run(const char *command, double seconds, const void *ir, size_t size,
                  const char *name, Image *image, Buffer *printed, Error *error);

#endif
