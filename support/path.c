// Names of files and directories.
#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Both are absolute, and only the root ends in a slash.
static bool append_relative(Buffer *out, const char *directory, const char *path) {
    directory += strcmp(directory, "/") == 0;
    size_t common = 0;
    for (size_t i = 0; i == 0 || (directory[i - 1] && directory[i - 1] == path[i - 1]); i++)
        if ((path[i] == '/' || !path[i]) && (directory[i] == '/' || !directory[i]))
            common = i;
    bool done = true;
    for (const char *rest = directory + common; *rest; rest++)
        done &= *rest != '/' || buffer_print(out, "../");
    return done && buffer_print(out, "%s", path + common + (path[common] == '/'));
}

// Gives NULL for a path that leads nowhere. False when memory runs out.
static bool resolve(const char *path, char **resolved) {
    return (*resolved = realpath(path, NULL)) || errno != ENOMEM;
}

bool path_from_file(Buffer *out, const char *file, const char *path) {
    char *copy = strdup(file), *directory = NULL, *target = NULL;
    bool done = copy && resolve(dirname(copy), &directory) && resolve(path, &target) &&
                (directory && target ? append_relative(out, directory, target)
                                     : buffer_print(out, "%s", path));
    free(target);
    free(directory);
    free(copy);
    return done;
}

// The lock is on the directory, as the file itself is replaced, and may not exist yet.
int path_lock(const char *file, Error *error) {
    char *target = NULL;
    if (resolve(file, &target) && !target)
        target = strdup(file);
    int descriptor = target ? open(dirname(target), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (descriptor < 0 || TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) != 0) {
        error_set(error, ERROR_SYSTEM, "cannot write %s: %s", file, strerror(errno));
        if (descriptor >= 0)
            close(descriptor);
        descriptor = -1;
    }
    free(target);
    return descriptor;
}

bool path_make_directories(const char *path, Error *error) {
    char *copy = strdup(path);
    if (!copy)
        return FAIL_OUT_OF_MEMORY(error);
    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(copy, 0777); // the last one tells of any failure
        *slash = '/';
    }
    free(copy);
    return mkdir(path, 0777) == 0 || errno == EEXIST ||
           FAIL(error, ERROR_SYSTEM, "%s: cannot make the directory: %s", path, strerror(errno));
}
