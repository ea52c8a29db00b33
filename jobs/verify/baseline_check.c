// Holds a run's verdicts against a baseline file, and writes them to it.
#include "jobs/verify/baseline_check.h"

#include "support/file.h"

#include <errno.h>
#include <unistd.h>

bool baseline_check_open(BaselineCheck *check, const char *path, Error *error) {
    *check = (BaselineCheck){path, .current = baseline_new()};
    if (!check->current)
        return FAIL_OUT_OF_MEMORY(error);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    Buffer text = {0};
    if (file_read_text(path, FILE_SIZE_LIMIT, &text, error))
        check->accepted = baseline_parse(path, text.data, text.size, error);
    buffer_free(&text);
    return check->accepted;
}

void baseline_check_free(BaselineCheck *check) {
    json_decref(check->accepted);
    json_decref(check->current);
}

bool baseline_check_add(BaselineCheck *check, const char *group, const char *function, Outcome now,
                        Outcome *before, Change *change) {
    bool found = check->accepted && baseline_find(check->accepted, group, function, before);
    *change = check->accepted ? baseline_compare(found ? before : NULL, now) : CHANGE_NONE;
    check->matches += found;
    check->regressions += *change >= CHANGE_REFUTED;
    check->improvements += *change == CHANGE_IMPROVED;
    return baseline_record(check->current, group, function, now);
}

bool baseline_check_matched(const BaselineCheck *check, Error *error) {
    return check->matches > 0 ||
           FAIL(error, ERROR_INPUT,
                "%s has none of these functions, for these sources at this ISA level; add them "
                "with --update-baseline",
                check->path);
}

bool baseline_check_write(BaselineCheck *check, bool whole_groups, Error *error) {
    Buffer text = {0};
    bool done =
        ((!check->accepted || baseline_merge(check->accepted, check->current, whole_groups)) &&
         baseline_text(check->accepted ? check->accepted : check->current, &text)) ||
        FAIL_OUT_OF_MEMORY(error);
    done = done && file_write(check->path, text.data, text.size, error);
    buffer_free(&text);
    return done;
}
