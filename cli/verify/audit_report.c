// Words an audit's findings.
#include "cli/verify/audit_report.h"

#include "cli/common.h"
#include "formats/emit/routine_text.h"
#include "formats/report/proof_report.h"
#include "formats/text/escape.h"
#include "formats/text/mask/mask_text.h"
#include "jobs/c_file.h"
#include "semantics/code/stepper.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

static bool has_replacement(const Finding *finding) {
    return finding->audit.replacement.lines.count > 0;
}

static bool is_passed_over(const Finding *finding) {
    return finding->proof.verdict == VERDICT_PROVED && finding->audit.note.kind != ERROR_NONE;
}

static double saving(const AuditReport *report, const Audit *audit) {
    return report->cpu ? audit->cycles.body - audit->best_cycles.body
                       : (double)audit->cost - audit->best;
}

static const char *name_of(const AuditReport *report, const Finding *finding) {
    return ir_function_name(report->module, finding->function);
}

static char *replacement_text(const AuditReport *report, const Finding *finding, Error *error) {
    EmitOptions options = {.format = EMIT_ATT, .name = name_of(report, finding)};
    return routine_text(&finding->audit.replacement, &options, error);
}

static bool print_record(const AuditReport *report, const Finding *finding, const char *replacement,
                         Error *error) {
    const Audit *audit = &finding->audit;
    json_t *record = proof_json(name_of(report, finding), &finding->proof, report->code);
    bool ok = cli_put(record, "shuffle", json_boolean(audit->is_shuffle));
    if (audit->has_mask) {
        char type[TYPE_TEXT_SIZE], mask[MASK_TEXT_SIZE];
        type_text(audit->shuffle.mask.type, type);
        mask_text(&audit->shuffle.mask, mask);
        ok = ok && cli_put(record, "type", json_string(type)) &&
             cli_put(record, "mask", json_string(mask));
    }
    if (audit->is_shuffle)
        ok = ok && cli_put(record, "minimal", json_boolean(audit->is_minimal));
    if (audit->has_cost)
        ok = ok && cli_put(record, "cost", json_integer(audit->cost)) &&
             cli_put(record, "best", json_integer(audit->best));
    if (report->cpu)
        ok = ok && cli_put(record, "cpu", json_string(cpu_name(report->cpu)));
    if (report->cpu && audit->has_cost)
        ok = ok && cli_put(record, "cycles", json_real(audit->cycles.body)) &&
             cli_put(record, "best_cycles", json_real(audit->best_cycles.body)) &&
             cli_put(record, "cycles_exact",
                     json_boolean(audit->cycles.is_exact && audit->best_cycles.is_exact));
    if (audit->pattern)
        ok = ok && cli_put(record, "pattern", json_string(audit->pattern));
    if (audit->note.kind != ERROR_NONE)
        ok = ok && cli_put(record, "note", escape_json(audit->note.message));
    if (replacement)
        ok = ok && cli_put(record, "asm", escape_json(replacement));
    if (!ok)
        json_decref(record);
    return cli_print_json(ok ? record : NULL, error);
}

// "cost 5 -> 3, minimal; v8f32 8,0,1,2,3,4,5,6", with the verdict if that is not `proved`.
static void write_summary(FILE *out, const AuditReport *report, const Finding *finding,
                          void (*escape)(FILE *out, const char *text)) {
    const Audit *audit = &finding->audit;
    if (finding->proof.verdict != VERDICT_PROVED) {
        char reason[PROOF_REASON_SIZE];
        proof_reason(&finding->proof, report->code, reason);
        fprintf(out, "%s: ",
                finding->proof.verdict == VERDICT_REFUTED ? "REFUTED"
                                                          : verdict_name(finding->proof.verdict));
        escape(out, reason);
        fputs(has_replacement(finding) ? "; " : "", out);
    }
    if (report->cpu && audit->is_gain)
        fprintf(out, "%s%.2f cycles can be %s%.2f; ", audit->cycles.is_exact ? "" : "at least ",
                audit->cycles.body, audit->best_cycles.is_exact ? "" : "at most ",
                audit->best_cycles.body);
    if (is_passed_over(finding)) {
        fputs("passed over: ", out);
        escape(out, audit->note.message);
    } else if (has_replacement(finding) && !audit->has_mask) {
        fprintf(out, "cost %u can be %u for %u bytes in %u output%s", audit->cost, audit->best,
                audit->output_bytes, audit->output_planes, audit->output_planes == 1 ? "" : "s");
    } else if (has_replacement(finding)) {
        char type[TYPE_TEXT_SIZE], mask[MASK_TEXT_SIZE];
        type_text(audit->shuffle.mask.type, type);
        mask_text(&audit->shuffle.mask, mask);
        fprintf(out, "cost %u can be %u%s for %s %s", audit->cost, audit->best,
                audit->is_minimal ? ", which is minimal," : "", type, mask);
    }
}

