// Turns a subcommand's verdicts into JUnit cases.
#include "cli/verify/verdict_log.h"

#include "cli/common.h"

#include <string.h>

bool verdict_log_open(VerdictLog *log, Error *error) {
    return !log->path || (log->junit = junit_new()) || FAIL_OUT_OF_MEMORY(error);
}

static CaseResult result_of(const char *verdict) {
    if (strcmp(verdict, "proved") == 0)
        return CASE_PASSED;
    if (strcmp(verdict, "refuted") == 0 || strcmp(verdict, "vacuous") == 0)
        return CASE_FAILED;
    return strcmp(verdict, "unsupported") == 0 ? CASE_SKIPPED : CASE_ERROR;
}

void verdict_log_add(VerdictLog *log, const char *suite, const char *name, const char *verdict,
                     const char *reason) {
    if (log->junit)
        junit_add(log->junit, &(TestCase){.suite = suite,
                                          .name = name,
                                          .result = result_of(verdict),
                                          .message = verdict,
                                          .details = reason});
}

int verdict_log_error(VerdictLog *log, const char *suite, const Error *error) {
    verdict_log_add(log, suite, "(input)", "error", error->message);
    return cli_report(error);
}

int verdict_log_close(VerdictLog *log, int status) {
    Error error;
    if (log->junit && !junit_write(log->junit, log->path, &error))
        status = cli_refuse("%s", error.message);
    junit_free(log->junit);
    log->junit = NULL;
    return status;
}
