// `vshuf-verify audit`.
#ifndef VSHUF_CLI_VERIFY_AUDIT_COMMAND_H
#define VSHUF_CLI_VERIFY_AUDIT_COMMAND_H

// Takes the arguments with "audit" as the first, and returns the exit status.
int audit_command(int argc, char **argv);

#endif