static void write_given_code(FILE *out, const Image *code, const char *function,
                             const char *margin) {
    Stepper stepper = {.image = code, .pc = image_symbol(code, function)->address};
    while (stepper.transfer != TRANSFER_RETURN && stepper_fetch(&stepper, &(Error){0})) {
        char text[INSTRUCTION_TEXT_SIZE];
        instruction_source_text(code, &stepper.instruction, text);
        fputs(margin, out);
        escape_controls(out, text);
        fputc('\n', out);
    }
}

static void write_source(FILE *out, const AuditReport *report, const Finding *finding) {
    size_t size;
    const char *text = ir_content(report->module, &size);
    unsigned line = ir_function_line(report->module, finding->function);
    if (line == 0 || is_c_file(report->source))
        return;
    for (; line > 1 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    // Comments, such as a test's CHECK lines, are left out.
    fputs("Source:\n\n", out);
    for (bool done = false; *text && !done;) {
        int length = (int)strcspn(text, "\r\n");
        if (*skip_blanks(text) != ';')
            fprintf(out, "    %.*s\n", length, text);
        int end = (int)strcspn(text, ";\r\n");
        while (end > 0 && strchr(" \t", text[end - 1]))
            end--;
        done = end > 0 && text[end - 1] == '}' && !memchr(text, '=', (size_t)end);
        text += length;
        text += strspn(text, "\r\n");
    }
    fputc('\n', out);
}

// Code is indented, since text in a fenced block could end it.
static void write_markdown(FILE *out, const AuditReport *report, const Finding *finding,
                           const char *replacement) {
    fputs(finding->audit.pattern ? "#### " : "### ", out);
    escape_markdown(out, name_of(report, finding));
    fputs("\n\n", out);
    write_summary(out, report, finding, escape_markdown);
    fputs("\n\n", out);
    if (!replacement)
        return;
    write_source(out, report, finding);
    fputs("Current code:\n\n", out);
    write_given_code(out, report->code, name_of(report, finding), "    ");
    fputs("\nProved replacement:\n\n", out);
    for (const char *line = replacement; *line; line = strchr(line, '\n') + 1)
        fprintf(out, "    %.*s\n", (int)strcspn(line, "\n"), line);
    fputc('\n', out);
}

static void write_list_item(FILE *out, const AuditReport *report, const Finding *finding,
                            const char *replacement) {
    (void)replacement;
    fputs("- ", out);
    escape_markdown(out, name_of(report, finding));
    fputs(": ", out);
    write_summary(out, report, finding, escape_markdown);
    fputc('\n', out);
}

static void write_commented(FILE *out, const AuditReport *report, const Finding *finding,
                            const char *replacement) {
    fputs("# function ", out);
    escape_controls(out, name_of(report, finding));
    fputs(": ", out);
    write_summary(out, report, finding, escape_controls);
    fputc('\n', out);
    if (replacement) {
        write_given_code(out, report->code, name_of(report, finding), "#   was: ");
        fputs(replacement, out);
    }
    fputc('\n', out);
}

typedef void FindingWriter(FILE *out, const AuditReport *report, const Finding *finding,
                           const char *replacement);

// The caller frees `*text` even on failure.
static bool capture(FindingWriter *writer, const AuditReport *report, const Finding *finding,
                    const char *replacement, char **text) {
    size_t size;
    FILE *out = open_memstream(text, &size);
    if (!out)
        return false;
    writer(out, report, finding, replacement);
    return !(ferror(out) | fclose(out)) && *text;
}

// Wrong code comes first, and what could not be judged or was passed over last.
static bool hold(AuditReport *report, const Finding *finding, const char *replacement,
                 Error *error) {
    AuditEntry entry = {.rank = saving(report, &finding->audit), .index = finding->index};
    if (finding->proof.verdict == VERDICT_REFUTED)
        entry.rank = INFINITY;
    if (is_passed_over(finding))
        entry.rank = -1;
    bool is_markdown = report->style == AUDIT_MARKDOWN;
    bool ok = capture(is_markdown ? write_markdown : write_commented, report, finding, replacement,
                      &entry.text);
    if (ok && finding->audit.pattern) {
        entry.pattern = strdup(finding->audit.pattern);
        ok = entry.pattern &&
             (!is_markdown || capture(write_list_item, report, finding, NULL, &entry.brief));
    }
    if (ok && ARRAY_PUSH(&report->entries, entry))
        return true;
    audit_entry_free(&entry);
    return FAIL_OUT_OF_MEMORY(error);
}

static void count(AuditReport *report, const Finding *finding) {
    static const int statuses[VERDICT_COUNT] = {
        [VERDICT_REFUTED] = STATUS_REFUTED,
        [VERDICT_UNSUPPORTED] = STATUS_UNDECIDED,
        [VERDICT_TIMEOUT] = STATUS_UNDECIDED,
    };
    const Audit *audit = &finding->audit;
    report->status = cli_worse_status(report->status, statuses[finding->proof.verdict]);
    if (finding->error.kind != ERROR_NONE)
        report->status = cli_worse_status(report->status, cli_report(&finding->error));
    report->verdicts[finding->proof.verdict]++;
    report->shuffles += audit->is_shuffle;
    report->improved += audit->is_gain;
    report->saved += audit->is_gain ? saving(report, audit) : 0;
}

static void log_verdict(const AuditReport *report, const Finding *finding) {
    char reason[PROOF_REASON_SIZE];
    proof_reason(&finding->proof, report->code, reason);
    verdict_log_add(report->log, report->source,
                    ir_function_name(report->module, finding->function),
                    verdict_name(finding->proof.verdict), reason);
}

bool audit_report_add(void *context, const Finding *finding, Error *error) {
    AuditReport *report = context;
    cli_progress_clear();
    count(report, finding);
    log_verdict(report, finding);
    Error unprintable;
    char *replacement =
        has_replacement(finding) ? replacement_text(report, finding, &unprintable) : NULL;
    if (has_replacement(finding) && !replacement)
        report->status = cli_worse_status(report->status, cli_report(&unprintable));
    bool ok = true;
    if (report->style == AUDIT_JSON)
        ok = print_record(report, finding, replacement, error);
    else if (replacement || finding->proof.verdict != VERDICT_PROVED ||
             (is_passed_over(finding) && report->style == AUDIT_TEXT))
        ok = hold(report, finding, replacement, error);
    free(replacement);
    cli_progress(finding->index + 1, finding->count, "functions");
    return ok;
}

static void print_totals(const AuditReport *report) {
    size_t functions = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        functions += report->verdicts[verdict];
    printf("Functions: %zu (%zu proved, %zu refuted). Pure shuffles: %zu. Improved: %zu, saving ",
           functions, report->verdicts[VERDICT_PROVED], report->verdicts[VERDICT_REFUTED],
           report->shuffles, report->improved);
    if (report->cpu)
        printf("%.2f cycles on %s.\n", report->saved, cpu_name(report->cpu));
    else
        printf("%.0f.\n", report->saved);
}

static void print_markdown_opening(const AuditReport *report) {
    if (report->cpu)
        printf("## Shuffle lowerings that can be faster on %s\n\n", cpu_name(report->cpu));
    else
        printf("## Shuffle lowerings that can be improved at %s\n\n", report->level);
    if (report->compiler) {
        fputs("Compiler: ", stdout);
        escape_markdown(stdout, report->compiler);
        fputs("\n\nVersion: ", stdout);
        escape_markdown(stdout, report->version[0] ? report->version : "unknown");
        fputs("\n\n", stdout);
    }
    print_totals(report);
    puts("\nThe cost counts instructions, plus one for each constant folded into an instruction; "
         "`ret`, `vzeroupper` and full-width register copies are free. vshuf " PACKAGE_VERSION
         " proved each replacement equal to its source with Z3.\n");
    if (report->cpu)
        printf("Cycles are the block throughput in llvm-mca's model of %s, without `ret` and "
               "`vzeroupper`. They are not measured. Replacements may use %s.\n\n",
               cpu_name(report->cpu), report->level);
}

// In Markdown, the biggest saving shows a pattern and the others are only listed.
static void print_group(const AuditReport *report, const AuditEntry *group) {
    bool is_markdown = report->style == AUDIT_MARKDOWN;
    if (group->pattern)
        printf(is_markdown ? "### `%s`: %zu function%s, saving %.2f cycles\n\n"
                           : "# pattern %s: %zu function%s, saving %.2f cycles\n\n",
               group->pattern, group->group_size, group->group_size == 1 ? "" : "s",
               group->group_rank);
    fputs(group->text, stdout);
    bool has_list = is_markdown && group->group_size > 1;
    fputs(has_list ? "The same pattern:\n\n" : "", stdout);
    for (size_t i = 1; i < group->group_size; i++)
        fputs(has_list ? group[i].brief : group[i].text, stdout);
    fputs(has_list ? "\n" : "", stdout);
}

void audit_report_finish(AuditReport *report) {
    AuditEntry *entries = report->entries.items;
    audit_entries_order(entries, report->entries.count);
    if (report->style == AUDIT_MARKDOWN)
        print_markdown_opening(report);
    for (size_t i = 0; i < report->entries.count; i += entries[i].group_size)
        print_group(report, &entries[i]);
    if (report->style == AUDIT_TEXT) {
        fputs("# ", stdout);
        print_totals(report);
    }
}

void audit_report_free(AuditReport *report) {
    for (size_t i = 0; i < report->entries.count; i++)
        audit_entry_free(&report->entries.items[i]);
    free(report->entries.items);
}
