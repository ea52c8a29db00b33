// vshuf-synth's options and replies. Its `function` runs in vshuf-verify, so both programs have
// them.
#ifndef VSHUF_CLI_SYNTHESIS_H
#define VSHUF_CLI_SYNTHESIS_H

#include "cli/options.h"
#include "formats/emit/routine_text.h"
#include "jobs/synthesize.h"

typedef enum {
    COMMAND_MASK,
    COMMAND_BATCH,
    COMMAND_TRANSPOSE,
    COMMAND_INTERLEAVE,
    COMMAND_DEINTERLEAVE,
    COMMAND_NETWORK,
    COMMAND_LOGIC,
    COMMAND_FUNCTION,
    COMMAND_COUNT,
} SynthSubcommand;

typedef struct {
    SynthSubcommand command;
    char **arguments; // those after the command's name
    unsigned argument_count;

    SynthesisOptions synthesis;              // `rules.isa` is 0 if the level is left to the type
    const char *type, *level, *cpu, *triple; // as typed, or NULL
    const char *name, *certificate_path;
    EmitFormat format;
    unsigned jobs, inputs;
    bool json, timed;

    Mnemonics excluded;

    Texts functions;
    const char *signature, *cflags;
    bool assume_noalias;
} SynthArguments;

// Exits on bad usage, --help and --version.
void parse_synth_options(int argc, char **argv, SynthArguments *options);
void synth_options_free(SynthArguments *options);

// One thing to synthesize: exactly one of the first five is set.
typedef struct {
    const Shuffle *mask;
    const Shape *shape;
    const Network *network;
    const LogicFunction *function;
    const ProofSource *source;
    const char *expression;                             // as the function was typed
    const char *source_name, *declarator, *result_type; // the last two as in EmitOptions

    VectorType type;
    Isa isa;
    bool type_chosen; // by the tool
    const char *name;
    size_t line; // in a batch, else 0
} SynthRequest;

// What to print: one of the two, or neither and an error. Empty when zeroed.
typedef struct {
    char *text;
    json_t *record;
    Error error;
    uint64_t facts_used;
} Reply;

// Keeps a synthesizer for each level that it has met. Empty when zeroed.
typedef struct {
    struct {
        Isa isa;
        Synthesizer *synthesizer;
    } levels[8]; // the last is replaced if there are more
} Workshop;

void workshop_free(Workshop *workshop);
void answer_request(Workshop *workshop, const SynthArguments *options, const SynthRequest *request,
                    Reply *reply);

// Prints the reply or its error, and returns the exit status.
int print_reply(Reply *reply);
void reply_free(Reply *reply);

// From now on, a first Ctrl-C asks for the best so far.
void catch_interrupt(SynthArguments *options);

// As the first argument of vshuf-verify, it is followed by those of `vshuf-synth function`.
#define FUNCTION_HANDOVER "--as-vshuf-synth"

#endif
