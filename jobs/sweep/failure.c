// Reduces a sweep's failure, confirms it on the processor, and saves it or adds it to its cause.
#include "jobs/sweep/failure.h"

#include "formats/text/escape.h"
#include "formats/text/mask/mask_text.h"
#include "jobs/sweep/cause.h"
#include "support/file.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

typedef struct {
    const Sweep *sweep;
    const SweepCase *original;
    SweepOutcome outcome;
    SweepCase reduced;
    CaseExpression expression; // the reduced case's, if it has one
    Judgement alone;           // of the reduced case in a file of its own
    Buffer printed;            // by the compiler for that
} Reduction;

static bool write_beside(const char *stem, const char *extension, const Buffer *content,
                         Error *error) {
    Buffer path = {0};
    bool ok = (buffer_print(&path, "%s%s", stem, extension) || FAIL_OUT_OF_MEMORY(error)) &&
              file_write(path.data, content->size ? content->data : "", content->size, error);
    buffer_free(&path);
    return ok;
}

// The files are named by their content, so that shards may share a directory.
static bool name_files(const Sweep *sweep, const SweepCase *reduced, Buffer *stem, Error *error) {
    char type[TYPE_TEXT_SIZE], isa[ISA_NAME_SIZE];
    type_text(sweep->plan.type, type);
    isa_name(sweep->options.isa, isa);
    if (mkdir(sweep->failures_path, 0777) != 0 && errno != EEXIST)
        return FAIL(error, ERROR_SYSTEM,
                    "%s: cannot make this directory: %m; choose one with --save",
                    sweep->failures_path);
    return buffer_print(stem, "%s/%s-%.60s-%08" PRIx64, sweep->failures_path, type, isa,
                        case_hash(reduced) >> 32) ||
           FAIL_OUT_OF_MEMORY(error);
}

static bool write_source(const Reduction *reduction, const char *stem, const char *words, bool as_c,
                         Error *error) {
    Buffer source = {0};
    bool ok = ((buffer_print(&source, "%s %s: %s\n", as_c ? "//" : ";",
                             outcome_name(reduction->alone.outcome), words) &&
                (as_c ? cases_print : cases_print_ir)(reduction->sweep->plan.style,
                                                      &reduction->reduced, 1, &source)) ||
               FAIL_OUT_OF_MEMORY(error)) &&
              write_beside(stem, as_c ? ".c" : ".ll", &source, error);
    buffer_free(&source);
    return ok;
}

static bool write_files(const Reduction *reduction, const char *words, Buffer *path, Error *error) {
    bool is_c = reduction->sweep->plan.style.language == LANGUAGE_C;
    SweepOutcome outcome = reduction->alone.outcome;
    return name_files(reduction->sweep, &reduction->reduced, path, error) &&
           write_source(reduction, path->data, words, false, error) &&
           (!is_c || write_source(reduction, path->data, words, true, error)) &&
           (outcome == OUTCOME_HUNG ||
            write_beside(path->data, outcome == OUTCOME_CRASHED ? ".log" : ".s",
                         &reduction->printed, error)) &&
           (buffer_print(path, is_c ? ".c" : ".ll") || FAIL_OUT_OF_MEMORY(error));
}

// `cause` may be NULL.
static bool save(const Reduction *reduction, json_t *cause, SweepReport *report,
                 FailureEntry *entry, Error *error) {
    Buffer path = {0}, before = {0}, after = {0};
    bool ok = ((case_describe(reduction->original, &before) &&
                case_describe(&reduction->reduced, &after)) ||
               FAIL_OUT_OF_MEMORY(error)) &&
              write_files(reduction, after.data, &path, error);
    bool recurs = reduction->alone.outcome == reduction->outcome;
    json_t *failure =
        ok ? json_pack("{ss ss ss so so sO* sO*}", "outcome", outcome_name(reduction->outcome),
                       "case", before.data, "reduced", after.data, "reason",
                       escape_json(recurs ? judgement_reason(&reduction->alone)
                                          : "this does not recur when compiled alone"),
                       "file", escape_json(path.data), "native",
                       recurs ? json_object_get(reduction->alone.record, "native") : NULL, "cause",
                       cause)
           : NULL;
    ok = ok && (json_array_append_new(report->failures, failure) == 0 || FAIL_OUT_OF_MEMORY(error));
    if (ok)
        *entry = (FailureEntry){failure, true};
    buffer_free(&path);
    buffer_free(&before);
    buffer_free(&after);
    return ok;
}

