// vshuf-verify sweep.
#ifndef VSHUF_CLI_VERIFY_SWEEP_H
#define VSHUF_CLI_VERIFY_SWEEP_H

#include "cli/verify/verdict_log.h"
#include "jobs/sweep/sweep.h"

// Takes the command line from "sweep" on. Returns the exit status.
int sweep_command(int argc, char **argv);

// These run and print, and return the exit status.
int sweep_and_print(Sweep sweep, bool json, VerdictLog *log);
int merge_and_print(char *const *paths, size_t count, bool json, VerdictLog *log);

#endif
