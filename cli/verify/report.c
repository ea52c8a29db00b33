// Runs a verification, and reports its verdicts as text, diagnostics, JSON and JUnit.
#include "cli/verify/verify.h"

#include "formats/code/listings/mangled.h"
#include "formats/report/causes.h"
#include "formats/report/junit.h"
#include "formats/report/proof_report.h"
#include "formats/text/escape.h"
#include "jobs/c_file.h"
#include "jobs/verify/baseline_check.h"
#include "jobs/verify/files.h"
#include "semantics/override/apply.h"
#include "support/file.h"

#include <string.h>

typedef struct {
    const VerifyArguments *arguments;
    const Group *group;
    bool title_shown;
    Junit *junit;
    BaselineCheck baseline; // zeroed without --baseline
    bool *function_seen;    // for each --function
    uint64_t facts_used;    // a bit for each --assume
    uint64_t places_used;   // and each --place
    size_t verdicts[VERDICT_COUNT], skipped;
    Causes causes; // under lit
    int status;
} Report;

// A verdict, and what it means for this run.
typedef struct {
    const Verification *verification;
    const char *function;
    const Proof *proof;
    Change change;
    bool is_known; // not proved, and no worse than in the baseline
    int status;
    char complaint[PROOF_REASON_SIZE + 100]; // empty if all is well
    char cause[CAUSE_SIZE];                  // likewise, and only under lit
} ReportedVerdict;

static void report_begin_group(void *context, const Group *group) {
    Report *report = context;
    report->group = group;
    report->title_shown = false;
    if (report->baseline.path)
        baseline_check_begin(&report->baseline, group);
}

// False when memory runs out.
static bool assess(Report *report, const Verification *verification, ReportedVerdict *finding) {
    const Proof *proof = &verification->proof;
    *finding = (ReportedVerdict){verification, verification->name.in_source, .proof = proof};
    finding->status = proof->verdict == VERDICT_PROVED    ? STATUS_DONE
                      : proof->verdict == VERDICT_REFUTED ? STATUS_REFUTED
                                                          : STATUS_UNDECIDED;
    Outcome before = {0}, now = {proof->verdict, verification->cost};
    if (report->baseline.path &&
        !baseline_check_add(&report->baseline, finding->function, now, &before, &finding->change))
        return false;
    if (report->baseline.accepted) {
        bool is_worse = finding->change >= CHANGE_REFUTED;
        finding->is_known = !is_worse && now.verdict != VERDICT_PROVED;
        finding->status = is_worse ? STATUS_REFUTED : STATUS_DONE;
    }
    if (finding->change == CHANGE_COSTLIER)
        snprintf(finding->complaint, sizeof finding->complaint,
                 "cost regression: %d ops, up from %d", now.cost, before.cost);
    if (proof->verdict != VERDICT_PROVED)
        snprintf(finding->complaint, sizeof finding->complaint, "%s%s: %s",
                 finding->change == CHANGE_LOST_PROOF ? "lost proof: " : "",
                 verdict_name(proof->verdict), proof->reason);
    if (report->arguments->update_baseline)
        finding->status = STATUS_DONE;
    if (proof->cause == ERROR_LIMIT)
        finding->status = STATUS_BAD_INPUT;
    if (proof->native.outcome == NATIVE_DISAGREES) {
        finding->status = STATUS_REFUTED;
        snprintf(finding->complaint, sizeof finding->complaint,
                 "this CPU disagrees with the verdict: %s", proof->native.detail);
    }
    return true;
}

static void print_details(FILE *out, const Report *report, const ReportedVerdict *finding,
                          bool coloured) {
    Verdict verdict = finding->proof->verdict;
    Colour colour = verdict == VERDICT_PROVED    ? COLOUR_GOOD
                    : verdict == VERDICT_REFUTED ? COLOUR_BAD
                                                 : COLOUR_WARNING;
    proof_print(out, finding->function, finding->proof, report->group->code,
                coloured ? cli_colour(colour) : "", coloured ? cli_colour(COLOUR_NONE) : "");
    const char *symbol = finding->verification->name.in_code;
    if (strcmp(symbol, finding->function) != 0) {
        fputs("  symbol   ", out);
        escape_controls(out, symbol);
        fputc('\n', out);
    }
    const NativeCheck *native = &finding->proof->native;
    if (native->outcome != NATIVE_NOT_ASKED) {
        fprintf(out, "  native   %s: ", native_outcome_name(native->outcome));
        escape_controls(out, native->detail);
        fputc('\n', out);
    }
    if (finding->change == CHANGE_COSTLIER)
        fprintf(out, "  baseline %s\n", finding->complaint);
    else if (finding->is_known || finding->change > CHANGE_NEW)
        fprintf(out, "  baseline %s\n", change_name(finding->change));
}

