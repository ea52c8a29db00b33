// Reads and writes whole files. The path "-" is standard input.
#ifndef VSHUF_SUPPORT_FILE_H
#define VSHUF_SUPPORT_FILE_H

#include "support/buffer.h"
#include "support/error.h"

#include <stdio.h>

enum { FILE_SIZE_LIMIT = 256 << 20 };

// The path as messages show it: "<stdin>" for "-".
const char *file_display_name(const char *path);

// Refuses more than `limit` bytes. On success the caller frees `content`; on failure it is empty.
bool file_read(const char *path, size_t limit, Buffer *content, Error *error);

// The same for the rest of an open file, which `name` stands for in messages.
bool file_read_open(int descriptor, const char *name, size_t limit, Buffer *content, Error *error);

// file_read, then text_normalize.
bool file_read_text(const char *path, size_t limit, Buffer *content, Error *error);

// Makes text as editors save it plain, keeping its line numbers: byte order marks go, CRLF and CR
// become LF, no-break spaces become spaces, and colour codes go. Refuses UTF-16 and binary data,
// naming `name`.
bool text_normalize(Buffer *text, const char *name, Error *error);

// Replaces the file whole, or leaves it as it was. A device or a pipe is simply written to.
bool file_write(const char *path, const void *data, size_t size, Error *error);

// False with errno set if not all of it was written.
bool file_write_open(int descriptor, const void *data, size_t size);

// Flushes, and fails if any write to the stream has failed, as on a full disk or a closed pipe.
bool file_flush(FILE *stream, const char *name, Error *error);

#endif
