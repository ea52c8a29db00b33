// Opens a source file, whether it holds IR, C or C++.
#ifndef VSHUF_JOBS_SOURCE_FILE_H
#define VSHUF_JOBS_SOURCE_FILE_H

#include "formats/ir/ir.h"
#include "jobs/c_file.h"

// NULL on failure. The module's content is the file as it was written.
IrModule *source_file_read(const char *path, COptions options, Error *error);

#endif
