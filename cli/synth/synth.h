// The parts of vshuf-synth.
#ifndef VSHUF_CLI_SYNTH_SYNTH_H
#define VSHUF_CLI_SYNTH_SYNTH_H

#include "cli/common.h"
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
} SynthArguments;

// Exits on bad usage, --help and --version.
void parse_options(int argc, char **argv, SynthArguments *options);

// One thing to synthesize: exactly one of the first four is set.
typedef struct {
    const Mask *mask;
    const Shape *shape;
    const Network *network;
    const LogicFunction *function;
    const char *expression; // as the function was typed

    VectorType type;
    Isa isa;
    bool type_chosen; // by the tool
    const char *name;
    size_t line; // in a batch, else 0
} SynthRequest;

// Fills in the type, the level and the mask.
bool read_mask(const SynthArguments *options, const char *text, Mask *mask, SynthRequest *request,
               Error *error);

// The level that was asked for, or else the natural one.
Isa level_for(const SynthArguments *options, VectorType type);

// What to print: one of the two, or neither and an error. Empty when zeroed.
typedef struct {
    char *text;
    json_t *record;
    Error error;
} Reply;

// Keeps a synthesizer for each level that it has met. Empty when zeroed.
typedef struct {
    struct {
        Isa isa;
        Synthesizer *synthesizer;
    } levels[8]; // more than there are natural levels
} Workshop;

void workshop_free(Workshop *workshop);
void answer_request(Workshop *workshop, const SynthArguments *options, const SynthRequest *request,
                    Reply *reply);

// Prints the reply or its error, and returns the exit status.
int print_reply(Reply *reply);
void reply_free(Reply *reply);

// From now on, a first Ctrl-C asks for the best so far.
void catch_interrupt(SynthArguments *options);

int run_batch(SynthArguments *options);

#endif
