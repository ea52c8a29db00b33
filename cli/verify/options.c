// Reads and checks the options of vshuf-verify's main command and of `lit`.
#include "cli/verify/verify.h"

#include "formats/text/mask_text.h"
#include "formats/text/signature.h"
#include "support/text.h"

#include <argp.h>
#include <string.h>

enum { DEFAULT_SECONDS = 30 };

enum {
    OPTION_COMPILER = 256,
    OPTION_MASK,
    OPTION_TRANSPOSE,
    OPTION_INTERLEAVE,
    OPTION_DEINTERLEAVE,
    OPTION_SIGNATURE,
    OPTION_TYPE,
    OPTION_ISA,
    OPTION_ABI,
    OPTION_FUNCTION,
    OPTION_NOALIAS,
    OPTION_TIMEOUT,
    OPTION_NATIVE,
    OPTION_SMT2,
    OPTION_JSON,
    OPTION_DIAGNOSTICS,
    OPTION_JUNIT,
    OPTION_BASELINE,
    OPTION_UPDATE,
};

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "What to verify:", 1},
    {"compiler", OPTION_COMPILER, "CMD", 0,
     "Get the code from this shell command: IR on stdin, assembly on stdout. For lit, the llc to "
     "run (default: the first on PATH, but that of vshuf's own LLVM before /usr/bin's)",
     0},
    {"mask", OPTION_MASK, "MASK", 0, "The code is T f(T a, T b) and applies this mask, as 0,5,u,z",
     0},
    {"transpose", OPTION_TRANSPOSE, "RxC", 0, "The code is f(in, out) and transposes R rows of C",
     0},
    {"interleave", OPTION_INTERLEAVE, "N", 0, "The code is f(in, out) and interleaves N vectors",
     0},
    {"deinterleave", OPTION_DEINTERLEAVE, "N", 0,
     "The code is f(in, out) and splits records of N into N vectors", 0},
    {"type", OPTION_TYPE, "TYPE", 0, "The type for those four, as v8f32, or f32 for a transpose",
     0},
    {"signature", OPTION_SIGNATURE, "SIG", 0,
     "The first file is code too, and both have this signature, as 'v4f32(v4f32, ptr)'", 0},
    {"function", OPTION_FUNCTION, "NAME[=SYMBOL]", 0,
     "Only this function, with its symbol in the code if that differs; may be repeated", 0},
    {NULL, 0, NULL, 0, "The target:", 2},
    {"isa", OPTION_ISA, "LEVEL", 0,
     "Refute instructions beyond sse, sse2, ssse3, sse4.1, avx, avx2, xop, avx512f, avx512, "
     "avx512vbmi, native or a CPU name, each with any +feature",
     0},
    {"abi", OPTION_ABI, "llvm|gcc", 0, "Who placed vectors that fit no register (default: llvm)",
     0},
    {"assume-noalias", OPTION_NOALIAS, NULL, 0,
     "Take buffers behind different pointers as disjoint", 0},
    {NULL, 0, NULL, 0, "The work:", 3},
    {"jobs", 'j', "N", 0, "Use N threads; 0 is every processor (default: 1)", 0},
    {"timeout", OPTION_TIMEOUT, "S", 0, "Give up on a function after S seconds (default: 30)", 0},
    {"native", OPTION_NATIVE, NULL, 0,
     "Also run the code on this CPU, on random inputs or the counterexample", 0},
    {"emit-smt2", OPTION_SMT2, "DIR", 0, "Write each obligation, unfolded, to DIR/FUNCTION.smt2",
     0},
    {NULL, 0, NULL, 0, "The report:", 4},
    {"json", OPTION_JSON, NULL, 0, "Print JSON Lines", 0},
    {"quiet", 'q', NULL, 0, "Leave out the functions that are proved", 0},
    {"diagnostics", OPTION_DIAGNOSTICS, NULL, 0, "Print only 'file:line: error: ...' lines", 0},
    {"junit", OPTION_JUNIT, "FILE", 0, "Also write JUnit XML", 0},
    {"baseline", OPTION_BASELINE, "FILE", 0,
     "Fail only on a new refutation, a lost proof or a higher cost; FILE is made if missing", 0},
    {"update-baseline", OPTION_UPDATE, NULL, 0, "Accept this run's verdicts into the baseline", 0},
    {0},
};

static const char usage[] = "SOURCE CODE\n"
                            "FILE_OR_DIRECTORY...\n"
                            "SOURCE... --compiler CMD\n"
                            "--mask MASK --type TYPE CODE...\n"
                            "--signature SIG CODE CODE...\n"
                            "lit TEST...\n"
                            "sweep --type TYPE --isa LEVEL --compiler CMD\n"
                            "audit SOURCE CODE --isa LEVEL\n"
                            "rule FILE.smt2";