static void print_text(Report *report, const ReportedVerdict *finding) {
    if (report->arguments->quiet && (!*finding->complaint || finding->is_known))
        return;
    cli_progress_clear();
    if (report->group->has_others && !report->title_shown) {
        printf("%s== ", cli_colour(COLOUR_FAINT));
        escape_controls(stdout, report->group->title);
        printf("%s\n", cli_colour(COLOUR_NONE));
    }
    report->title_shown = true;
    print_details(stdout, report, finding, true);
}

// The line of code to blame if a user can open it, else the function's in the source.
static unsigned find_line(const Report *report, const ReportedVerdict *finding, const char **file) {
    const Group *group = report->group;
    const Symbol *symbol = image_symbol(group->code, finding->verification->name.in_code);
    uint64_t address = finding->proof->address ? finding->proof->address
                       : symbol                ? symbol->address
                                               : 0;
    const SourceLine *line = group->code_path && !is_c_file(group->code_path) && address
                                 ? image_line_at(group->code, address)
                                 : NULL;
    bool in_code = line || !group->source_path;
    *file = file_display_name(in_code ? group->code_path : group->source_path);
    return line ? line->line : in_code ? 0 : finding->verification->source_line;
}

static void print_diagnostic(const Report *report, const ReportedVerdict *finding) {
    if (!*finding->complaint)
        return;
    const char *file;
    unsigned line = find_line(report, finding, &file);
    cli_progress_clear();
    escape_controls(stdout, file);
    printf(":%u: %s: ", MAXIMUM(line, 1), finding->status == STATUS_REFUTED ? "error" : "warning");
    escape_controls(stdout, finding->function);
    fputs(": ", stdout);
    escape_controls(stdout, finding->complaint);
    if (report->group->run_line)
        printf(" (RUN line %u)", report->group->run_line);
    putchar('\n');
}

static bool print_record(const Report *report, json_t *record, json_t *more, Error *error) {
    const Group *group = report->group;
    json_t *where = json_pack("{so* so* so*}", "source",
                              group->source_path ? escape_json(group->source_path) : NULL, "code",
                              group->code_path ? escape_json(group->code_path) : NULL, "run_line",
                              group->run_line ? json_integer(group->run_line) : NULL);
    bool complete = json_object_update(record, more) == 0 &&
                    (!report->group->has_others || json_object_update(record, where) == 0);
    json_decref(where);
    json_decref(more);
    if (!complete)
        json_decref(record);
    return cli_print_json(complete ? record : NULL, error);
}

// Counts lowerings that lit did not prove, and gives their cause. False when memory runs out.
static bool note_cause(Report *report, const char *outcome, const char *reason, size_t lowerings,
                       const char *function, char cause[CAUSE_SIZE]) {
    const Group *group = report->group;
    *cause = '\0';
    if (report->arguments->mode != MODE_LIT || lowerings == 0)
        return true;
    cause_of_reason(reason, cause);
    return causes_add(&report->causes, outcome, cause, lowerings,
                      file_display_name(group->source_path), group->run_line, function);
}

static bool print_json(const Report *report, const ReportedVerdict *finding, Error *error) {
    const Verification *verification = finding->verification;
    json_t *native = native_json(&finding->proof->native);
    json_t *more = json_pack(
        "{so so* so* ss* so*}", "symbol", escape_json(verification->name.in_code), "native", native,
        "cost", verification->cost >= 0 ? json_integer(verification->cost) : NULL, "baseline",
        report->baseline.accepted ? change_name(finding->change) : NULL, "cause",
        *finding->cause ? escape_json(finding->cause) : NULL);
    return print_record(report, proof_json(finding->function, finding->proof, report->group->code),
                        more, error);
}

