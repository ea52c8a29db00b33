// Runs a user's compiler command.
#include "jobs/compiler.h"

#include "formats/code/code.h"
#include "support/file.h"
#include "support/process.h"

#include <string.h>

enum { QUOTED_BYTES = 600 };

bool compiler_output(const char *command, double seconds, const void *source, size_t size,
                     Buffer *printed, Error *error) {
    ProcessResult result;
    if (!process_run(&(Command){.arguments = (const char *[]){"sh", "-c", command, NULL},
                                .input = source,
                                .input_size = size,
                                .seconds = seconds,
                                .output_bytes = FILE_SIZE_LIMIT},
                     &result, error)) {
        error_locate(error, "the compiler");
        return false;
    }
    const char *said = result.errors.data ? result.errors.data : "";
    int length = (int)MINIMUM(strlen(said), QUOTED_BYTES);
    while (length > 0 && said[length - 1] == '\n')
        length--;
    bool done = result.status == 0 && result.output.size > 0;
    if (!done && result.status == 0)
        error_set(error, ERROR_INPUT,
                  "the compiler `%.200s` wrote nothing to standard output%s%.*s", command,
                  length ? ":\n" : "", length, said);
    else if (!done)
        error_set(error, ERROR_INPUT, "the compiler `%.200s` failed with status %d%s%.*s", command,
                  result.status, length ? ":\n" : "", length, said);
    Buffer *kept = done ? &result.output : &result.errors;
    *printed = *kept;
    *kept = (Buffer){0};
    process_result_free(&result);
    return done;
}

bool compiler_run(const char *command, double seconds, const void *source, size_t size,
                  const char *name, Target expected, Image *image, Buffer *printed, Error *error) {
    *image = (Image){0};
    Buffer output = {0};
    bool done = compiler_output(command, seconds, source, size, &output, error) &&
                code_read_memory_for(name, output.data, output.size, expected, image, error);
    if (printed)
        *printed = output;
    else
        buffer_free(&output);
    return done;
}