static const char help[] =
    "Prove that x86-64 code does what its source says, or show inputs on which it does not.\n\n"
    "  lit       follow the llc RUN lines of LLVM test files\n"
    "  sweep     prove a compiler's lowering of every mask of a type\n"
    "  audit     find shuffles whose code could be cheaper\n"
    "  rule      prove a lowering rule for all masks\n\n"
    "SOURCE is LLVM IR or bitcode. CODE is assembly in either syntax, an ELF file, objdump text or "
    "hex bytes. - is standard input. sweep, audit and rule have a --help of their own.\v"
    "Examples:\n"
    "  vshuf-verify blend.ll blend.s --isa sse4.1\n"
    "  vshuf-verify shuffles.ll --isa avx2 --compiler 'llc -O2 -mattr=+avx2'\n"
    "  vshuf-verify --mask 0,5,u,3 --type v4f32 kernel.o\n"
    "  vshuf-verify --transpose 8x8 --type f32 transpose.o\n"
    "  vshuf-verify old.s new.s --signature 'v8f32(v8f32, v8f32)'\n"
    "  vshuf-verify kernels/ -q --baseline vshuf.json --junit report.xml\n"
    "  vshuf-verify lit llvm/test/CodeGen/X86/vector-shuffle-*.ll -q -j 0\n\n"
    "Exit status: 0 all proved, 1 something refuted, 2 bad usage or input, 3 nothing refuted, but "
    "something unsupported or timed out.";

typedef struct {
    VerifyArguments *arguments;
    int source_key; // the option that says what the code must do, or 0
    const char *source_text, *type;
} VerifyParser;

static const char *option_name(int key) {
    const struct argp_option *option = options;
    while (option->key != key)
        option++;
    return option->name;
}

bool verify_option_takes_value(const char *word) {
    for (size_t i = 0; i < LENGTH(options); i++)
        if (options[i].arg && starts_with(word, "--") && strcmp(word + 2, options[i].name) == 0)
            return true;
    return strcmp(word, "-j") == 0;
}

bool verify_parse_abi(const char *text, Abi *abi, Error *error) {
    *abi = strcasecmp(text, "gcc") == 0 ? ABI_GCC : ABI_LLVM;
    return *abi == ABI_GCC || strcasecmp(text, "llvm") == 0 ||
           FAIL(error, ERROR_INPUT, "--abi takes llvm or gcc, not '%s'", text);
}

static bool add_function(VerifyArguments *arguments, char *text, Error *error) {
    char *equals = strchr(text, '=');
    if (equals)
        *equals = '\0';
    if (!ARRAY_PUSH(&arguments->functions, (FunctionName){text, equals ? equals + 1 : text}))
        return FAIL_OUT_OF_MEMORY(error);
    arguments->job.functions = arguments->functions.items;
    arguments->job.function_count = arguments->functions.count;
    return true;
}

static bool take_value(VerifyParser *parser, int key, char *value, Error *error) {
    VerifyArguments *arguments = parser->arguments;
    switch (key) {
    case OPTION_TYPE:
        parser->type = value;
        return true;
    case OPTION_ISA:
        return isa_parse(value, &arguments->job.proof.isa, error);
    case OPTION_ABI:
        return verify_parse_abi(value, &arguments->job.proof.abi, error);
    case OPTION_FUNCTION:
        return add_function(arguments, value, error);
    case 'j':
        return cli_parse_jobs(value, &arguments->job.threads, error);
    case OPTION_TIMEOUT:
        return cli_parse_timeout(value, &arguments->job.proof.seconds, error);
    case OPTION_SMT2:
        arguments->job.obligation_directory = value;
        return true;
    case OPTION_JUNIT:
        arguments->junit = value;
        return true;
    case OPTION_BASELINE:
        arguments->baseline = value;
        arguments->job.costs = true;
        return true;
    default:
        if (parser->source_key)
            return FAIL(error, ERROR_INPUT, "--%s cannot follow --%s", option_name(key),
                        option_name(parser->source_key));
        parser->source_key = key;
        parser->source_text = value;
        return true;
    }
}

static bool read_mask(const VerifyParser *parser, Error *error) {
    VerifyArguments *arguments = parser->arguments;
    VectorType type;
    bool guessed = false;
    if ((parser->type && !type_parse_for_mask(parser->type, parser->source_text, &type, error)) ||
        !mask_parse(parser->source_text, parser->type ? &type : NULL, &arguments->mask, &guessed,
                    error))
        return false;
    if (!guessed)
        return true;
    if (arguments->job.proof.isa)
        arguments->mask.type =
            type_natural(arguments->mask.type.lanes, isa_vector_bytes(arguments->job.proof.isa));
    char name[TYPE_TEXT_SIZE];
    type_text(arguments->mask.type, name);
    fprintf(stderr, "vshuf-verify: taking the mask as %s; --type chooses another\n", name);
    return true;
}

