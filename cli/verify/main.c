// vshuf-verify: hands the command line to a subcommand, or to the main command.
#include "cli/verify/audit_command.h"
#include "cli/verify/rule_command.h"
#include "cli/verify/sweep.h"
#include "cli/verify/verify.h"

#include <argp.h>
#include <string.h>

const char *argp_program_version = "vshuf-verify " PACKAGE_VERSION;

// Each reads its own options, and has its name as argv[0].
static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} subcommands[] = {
    {"audit", audit_command},
    {"sweep", sweep_command},
    {"rule", rule_command},
    {NULL, NULL},
};

int main(int argc, char **argv) {
    cli_start();
    // Options may stand before the subcommand.
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0;
         i += 1 + verify_option_takes_value(argv[i])) {
        for (size_t j = 0; subcommands[j].name; j++) {
            if (strcmp(argv[i], subcommands[j].name) != 0)
                continue;
            char *name = argv[i];
            memmove((void *)(argv + 2), (void *)(argv + 1), (size_t)(i - 1) * sizeof *argv);
            argv[1] = name;
            return subcommands[j].run(argc - 1, argv + 1);
        }
    }
    VerifyArguments arguments;
    verify_parse_arguments(argc, argv, &arguments);
    int status = verify_command(&arguments);
    free(arguments.functions.items);
    return status;
}
