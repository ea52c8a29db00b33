// Runs an assembler in a directory of its own, and reads its messages.
#include "formats/code/assembly/tool.h"

#include "formats/text/scan.h"
#include "support/array.h"
#include "support/file.h"
#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

enum {
    MEBIBYTE = 1 << 20,
    BASE_CPU_SECONDS = 2, // and one more for each MiB of text
    BASE_MEMORY = 512 * MEBIBYTE,
    BASE_OUTPUT = 64 * MEBIBYTE,
    CLOCK_SECONDS_PER_CPU_SECOND = 30,
};

#define TOO_MUCH "look for a huge .zero, .fill, .org or .rept"
#define INPUT "code.s"
#define OUTPUT "code.o"

static bool run_limited(const AssemblerTool *tool, const char *directory, size_t size,
                        Assembled *result, Error *error) {
    const char *arguments[TOOL_ARGUMENT_LIMIT + 4] = {0};
    size_t count = 0;
    for (; count < TOOL_ARGUMENT_LIMIT && tool->arguments[count]; count++)
        arguments[count] = tool->arguments[count];
    arguments[count++] = "-o";
    arguments[count++] = OUTPUT;
    arguments[count] = INPUT;
    Command command = {
        .arguments = arguments,
        .environment = (const char *[]){"LC_ALL=C", NULL},
        .directory = directory,
        .cpu_seconds = BASE_CPU_SECONDS + (unsigned)(size / MEBIBYTE),
        .memory_bytes = BASE_MEMORY + 32 * size,
        .output_bytes = BASE_OUTPUT + 2 * size,
    };
    command.seconds = (double)command.cpu_seconds * CLOCK_SECONDS_PER_CPU_SECOND;
    ProcessResult process;
    if (!process_run(&command, &process, error)) {
        if (error->kind == ERROR_TIMEOUT)
            error_set(error, ERROR_LIMIT, "the assembler reached its time limit of %u s; " TOO_MUCH,
                      command.cpu_seconds);
        else if (error->kind == ERROR_LIMIT)
            error_set(error, ERROR_LIMIT,
                      "the assembler reached its output limit of %zu MiB; " TOO_MUCH,
                      command.output_bytes / MEBIBYTE);
        else
            error_locate(error, "%s", tool->need);
        return false;
    }
    result->succeeded = process.status == 0;
    result->messages = process.errors;
    result->unread = result->messages.data;
    process.errors = (Buffer){0};
    process_result_free(&process);
    const char *said = result->unread ? result->unread : "";
    return result->succeeded ||
           !(strstr(said, "out of memory") || strstr(said, "emory exhausted")) ||
           FAIL(error, ERROR_LIMIT, "the assembler reached its memory limit; " TOO_MUCH);
}

// Assemblers seek in their output, and NASM reads its input twice, so real files they have to be.
static bool run_in(const char *directory, const AssemblerTool *tool, const Buffer *source,
                   Assembled *result, Error *error) {
    char path[PATH_MAX + sizeof "/" INPUT];
    snprintf(path, sizeof path, "%s/" INPUT, directory);
    FILE *input = fopen(path, "wxe");
    bool done = input && fwrite(source->data, 1, source->size, input) == source->size;
    if ((input && fclose(input) != 0) || !done)
        done = FAIL(error, ERROR_SYSTEM, "cannot write in %s: %s; set TMPDIR", directory,
                    strerror(errno));
    done = done && run_limited(tool, directory, source->size, result, error);
    unlink(path);
    snprintf(path, sizeof path, "%s/" OUTPUT, directory);
    done = done && (!result->succeeded || file_read(path, SIZE_MAX / 2, &result->object, error));
    unlink(path);
    return done;
}

bool tool_run(const AssemblerTool *tool, const char *name, const Buffer *source, Assembled *result,
              Error *error) {
    *result = (Assembled){0};
    const char *parent = secure_getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%s/vshuf-XXXXXX", parent);
    if (!mkdtemp(directory))
        return FAIL(error, ERROR_SYSTEM, "cannot make a directory in %s: %s; set TMPDIR", parent,
                    strerror(errno));
    bool done = run_in(directory, tool, source, result, error);
    rmdir(directory);
    if (!done)
        error_locate(error, "%s", name);
    return done;
}

// "code.s:12: Error: ...", with a column after the line from LLVM, and neither for the whole file.
bool tool_next_message(Assembled *result, AssemblerMessage *message) {
    for (char *line; (line = take_line(&result->unread));) {
        const char *error = strcasestr(line, "error: ");
        error = error ? error : strstr(line, "fatal: ");
        const char *warning = strcasestr(line, "warning: ");
        const char *start = error && (!warning || error < warning) ? error : warning;
        if (!start)
            continue;
        const char *at = line;
        uint64_t number = 0;
        if (!scan_text(&at, INPUT ":") || !scan_digits(&at, 10, &number))
            number = 0;
        *message = (AssemblerMessage){start == error, number, strchr(start, ' ') + 1};
        return true;
    }
    return false;
}

// Any other warning means that the assembler guessed, or cut a value short.
static bool is_harmless(const char *warning) {
    static const char *const harmless[] = {
        // The object shows what came of these.
        "section attributes", "section type", "entity size", "stand-alone `", "DEFAULT ABS",
        // Encoded as written, so the model says whether it faults.
        "should be distinct", "should be different",
        // No bytes were asked for, and none were made.
        "repeat count is zero"};
    for (size_t i = 0; i < LENGTH(harmless); i++)
        if (strstr(warning, harmless[i]))
            return true;
    return false;
}

bool tool_find_problem(Assembled *result, AssemblerMessage *message) {
    while (tool_next_message(result, message))
        if (message->is_error || (result->succeeded && !is_harmless(message->text)))
            return true;
    *message = (AssemblerMessage){true, 0, "the assembler failed without naming a cause"};
    return !result->succeeded;
}

void assembled_free(Assembled *result) {
    buffer_free(&result->object);
    buffer_free(&result->messages);
    *result = (Assembled){0};
}