static bool read_shape(const VerifyParser *parser, Error *error) {
    ShapeKind kind = parser->source_key == OPTION_TRANSPOSE    ? SHAPE_TRANSPOSE
                     : parser->source_key == OPTION_INTERLEAVE ? SHAPE_INTERLEAVE
                                                               : SHAPE_DEINTERLEAVE;
    VectorType type;
    if (!parser->type)
        return FAIL(error, ERROR_INPUT, "--%s needs --type, such as %s",
                    option_name(parser->source_key), kind == SHAPE_TRANSPOSE ? "f32" : "v8f32");
    return (element_parse(parser->type, &type, error) || type_parse(parser->type, &type, error)) &&
           shape_parse(kind, parser->source_text, type, &parser->arguments->shape, error);
}

static bool check_signature(const char *text, Error *error) {
    Terms *terms = terms_new();
    if (!terms)
        return FAIL_OUT_OF_MEMORY(error);
    Spec spec;
    spec_init(&spec, terms);
    bool valid = signature_parse(text, &spec, error);
    spec_free(&spec);
    terms_free(terms);
    return valid;
}

static bool read_source(const VerifyParser *parser, Error *error) {
    VerifyArguments *arguments = parser->arguments;
    int key = parser->source_key;
    if (parser->type && (key < OPTION_MASK || key > OPTION_DEINTERLEAVE))
        return FAIL(error, ERROR_INPUT,
                    "--type goes with --mask, --transpose, --interleave or --deinterleave");
    if (!key || key == OPTION_COMPILER) {
        arguments->compiler = parser->source_text;
        return true;
    }
    if (arguments->mode == MODE_LIT)
        return FAIL(error, ERROR_INPUT, "lit does not take --%s", option_name(key));
    arguments->mode = key == OPTION_MASK        ? MODE_MASK
                      : key == OPTION_SIGNATURE ? MODE_SIGNATURE
                                                : MODE_SHAPE;
    if (key != OPTION_SIGNATURE)
        return (key == OPTION_MASK ? read_mask : read_shape)(parser, error);
    arguments->signature = parser->source_text;
    return check_signature(arguments->signature, error);
}

static void check_usage(const VerifyArguments *arguments, const struct argp_state *state) {
    size_t from_stdin = 0;
    for (size_t i = 0; i < arguments->operand_count; i++)
        from_stdin += strcmp(arguments->operands[i], "-") == 0;
    if (arguments->operand_count == 0)
        argp_error(state,
                   arguments->mode == MODE_IR ? "name a source and its code" : "name a file");
    if (arguments->mode == MODE_SIGNATURE && arguments->operand_count < 2)
        argp_error(state, "--signature compares two files of code");
    if (from_stdin > 1)
        argp_error(state, "only one file can be standard input");
    if (arguments->mode == MODE_LIT && arguments->job.proof.isa)
        argp_error(state, "lit takes the ISA from each RUN line, not from --isa");
    if (arguments->update_baseline && !arguments->baseline)
        argp_error(state, "--update-baseline needs --baseline FILE");
    if (arguments->json && arguments->diagnostics)
        argp_error(state, "--json and --diagnostics both claim standard output");
}

static error_t parse_option(int key, char *value, struct argp_state *state) {
    VerifyParser *parser = state->input;
    VerifyArguments *arguments = parser->arguments;
    Error error;
    arguments->job.assume_noalias |= key == OPTION_NOALIAS;
    arguments->job.native |= key == OPTION_NATIVE;
    arguments->json |= key == OPTION_JSON;
    arguments->quiet |= key == 'q';
    arguments->diagnostics |= key == OPTION_DIAGNOSTICS;
    arguments->update_baseline |= key == OPTION_UPDATE;
    if (key == ARGP_KEY_ARGS) {
        bool is_lit = strcmp(state->argv[state->next], "lit") == 0;
        arguments->mode = is_lit ? MODE_LIT : MODE_IR;
        arguments->operands = state->argv + state->next + is_lit;
        arguments->operand_count = (size_t)(state->argc - state->next - is_lit);
    } else if (key == ARGP_KEY_END) {
        if (!read_source(parser, &error))
            argp_failure(state, STATUS_BAD_INPUT, 0, "%s", error.message);
        check_usage(arguments, state);
    } else if (key != 'j' && key != 'q' && (key < OPTION_COMPILER || key > OPTION_UPDATE)) {
        return ARGP_ERR_UNKNOWN;
    } else if (value && !take_value(parser, key, value, &error)) {
        argp_failure(state, STATUS_BAD_INPUT, 0, "%s", error.message);
    }
    return 0;
}

void verify_parse_arguments(int argc, char **argv, VerifyArguments *arguments) {
    *arguments = (VerifyArguments){.job = {.proof.seconds = DEFAULT_SECONDS, .threads = 1}};
    const struct argp parser = {options, parse_option, usage, help, NULL, NULL, NULL};
    argp_parse(&parser, argc, argv, 0, NULL, &(VerifyParser){.arguments = arguments});
}