static bool judge_alone(Reduction *reduction, const Judge *judge, Error *error) {
    Judge careful = *judge;
    careful.options.native =
        plan_groups_failures(&reduction->sweep->plan) && reduction->outcome == OUTCOME_REFUTED;
    judgement_free(&reduction->alone);
    buffer_free(&reduction->printed);
    reduction->reduced.number = 0;
    return judge_cases(&careful, &reduction->reduced, 1, &reduction->alone, &reduction->printed,
                       error);
}

static bool reduce(Reduction *reduction, Judge *judge, const Judgement *judgement, Error *error) {
    reduction->reduced = *reduction->original;
    // A proof that takes long is no fault of the compiler's, and each step would take as long.
    bool is_worth_it = reduction->outcome != OUTCOME_TIMEOUT || !reduction->original->expression;
    if (is_worth_it &&
        !reduce_case(judge, &reduction->reduced, &reduction->expression, judgement, error))
        return false;
    if (!judge_alone(reduction, judge, error))
        return false;
    if (reduction->alone.outcome == reduction->outcome || !reduction->original->expression)
        return true;
    // What was taken for a hang on the way was only slow.
    reduction->reduced = *reduction->original;
    return judge_alone(reduction, judge, error);
}

static size_t saved_count(const SweepReport *report, SweepOutcome outcome) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(report->failures); i++)
        count += sweep_failure_outcome(json_array_get(report->failures, i)) == outcome;
    return count;
}

// Sets `entry` if the failure can be put down to a known cause as it is.
static bool count_unreduced(SweepReport *report, const SweepCase *sweep_case,
                            const Judgement *judgement, bool may_reduce, FailureEntry *entry) {
    json_t *own = cause_new(sweep_case, sweep_case, judgement);
    bool ok = own != NULL;
    for (size_t i = 0; ok && !entry->failure && i < json_array_size(report->failures); i++) {
        json_t *failure = json_array_get(report->failures, i);
        json_t *known = json_object_get(failure, "cause");
        if (known && sweep_failure_outcome(failure) == judgement->outcome &&
            cause_explains(known, own, judgement->outcome) &&
            (!may_reduce || cause_is_familiar(known, own, judgement->outcome))) {
            entry->failure = failure;
            ok = cause_count_another(known);
        }
    }
    json_decref(own);
    return ok;
}

static bool group(const Reduction *reduction, const Judgement *judgement, SweepReport *report,
                  FailureEntry *entry, Error *error) {
    bool recurs = reduction->alone.outcome == reduction->outcome;
    json_t *cause =
        cause_new(reduction->original, &reduction->reduced, recurs ? &reduction->alone : judgement);
    if (!cause)
        return FAIL_OUT_OF_MEMORY(error);
    bool ok = (sweep_report_join_cause(report, reduction->outcome, cause, &entry->failure) ||
               FAIL_OUT_OF_MEMORY(error)) &&
              (entry->failure || save(reduction, cause, report, entry, error));
    json_decref(cause);
    return ok;
}

bool failure_record(const Sweep *sweep, Judge *judge, SweepReport *report,
                    const SweepCase *sweep_case, const Judgement *judgement, FailureEntry *entry,
                    Error *error) {
    bool groups = plan_groups_failures(&sweep->plan);
    SweepOutcome outcome = judgement->outcome;
    bool may_reduce =
        (groups ? saved_count(report, outcome) : report->counts[outcome]) < sweep->reduce_limit;
    *entry = (FailureEntry){0};
    if (groups && !count_unreduced(report, sweep_case, judgement, may_reduce, entry))
        return FAIL_OUT_OF_MEMORY(error);
    if (entry->failure || !may_reduce)
        return true;
    Reduction reduction = {sweep, sweep_case, .outcome = outcome};
    bool ok = reduce(&reduction, judge, judgement, error) &&
              (groups ? group(&reduction, judgement, report, entry, error)
                      : save(&reduction, NULL, report, entry, error));
    judgement_free(&reduction.alone);
    buffer_free(&reduction.printed);
    return ok;
}
