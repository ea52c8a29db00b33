// Prints a sweep's records, its failures and its counts.
#include "cli/common.h"
#include "cli/verify/sweep.h"
#include "formats/text/escape.h"
#include "formats/text/mask/mask_text.h"
#include "jobs/sweep/cause.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FORMS_SHOWN = 4 };

typedef struct {
    bool json;
    uint64_t total;
} Printer;

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void print_text(const char *before, const json_t *object, const char *key) {
    fputs(before, stdout);
    escape_controls(stdout, text_at(object, key));
}

static void print_failure(const json_t *failure) {
    bool refuted = strcmp(text_at(failure, "outcome"), outcome_name(OUTCOME_REFUTED)) == 0;
    print_text(cli_colour(refuted ? COLOUR_BAD : COLOUR_WARNING), failure, "outcome");
    fputs(cli_colour(COLOUR_NONE), stdout);
    print_text(": ", failure, "case");
    print_text("\n  reduced  ", failure, "reduced");
    print_text("\n  reason   ", failure, "reason");
    const json_t *native = json_object_get(failure, "native");
    if (native) {
        print_text("\n  native   ", native, "outcome");
        print_text(": ", native, "detail");
    }
    print_text("\n  saved    ", failure, "file");
    putchar('\n');
}

static json_t *case_record(const SweepCase *sweep_case, const Judgement *judgement,
                           FailureEntry entry) {
    char type[TYPE_TEXT_SIZE], mask[MASK_TEXT_SIZE] = "";
    type_text(sweep_case->stage[0].type, type);
    if (!sweep_case->expression)
        mask_text(&sweep_case->stage[0], mask);
    const json_t *own = entry.is_own ? entry.failure : NULL;
    const char *cause =
        json_object_get(entry.failure, "cause") ? text_at(entry.failure, "file") : NULL;
    Buffer words = {0};
    json_t *record = json_copy(judgement->record);
    bool ok = case_describe(sweep_case, &words) &&
              json_object_update_new(
                  record, json_pack("{ss ss* ss* ss* ss* ss* sO* ss*}", "type", type, "mask",
                                    *mask ? mask : NULL, "idiom", sweep_case->idiom[0], "case",
                                    strcmp(words.data, mask) != 0 ? words.data : NULL, "reduced",
                                    text_at(own, "reduced"), "file", text_at(own, "file"), "native",
                                    json_object_get(own, "native"), "cause", cause)) == 0;
    buffer_free(&words);
    if (!ok)
        json_decref(record);
    return ok ? record : NULL;
}

static bool print_case(void *context, const SweepCase *sweep_case, const Judgement *judgement,
                       FailureEntry entry, Error *error) {
    const Printer *printer = context;
    if (printer->json || entry.is_own)
        cli_progress_clear();
    if (printer->json)
        return cli_print_json(case_record(sweep_case, judgement, entry), error);
    if (entry.is_own)
        print_failure(entry.failure);
    return true;
}

// Records are out before the report says that they are done, so none is lost to an interruption.
static bool finish_batch(void *context, const SweepReport *report, Error *error) {
    const Printer *printer = context;
    if (!file_flush(stdout, "<stdout>", error))
        return false;
    cli_progress(sweep_report_done(report), printer->total, "lowerings");
    return true;
}

// `total` is how many there should be.
static void print_counts(const uint64_t counts[OUTCOME_COUNT], uint64_t total) {
    printf("%" PRIu64 " of %" PRIu64 " proved", counts[OUTCOME_PROVED], total);
    for (SweepOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        total -= counts[outcome];
        if (outcome != OUTCOME_PROVED && counts[outcome] > 0)
            printf(", %" PRIu64 " %s", counts[outcome], outcome_name(outcome));
    }
    if (total > 0)
        printf(", %" PRIu64 " not run", total);
    putchar('\n');
}

