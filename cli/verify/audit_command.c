// Reads the options and the files of `vshuf-verify audit`.
#include "cli/verify/audit_command.h"

#include "cli/verify/audit_report.h"
#include "cli/verify/verify.h"
#include "formats/code/code.h"
#include "jobs/compiler.h"
#include "support/parallel.h"

#include <argp.h>
#include <string.h>

enum {
    OPTION_JOBS = 'j',
    OPTION_ISA = 256,
    OPTION_COMPILER,
    OPTION_ABI,
    OPTION_FUNCTION,
    OPTION_EFFORT,
    OPTION_TIMEOUT,
    OPTION_JUNIT,
    OPTION_JSON,
    OPTION_MARKDOWN,
};

enum { DEFAULT_PROOF_SECONDS = 60 };

static const struct argp_option option_table[] = {
    {"isa", OPTION_ISA, "LEVEL", 0, "What the code and its replacements may use (required)", 0},
    {"compiler", OPTION_COMPILER, "CMD", 0,
     "A shell command that gives the code: IR in, assembly out", 0},
    {"abi", OPTION_ABI, "llvm|gcc", 0, "Who placed vectors that fit no register (default: llvm)",
     0},
    {"function", OPTION_FUNCTION, "F", 0, "Only this function; may be repeated", 0},
    {"effort", OPTION_EFFORT, "N", 0, "Multiply the node budget by N; 10 is vshuf-synth's default",
     0},
    {"timeout", OPTION_TIMEOUT, "S", 0, "Seconds for each proof (default: 60)", 0},
    {"jobs", OPTION_JOBS, "N", 0, "Threads; 0, the default, is one for each processor", 0},
    {"json", OPTION_JSON, NULL, 0, "One JSON record for each function, in the source's order", 0},
    {"junit", OPTION_JUNIT, "FILE", 0, "Also write the given code's verdicts as JUnit XML", 0},
    {"markdown", OPTION_MARKDOWN, NULL, 0, "Text for a compiler's bug tracker", 0},
    {0},
};

static const char summary[] =
    "Find the pure shuffles whose code costs more than it need, and print proved replacements, "
    "biggest saving first."
    "\v"
    "Examples:\n"
    "  vshuf-verify audit shuffles.ll shuffles.s --isa avx2\n"
    "  vshuf-verify audit shuffles.ll --isa avx --compiler 'llc -mattr=+avx' --markdown\n\n"
    "The exit status is that of verifying the code; a saving does not change it.";

typedef struct {
    const char *source, *code, *compiler;
    AuditOptions job;
    ARRAY(const char *) functions;
    AuditStyle style;
    VerdictLog log;
} AuditArguments;

static bool conclude(const AuditArguments *arguments, Error *error) {
    if (!arguments->source || !arguments->code == !arguments->compiler)
        return FAIL(error, ERROR_INPUT,
                    "audit takes SOURCE and either CODE or --compiler; see audit --help");
    if (arguments->code && !strcmp(arguments->source, "-") && !strcmp(arguments->code, "-"))
        return FAIL(error, ERROR_INPUT, "only one of SOURCE and CODE can be standard input");
    return arguments->job.proof.isa ||
           FAIL(error, ERROR_INPUT, "audit needs --isa, to know what a replacement may use");
}

static bool take_option(int key, const char *text, AuditArguments *arguments, Error *error) {
    uint64_t effort = 0;
    AuditStyle style = key == OPTION_JSON ? AUDIT_JSON : AUDIT_MARKDOWN;
    switch (key) {
    case OPTION_ISA:
        return isa_parse(text, &arguments->job.proof.isa, error);
    case OPTION_COMPILER:
        arguments->compiler = text;
        return true;
    case OPTION_ABI:
        return verify_parse_abi(text, &arguments->job.proof.abi, error);
    case OPTION_FUNCTION:
        return ARRAY_PUSH(&arguments->functions, text) || FAIL_OUT_OF_MEMORY(error);
    case OPTION_EFFORT:
        if (!cli_parse_number("--effort", text, 1, MOST_EFFORT, &effort, error))
            return false;
        arguments->job.effort.scale = (double)effort;
        return true;
    case OPTION_TIMEOUT:
        return cli_parse_timeout(text, &arguments->job.proof.seconds, error);
    case OPTION_JOBS:
        return cli_parse_jobs(text, &arguments->job.threads, error);
    case OPTION_JUNIT:
        arguments->log.path = text;
        return true;
    case OPTION_JSON:
    case OPTION_MARKDOWN:
        if (arguments->style != AUDIT_TEXT && arguments->style != style)
            return FAIL(error, ERROR_INPUT, "give --json or --markdown, not both");
        arguments->style = style;
        return true;
    case ARGP_KEY_ARG:
        if (arguments->code)
            return FAIL(error, ERROR_INPUT, "audit takes one SOURCE and one CODE, but '%s' follows",
                        text);
        *(arguments->source ? &arguments->code : &arguments->source) = text;
        return true;
    default:
        return conclude(arguments, error);
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    Error error;
    if (key != OPTION_JOBS && key != ARGP_KEY_ARG && key != ARGP_KEY_END &&
        (key < OPTION_ISA || key > OPTION_MARKDOWN))
        return ARGP_ERR_UNKNOWN;
    if (!take_option(key, text, state->input, &error))
        exit(cli_report(&error));
    return 0;
}

static bool read_code(const AuditArguments *arguments, IrModule *module, Image *code,
                      Error *error) {
    size_t size;
    const char *source = ir_content(module, &size);
    return arguments->code
               ? code_read_file(arguments->code, code, error)
               : compiler_run(arguments->compiler, source, size, "<compiler output>", code, error);
}

int audit_command(int argc, char **argv) {
    static char name[] = "vshuf-verify audit";
    static const char usage[] = "SOURCE CODE --isa LEVEL\nSOURCE --isa LEVEL --compiler CMD";
    AuditArguments arguments = {
        .job = {.proof.seconds = DEFAULT_PROOF_SECONDS, .threads = parallel_processors()}};
    const struct argp argp = {option_table, parse_option, usage, summary, NULL, NULL, NULL};
    argv[0] = name;
    argp_parse(&argp, argc, argv, 0, NULL, &arguments);
    arguments.job.functions = arguments.functions.items;
    arguments.job.function_count = arguments.functions.count;

    Error error;
    Image code = {0};
    if (!verdict_log_open(&arguments.log, &error)) {
        free((void *)arguments.functions.items);
        return cli_report(&error);
    }
    IrModule *module = ir_read_file(arguments.source, &error);
    AuditReport report = {arguments.style,
                          module,
                          &code,
                          .compiler = arguments.compiler,
                          .source = arguments.source,
                          .log = &arguments.log};
    isa_name(arguments.job.proof.isa, report.level);
    bool ok = module && read_code(&arguments, module, &code, &error) &&
              audit_module(module, &code, &arguments.job, audit_report_add, &report, &error);
    cli_progress_clear();
    if (ok)
        audit_report_finish(&report);
    int status = ok ? report.status
                    : cli_worse_status(report.status,
                                       verdict_log_error(&arguments.log, arguments.source, &error));
    audit_report_free(&report);
    image_free(&code);
    if (module)
        ir_free(module);
    free((void *)arguments.functions.items);
    return verdict_log_close(&arguments.log, status);
}
