// Stores, resumes and merges the reports of sweeps.
#include "jobs/sweep/report.h"

#include "formats/text/escape.h"
#include "formats/text/mask/mask_text.h"
#include "jobs/sweep/cause.h"
#include "support/file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define REPORT_FORMAT "vshuf-sweep"

// Also to be raised when the same options would give other cases.
enum { REPORT_VERSION = 1, REPORT_SIZE_LIMIT = 16 << 20 };

// Absent from the reports of a sweep that follows the convention.
static bool put_placement(json_t *sweep, const Overrides *overrides) {
    if (!overrides_exist(overrides))
        return true;
    json_t *places = json_array();
    bool ok = json_object_set_new(sweep, "places", places) == 0 &&
              json_object_set_new(sweep, "scratch", escape_json(overrides->scratch_text)) == 0;
    for (size_t i = 0; ok && i < overrides->places.count; i++)
        ok = json_array_append_new(places, escape_json(overrides->places.items[i].text)) == 0;
    return ok;
}

bool sweep_report_init(SweepReport *report, const SweepPlan *plan, const Judge *judge,
                       Error *error) {
    char type[TYPE_TEXT_SIZE], isa[ISA_NAME_SIZE], seed[24];
    type_text(plan->type, type);
    isa_name(judge->options.isa, isa);
    snprintf(seed, sizeof seed, "%" PRIu64, plan->seed); // JSON's integers are signed
    *report =
        (SweepReport){json_pack("{ss ss so ss sI ss sb sb sb}", "type", type, "isa", isa,
                                "compiler", escape_json(judge->compiler), "abi",
                                judge->options.abi == ABI_GCC ? "gcc" : "llvm", "random",
                                (json_int_t)plan->random, "seed", seed, "write_masks",
                                plan->extras & EXTRA_WRITE_MASKS, "memory",
                                plan->extras & EXTRA_MEMORY, "chains", plan->extras & EXTRA_CHAINS),
                      plan->shard, plan->shards, plan_total(plan), .failures = json_array()};
    // Absent unless they are used, so that a report from before them is of the same sweep.
    json_t *later =
        json_pack("{so* so* ss* ss*}", "arithmetic", plan->arithmetic ? json_true() : NULL,
                  "no_zeros", plan->no_zeros ? json_true() : NULL, "language",
                  plan->style.language == LANGUAGE_C ? "c" : NULL, "target", plan->style.triple);
    return (json_object_update_new(report->sweep, later) == 0 && report->failures &&
            put_placement(report->sweep, &judge->options.overrides)) ||
           FAIL_OUT_OF_MEMORY(error);
}

void sweep_report_free(SweepReport *report) {
    json_decref(report->sweep);
    json_decref(report->failures);
    *report = (SweepReport){0};
}

