// Steps through the members of a static library, in GNU's, BSD's or Microsoft's form.
#ifndef VSHUF_FORMATS_CODE_OBJECT_ARCHIVE_H
#define VSHUF_FORMATS_CODE_OBJECT_ARCHIVE_H

#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; // not terminated
    size_t name_length;
    const uint8_t *bytes;
    size_t size;
} ArchiveMember;

typedef bool MemberVisitor(void *context, const ArchiveMember *member, Error *error);

bool archive_has_magic(const uint8_t *bytes, size_t size);

// Visits all but the archive's own tables.
bool archive_walk(const uint8_t *bytes, size_t size, MemberVisitor *visit, void *context,
                  Error *error);

#endif
