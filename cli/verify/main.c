// vshuf-verify: reads the command line, and runs the main command.
#include "cli/verify/verify.h"

#include <argp.h>

const char *argp_program_version = "vshuf-verify " PACKAGE_VERSION;

int main(int argc, char **argv) {
    cli_start();
    VerifyArguments arguments;
    verify_parse_arguments(argc, argv, &arguments);
    int status = verify_command(&arguments);
    free(arguments.functions.items);
    return status;
}
