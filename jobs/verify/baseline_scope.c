// Which groups of a baseline a run speaks for.
//
// A key is SOURCE, then perhaps " and CODE", then " at LEVEL" or " by llc OPTIONS". A file's name
// may hold those words too, so every reading is tried, and a file is gone only if none finds it.
#include "jobs/verify/baseline_scope.h"

#include "formats/text/escape.h"
#include "jobs/verify/file_pairs.h"
#include "support/path.h"
#include "support/text.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static bool put(json_t *set, const char *member) {
    return json_object_set_new(set, member, json_true()) == 0;
}

static bool add_directory(BaselineScope *scope, const char *path) {
    Buffer relative = {0};
    json_t *name =
        path_from_file(&relative, scope->baseline, path) ? escape_json(relative.data) : NULL;
    bool done = name && put(scope->directories, json_string_value(name));
    json_decref(name);
    buffer_free(&relative);
    return done;
}

bool baseline_scope_open(BaselineScope *scope, const VerifyFiles *files) {
    *scope = (BaselineScope){files->baseline, files->options.function_count > 0,
                             json_object(),   json_object(),
                             json_object(),   json_object()};
    bool done = scope->heirs && scope->covered && scope->tests && scope->directories;
    for (size_t i = 0; done && i < files->operand_count; i++) {
        struct stat status;
        if (stat(files->operands[i], &status) == 0 && S_ISDIR(status.st_mode))
            done = add_directory(scope, files->operands[i]);
    }
    return done;
}

void baseline_scope_free(BaselineScope *scope) {
    json_decref(scope->heirs);
    json_decref(scope->covered);
    json_decref(scope->tests);
    json_decref(scope->directories);
}

bool baseline_scope_add(BaselineScope *scope, const Group *group, const char *source_key,
                        const char *read_key, const char *write_key) {
    if (scope->is_partial)
        return true;
    if (group->opens_test)
        return put(scope->tests, source_key);
    return json_object_set_new(scope->heirs, read_key, json_string(write_key)) == 0 &&
           put(scope->covered, write_key) &&
           (!group->has_all_code || put(scope->covered, source_key));
}

const char *baseline_scope_heir(const BaselineScope *scope, const char *key) {
    return json_string_value(json_object_get(scope->heirs, key));
}

static size_t leading_parents(const char *path) {
    size_t count = 0;
    for (; starts_with(path, "../") || strcmp(path, "..") == 0; path += path[2] ? 3 : 2)
        count++;
    return count;
}

static bool was_searched(const BaselineScope *scope, const char *path) {
    const char *directory;
    json_t *value;
    json_object_foreach(scope->directories, directory, value) {
        size_t length = strlen(directory), parents = leading_parents(directory);
        bool is_ancestor = length <= 3 * parents; // of the baseline, or its own directory
        if (is_ancestor ? *path != '/' && leading_parents(path) <= parents
                        : starts_with(path, directory) && path[length] == '/')
            return true;
    }
    return false;
}

// A name that is not UTF-8 was changed on its way into the key, so it cannot be looked for.
static bool starts_with_lost_file(const BaselineScope *scope, const char *text) {
    if (!was_searched(scope, text) || strstr(text, "\uFFFD"))
        return false;
    const char *baseline = scope->baseline, *slash = strrchr(baseline, '/');
    int directory = slash ? (int)(slash + 1 - baseline) : 0;
    bool names_file = false;
    for (const char *end = text; *end;) {
        end = strchrnul(end + 1, ' ');
        char file[PATH_MAX];
        if (snprintf(file, sizeof file, "%.*s%.*s", directory, baseline, (int)(end - text), text) >=
            (int)sizeof file)
            return false;
        if (!file_is_searched_for(file))
            continue;
        if (access(file, F_OK) == 0 || errno != ENOENT)
            return false;
        names_file = true;
    }
    return names_file;
}

static bool names_lost_code(const BaselineScope *scope, const char *key) {
    const char *word = strstr(key, " and ");
    return word && !strstr(word + 1, " and ") &&
           starts_with_lost_file(scope, word + strlen(" and "));
}

bool baseline_scope_covers(const BaselineScope *scope, const char *key) {
    if (scope->is_partial)
        return false;
    for (const char *at = key; (at = strstr(at, " by llc")); at++)
        if (json_object_getn(scope->tests, key, (size_t)(at - key)))
            return true;
    return json_object_get(scope->covered, key) || starts_with_lost_file(scope, key) ||
           names_lost_code(scope, key);
}
