// Runs a tool with an allocation failing at each site in turn, and prints how many new sites it
// had. Each failure must end in status 2 and a message on memory, and leave nothing undecided.
#include "cli/common.h"
#include "tests/helpers/failing_memory.h"

#include <setjmp.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);
void __real_cli_start(void);
void __wrap_cli_start(void);
_Noreturn void __wrap_exit(int given);

static jmp_buf exited;
static int status;

// This is how a subcommand ends.
void __wrap_exit(int given) {
    status = given;
    longjmp(exited, 1);
}

// It allocates only to warm the heap, and may do without; so it runs before the failures start.
void __wrap_cli_start(void) {
}

typedef struct {
    int argc;
    char **argv;
} CommandLine;

static const char *run_tool(const void *context) {
    const CommandLine *line = context;
    if (!setjmp(exited))
        status = __real_main(line->argc, line->argv);
    if (!memory_has_failed())
        return status == STATUS_DONE || status == STATUS_REFUTED ? NULL : "the run itself failed";
    const char *output = memory_output_since_failure();
    if (status != STATUS_BAD_INPUT)
        return "the status is not 2";
    if (strstr(output, ": unsupported") || strstr(output, "\"verdict\": \"unsupported\""))
        return "the failure became a verdict";
    return strstr(output, "out of memory") || strstr(output, "allocate memory")
               ? NULL
               : "the message does not name the cause";
}

int __wrap_main(int argc, char **argv) {
    __real_cli_start();
    FailureSurvey found = fail_each_allocation(run_tool, &(CommandLine){argc, argv});
    printf("\n%zu sites\n", found.sites);
    return found.faults > 0;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
