// vshuf-verify's commands, and the options of the main one and of `lit`.
#ifndef VSHUF_CLI_VERIFY_VERIFY_H
#define VSHUF_CLI_VERIFY_VERIFY_H

#include "cli/common.h"
#include "jobs/verify/verify.h"

typedef enum { MODE_IR, MODE_MASK, MODE_SHAPE, MODE_SIGNATURE, MODE_LIT } VerifyMode;

typedef struct {
    VerifyMode mode;
    char **operands;
    size_t operand_count;
    VerifyOptions job;
    ARRAY(FunctionName) functions;
    Shuffle mask;
    Shape shape;
    const char *signature, *compiler, *cflags, *junit, *baseline;
    bool json, quiet, diagnostics, update_baseline;
} VerifyArguments;

// Exits on bad usage, and after running a subcommand other than lit. The caller frees `functions`.
void verify_parse_arguments(int argc, char **argv, VerifyArguments *arguments);

int verify_command(const VerifyArguments *arguments);

// These take the command line from their own name on, and return the exit status.
int audit_command(int argc, char **argv);
int rule_command(int argc, char **argv);

// Takes the whole command line of `vshuf-synth function`.
int function_command(int argc, char **argv);

#endif
