// Reads and checks the options of vshuf-verify's main command and of `lit`.
#include "cli/verify/verify.h"

#include "cli/options.h"
#include "cli/verify/sweep.h"
#include "formats/text/mask/mask_text.h"
#include "formats/text/signature.h"

#include <string.h>

enum { DEFAULT_SECONDS = 30 };

static const Subcommand subcommands[] = {
    {.name = "lit"},
    {"audit", .run = audit_command},
    {"sweep", .run = sweep_command},
    {"rule", .run = rule_command},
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
    "Prove that x86 code does what its source says, or show inputs on which it does not.\n\n"
    "  lit       follow the llc RUN lines of LLVM test files\n"
    "  sweep     prove a compiler's lowering of every mask of a type\n"
    "  audit     find shuffles whose code could be cheaper\n"
    "  rule      prove a lowering rule for all masks\n\n"
    "SOURCE is LLVM IR, bitcode, C or C++. CODE is assembly in either syntax, an object, a "
    "library, "
    "objdump text, hex bytes, C or C++. - is standard input. sweep, audit and rule have a --help "
    "of "
    "their own.\v"
    "Examples:\n"
    "  vshuf-verify blend.ll blend.s --isa sse4.1\n"
    "  vshuf-verify shuffles.ll --isa avx2 --compiler 'llc -O2 -mattr=+avx2'\n"
    "  vshuf-verify reference.c simd.c --isa ssse3 --assume 'n in 0..70'\n"
    "  vshuf-verify --mask 0,5,u,3 --type v4f32 kernel.o\n"
    "  vshuf-verify --mask 3,2,5,4 --type v4f32 jit.s --place a=xmm3 --place result=xmm3\n"
    "  vshuf-verify --transpose 8x8 --type f32 transpose.o\n"
    "  vshuf-verify old.s new.s --signature 'v8f32(v8f32, v8f32)'\n"
    "  vshuf-verify kernels/ -q --baseline vshuf.json --junit report.xml\n"
    "  vshuf-verify lit llvm/test/CodeGen/X86/vector-shuffle-*.ll -q -j 0\n\n"
    "Exit status: 0 all proved, 1 something refuted, 2 bad usage or input, 3 nothing refuted, but "
    "something unsupported or timed out.";

typedef struct {
    VerifyArguments *arguments;
    const char *source; // the option that says what the code must do, or ""
    const char *source_text, *type;
} VerifyParser;

static bool add_function(const Option *option, char *text, Error *error) {
    VerifyArguments *arguments = option->target;
    char *equals = strchr(text, '=');
    if (equals)
        *equals = '\0';
    if (!ARRAY_PUSH(&arguments->functions, (FunctionName){text, equals ? equals + 1 : text}))
        return FAIL_OUT_OF_MEMORY(error);
    arguments->job.functions = arguments->functions.items;
    arguments->job.function_count = arguments->functions.count;
    return true;
}

static bool take_source(const Option *option, char *text, Error *error) {
    VerifyParser *parser = option->target;
    if (*parser->source)
        return FAIL(error, ERROR_INPUT, "--%s cannot follow --%s", option->name, parser->source);
    parser->source = option->name;
    parser->source_text = text;
    return true;
}

static bool source_is(const VerifyParser *parser, const char *name) {
    return strcmp(parser->source, name) == 0;
}

static bool read_mask(const VerifyParser *parser, Error *error) {
    VerifyArguments *arguments = parser->arguments;
    Isa isa = arguments->job.proof.isa;
    MaskReading reading = {parser->type, .register_bytes = isa ? isa_vector_bytes(isa) : 0};
    if (!shuffle_parse(parser->source_text, &reading, &arguments->mask, error))
        return false;
    if (!reading.type_guessed)
        return true;
    char name[TYPE_TEXT_SIZE];
    type_text(arguments->mask.operand, name);
    fprintf(stderr, "vshuf-verify: taking the mask as %s; --type chooses another\n", name);
    return true;
}

static bool read_shape(const VerifyParser *parser, Error *error) {
    ShapeKind kind = source_is(parser, "transpose")    ? SHAPE_TRANSPOSE
                     : source_is(parser, "interleave") ? SHAPE_INTERLEAVE
                                                       : SHAPE_DEINTERLEAVE;
    VectorType type;
    if (!parser->type)
        return FAIL(error, ERROR_INPUT, "--%s needs --type, such as %s", parser->source,
                    kind == SHAPE_TRANSPOSE ? "f32" : "v8f32");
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
    bool is_ir = !*parser->source || source_is(parser, "compiler");
    if (parser->type && (is_ir || source_is(parser, "signature")))
        return FAIL(error, ERROR_INPUT,
                    "--type goes with --mask, --transpose, --interleave or --deinterleave");
    if (is_ir) {
        arguments->compiler = parser->source_text;
        return true;
    }
    if (arguments->mode == MODE_LIT)
        return FAIL(error, ERROR_INPUT, "lit does not take --%s", parser->source);
    arguments->mode = source_is(parser, "mask")        ? MODE_MASK
                      : source_is(parser, "signature") ? MODE_SIGNATURE
                                                       : MODE_SHAPE;
    if (arguments->mode != MODE_SIGNATURE)
        return (arguments->mode == MODE_MASK ? read_mask : read_shape)(parser, error);
    arguments->signature = parser->source_text;
    return check_signature(arguments->signature, error);
}

static void check_usage(const VerifyArguments *arguments) {
    size_t from_stdin = 0;
    for (size_t i = 0; i < arguments->operand_count; i++)
        from_stdin += strcmp(arguments->operands[i], "-") == 0;
    usage_error_if(arguments->operand_count == 0,
                   arguments->mode == MODE_IR ? "name a source and its code" : "name a file");
    usage_error_if(arguments->mode == MODE_SIGNATURE && arguments->operand_count < 2,
                   "--signature compares two files of code");
    usage_error_if(from_stdin > 1, "only one file can be standard input");
    usage_error_if(arguments->mode == MODE_LIT && arguments->job.proof.isa,
                   "lit takes the ISA from each RUN line, not from --isa");
    usage_error_if(arguments->mode == MODE_LIT && arguments->job.proof.target.bits,
                   "lit takes the target from each RUN line, not from --target");
    usage_error_if(arguments->update_baseline && !arguments->baseline,
                   "--update-baseline needs --baseline FILE");
    usage_error_if(arguments->json && arguments->diagnostics,
                   "--json and --diagnostics both claim standard output");
}

void verify_parse_arguments(int argc, char **argv, VerifyArguments *arguments) {
    *arguments = (VerifyArguments){.job = {.proof.seconds = DEFAULT_SECONDS, .threads = 1}};
    VerifyParser parser = {arguments, .source = ""};
    VerifyOptions *job = &arguments->job;
    Option table[] = {
        option_heading("What to verify:"),
        option_custom(
            "compiler", "CMD", take_source, &parser,
            "Get the code from this shell command: the source on stdin, assembly on stdout. For "
            "lit, the llc to run (default: the first on PATH, but that of vshuf's own "
            "LLVM before /usr/bin's)"),
        option_cflags(&arguments->cflags),
        option_custom("mask", "MASK", take_source, &parser,
                      "The code is T f(T a, T b) and applies this mask, as 0,5,u,z"),
        option_custom("transpose", "RxC", take_source, &parser,
                      "The code is f(in, out) and transposes R rows of C"),
        option_custom("interleave", "N", take_source, &parser,
                      "The code is f(in, out) and interleaves N vectors"),
        option_custom("deinterleave", "N", take_source, &parser,
                      "The code is f(in, out) and splits records of N into N vectors"),
        option_type(&parser.type, "The type for those four, as v8f32, or f32 for a transpose"),
        option_custom("signature", "SIG", take_source, &parser,
                      "The first file is code too, and both have this signature, as 'v4f32(v4f32, "
                      "ptr)' or a C prototype"),
        option_custom(
            "function", "NAME[=SYMBOL]", add_function, arguments,
            "Only this function, with its symbol in the code if that differs; may be repeated"),
        option_heading("The target:"),
        option_isa_limit(
            &job->proof.isa,
            "Refute instructions beyond sse, sse2, ssse3, sse4.1, avx, avx2, xop, avx512f, "
            "avx512, avx512vbmi, native or a CPU name, each with any +feature"),
        option_target(&job->proof.target,
                      "Call the code as on this system, such as i686-linux-gnu or "
                      "x86_64-pc-windows-msvc (default: as the IR or the code says)"),
        option_abi(&job->proof.abi),
        option_convention(&job->proof.overrides),
        option_place(&job->proof.overrides),
        option_scratch(&job->proof.overrides),
        option_assume(&job->proof.facts),
        option_flag("assume-noalias", &job->assume_noalias,
                    "Take buffers behind different pointers as disjoint"),
        option_heading("The work:"),
        option_jobs(&job->threads),
        option_timeout(&job->proof.seconds,
                       "Give up on a function after S CPU seconds (default: 30)"),
        option_native(&job->native),
        option_text("emit-smt2", "DIR", &job->obligation_directory,
                    "Write each obligation, unfolded, to DIR/FUNCTION.smt2"),
        option_heading("The report:"),
        option_json(&arguments->json),
        option_with_letter('q', option_flag("quiet", &arguments->quiet,
                                            "Leave out the functions that are proved")),
        option_flag("diagnostics", &arguments->diagnostics,
                    "Print only 'file:line: error: ...' lines"),
        option_junit(&arguments->junit),
        option_text("baseline", "FILE", &arguments->baseline,
                    "Fail only on a new refutation, a lost proof or a higher cost; FILE is made if "
                    "missing"),
        option_flag("update-baseline", &arguments->update_baseline,
                    "Accept this run's verdicts into the baseline"),
        {0},
    };
    CommandWords words = command_line_parse(
        &(CommandLine){table, usage, help, .subcommands = subcommands}, argc, argv);
    arguments->mode = words.subcommand < 0 ? MODE_IR : MODE_LIT;
    arguments->operands = words.words;
    arguments->operand_count = words.count;
    job->costs = arguments->baseline != NULL;
    Error error;
    if (!read_source(&parser, &error))
        exit(cli_refuse("%s", error.message));
    check_usage(arguments);
}
