// Reads the command line of vshuf-synth.
#include "cli/synthesis.h"

#include "formats/text/mask/mask_text.h"

#include <string.h>

enum { FUNCTION_PROOF_SECONDS = 30 };

static const char usage[] = "[mask] MASK\n"
                            "batch FILE\n"
                            "transpose RxC\n"
                            "interleave N\n"
                            "deinterleave N\n"
                            "network MASK...\n"
                            "logic EXPR\n"
                            "function SOURCE";

static const char summary[] =
    "Find the cheapest x86 instructions for a vector shuffle, and prove them right."
    "\v"
    "A mask lists indices into a then b, u for any value and z for zero. A batch has a type and a "
    "mask on each line; - is standard input. Transposes, interleaves and networks are "
    "void f(const void *in, void *out). A function is C, C++, IR or, with --signature, machine "
    "code "
    "that only moves lanes and constants.\n\n"
    "Examples:\n"
    "  vshuf-synth 0,5,u,3 --isa sse4.1\n"
    "  vshuf-synth 8,0,1,2,3,4,5,6 --type v8f32 --isa avx --emit c\n"
    "  vshuf-synth 3,2,5,4 --fragment --place a=xmm3 --place b=xmm5 --scratch xmm15\n"
    "  vshuf-synth batch masks.txt --isa avx2 --json\n"
    "  vshuf-synth transpose 8x8 --type f32 --cost throughput --cpu skylake\n"
    "  vshuf-synth deinterleave 3 --type v16i8 --isa ssse3\n"
    "  vshuf-synth network 0,4,8,u 1,5,9,u --type v4f32\n"
    "  vshuf-synth logic '(x & m) | (y & ~m)' --type v4i32 --isa xop\n"
    "  vshuf-synth function pixels.c --assume 'width = 32' --isa avx2 --emit c\n\n"
    "Exit status: 0 done, minimal or not; 1 a check of the answer failed; 2 bad usage or input; "
    "3 no answer in time or within the rules, or a function that computes.";

static const Subcommand commands[] = {
    {.name = "mask"},       {.name = "batch"},        {.name = "transpose"},
    {.name = "interleave"}, {.name = "deinterleave"}, {.name = "network"},
    {.name = "logic"},      {.name = "function"},     {0}};

static bool read_excluded(const Option *option, char *list, Error *error) {
    return rules_parse_excluded(list, option->target, error);
}

static bool read_memory(const Option *option, char *text, Error *error) {
    unsigned *inputs = option->target;
    if (text[strspn(text, "ab, ")] != '\0' || !strpbrk(text, "ab"))
        return FAIL(error, ERROR_INPUT, "--memory takes a, b or a,b, not '%s'", text);
    *inputs |= (strchr(text, 'a') ? 1 : 0) | (strchr(text, 'b') ? 2 : 0);
    return true;
}

static bool read_name(const Option *option, char *text, Error *error) {
    *(const char **)option->target = text;
    if (routine_check_name(text, error))
        return true;
    error_locate(error, "--name");
    return false;
}

// Any first word that is no command starts a mask, unless it cannot be one.
static bool take_command(CommandWords words, SynthArguments *options, Error *error) {
    options->command = (SynthSubcommand)MAXIMUM(words.subcommand, 0);
    options->arguments = words.words;
    options->argument_count = (unsigned)words.count;
    if (words.subcommand < 0 && words.count == 0)
        return FAIL(error, ERROR_INPUT, "give a mask, such as 0,5,u,3, or a command; see --help");
    const char *word = words.subcommand < 0 ? words.words[0] : "";
    if (strlen(word) > 3 && !strpbrk(word, "0123456789,; ") && !strstr(word, "zero") &&
        strcmp(word, "undef") != 0 && strcmp(word, "poison") != 0 &&
        strcmp(word, "shufflevector") != 0)
        return FAIL(error, ERROR_INPUT, "'%s' is neither a command nor a mask; see --help", word);

    static const char *const wanted[COMMAND_COUNT] = {
        "indices, such as 0,5,u,3",
        "one file, or - for standard input",
        "one size, such as 8x8",
        "one count, such as 3",
        "one count, such as 3",
        "a mask for each output",
        "an expression, such as 'a & ~b'",
        "one file of C, C++, IR or machine code",
    };
    bool takes_one = (options->command > COMMAND_MASK && options->command < COMMAND_NETWORK) ||
                     options->command == COMMAND_FUNCTION;
    if (options->argument_count == 0 || (takes_one && options->argument_count > 1))
        return FAIL(error, ERROR_INPUT, "%s takes %s; see --help", commands[options->command].name,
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
        {options->command != COMMAND_FUNCTION &&
             (options->functions.count || options->signature || options->cflags ||
              options->assume_noalias || synthesis->facts.count),
         "--function, --signature, --cflags, --assume and --assume-noalias are for function"},
        {is_tuned && synthesis->engine == ENGINE_Z3, "--engine z3 minimizes only --cost ops"},
        {is_tuned && options->command == COMMAND_LOGIC, "logic minimizes only --cost ops"},
        {options->format >= EMIT_C && !surroundings_are_usual(&synthesis->surroundings),
         "C leaves registers to the compiler; drop --target, --convention, --place, --scratch and "
         "--fragment"},
        {synthesis->rules.no_constants && synthesis->rules.free_constants,
         "--no-constants and --free-constants contradict each other; drop one"},
    };
    for (size_t i = 0; i < LENGTH(conflicts); i++)
        if (conflicts[i].applies)
            return FAIL(error, ERROR_INPUT, "%s", conflicts[i].message);
    return true;
}