static void print_causes(const SweepReport *report) {
    for (size_t i = 0; i < json_array_size(report->failures); i++) {
        const json_t *failure = json_array_get(report->failures, i);
        const json_t *cause = json_object_get(failure, "cause");
        if (!cause)
            continue;
        printf("%s%8" PRIu64, i == 0 ? "by cause:\n" : "", cause_count(cause));
        print_text(" ", failure, "outcome");
        print_text(", as ", failure, "file");
        for (size_t form = 1; form <= MOST_FORMS_SHOWN && cause_form(cause, form); form++) {
            fputs("\n         also ", stdout);
            escape_controls(stdout, cause_form(cause, form));
        }
        putchar('\n');
    }
}

static void print_summary(const SweepReport *report, uint64_t total) {
    print_causes(report);
    print_text("", report->sweep, "type");
    print_text(" at ", report->sweep, "isa");
    fputs(": ", stdout);
    print_counts(report->counts, total);
}

static int status_of(const SweepReport *report, uint64_t total) {
    if (report->unpinned > 0)
        cli_refuse("the compiler failed on %" PRIu64 " batches, but on no part of them",
                   report->unpinned);
    if (report->counts[OUTCOME_REFUTED] > 0)
        return STATUS_REFUTED;
    bool all_proved = report->counts[OUTCOME_PROVED] == total && report->unpinned == 0;
    return all_proved ? STATUS_DONE : STATUS_UNDECIDED;
}

// A case for each saved failure and one for the whole, so the file stays small and survives
// resuming.
static int conclude(const SweepReport *report, uint64_t total, VerdictLog *log) {
    char suite[256], counts[64];
    snprintf(suite, sizeof suite, "%s at %s", text_at(report->sweep, "type"),
             text_at(report->sweep, "isa"));
    snprintf(counts, sizeof counts, "%" PRIu64 " of %" PRIu64 " proved",
             report->counts[OUTCOME_PROVED], total);
    for (size_t i = 0; i < json_array_size(report->failures); i++) {
        const json_t *failure = json_array_get(report->failures, i);
        verdict_log_add(log, suite, text_at(failure, "case"), text_at(failure, "outcome"),
                        text_at(failure, "reason"));
    }
    int status = status_of(report, total);
    verdict_log_add(log, suite, "(all)",
                    status == STATUS_DONE      ? "proved"
                    : status == STATUS_REFUTED ? "refuted"
                                               : "undecided",
                    counts);
    return status;
}

int sweep_and_print(Sweep sweep, bool json, VerdictLog *log) {
    Printer printer = {json, plan_shard_total(&sweep.plan)};
    sweep.context = &printer;
    sweep.on_case = print_case;
    sweep.on_batch = finish_batch;
    SweepReport report;
    Error error;
    bool ok = sweep_run(&sweep, &report, &error);
    cli_progress_clear();
    if (ok && !json)
        print_summary(&report, printer.total);
    int status =
        ok ? conclude(&report, printer.total, log) : verdict_log_error(log, "sweep", &error);
    sweep_report_free(&report);
    return status;
}

static int print_merged(const SweepReports *merged, bool json, VerdictLog *log) {
    uint64_t counts[OUTCOME_COUNT] = {0}, total = 0;
    int status = STATUS_DONE;
    for (size_t i = 0; i < merged->count; i++) {
        const SweepReport *report = &merged->items[i];
        Error error;
        if (json && !cli_print_json(sweep_report_json(report), &error))
            return cli_report(&error);
        for (size_t failure = 0; !json && failure < json_array_size(report->failures); failure++)
            print_failure(json_array_get(report->failures, failure));
        if (!json)
            print_summary(report, report->total);
        for (SweepOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            counts[outcome] += report->counts[outcome];
        total += report->total;
        status = cli_worse_status(status, conclude(report, report->total, log));
    }
    if (!json && merged->count > 1) {
        fputs("in all: ", stdout);
        print_counts(counts, total);
    }
    return status;
}

int merge_and_print(char *const *paths, size_t count, bool json, VerdictLog *log) {
    SweepReports merged = {0};
    Error error;
    int status = sweep_reports_merge(paths, count, &merged, &error)
                     ? print_merged(&merged, json, log)
                     : verdict_log_error(log, "sweep", &error);
    sweep_reports_free(&merged);
    return status;
}
