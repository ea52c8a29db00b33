// The --junit file of a subcommand, which only has verdicts to list.
#ifndef VSHUF_CLI_VERIFY_VERDICT_LOG_H
#define VSHUF_CLI_VERIFY_VERDICT_LOG_H

#include "formats/report/junit.h"

typedef struct {
    const char *path; // NULL without --junit, and then nothing is kept
    Junit *junit;
} VerdictLog;

// False if memory ran out.
bool verdict_log_open(VerdictLog *log, Error *error);

// `verdict` is spelled as in JSON, and `reason` may be NULL.
void verdict_log_add(VerdictLog *log, const char *suite, const char *name, const char *verdict,
                     const char *reason);

// Reports the error on stderr too, and returns its exit status.
int verdict_log_error(VerdictLog *log, const char *suite, const Error *error);

// Writes and frees the log. Returns `status`, or that of a failure to write.
int verdict_log_close(VerdictLog *log, int status);

#endif