// Only the width of a function's type counts, as its lanes follow from what it does.
static bool prepare_function(SynthArguments *options, Error *error) {
    VectorType type = {0};
    if (options->type && !type_parse(options->type, &type, error))
        return false;
    options->synthesis.function_bytes = type_bytes(type);
    options->synthesis.proof_seconds = FUNCTION_PROOF_SECONDS;
    return true;
}

static bool conclude(SynthArguments *options, Error *error) {
    SynthesisOptions *synthesis = &options->synthesis;
    synthesis->rules.excluded = options->excluded.items;
    synthesis->rules.excluded_count = options->excluded.count;
    if (!check_combination(options, error))
        return false;
    if (options->command == COMMAND_FUNCTION && !prepare_function(options, error))
        return false;
    if (options->command != COMMAND_FUNCTION && !options->name)
        options->name = SYNTHESIS_FUNCTION;
    if (!options->cpu && synthesis->objective.kind == OBJECTIVE_OPS)
        return true;
    const char *cpu = options->cpu ? options->cpu : "native";
    synthesis->objective.cpu = cpu_find(cpu, error);
    if (!synthesis->objective.cpu || options->level)
        return synthesis->objective.cpu != NULL;
    options->level = cpu;
    return isa_parse(cpu, &synthesis->rules.isa, error);
}

void parse_synth_options(int argc, char **argv, SynthArguments *options) {
    *options = (SynthArguments){0};
    SynthesisOptions *synthesis = &options->synthesis;
    Surroundings *around = &synthesis->surroundings;
    uint64_t inputs = 0;
    Option table[] = {
        option_heading("The problem:"),
        option_type(&options->type, "v8f32, <8 x float>, f32x8 or __m256; f32 for a transpose"),
        option_isa(
            &synthesis->rules.isa,
            "sse, sse2, ssse3, sse4.1, avx, avx2, xop, avx512f, avx512, avx512vbmi, native, "
            "x86-64-v3 or a CPU, with any +feature (default: the first that suits the type)"),
        option_number("inputs", &inputs, 1, NETWORK_MAX_VECTORS,
                      "How many vectors a network reads (default: as its masks need)"),
        option_custom("memory", "a|b|a,b", read_memory, &synthesis->rules.memory_inputs,
                      "These inputs of a mask are behind aligned pointers"),
        option_custom("exclude", "LIST", read_excluded, &options->excluded,
                      "Do without these mnemonics, in any encoding"),
        option_flag("no-constants", &synthesis->rules.no_constants,
                    "Use no constant pool and no write masks"),
        option_flag("free-constants", &synthesis->rules.free_constants,
                    "Price constants at zero, as if hoisted out of a loop"),
        option_choice("cost", "KIND", &synthesis->objective.kind,
                      (const char *[]){"ops", "latency", "throughput", NULL},
                      "Minimize ops (the default), latency or throughput"),
        option_text("cpu", "C", &options->cpu,
                    "Estimate cycles for skylake, znver4, native and so on"),
        option_heading("A function:"),
        option_texts("function", "NAME", &options->functions,
                     "Only this one of the source's; may be repeated"),
        option_text(
            "signature", "SIG", &options->signature,
            "The source is machine code with this signature, as 'void(ptr, ptr)' or a C prototype"),
        option_cflags(&options->cflags),
        option_assume(&synthesis->facts),
        option_flag("assume-noalias", &options->assume_noalias,
                    "Take buffers behind different pointers as disjoint"),
        option_heading("The code around it:"),
        option_target(&around->target,
                      "Follow this system's convention and assembler, such as "
                      "x86_64-pc-windows-msvc, x86_64-apple-darwin or i686-linux-gnu"),
        option_convention(&around->overrides),
        option_place(&around->overrides),
        option_scratch(&around->overrides),
        option_flag("fragment", &around->is_fragment,
                    "Give instructions to paste into other code: no label, no ret and no spills"),
        option_heading("The search:"),
        option_choice("engine", "E", &synthesis->engine, (const char *[]){"search", "z3", NULL},
                      "search (the default) or z3"),
        option_effort(&synthesis->effort.scale),
        option_timeout(
            &synthesis->effort.seconds,
            "Search each for up to S seconds instead, then give the best so far, as Ctrl-C does"),
        option_jobs(&options->jobs),
        option_flag("certify", &synthesis->certify, "Have Z3 refute every cheaper sequence too"),
        option_text("emit-smt2", "FILE", &options->certificate_path,
                    "Certify, and write that query as SMT-LIB"),
        option_native(&synthesis->native),
        option_heading("The output:"),
        option_choice("emit", "FORMAT", &options->format,
                      (const char *[]){"att", "intel", "c", "c-asm", NULL},
                      "att (the default), intel, c or c-asm"),
        option_custom("name", "F", read_name, (void *)&options->name,
                      "The function's name (default: f, or the source's); a batch numbers it"),
        option_json(&options->json),
        option_flag("time", &options->timed, "Report the CPU time of each answer"),
        {0},
    };
    CommandWords words = command_line_parse(
        &(CommandLine){table, usage, summary, commands, .any_case = true}, argc, argv);
    options->inputs = (unsigned)inputs;
    options->level = option_given(table, "isa");
    options->triple = option_given(table, "target");
    synthesis->certify |= options->certificate_path != NULL;
    Error error;
    if (!take_command(words, options, &error) || !conclude(options, &error))
        exit(cli_report(&error));
}

void synth_options_free(SynthArguments *options) {
    free(options->excluded.items);
    free((void *)options->functions.items);
    free(options->synthesis.facts.items);
    free(options->synthesis.surroundings.overrides.places.items);
}
