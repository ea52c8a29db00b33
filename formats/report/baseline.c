// The verdicts and costs that a project has accepted, so that a job fails only on what is worse.
#include "formats/report/baseline.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#define FORMAT "vshuf-baseline"
enum { FORMAT_VERSION = 1 };

Baseline *baseline_new(void) {
    return json_pack("{ss si s{}}", "format", FORMAT, "version", FORMAT_VERSION, "groups");
}

// Without json_unpack, which allocates.
static bool read_outcome(json_t *entry, Outcome *outcome) {
    const char *verdict = json_string_value(json_object_get(entry, "verdict"));
    json_t *stated = json_object_get(entry, "cost");
    json_int_t cost = stated ? json_integer_value(stated) : -1;
    if (!verdict || (stated && !json_is_integer(stated)) || cost < -1 || cost > INT_MAX)
        return false;
    outcome->cost = (int)cost;
    for (outcome->verdict = 0; outcome->verdict < VERDICT_COUNT; outcome->verdict++)
        if (strcmp(verdict, verdict_name(outcome->verdict)) == 0)
            return true;
    return false;
}

static bool check_content(Baseline *baseline, Error *error) {
    const char *format = json_string_value(json_object_get(baseline, "format")), *group, *function;
    json_t *stated = json_object_get(baseline, "version");
    json_int_t version = json_integer_value(stated);
    if (!format || strcmp(format, FORMAT) != 0 || !json_is_integer(stated))
        return FAIL(error, ERROR_INPUT, "this is not a vshuf baseline; name another file");
    if (version != FORMAT_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "this baseline has version %" JSON_INTEGER_FORMAT
                    ", but this vshuf reads version %d; upgrade vshuf, or remove the file",
                    version, FORMAT_VERSION);
    json_t *groups = baseline_groups(baseline), *functions, *entry;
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
    errno = 0;
    Baseline *baseline = json_loadb(text, size, JSON_REJECT_DUPLICATES, &problem);
    // Jansson takes some failed allocations for bad text, and after others it drops a character.
    if (errno == ENOMEM) {
        json_decref(baseline);
        error_set(error, ERROR_SYSTEM, "%s: out of memory", name);
        return NULL;
    }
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

json_t *baseline_groups(const Baseline *baseline) {
    return json_object_get(baseline, "groups");
}

// Adds it if it is not there.
static json_t *member(json_t *object, const char *name) {
    if (!json_object_get(object, name))
        json_object_set_new(object, name, json_object());
    return json_object_get(object, name);
}

bool baseline_find(const Baseline *baseline, const char *group, const char *function,
                   Outcome *outcome) {
    json_t *entry = json_object_get(json_object_get(baseline_groups(baseline), group), function);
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
    json_t *entry = member(member(baseline_groups(baseline), group), function);
    return json_object_clear(entry) == 0 &&
           json_object_set_new(entry, "verdict", json_string(verdict_name(outcome.verdict))) == 0 &&
           (outcome.cost < 0 ||
            json_object_set_new(entry, "cost", json_integer(outcome.cost)) == 0);
}

bool baseline_merge(Baseline *baseline, Baseline *newer) {
    json_t *groups = baseline_groups(baseline), *functions;
    const char *group;
    json_object_foreach(baseline_groups(newer), group, functions) {
        if (json_object_update(member(groups, group), functions) != 0)
            return false;
    }
    return true;
}

bool baseline_text(const Baseline *baseline, Buffer *text) {
    errno = 0; // Jansson overlooks a key that it could not write
    char *dumped = json_dumps(baseline, JSON_INDENT(1) | JSON_SORT_KEYS);
    bool done = dumped && errno != ENOMEM && buffer_print(text, "%s\n", dumped);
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
