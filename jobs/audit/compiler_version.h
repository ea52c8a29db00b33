// Asks a user's compiler command for its version.
#ifndef VSHUF_JOBS_AUDIT_COMPILER_VERSION_H
#define VSHUF_JOBS_AUDIT_COMPILER_VERSION_H

#include "support/error.h"

enum { COMPILER_VERSION_SIZE = 200 };

// The version is empty if the command tells none. Fails only when the system does.
bool compiler_version(const char *command, char version[COMPILER_VERSION_SIZE], Error *error);

#endif
