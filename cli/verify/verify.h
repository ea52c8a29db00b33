// vshuf-verify's main command and `lit`: their options, and the report of a run.
#ifndef VSHUF_CLI_VERIFY_VERIFY_H
#define VSHUF_CLI_VERIFY_VERIFY_H

#include "cli/common.h"
#include "formats/report/baseline.h"
#include "formats/report/junit.h"
#include "jobs/verify/verify.h"

typedef enum { MODE_IR, MODE_MASK, MODE_SHAPE, MODE_SIGNATURE, MODE_LIT } VerifyMode;

typedef struct {
    VerifyMode mode;
    char **operands;
    size_t operand_count;
    VerifyOptions job;
    ARRAY(FunctionName) functions;
    Mask mask;
    Shape shape;
    const char *signature, *compiler, *junit, *baseline;
    bool json, quiet, diagnostics, update_baseline;
} VerifyArguments;

// Exits on bad usage, and after running a subcommand other than lit. The caller frees `functions`.
void verify_parse_arguments(int argc, char **argv, VerifyArguments *arguments);

int verify_command(const VerifyArguments *arguments);

// One source with one piece of code.
typedef struct {
    const char *title;                   // for people
    const char *key;                     // in the baseline
    const char *source_path, *code_path; // or NULL
    unsigned run_line;                   // under `lit`, else 0
    const Image *code;
} Group;

typedef struct {
    const VerifyArguments *arguments;
    bool many_groups;
    Group group;
    bool title_shown;
    Junit *junit;
    Baseline *accepted, *current; // NULL without --baseline; `accepted` also if there is none yet
    bool *function_seen;          // for each --function
    size_t verdicts[VERDICT_COUNT], skipped, regressions, improvements, matches;
    int status;
} Report;

// The caller frees the report, whatever the result.
bool report_open(Report *report, const VerifyArguments *arguments, Error *error);
void report_free(Report *report);

void report_begin_group(Report *report, Group group);
bool report_verification(void *report, const Verification *verification, Error *error);
bool report_skipped(Report *report, const char *reason, Error *error);
// The group could not be verified, but the others still are.
void report_error(Report *report, const Error *error);

// Prints the summary, writes the files, and gives the exit status.
int report_finish(Report *report);

#endif