uint64_t sweep_report_done(const SweepReport *report) {
    uint64_t done = 0;
    for (SweepOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        done += report->counts[outcome];
    return done;
}

SweepOutcome sweep_failure_outcome(const json_t *failure) {
    const char *name = json_string_value(json_object_get(failure, "outcome"));
    SweepOutcome outcome = 0;
    while (outcome < OUTCOME_COUNT && strcmp(name, outcome_name(outcome)) != 0)
        outcome++;
    return outcome;
}

bool sweep_report_join_cause(SweepReport *report, SweepOutcome outcome, const json_t *cause,
                             const json_t **joined) {
    json_t *first = NULL;
    bool ok = true;
    *joined = NULL;
    for (size_t i = 0; ok && i < json_array_size(report->failures); i++) {
        const json_t *failure = json_array_get(report->failures, i);
        json_t *known = json_object_get(failure, "cause");
        if (!known || sweep_failure_outcome(failure) != outcome ||
            !causes_match(known, cause, outcome))
            continue;
        if (first) {
            ok = cause_absorb(first, known) && json_array_remove(report->failures, i--) == 0;
        } else {
            ok = cause_absorb(first = known, cause);
            *joined = failure;
        }
    }
    return ok;
}

json_t *sweep_report_json(const SweepReport *report) {
    json_t *counts = json_object();
    for (SweepOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        if (json_object_set_new(counts, outcome_name(outcome),
                                json_integer((json_int_t)report->counts[outcome])) != 0) {
            json_decref(counts);
            return NULL;
        }
    return json_pack("{ss si sO sI sI sI so sI sO}", "format", REPORT_FORMAT, "version",
                     REPORT_VERSION, "sweep", report->sweep, "shard", (json_int_t)report->shard,
                     "shards", (json_int_t)report->shards, "total", (json_int_t)report->total,
                     "counts", counts, "unpinned", (json_int_t)report->unpinned, "failures",
                     report->failures);
}

bool sweep_report_write(const SweepReport *report, const char *path, Error *error) {
    json_t *json = sweep_report_json(report);
    char *text = json_dumps(json, JSON_INDENT(2));
    Buffer content = {0};
    bool ok = ((text && buffer_print(&content, "%s\n", text)) || FAIL_OUT_OF_MEMORY(error)) &&
              file_write(path, content.data, content.size, error);
    buffer_free(&content);
    free(text);
    json_decref(json);
    return ok;
}

static bool read_count(json_t *object, const char *key, uint64_t *count) {
    json_t *number = json_object_get(object, key);
    *count = json_integer_value(number);
    return json_is_integer(number) && *count <= INT64_MAX / OUTCOME_COUNT;
}

static bool has_texts(json_t *object, const char *const *keys) {
    while (*keys && json_is_string(json_object_get(object, *keys)))
        keys++;
    return !*keys;
}

static bool is_failure(json_t *failure) {
    json_t *cause = json_object_get(failure, "cause"), *native = json_object_get(failure, "native");
    return has_texts(failure,
                     (const char *[]){"outcome", "case", "reduced", "reason", "file", NULL}) &&
           (!cause || cause_is_well_formed(cause)) &&
           (!native || has_texts(native, (const char *[]){"outcome", "detail", NULL}));
}

static bool unpack(json_t *json, SweepReport *report) {
    report->sweep = json_incref(json_object_get(json, "sweep"));
    report->failures = json_incref(json_object_get(json, "failures"));
    bool ok = has_texts(report->sweep, (const char *[]){"type", "isa", NULL}) &&
              json_is_array(report->failures) && read_count(json, "shard", &report->shard) &&
              read_count(json, "shards", &report->shards) && report->shard < report->shards &&
              read_count(json, "total", &report->total) &&
              read_count(json, "unpinned", &report->unpinned);
    for (SweepOutcome outcome = 0; ok && outcome < OUTCOME_COUNT; outcome++)
        ok = read_count(json_object_get(json, "counts"), outcome_name(outcome),
                        &report->counts[outcome]);
    for (size_t i = 0; ok && i < json_array_size(report->failures); i++)
        ok = is_failure(json_array_get(report->failures, i));
    return ok && sweep_report_done(report) <=
                     (report->total + report->shards - 1 - report->shard) / report->shards;
}

// The caller frees the report, whatever the result.
static bool report_read(const char *path, SweepReport *report, Error *error) {
    *report = (SweepReport){0};
    Buffer text = {0};
    if (!file_read_text(path, REPORT_SIZE_LIMIT, &text, error))
        return false;
    json_t *json = json_loadb(text.data, text.size, 0, NULL);
    buffer_free(&text);
    const char *format = json_string_value(json_object_get(json, "format"));
    json_int_t version = json_integer_value(json_object_get(json, "version"));
    bool ok = false;
    if (!format || strcmp(format, REPORT_FORMAT) != 0)
        error_set(error, ERROR_INPUT, "%s: this is not a file that sweep --report wrote", path);
    else if (version != REPORT_VERSION)
        error_set(error, ERROR_INPUT, "%s: the report has version %lld, but this vshuf reads %d",
                  path, version, REPORT_VERSION);
    else
        ok = unpack(json, report) ||
             FAIL(error, ERROR_INPUT, "%s: the report is damaged; remove it to start again", path);
    json_decref(json);
    return ok;
}

// The first option that differs, or NULL.
static const char *difference(const SweepReport *a, const SweepReport *b) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(a->sweep, key, value) {
        if (!json_equal(value, json_object_get(b->sweep, key)))
            return key;
    }
    json_object_foreach(b->sweep, key, value) {
        if (!json_object_get(a->sweep, key))
            return key;
    }
    return a->shard != b->shard || a->shards != b->shards || a->total != b->total ? "shard" : NULL;
}

bool sweep_report_resume(SweepReport *report, const char *path, Error *error) {
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    SweepReport stored;
    bool ok = report_read(path, &stored, error);
    const char *differing = ok ? difference(report, &stored) : NULL;
    if (differing)
        ok = FAIL(error, ERROR_INPUT,
                  "%s: this report is of a sweep that differs in `%s`; name another file, or "
                  "remove it to start again",
                  path, differing);
    sweep_report_free(ok ? report : &stored);
    if (ok)
        *report = stored;
    return ok;
}

void sweep_reports_free(SweepReports *reports) {
    for (size_t i = 0; i < reports->count; i++)
        sweep_report_free(&reports->items[i]);
    free(reports->items);
    *reports = (SweepReports){0};
}

static bool check_disjoint(const SweepReports *shards, char *const *paths, Error *error) {
    const SweepReport *last = &shards->items[shards->count - 1];
    for (size_t i = 0; i + 1 < shards->count; i++) {
        const SweepReport *earlier = &shards->items[i];
        bool same_split = earlier->shards == last->shards;
        if ((!same_split || earlier->shard == last->shard) &&
            json_equal(earlier->sweep, last->sweep))
            return FAIL(error, ERROR_INPUT, "%s and %s %s; leave one out", paths[i],
                        paths[shards->count - 1],
                        same_split ? "are the same shard" : "split one sweep in different ways");
    }
    return true;
}

static bool add_shard(SweepReports *merged, const SweepReport *shard) {
    size_t index = 0;
    while (index < merged->count && !json_equal(merged->items[index].sweep, shard->sweep))
        index++;
    if (index == merged->count &&
        !ARRAY_PUSH(merged, (SweepReport){json_incref(shard->sweep), 0, 1, shard->total,
                                          .failures = json_array()}))
        return false;
    SweepReport *sum = &merged->items[index];
    for (SweepOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        sum->counts[outcome] += shard->counts[outcome];
    sum->unpinned += shard->unpinned;
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(shard->failures); i++) {
        json_t *failure = json_array_get(shard->failures, i);
        const json_t *cause = json_object_get(failure, "cause");
        const json_t *joined = NULL;
        ok = (!cause ||
              sweep_report_join_cause(sum, sweep_failure_outcome(failure), cause, &joined)) &&
             (joined || json_array_append(sum->failures, failure) == 0);
    }
    return ok;
}

bool sweep_reports_merge(char *const *paths, size_t count, SweepReports *merged, Error *error) {
    SweepReports shards = {0};
    bool ok = ARRAY_RESERVE(&shards, count) || FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < count; i++)
        ok = report_read(paths[i], &shards.items[shards.count++], error) &&
             check_disjoint(&shards, paths, error) &&
             (add_shard(merged, &shards.items[i]) || FAIL_OUT_OF_MEMORY(error));
    sweep_reports_free(&shards);
    return ok;
}
