// The verdicts and costs that a project has accepted, so that a job fails only on what is worse.
#include "formats/report/baseline.h"

#include "formats/text/escape.h"

#include <limits.h>
#include <string.h>

#define FORMAT "vshuf-baseline"
enum { FORMAT_VERSION = 1 };

Baseline *baseline_new(void) {
    return json_pack("{ss si s{}}", "format", FORMAT, "version", FORMAT_VERSION, "groups");
}

static bool read_outcome(json_t *entry, Outcome *outcome) {
    const char *verdict;
    json_int_t cost = -1;
    if (json_unpack(entry, "{ss s?I}", "verdict", &verdict, "cost", &cost) != 0 || cost < -1 ||
        cost > INT_MAX)
        return false;
    outcome->cost = (int)cost;
    for (outcome->verdict = 0; outcome->verdict < VERDICT_COUNT; outcome->verdict++)
        if (strcmp(verdict, verdict_name(outcome->verdict)) == 0)
            return true;
    return false;
}

static bool check_content(Baseline *baseline, Error *error) {
    const char *format, *group, *function;
    json_int_t version;
    if (json_unpack(baseline, "{ss sI}", "format", &format, "version", &version) != 0 ||
        strcmp(format, FORMAT) != 0)
        return FAIL(error, ERROR_INPUT, "this is not a vshuf baseline; name another file");
    if (version != FORMAT_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "this baseline has version %" JSON_INTEGER_FORMAT
                    ", but this vshuf reads version %d; upgrade vshuf, or remove the file",
                    version, FORMAT_VERSION);
    json_t *groups = json_object_get(baseline, "groups"), *functions, *entry;
    if (!json_is_object(groups))
        return FAIL(error, ERROR_INPUT, "\"groups\" must be an object");
    json_object_foreach(groups, group, functions) {
        if (!json_is_object(functions))
            return FAIL(error, ERROR_INPUT, "the group \"%.200s\" must be an object", group);
        json_object_foreach(functions, function, entry) {
            if (!read_outcome(entry, &(Outcome){0}))
                return FAIL(error, ERROR_INPUT,
                            "\"%.200s\" in \"%.200s\" has no valid verdict and cost", function,
                            group);
        }
    }
    return true;
}

Baseline *baseline_parse(const char *name, const char *text, size_t size, Error *error) {
    json_error_t problem;
    Baseline *baseline = json_loadb(text, size, JSON_REJECT_DUPLICATES, &problem);
    if (!baseline) {
        error_set(error, ERROR_INPUT, "%s:%d: %s; restore the baseline, or remove it to start anew",
                  name, problem.line, problem.text);
        return NULL;
    }
    if (check_content(baseline, error))
        return baseline;
    error_locate(error, "%s", name);
    json_decref(baseline);
    return NULL;
}

// Names need not be UTF-8, but keys must.
static json_t *member(json_t *object, const char *name, bool create) {
    json_t *key = escape_json(name);
    json_t *value = json_object_get(object, json_string_value(key));
    if (!value && create && json_object_set_new(object, json_string_value(key), json_object()) == 0)
        value = json_object_get(object, json_string_value(key));
    json_decref(key);
    return value;
}

bool baseline_find(const Baseline *baseline, const char *group, const char *function,
                   Outcome *outcome) {
    json_t *entry =
        member(member(json_object_get(baseline, "groups"), group, false), function, false);
    return entry && read_outcome(entry, outcome);
}

Change baseline_compare(const Outcome *before, Outcome now) {
    if (now.verdict == VERDICT_REFUTED)
        return before && before->verdict == VERDICT_REFUTED ? CHANGE_NONE : CHANGE_REFUTED;
    if (!before)
        return CHANGE_NEW;
    if (before->verdict != VERDICT_PROVED)
        return now.verdict == VERDICT_PROVED ? CHANGE_IMPROVED : CHANGE_NONE;
    if (now.verdict != VERDICT_PROVED)
        return CHANGE_LOST_PROOF;
    if (before->cost < 0 || now.cost < 0 || now.cost == before->cost)
        return CHANGE_NONE;
    return now.cost > before->cost ? CHANGE_COSTLIER : CHANGE_IMPROVED;
}

bool baseline_record(Baseline *baseline, const char *group, const char *function, Outcome outcome) {
    json_t *entry =
        member(member(json_object_get(baseline, "groups"), group, true), function, true);
    return json_object_clear(entry) == 0 &&
           json_object_set_new(entry, "verdict", json_string(verdict_name(outcome.verdict))) == 0 &&
           (outcome.cost < 0 ||
            json_object_set_new(entry, "cost", json_integer(outcome.cost)) == 0);
}

bool baseline_merge(Baseline *baseline, Baseline *newer, bool whole_groups) {
    json_t *groups = json_object_get(baseline, "groups"), *functions;
    const char *group;
    json_object_foreach(json_object_get(newer, "groups"), group, functions) {
        if (whole_groups)
            json_object_del(groups, group);
        if (json_object_update(member(groups, group, true), functions) != 0)
            return false;
    }
    return true;
}

bool baseline_text(const Baseline *baseline, Buffer *text) {
    char *dumped = json_dumps(baseline, JSON_INDENT(1) | JSON_SORT_KEYS);
    bool done = dumped && buffer_print(text, "%s\n", dumped);
    free(dumped);
    return done;
}

const char *change_name(Change change) {
    static const char *const name[] = {[CHANGE_NONE] = "same",
                                       [CHANGE_NEW] = "new",
                                       [CHANGE_IMPROVED] = "improved",
                                       [CHANGE_REFUTED] = "new refutation",
                                       [CHANGE_LOST_PROOF] = "lost proof",
                                       [CHANGE_COSTLIER] = "cost regression"};
    return name[change];
}
