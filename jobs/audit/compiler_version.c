// Adds --version to the command's first stage, and takes the first line with a number like 22.1.
#include "jobs/audit/compiler_version.h"

#include "jobs/compiler.h"
#include "support/array.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>

enum { VERSION_SECONDS = 30 };

static void copy_version_line(const char *text, char version[COMPILER_VERSION_SIZE]) {
    for (const char *line = text, *at = text; *at; at++) {
        if (*at == '\n')
            line = at + 1;
        if (isdigit((unsigned char)at[0]) && at[1] == '.' && isdigit((unsigned char)at[2])) {
            line = skip_blanks(line);
            snprintf(version, COMPILER_VERSION_SIZE, "%.*s", (int)strcspn(line, "\r\n"), line);
            return;
        }
    }
}

bool compiler_version(const char *command, char version[COMPILER_VERSION_SIZE], Error *error) {
    Buffer asking = {0}, printed = {0};
    version[0] = '\0';
    int length = (int)strcspn(command, "|;&\n");
    // A cut at the & of 2>&1 would leave a redirection to a file named --version.
    while (length > 0 && strchr("<>", command[length - 1]))
        length -= 1 + (length > 1 && isdigit((unsigned char)command[length - 2]));
    bool answered =
        (buffer_print(&asking, "%.*s --version", length, command) || FAIL_OUT_OF_MEMORY(error)) &&
        compiler_output(asking.data, VERSION_SECONDS, "", 0, &printed, error);
    if (answered)
        copy_version_line(printed.data, version);
    buffer_free(&asking);
    buffer_free(&printed);
    return answered || error->kind != ERROR_SYSTEM;
}
