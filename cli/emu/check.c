// vshuf-emu check: prints each mismatch with the command that repeats it, then a summary.
#include "cli/emu/emu.h"

#include "emu/check/check.h"
#include "support/threads/parallel.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    size_t forms, cases, faults;
} CheckTally;

typedef struct {
    const EmuOptions *options;
    size_t total, done;
    CheckTally native, bochs, none;
    size_t mismatched_forms, mismatches, excluded;
} Summary;

enum { COMMAND_SIZE = FORM_NAME_SIZE + 96 };

static void repeat_command(const Summary *summary, const FormReport *report,
                           char command[COMMAND_SIZE]) {
    (void)snprintf(command, COMMAND_SIZE, "vshuf-emu check%s%s --seed %" PRIu64 " '%s'",
                   report->oracle == ORACLE_NATIVE ? "" : " --bochs --no-native",
                   report->form->bits == 32 ? " --target i386" : "", summary->options->seed,
                   report->form->name);
}

static bool print_record(const Summary *summary, const FormReport *report, Error *error) {
    char command[COMMAND_SIZE];
    repeat_command(summary, report, command);
    bool wrong = report->mismatches > 0;
    return cli_print_json(
        json_pack("{ss ss si si si si si si ss* ss*}", "form", report->form->name, "oracle",
                  oracle_name(report->oracle), "cases", report->cases, "mismatches",
                  report->mismatches, "faults", report->faults, "undefined", report->undefined,
                  "excluded", report->excluded, "unsupported", report->declined, "first_mismatch",
                  wrong ? report->first_mismatch : NULL, "repeat", wrong ? command : NULL),
        error);
}

static void print_mismatch(const Summary *summary, const FormReport *report) {
    printf("%s: %sMISMATCH%s in %u of %u cases\n", report->form->name, cli_colour(COLOUR_BAD),
           cli_colour(COLOUR_NONE), report->mismatches, report->cases);
    for (const char *line = report->first_mismatch; *line;) {
        size_t length = strcspn(line, "\n");
        printf("  %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
    char command[COMMAND_SIZE];
    repeat_command(summary, report, command);
    printf("  repeat with: %s\n", command);
}

static bool on_report(void *context, const FormReport *report, Error *error) {
    Summary *summary = context;
    CheckTally *tally = report->oracle == ORACLE_NATIVE ? &summary->native
                        : report->oracle == ORACLE_NONE ? &summary->none
                                                        : &summary->bochs;
    tally->forms++;
    tally->cases += report->cases;
    tally->faults += report->faults;
    summary->mismatched_forms += report->mismatches > 0;
    summary->mismatches += report->mismatches;
    summary->excluded += report->excluded;
    if (summary->options->json || report->mismatches)
        cli_progress_clear();
    if (summary->options->json && !print_record(summary, report, error))
        return false;
    if (!summary->options->json && report->mismatches)
        print_mismatch(summary, report);
    cli_progress(++summary->done, summary->total, "forms");
    return cli_output_ok(error);
}

static void print_tally(const char *oracle, CheckTally tally) {
    if (tally.forms)
        printf("%-7s %5zu forms, %zu cases (%zu of them faults)\n", oracle, tally.forms,
               tally.cases, tally.faults);
}

static void print_summary(const Summary *summary) {
    print_tally("native", summary->native);
    print_tally("bochs", summary->bochs);
    printf("%-7s %5zu forms%s\n", "none", summary->none.forms,
           !summary->none.forms      ? ""
           : summary->options->bochs ? " were not checked, as no oracle has them"
                                     : " were not checked, as this CPU lacks them; add --bochs");
    if (summary->excluded)
        printf("%zu cases were left out for known faults of Bochs, or faults that the manual "
               "leaves open\n",
               summary->excluded);
    if (summary->mismatches)
        printf("%s%zu mismatches in %zu forms%s\n", cli_colour(COLOUR_BAD), summary->mismatches,
               summary->mismatched_forms, cli_colour(COLOUR_NONE));
    else if (summary->none.forms < summary->total)
        printf("%sno mismatches%s\n", cli_colour(COLOUR_GOOD), cli_colour(COLOUR_NONE));
}

int emu_check(const EmuOptions *options, const Forms *forms) {
    Summary summary = {.options = options, .total = forms->count};
    CheckOptions check = {
        .seed = options->seed,
        .use_host = !options->no_native,
        .use_bochs = options->bochs,
        .threads = options->jobs ? options->jobs : parallel_processors(),
        .execute = machine_execute,
        .report = on_report,
        .context = &summary,
    };
    Error error;
    bool finished = check_forms(forms, &check, &error);
    cli_progress_clear();
    if (!finished)
        return cli_report(&error);
    if (!options->json)
        print_summary(&summary);
    if (summary.mismatches)
        return STATUS_REFUTED;
    return summary.none.forms == summary.total ? STATUS_UNDECIDED : STATUS_DONE;
}
