// vshuf-verify: reads the command line, and runs the main command.
#include "cli/verify/verify.h"

#include "cli/synthesis.h"

#include <argp.h>
#include <string.h>

const char *argp_program_version = "vshuf-verify " PACKAGE_VERSION;

int main(int argc, char **argv) {
    cli_start();
    if (argc > 1 && strcmp(argv[1], FUNCTION_HANDOVER) == 0) {
        argv[1] = argv[0];
        return function_command(argc - 1, argv + 1);
    }
    VerifyArguments arguments;
    verify_parse_arguments(argc, argv, &arguments);
    int status = verify_command(&arguments);
    free(arguments.functions.items);
    free(arguments.job.proof.facts.items);
    free(arguments.job.proof.overrides.places.items);
    return status;
}
