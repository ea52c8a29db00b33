// Reads a command line from a table of options, and declares the options that commands share.
#ifndef VSHUF_CLI_OPTIONS_H
#define VSHUF_CLI_OPTIONS_H

#include "cli/common.h"
#include "semantics/spec/overrides.h"
#include "support/array.h"

typedef ARRAY(const char *) Texts;

typedef struct Option Option;
typedef bool OptionReader(const Option *option, char *text, Error *error);

// A row with only `help` is a heading, and an empty row ends the table.
struct Option {
    const char *name, *value_name, *help;
    OptionReader *read; // stores the value in `target`
    void *target;
    char letter;
    uint64_t least, most;       // of a number
    const char *const *choices; // ended by NULL
    unsigned takers;            // a bit for each subcommand that takes it, or 0 for all
    const char *given;          // the last value as typed; "" for a flag
};

Option option_heading(const char *title);
Option option_flag(const char *name, bool *flag, const char *help);
Option option_text(const char *name, const char *value_name, const char **text, const char *help);
Option option_texts(const char *name, const char *value_name, Texts *texts, const char *help);
Option option_number(const char *name, uint64_t *number, uint64_t least, uint64_t most,
                     const char *help);
Option option_choice(const char *name, const char *value_name, unsigned *index,
                     const char *const *choices, const char *help);
Option option_custom(const char *name, const char *value_name, OptionReader *read, void *target,
                     const char *help);
Option option_with_letter(char letter, Option option);
Option option_only_for(unsigned takers, Option option);

// The shared options. The default is what the target holds; no threads means every processor.
Option option_json(bool *json);
Option option_junit(const char **path);
Option option_jobs(unsigned *threads);
Option option_timeout(double *seconds, const char *help);
Option option_effort(double *scale);
Option option_seed(uint64_t *seed);
Option option_native(bool *native);
Option option_isa(Isa *isa, const char *help);
Option option_isa_limit(Isa *isa, const char *help); // may be a CPU without SSE
Option option_abi(Abi *abi);
Option option_target(Target *target, const char *help);
Option option_convention(Overrides *overrides);
Option option_place(Overrides *overrides);
Option option_scratch(Overrides *overrides);
Option option_assume(Facts *facts);
Option option_compiler(const char **command);
Option option_cflags(const char **flags);
Option option_type(const char **type, const char *help);

// The option's value as typed, or NULL.
const char *option_given(const Option *options, const char *name);

bool option_parse_number(const char *name, const char *text, uint64_t least, uint64_t most,
                         uint64_t *number, Error *error);

typedef struct {
    const char *name;
    const char *usage, *help;          // for a --help of its own, or NULL
    int (*run)(int argc, char **argv); // only if it has its own table of options
} Subcommand;

typedef struct {
    Option *options;
    const char *usage, *help;      // as argp takes them
    const Subcommand *subcommands; // ended by an empty row, or NULL
    bool any_case;                 // of the subcommand's name
} CommandLine;

typedef struct {
    int subcommand; // its index, or -1
    char **words;   // after the subcommand's name
    size_t count;
} CommandWords;

// Options may stand before or after the subcommand. Exits on bad usage, --help and --version, and
// with the status of a subcommand that has a `run`.
CommandWords command_line_parse(const CommandLine *line, int argc, char **argv);

// If `is_wrong`, prints the message and a pointer to --help, and exits with STATUS_BAD_INPUT.
void usage_error_if(bool is_wrong, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
