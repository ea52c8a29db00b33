// `vshuf-verify rule`: options and printing.
#include "cli/verify/verify.h"

#include "cli/options.h"
#include "cli/verify/verdict_log.h"
#include "formats/text/escape.h"
#include "jobs/rule.h"
#include "solver/rules/prelude.h"
#include "support/threads/parallel.h"

#include <string.h>

enum { TITLE_SIZE = 256 };

typedef struct {
    CommandWords files;
    bool json, prelude, list;
    double timeout;
    unsigned threads;
    VerdictLog log;
} RuleArguments;

static const struct {
    const char *name, *shown;
    Colour colour;
    int status;
} verdicts[] = {
    [CLAIM_PROVED] = {"proved", "proved", COLOUR_GOOD, STATUS_DONE},
    [CLAIM_REFUTED] = {"refuted", "REFUTED", COLOUR_BAD, STATUS_REFUTED},
    [CLAIM_VACUOUS] = {"vacuous", "VACUOUS", COLOUR_BAD, STATUS_REFUTED},
    [CLAIM_UNSUPPORTED] = {"unsupported", "unsupported", COLOUR_WARNING, STATUS_UNDECIDED},
    [CLAIM_TIMEOUT] = {"timeout", "timeout", COLOUR_WARNING, STATUS_UNDECIDED},
};

static void print_text(const Rule *rule, unsigned line, const char *title,
                       const ClaimResult *result) {
    escape_controls(stdout, rule->name);
    printf(":%u: ", line);
    escape_controls(stdout, title);
    printf("%s%s%s%s", *title ? ": " : "", cli_colour(verdicts[result->verdict].colour),
           verdicts[result->verdict].shown, cli_colour(COLOUR_NONE));
    printf("%s%s\n", *result->reason.message ? "   " : "", result->reason.message);
    int column = 0;
    for (size_t i = 0; i < result->counterexample.count; i++)
        column = MAXIMUM(column, (int)strlen(result->counterexample.items[i].name));
    for (size_t i = 0; i < result->counterexample.count; i++)
        printf("  %-*s = %s\n", column, result->counterexample.items[i].name,
               result->counterexample.items[i].text);
}

static json_t *make_record(const Rule *rule, unsigned line, const char *title, const char *function,
                           const ClaimResult *result) {
    json_t *values = result->verdict == CLAIM_REFUTED ? json_object() : NULL;
    for (size_t i = 0; i < result->counterexample.count; i++) {
        RuleValue value = result->counterexample.items[i];
        if (!cli_put(values, value.name, json_string(value.text))) {
            json_decref(values);
            return NULL;
        }
    }
    return json_pack("{s:o, s:o, s:i, s:o*, s:s, s:s*, s:o*}", "function", escape_json(function),
                     "file", escape_json(rule->name), "line", (int)line, "claim",
                     *title ? escape_json(title) : NULL, "verdict", verdicts[result->verdict].name,
                     "reason", *result->reason.message ? result->reason.message : NULL,
                     "counterexample", values);
}

// One file's claims, which are checked on several threads and reported in order.
typedef struct {
    Rule rule;
    RuleArguments *options;
    int status;
} RuleRun;

typedef struct {
    bool decided;
    ClaimResult result;
    Error error;
} Checked;

static void check_claim(void *context, void *worker, size_t index, void *result) {
    (void)worker;
    const RuleRun *run = context;
    Checked *checked = result;
    checked->decided = rule_check(&run->rule, &run->rule.file.claims.items[index],
                                  run->options->timeout, &checked->result, &checked->error);
}

static void release_claim(void *result) {
    claim_result_free(&((Checked *)result)->result);
}

