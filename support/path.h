// Names of files and directories.
#ifndef VSHUF_SUPPORT_PATH_H
#define VSHUF_SUPPORT_PATH_H

#include "support/buffer.h"
#include "support/error.h"

// Appends the way to `path` from the directory that holds `file`, which need not exist. A path that
// cannot be resolved is appended as it is. False when memory runs out.
bool path_from_file(Buffer *out, const char *file, const char *path);

// Waits until no other process holds the file's lock. Gives a descriptor, which holds the lock
// until it is closed, or -1.
int path_lock(const char *file, Error *error);

// Like mkdir -p.
bool path_make_directories(const char *path, Error *error);

#endif
