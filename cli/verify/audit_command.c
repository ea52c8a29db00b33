// Reads the options and the files of `vshuf-verify audit`.
#include "cli/verify/verify.h"

#include "cli/options.h"
#include "cli/verify/audit_report.h"
#include "formats/code/code.h"
#include "jobs/compiler.h"
#include "jobs/source_file.h"

#include <string.h>

enum { DEFAULT_PROOF_SECONDS = 60 };

static const char usage[] = "SOURCE CODE --isa LEVEL\nSOURCE --isa LEVEL --compiler CMD\n"
                            "SOURCE --cpu C --compiler CMD";

static const char summary[] =
    "Find the pure shuffles whose code costs more than it need, and print proved replacements, "
    "biggest saving first. The search has a tenth of vshuf-synth's budget."
    "\v"
    "Examples:\n"
    "  vshuf-verify audit shuffles.ll shuffles.s --isa avx2\n"
    "  vshuf-verify audit shuffles.ll --isa avx --compiler 'llc -mattr=+avx' --markdown\n"
    "  vshuf-verify audit shuffles.ll --cpu znver3 --compiler 'llc -mcpu=znver3'\n\n"
    "The exit status is that of verifying the code; a saving does not change it.";

typedef struct {
    const char *source, *code, *compiler, *cpu;
    COptions c;
    AuditOptions job;
    Texts functions;
    AuditStyle style;
    VerdictLog log;
} AuditArguments;

static bool choose_cpu(const char *name, AuditOptions *job, Error *error) {
    Isa available;
    job->cpu = cpu_find(name, error);
    if (!job->cpu || !isa_parse(cpu_name(job->cpu), &available, error))
        return false;
    if (!job->proof.isa)
        job->proof.isa = available;
    return isa_includes(available, job->proof.isa) ||
           FAIL(error, ERROR_INPUT, "--isa has extensions that %s lacks; lower it or leave it out",
                cpu_name(job->cpu));
}

static bool conclude(AuditArguments *arguments, Error *error) {
    if (!arguments->source || !arguments->code == !arguments->compiler)
        return FAIL(error, ERROR_INPUT,
                    "audit takes SOURCE and either CODE or --compiler; see audit --help");
    if (arguments->code && !strcmp(arguments->source, "-") && !strcmp(arguments->code, "-"))
        return FAIL(error, ERROR_INPUT, "only one of SOURCE and CODE can be standard input");
    if (arguments->cpu)
        return choose_cpu(arguments->cpu, &arguments->job, error);
    return arguments->job.proof.isa ||
           FAIL(error, ERROR_INPUT, "audit needs --isa, to know what a replacement may use");
}

static void parse_arguments(int argc, char **argv, AuditArguments *arguments) {
    AuditOptions *job = &arguments->job;
    bool json = false, markdown = false;
    Option table[] = {
        option_isa(&job->proof.isa,
                   "What the code and its replacements may use (default: all that --cpu has)"),
        option_text("cpu", "C", &arguments->cpu,
                    "Report only what is faster on this CPU, in cycles and by pattern"),
        option_compiler(&arguments->compiler),
        option_cflags(&arguments->c.flags),
        option_abi(&job->proof.abi),
        option_assume(&job->proof.facts),
        option_texts("function", "F", &arguments->functions, "Only this function; may be repeated"),
        option_effort(&job->effort.scale),
        option_timeout(&job->proof.seconds, "Seconds for each proof (default: 60)"),
        option_jobs(&job->threads),
        option_json(&json),
        option_junit(&arguments->log.path),
        option_flag("markdown", &markdown, "Text for a compiler's bug tracker"),
        {0},
    };
    CommandWords words =
        command_line_parse(&(CommandLine){table, usage, .help = summary}, argc, argv);
    if (json && markdown)
        exit(cli_refuse("give --json or --markdown, not both"));
    if (words.count > 2)
        exit(cli_refuse("audit takes one SOURCE and one CODE, but '%s' follows", words.words[2]));
    arguments->style = json ? AUDIT_JSON : markdown ? AUDIT_MARKDOWN : AUDIT_TEXT;
    arguments->source = words.count > 0 ? words.words[0] : NULL;
    arguments->code = words.count > 1 ? words.words[1] : NULL;
    Error error;
    if (!conclude(arguments, &error))
        exit(cli_report(&error));
    arguments->c.isa = job->proof.isa;
}

static bool read_code(const AuditArguments *arguments, IrModule *module, Image *code,
                      Error *error) {
    if (arguments->code && is_c_file(arguments->code))
        return c_file_to_code(arguments->code, arguments->c, code, error);
    size_t size;
    const char *source = ir_content(module, &size);
    return arguments->code ? code_read_file(arguments->code, code, error)
                           : compiler_run(arguments->compiler, COMPILER_SECONDS, source, size,
                                          "<compiler output>", (Target){0}, code, NULL, error);
}

int audit_command(int argc, char **argv) {
    AuditArguments arguments = {.job.proof.seconds = DEFAULT_PROOF_SECONDS};
    parse_arguments(argc, argv, &arguments);
    arguments.job.functions = arguments.functions.items;
    arguments.job.function_count = arguments.functions.count;

    Error error;
    Image code = {0};
    if (!verdict_log_open(&arguments.log, &error)) {
        free((void *)arguments.functions.items);
        return cli_report(&error);
    }
    IrModule *module = source_file_read(arguments.source, arguments.c, &error);
    AuditReport report = {arguments.style,
                          module,
                          &code,
                          .compiler = arguments.compiler,
                          .source = arguments.source,
                          .cpu = arguments.job.cpu,
                          .log = &arguments.log};
    isa_name(arguments.job.proof.isa, report.level);
    bool names_version = arguments.compiler && arguments.style == AUDIT_MARKDOWN;
    bool ok = module && read_code(&arguments, module, &code, &error) &&
              (!names_version || compiler_version(arguments.compiler, report.version, &error)) &&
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
    free(arguments.job.proof.facts.items);
    return verdict_log_close(&arguments.log, status);
}