// False if memory runs out.
static bool add_test_case(const Report *report, const ReportedVerdict *finding) {
    TestCase test = {
        .suite = report->group->title, .name = finding->function, .message = finding->complaint};
    test.line = find_line(report, finding, &test.file);
    bool timed_out = finding->proof->verdict == VERDICT_TIMEOUT && finding->status != STATUS_DONE;
    test.result = finding->status == STATUS_REFUTED ? CASE_FAILED
                  : timed_out                       ? CASE_ERROR
                  : *finding->complaint             ? CASE_SKIPPED
                                                    : CASE_PASSED;
    char *details = NULL;
    size_t size;
    FILE *out = test.result == CASE_PASSED ? NULL : open_memstream(&details, &size);
    if (out)
        print_details(out, report, finding, false);
    bool done = test.result == CASE_PASSED || (out && !(ferror(out) | fclose(out)));
    test.details = details;
    if (done)
        junit_add(report->junit, &test);
    free(details);
    return done;
}

static bool report_error(void *context, const Error *error) {
    Report *report = context;
    cli_report(error);
    report->status = STATUS_BAD_INPUT;
    char cause[CAUSE_SIZE];
    if (!note_cause(report, "failed", error->message, report->group->lowerings, NULL, cause))
        return false;
    if (report->junit)
        junit_add(report->junit, &(TestCase){.suite = report->group->title,
                                             .name = "(input)",
                                             .result = CASE_ERROR,
                                             .message = error->message});
    return !ferror(stdout);
}

// A fact or a place that does not suit the function is bad usage, and no verdict.
static bool report_unsuited(Report *report, const Verification *verification, Error *error) {
    Error usage;
    error_set(&usage, ERROR_INPUT, "%s: %s", verification->name.in_source,
              verification->proof.reason);
    bool is_noted = report_error(report, &usage);
    return cli_output_ok(error) && (is_noted || FAIL_OUT_OF_MEMORY(error));
}

static bool report_verification(void *context, const Verification *verification, Error *error) {
    Report *report = context;
    const VerifyArguments *arguments = report->arguments;
    if (proof_blames_options(&verification->proof))
        return report_unsuited(report, verification, error);
    ReportedVerdict finding;
    if (!assess(report, verification, &finding) ||
        !note_cause(report, verdict_name(finding.proof->verdict), finding.proof->reason,
                    finding.proof->verdict != VERDICT_PROVED, finding.function, finding.cause))
        return FAIL_OUT_OF_MEMORY(error);
    report->verdicts[finding.proof->verdict]++;
    report->status = cli_worse_status(report->status, finding.status);
    for (size_t i = 0; i < arguments->functions.count; i++)
        report->function_seen[i] |=
            mangled_is_called(finding.function, arguments->functions.items[i].in_source);
    report->places_used |= finding.proof->places_used;
    report->facts_used |= finding.proof->facts_used;
    if (report->junit && !add_test_case(report, &finding))
        return FAIL_OUT_OF_MEMORY(error);
    if (arguments->diagnostics)
        print_diagnostic(report, &finding);
    else if (!arguments->json)
        print_text(report, &finding);
    else if ((!arguments->quiet || *finding.complaint) && !print_json(report, &finding, error))
        return false;
    cli_progress(verification->index + 1, verification->count, "functions");
    return cli_output_ok(error);
}

static bool report_skipped(void *context, const char *reason, Error *error) {
    Report *report = context;
    const char *title = report->group->title;
    size_t lowerings = report->group->lowerings;
    char cause[CAUSE_SIZE];
    if (!note_cause(report, "skipped", reason, lowerings, NULL, cause))
        return FAIL_OUT_OF_MEMORY(error);
    report->skipped++;
    if (report->junit)
        junit_add(report->junit, &(TestCase){title, "RUN", CASE_SKIPPED, reason, NULL,
                                             report->group->source_path, report->group->run_line});
    if (report->arguments->json)
        return print_record(report, json_pack("{sn ss}", "function", "verdict", "skipped"),
                            json_pack("{so so*}", "reason", escape_json(reason), "lowerings",
                                      lowerings ? json_integer((json_int_t)lowerings) : NULL),
                            error);
    cli_progress_clear();
    escape_controls(stdout, title);
    fputs(report->arguments->diagnostics ? ": note: skipped: " : ": skipped: ", stdout);
    escape_controls(stdout, reason);
    putchar('\n');
    return cli_output_ok(error);
}

