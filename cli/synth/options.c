// Reads the command line of vshuf-synth.
#include "cli/synth/synth.h"

#include "support/parallel.h"

#include <argp.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

const char *argp_program_version = "vshuf-synth " PACKAGE_VERSION;

enum {
    OPTION_TYPE = 't',
    OPTION_JOBS = 'j',
    OPTION_ISA = 256,
    OPTION_INPUTS,
    OPTION_MEMORY,
    OPTION_EXCLUDE,
    OPTION_NO_CONSTANTS,
    OPTION_FREE_CONSTANTS,
    OPTION_COST,
    OPTION_CPU,
    OPTION_ENGINE,
    OPTION_EFFORT,
    OPTION_TIMEOUT,
    OPTION_CERTIFY,
    OPTION_EMIT_SMT2,
    OPTION_NATIVE,
    OPTION_EMIT,
    OPTION_NAME,
    OPTION_JSON,
    OPTION_TIME,
};

static const struct argp_option option_table[] = {
    {NULL, 0, NULL, 0, "The problem:", 1},
    {"type", OPTION_TYPE, "T", 0, "v8f32, <8 x float>, f32x8 or __m256; f32 for a transpose", 0},
    {"isa", OPTION_ISA, "L", 0,
     "sse, sse2, ssse3, sse4.1, avx, avx2, xop, avx512f, avx512, avx512vbmi, native, x86-64-v3 or "
     "a "
     "CPU, with any +feature (default: the first that suits the type)",
     0},
    {"inputs", OPTION_INPUTS, "N", 0,
     "How many vectors a network reads (default: as its masks need)", 0},
    {"memory", OPTION_MEMORY, "a|b|a,b", 0, "These inputs of a mask are behind aligned pointers",
     0},
    {"exclude", OPTION_EXCLUDE, "LIST", 0, "Do without these mnemonics, in any encoding", 0},
    {"no-constants", OPTION_NO_CONSTANTS, NULL, 0, "Use no constant pool and no write masks", 0},
    {"free-constants", OPTION_FREE_CONSTANTS, NULL, 0,
     "Price constants at zero, as if hoisted out of a loop", 0},
    {"cost", OPTION_COST, "KIND", 0, "Minimize ops (the default), latency or throughput", 0},
    {"cpu", OPTION_CPU, "C", 0, "Estimate cycles for skylake, znver4, native and so on", 0},
    {NULL, 0, NULL, 0, "The search:", 2},
    {"engine", OPTION_ENGINE, "E", 0, "search (the default) or z3", 0},
    {"effort", OPTION_EFFORT, "N", 0, "Multiply the node budget by N", 0},
    {"timeout", OPTION_TIMEOUT, "S", 0,
     "Search each for up to S seconds instead, then give the best so far, as Ctrl-C does", 0},
    {"jobs", OPTION_JOBS, "N", 0, "Threads for a batch; 0, the default, is one for each processor",
     0},
    {"certify", OPTION_CERTIFY, NULL, 0, "Have Z3 refute every cheaper sequence too", 0},
    {"emit-smt2", OPTION_EMIT_SMT2, "FILE", 0, "Certify, and write that query as SMT-LIB", 0},
    {"native", OPTION_NATIVE, NULL, 0, "Also run the code on this CPU, on random inputs", 0},
    {NULL, 0, NULL, 0, "The output:", 3},
    {"emit", OPTION_EMIT, "FORMAT", 0, "att (the default), intel, c or c-asm", 0},
    {"name", OPTION_NAME, "F", 0, "The function's name (default: f); a batch numbers it", 0},
    {"json", OPTION_JSON, NULL, 0, "Print one JSON record for each answer", 0},
    {"time", OPTION_TIME, NULL, 0, "Report the CPU time of each answer", 0},
    {0},
};

static const char usage[] = "[mask] MASK\n"
                            "batch FILE\n"
                            "transpose RxC\n"
                            "interleave N\n"
                            "deinterleave N\n"
                            "network MASK...\n"
                            "logic EXPR";

static const char summary[] =
    "Find the cheapest x86 instructions for a vector shuffle, and prove them right."
    "\v"
    "A mask lists indices into a then b, u for any value and z for zero. A batch has a type and a "
    "mask on each line; - is standard input. Transposes, interleaves and networks are "
    "void f(const void *in, void *out).\n\n"
    "Examples:\n"
    "  vshuf-synth 0,5,u,3 --isa sse4.1\n"
    "  vshuf-synth 8,0,1,2,3,4,5,6 --type v8f32 --isa avx --emit c\n"
    "  vshuf-synth batch masks.txt --isa avx2 --json\n"
    "  vshuf-synth transpose 8x8 --type f32 --cost throughput --cpu skylake\n"
    "  vshuf-synth deinterleave 3 --type v16i8 --isa ssse3\n"
    "  vshuf-synth network 0,4,8,u 1,5,9,u --type v4f32\n"
    "  vshuf-synth logic '(x & m) | (y & ~m)' --type v4i32 --isa xop\n\n"
    "Exit status: 0 done, minimal or not; 1 a check of the answer failed; 2 bad usage or input; "
    "3 no answer in time or within the rules.";

