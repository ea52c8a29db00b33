// Runs a user's compiler command.
#ifndef VSHUF_JOBS_COMPILER_H
#define VSHUF_JOBS_COMPILER_H

#include "semantics/image.h"
#include "support/error.h"

// `command` is for the shell: IR on its standard input, code on its standard output. `name` stands
// for that code in messages. Fails with what the compiler said, if its status is not 0.
bool compiler_run(const char *command, const void *ir, size_t size, const char *name, Image *image,
                  Error *error);

#endif