static bool report_claim(void *context, size_t index, void *outcome, Error *error) {
    RuleRun *run = context;
    const Checked *checked = outcome;
    if (!checked->decided) {
        *error = checked->error;
        return false;
    }
    const RuleClaim *claim = &run->rule.file.claims.items[index];
    const ClaimResult *result = &checked->result;
    char title[TITLE_SIZE], name[TITLE_SIZE];
    snprintf(title, sizeof title, "%.*s", claim->title.length,
             claim->title.length ? claim->title.start : "");
    snprintf(name, sizeof name, "line %u", claim->line);
    const char *function = *title ? title : name;
    run->status = cli_worse_status(run->status, verdicts[result->verdict].status);
    verdict_log_add(&run->options->log, run->rule.name, function, verdicts[result->verdict].name,
                    result->reason.message);
    if (!run->options->json)
        print_text(&run->rule, claim->line, title, result);
    else if (!cli_print_json(make_record(&run->rule, claim->line, title, function, result), error))
        return false;
    fflush(stdout);
    return true;
}

static int check_file(const char *path, RuleArguments *options) {
    RuleRun run = {.options = options};
    Error error;
    if (!rule_load(path, &run.rule, &error) ||
        !parallel_run(&(Parallel){.context = &run,
                                  .count = run.rule.file.claims.count,
                                  .result_size = sizeof(Checked),
                                  .threads = options->threads,
                                  .work = check_claim,
                                  .deliver = report_claim,
                                  .release = release_claim},
                      &error))
        run.status = cli_worse_status(run.status, verdict_log_error(&options->log, path, &error));
    rule_free(&run.rule);
    return run.status;
}

static int print_definitions(const RuleArguments *options) {
    const char *argument = options->files.count ? options->files.words[0] : NULL;
    Buffer text = {0};
    Rule rule = {0};
    Error error;
    bool ok = options->list ? prelude_list(argument, true, &text, &error)
                            : (!argument || rule_load(argument, &rule, &error)) &&
                                  rule_prelude(argument ? &rule : NULL, &text, &error);
    if (ok && options->list && text.size == 0)
        ok = FAIL(&error, ERROR_INPUT,
                  "vshuf defines nothing for %s; --list alone shows all it defines", argument);
    if (ok)
        fputs(text.data, stdout);
    rule_free(&rule);
    buffer_free(&text);
    return ok ? STATUS_DONE : cli_report(&error);
}

int rule_command(int argc, char **argv) {
    RuleArguments options = {.timeout = 60};
    Option table[] = {
        option_json(&options.json),
        option_timeout(&options.timeout, "Give up on a claim after S CPU seconds (default: 60)"),
        option_jobs(&options.threads),
        option_junit(&options.log.path),
        option_flag("list", &options.list, "List what rules may use, or only the forms of NAME"),
        option_flag("prelude", &options.prelude,
                    "Print the definitions that FILE uses, or all of them, for another solver"),
        {0},
    };
    const CommandLine line = {
        .options = table,
        .usage = "FILE.smt2...\n--list [NAME]\n--prelude [FILE.smt2]",
        .help = "Proves lowering rules for all masks and immediates at once.\v"
                "A rule is SMT-LIB: it asserts its preconditions, then (not CLAIM).\n\n"
                "Examples:\n"
                "  vshuf-verify rule examples/rules/blend.smt2\n"
                "  vshuf-verify rule --list vpermilps\n"
                "  vshuf-verify rule --prelude my.smt2 | cat - my.smt2 | cvc5 --incremental"};
    options.files = command_line_parse(&line, argc, argv);
    usage_error_if(options.list + options.prelude + options.json > 1,
                   "give only one of --list, --prelude and --json");
    if (options.list || options.prelude) {
        usage_error_if(options.files.count > 1, "--list and --prelude take at most one argument");
        return print_definitions(&options);
    }
    usage_error_if(options.files.count == 0, "give a rule file");
    int status = STATUS_DONE;
    Error error;
    if (!verdict_log_open(&options.log, &error))
        return cli_report(&error);
    for (size_t i = 0; i < options.files.count; i++) {
        status = cli_worse_status(status, check_file(options.files.words[i], &options));
        if (!cli_output_ok(&error))
            return verdict_log_close(&options.log, cli_report(&error));
    }
    return verdict_log_close(&options.log, status);
}
