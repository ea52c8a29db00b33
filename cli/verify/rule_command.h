// `vshuf-verify rule`.
#ifndef VSHUF_CLI_VERIFY_RULE_COMMAND_H
#define VSHUF_CLI_VERIFY_RULE_COMMAND_H

// Takes the arguments without the word "rule", and returns the exit status.
int rule_command(int argc, char **argv);

#endif