static void print_summary(Report *report, size_t total) {
    const size_t *count = report->verdicts;
    cli_progress_clear();
    printf("%zu function%s: %zu proved", total, total == 1 ? "" : "s", count[VERDICT_PROVED]);
    const struct {
        size_t count;
        const char *what;
    } parts[] = {{count[VERDICT_REFUTED], "refuted"},
                 {count[VERDICT_UNSUPPORTED], "unsupported"},
                 {count[VERDICT_TIMEOUT], "timed out"},
                 {report->skipped, report->skipped == 1 ? "run skipped" : "runs skipped"}};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (parts[i].count > 0)
            printf(", %zu %s", parts[i].count, parts[i].what);
    if (report->baseline.accepted)
        printf("; against the baseline, %zu worse and %zu better", report->baseline.regressions,
               report->baseline.improvements);
    putchar('\n');
    causes_print(stdout, &report->causes, count[VERDICT_PROVED]);
}

static void warn_of_stale_entry(void *context, const char *group, const char *function) {
    const Report *report = context;
    fprintf(stderr, "vshuf-verify: %s: ", report->arguments->baseline);
    escape_controls(stderr, function);
    fputs(" of ", stderr);
    escape_controls(stderr, group);
    fprintf(stderr, " matches nothing any more%s\n",
            report->arguments->update_baseline ? "" : "; drop it with --update-baseline");
}

static bool settle_baseline(Report *report, Error *error) {
    const VerifyArguments *arguments = report->arguments;
    if (!baseline_check_list_stale(&report->baseline, warn_of_stale_entry, report, error))
        return false;
    if (report->baseline.accepted && !arguments->update_baseline)
        return baseline_check_matched(&report->baseline, error);
    bool done = baseline_check_write(&report->baseline, error);
    if (done)
        fprintf(stderr, "vshuf-verify: wrote the baseline %s\n", arguments->baseline);
    return done;
}

// Prints the summary, writes the files, and gives the exit status.
static int report_finish(Report *report) {
    const VerifyArguments *arguments = report->arguments;
    size_t total = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        total += report->verdicts[verdict];
    if (!arguments->json && !arguments->diagnostics &&
        (total > 1 || report->skipped > 0 || report->causes.count > total ||
         (total > 0 && arguments->quiet)))
        print_summary(report, total);
    Error error;
    if (fflush(stdout) != 0 && !cli_output_ok(&error))
        report->status = cli_report(&error);
    bool all_read = report->status != STATUS_BAD_INPUT;
    for (size_t i = 0; i < arguments->functions.count && all_read; i++)
        if (!report->function_seen[i])
            report->status =
                cli_refuse("the source has no function %s; without --function, all are listed",
                           arguments->functions.items[i].in_source);
    if (all_read && total > 0 &&
        !(facts_all_named(&arguments->job.proof.facts, report->facts_used, &error) &&
          overrides_all_named(&arguments->job.proof.overrides, report->places_used, &error)))
        report->status = cli_report(&error);
    if (total == 0)
        report->status = cli_worse_status(report->status, STATUS_UNDECIDED);
    if (report->junit && !junit_write(report->junit, arguments->junit, &error))
        report->status = cli_refuse("%s", error.message);
    // A run that was cut short must not become the standard.
    if (report->baseline.current && total > 0 && report->status != STATUS_BAD_INPUT &&
        !ferror(stdout) && !settle_baseline(report, &error))
        report->status = cli_refuse("%s", error.message);
    return report->status;
}

int verify_command(const VerifyArguments *arguments) {
    VerifyFiles files = {
        arguments->operands,
        arguments->operand_count,
        .source = {.mask = arguments->mode == MODE_MASK ? &arguments->mask : NULL,
                   .shape = arguments->mode == MODE_SHAPE ? &arguments->shape : NULL,
                   .signature = arguments->mode == MODE_SIGNATURE ? arguments->signature : NULL},
        .is_lit = arguments->mode == MODE_LIT,
        .compiler = arguments->compiler,
        .cflags = arguments->cflags,
        .baseline = arguments->baseline,
        .options = arguments->job};
    Report report = {arguments,
                     .function_seen = calloc(arguments->functions.count + 1, sizeof(bool))};
    GroupSink sink = {&report, report_begin_group, report_verification, report_skipped,
                      report_error};
    Error error;
    bool ran = ((report.function_seen && (!arguments->junit || (report.junit = junit_new()))) ||
                FAIL_OUT_OF_MEMORY(&error)) &&
               (!arguments->baseline || baseline_check_open(&report.baseline, &files, &error)) &&
               verify_files(&files, &sink, &error);
    int status = ran ? report_finish(&report) : cli_report(&error);
    free(report.function_seen);
    junit_free(report.junit);
    causes_free(&report.causes);
    baseline_check_free(&report.baseline);
    return status;
}
