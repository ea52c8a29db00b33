// Names a replacement by its instructions, so that one suggestion is reported once.
#ifndef VSHUF_JOBS_AUDIT_PATTERN_H
#define VSHUF_JOBS_AUDIT_PATTERN_H

#include "semantics/code/image.h"

// Such as "vpshufd + vpblendd -> vshufps", for two straight functions. The caller frees it.
char *pattern_name(const Image *before, const Symbol *old_function, const Image *after,
                   const Symbol *new_function, Error *error);

#endif