static const char *const commands[] = {"mask",         "batch",   "transpose", "interleave",
                                       "deinterleave", "network", "logic",     NULL};

static bool parse_choice(const char *option, const char *text, const char *const *names,
                         unsigned *choice, Error *error) {
    char list[128] = "";
    for (*choice = 0; names[*choice]; ++*choice) {
        if (strcasecmp(text, names[*choice]) == 0)
            return true;
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s",
                 *choice == 0         ? ""
                 : names[*choice + 1] ? ", "
                                      : " or ",
                 names[*choice]);
    }
    return FAIL(error, ERROR_INPUT, "%s takes %s, not '%s'", option, list, text);
}

static bool parse_excluded(char *list, SynthArguments *options, Error *error) {
    char *rest;
    for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        ZydisMnemonic mnemonic = ZYDIS_MNEMONIC_MAX_VALUE;
        while (mnemonic && strcasecmp(name, ZydisMnemonicGetString(mnemonic)) != 0)
            mnemonic--;
        if (!mnemonic)
            return FAIL(error, ERROR_INPUT,
                        "--exclude: '%s' is no instruction; `vshuf-emu list` names them", name);
        if (!ARRAY_PUSH(&options->excluded, mnemonic))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

static bool parse_memory(const char *text, unsigned *inputs, Error *error) {
    if (text[strspn(text, "ab, ")] != '\0' || !strpbrk(text, "ab"))
        return FAIL(error, ERROR_INPUT, "--memory takes a, b or a,b, not '%s'", text);
    *inputs |= (strchr(text, 'a') ? 1 : 0) | (strchr(text, 'b') ? 2 : 0);
    return true;
}

static bool parse_value(int key, char *text, SynthArguments *options, Error *error) {
    SynthesisOptions *synthesis = &options->synthesis;
    unsigned choice = 0;
    uint64_t number = 0;
    bool ok = true;
    switch (key) {
    case OPTION_ISA:
        options->level = text;
        return isa_parse(text, &synthesis->rules.isa, error);
    case OPTION_JOBS:
        return cli_parse_jobs(text, &options->jobs, error);
    case OPTION_TIMEOUT:
        return cli_parse_timeout(text, &synthesis->effort.seconds, error);
    case OPTION_EXCLUDE:
        return parse_excluded(text, options, error);
    case OPTION_MEMORY:
        return parse_memory(text, &synthesis->rules.memory_inputs, error);
    case OPTION_INPUTS:
        ok = cli_parse_number("--inputs", text, 1, NETWORK_MAX_VECTORS, &number, error);
        options->inputs = (unsigned)number;
        break;
    case OPTION_EFFORT:
        ok = cli_parse_number("--effort", text, 1, MOST_EFFORT, &number, error);
        synthesis->effort.scale = (double)number;
        break;
    case OPTION_COST:
        ok = parse_choice("--cost", text, (const char *[]){"ops", "latency", "throughput", NULL},
                          &choice, error);
        synthesis->objective.kind = choice;
        break;
    case OPTION_ENGINE:
        ok = parse_choice("--engine", text, (const char *[]){"search", "z3", NULL}, &choice, error);
        synthesis->engine = choice;
        break;
    case OPTION_EMIT:
        ok = parse_choice("--emit", text, (const char *[]){"att", "intel", "c", "c-asm", NULL},
                          &choice, error);
        options->format = choice;
        break;
    case OPTION_NAME:
        options->name = text;
        if (!(ok = routine_check_name(text, error)))
            error_locate(error, "--name");
        break;
    default:
        break;
    }
    return ok;
}

// Any first word that is no command starts a mask, unless it cannot be one.
static bool take_command(SynthArguments *options, Error *error) {
    const char *word = options->argument_count ? options->arguments[0] : "";
    unsigned command;
    bool is_word = strlen(word) > 3 && !strpbrk(word, "0123456789,; ") && !strstr(word, "zero") &&
                   strcmp(word, "undef") != 0 && strcmp(word, "poison") != 0 &&
                   strcmp(word, "shufflevector") != 0;
    if (parse_choice("the command line", word, commands, &command, error)) {
        options->command = command;
        options->arguments++;
        options->argument_count--;
    } else if (is_word) {
        return FAIL(error, ERROR_INPUT, "'%s' is neither a command nor a mask; see --help", word);
    }

    static const char *const wanted[COMMAND_COUNT] = {
        "indices, such as 0,5,u,3",
        "one file, or - for standard input",
        "one size, such as 8x8",
        "one count, such as 3",
        "one count, such as 3",
        "a mask for each output",
        "an expression, such as 'a & ~b'",
    };
    bool takes_one = options->command > COMMAND_MASK && options->command < COMMAND_NETWORK;
    if (!*word && options->argument_count == 0)
        return FAIL(error, ERROR_INPUT, "give a mask, such as 0,5,u,3, or a command; see --help");
    if (options->argument_count == 0 || (takes_one && options->argument_count > 1))
        return FAIL(error, ERROR_INPUT, "%s takes %s; see --help", commands[options->command],
                    wanted[options->command]);
    return true;
}

// An option that would be ignored is refused.
static bool check_combination(const SynthArguments *options, Error *error) {
    const SynthesisOptions *synthesis = &options->synthesis;
    bool has_masks = options->command <= COMMAND_BATCH;
    bool is_tuned = synthesis->objective.kind != OBJECTIVE_OPS;
    const struct {
        bool applies;
        const char *message;
    } conflicts[] = {
        {!has_masks && synthesis->engine == ENGINE_Z3, "--engine z3 is for mask and batch"},
        {!has_masks && synthesis->certify, "--certify is for mask and batch"},
        {!has_masks && synthesis->rules.memory_inputs, "--memory is for mask and batch"},
        {options->command == COMMAND_BATCH && options->certificate_path,
         "--emit-smt2 writes one query; use it with mask, or use --certify"},
        {options->command != COMMAND_NETWORK && options->inputs, "--inputs is for network"},
        {is_tuned && synthesis->engine == ENGINE_Z3, "--engine z3 minimizes only --cost ops"},
        {is_tuned && options->command == COMMAND_LOGIC, "logic minimizes only --cost ops"},
        {synthesis->rules.no_constants && synthesis->rules.free_constants,
         "--no-constants and --free-constants contradict each other; drop one"},
    };
    for (size_t i = 0; i < LENGTH(conflicts); i++)
        if (conflicts[i].applies)
            return FAIL(error, ERROR_INPUT, "%s", conflicts[i].message);
    return true;
}

static bool conclude(SynthArguments *options, Error *error) {
    SynthesisOptions *synthesis = &options->synthesis;
    synthesis->rules.excluded = options->excluded.items;
    synthesis->rules.excluded_count = options->excluded.count;
    if (!take_command(options, error) || !check_combination(options, error))
        return false;
    if (!options->cpu && synthesis->objective.kind == OBJECTIVE_OPS)
        return true;
    const char *cpu = options->cpu ? options->cpu : "native";
    synthesis->objective.cpu = cpu_find(cpu, error);
    if (!synthesis->objective.cpu || options->level)
        return synthesis->objective.cpu != NULL;
    options->level = cpu;
    return isa_parse(cpu, &synthesis->rules.isa, error);
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    SynthArguments *options = state->input;
    Error error;
    switch (key) {
    case OPTION_TYPE:
        options->type = text;
        return 0;
    case OPTION_CPU:
        options->cpu = text;
        return 0;
    case OPTION_EMIT_SMT2:
        options->certificate_path = text;
        options->synthesis.certify = true;
        return 0;
    case OPTION_CERTIFY:
        options->synthesis.certify = true;
        return 0;
    case OPTION_NATIVE:
        options->synthesis.native = true;
        return 0;
    case OPTION_NO_CONSTANTS:
        options->synthesis.rules.no_constants = true;
        return 0;
    case OPTION_FREE_CONSTANTS:
        options->synthesis.rules.free_constants = true;
        return 0;
    case OPTION_JSON:
        options->json = true;
        return 0;
    case OPTION_TIME:
        options->timed = true;
        return 0;
    case ARGP_KEY_ARGS:
        options->arguments = state->argv + state->next;
        options->argument_count = (unsigned)(state->argc - state->next);
        return 0;
    case ARGP_KEY_END:
        if (!conclude(options, &error))
            exit(cli_report(&error));
        return 0;
    default:
        if (key != OPTION_JOBS && (key < OPTION_ISA || key > OPTION_TIME))
            return ARGP_ERR_UNKNOWN;
        if (!parse_value(key, text, options, &error))
            exit(cli_report(&error));
        return 0;
    }
}

// A mask or an expression may start with a negative number, which argp would take for an option.
// Its sign is hidden while the options are read.
enum { HIDDEN_MINUS = '\1' };

void parse_options(int argc, char **argv, SynthArguments *options) {
    *options = (SynthArguments){.name = SYNTHESIS_FUNCTION, .jobs = parallel_processors()};
    for (int i = 1; i < argc; i++) {
        bool is_value = false;
        for (size_t k = 0; k < LENGTH(option_table); k++) {
            const struct argp_option *option = &option_table[k];
            const char *before = argv[i - 1];
            is_value |= option->arg && before[0] == '-' &&
                        (before[1] == '-' ? strcmp(before + 2, option->name) == 0
                                          : before[1] == option->key && before[2] == '\0');
        }
        if (!is_value && argv[i][0] == '-' && isdigit((unsigned char)argv[i][1]))
            argv[i][0] = HIDDEN_MINUS;
    }
    const struct argp argp = {option_table, parse_option, usage, summary, NULL, NULL, NULL};
    argp_parse(&argp, argc, argv, 0, NULL, options);
    for (int i = 1; i < argc; i++)
        if (argv[i][0] == HIDDEN_MINUS)
            argv[i][0] = '-';
}
