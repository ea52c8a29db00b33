// Hands a source file to the IR reader, by way of clang if it is C or C++.
#include "jobs/source_file.h"

#include "support/file.h"

IrModule *source_file_read(const char *path, COptions options, Error *error) {
    if (!is_c_file(path))
        return ir_read_file(path, error);
    Buffer text = {0}, bitcode = {0};
    IrModule *module = NULL;
    if (file_read(path, FILE_SIZE_LIMIT, &text, error) &&
        c_file_to_bitcode(path, options, &bitcode, error))
        module = ir_read_front_end(path, &bitcode, &text, error);
    buffer_free(&bitcode);
    buffer_free(&text);
    return module;
}
