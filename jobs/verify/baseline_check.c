// Holds a run's verdicts against a baseline file, and writes them to it.
#include "jobs/verify/baseline_check.h"

#include "formats/text/escape.h"
#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <unistd.h>

// Gives NULL if there is no such file.
static bool read_file(const char *path, Baseline **baseline, Error *error) {
    *baseline = NULL;
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    Buffer text = {0};
    if (file_read_text(path, FILE_SIZE_LIMIT, &text, error))
        *baseline = baseline_parse(path, text.data, text.size, error);
    buffer_free(&text);
    return *baseline;
}

bool baseline_check_open(BaselineCheck *check, const VerifyFiles *files, Error *error) {
    *check = (BaselineCheck){files->baseline, .current = baseline_new()};
    if (!check->current || !baseline_scope_open(&check->scope, files))
        return FAIL_OUT_OF_MEMORY(error);
    return read_file(check->path, &check->accepted, error);
}

void baseline_check_free(BaselineCheck *check) {
    json_decref(check->accepted);
    json_decref(check->current);
    json_decref(check->read_key);
    json_decref(check->write_key);
    baseline_scope_free(&check->scope);
}

static bool has_group(const BaselineCheck *check, const json_t *key) {
    return check->accepted &&
           json_object_get(baseline_groups(check->accepted), json_string_value(key));
}

// A key that the file has for this very code always serves, so the files beside it do not matter.
void baseline_check_begin(BaselineCheck *check, const Group *group) {
    json_decref(check->read_key);
    json_decref(check->write_key);
    check->read_key = check->write_key = NULL;
    json_t *of_source = escape_json(group->key), *of_code = escape_json(group->code_key);
    if (of_source && of_code) {
        KeyClaim claim = has_group(check, of_code) ? KEY_CLAIM_NONE : group->claim;
        check->read_key = json_incref(claim == KEY_CLAIM_NONE ? of_code : of_source);
        check->write_key = json_incref(claim == KEY_CLAIM_OWNER ? of_source : of_code);
    }
    check->out_of_memory |=
        !check->read_key || !baseline_scope_add(&check->scope, group, json_string_value(of_source),
                                                json_string_value(check->read_key),
                                                json_string_value(check->write_key));
    json_decref(of_source);
    json_decref(of_code);
}

bool baseline_check_add(BaselineCheck *check, const char *function, Outcome now, Outcome *before,
                        Change *change) {
    json_t *key = check->out_of_memory ? NULL : escape_json(function);
    if (!key)
        return false;
    const char *name = json_string_value(key), *group = json_string_value(check->read_key);
    bool found = check->accepted && baseline_find(check->accepted, group, name, before);
    *change = check->accepted ? baseline_compare(found ? before : NULL, now) : CHANGE_NONE;
    check->matches += found;
    check->regressions += *change >= CHANGE_REFUTED;
    check->improvements += *change == CHANGE_IMPROVED;
    bool done = baseline_record(check->current, json_string_value(check->write_key), name, now);
    json_decref(key);
    return done;
}

bool baseline_check_matched(const BaselineCheck *check, Error *error) {
    return check->matches > 0 ||
           FAIL(error, ERROR_INPUT,
                "%s has none of these functions, for these sources at this ISA level; add them "
                "with --update-baseline",
                check->path);
}

bool baseline_check_list_stale(const BaselineCheck *check, StaleEntrySink *sink, void *context,
                               Error *error) {
    if (check->out_of_memory)
        return FAIL_OUT_OF_MEMORY(error);
    const char *group, *function;
    json_t *functions, *entry;
    json_object_foreach(baseline_groups(check->accepted), group, functions) {
        const char *heir = baseline_scope_heir(&check->scope, group);
        if (!heir && !baseline_scope_covers(&check->scope, group))
            continue;
        json_object_foreach(functions, function, entry) {
            if (!heir || !baseline_find(check->current, heir, function, &(Outcome){0}))
                sink(context, group, function);
        }
    }
    return true;
}

static bool merge_into_file(BaselineCheck *check, Error *error) {
    Baseline *stored;
    if (!read_file(check->path, &stored, error))
        return false;
    const char *group;
    json_t *functions;
    void *next;
    json_object_foreach_safe(baseline_groups(stored), next, group, functions) {
        if (baseline_scope_covers(&check->scope, group))
            json_object_del(baseline_groups(stored), group);
    }
    Buffer text = {0};
    bool done = ((!stored || baseline_merge(stored, check->current)) &&
                 baseline_text(stored ? stored : check->current, &text)) ||
                FAIL_OUT_OF_MEMORY(error);
    done = done && file_write(check->path, text.data, text.size, error);
    buffer_free(&text);
    json_decref(stored);
    return done;
}

bool baseline_check_write(BaselineCheck *check, Error *error) {
    if (check->out_of_memory)
        return FAIL_OUT_OF_MEMORY(error);
    int lock = path_lock(check->path, error);
    if (lock < 0)
        return false;
    bool done = merge_into_file(check, error);
    close(lock);
    return done;
}
