// Reads and writes whole files.
#include "support/file.h"

#include "support/text.h"

#include "support/array.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_CHUNK = 64 << 10 };

const char *file_display_name(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static bool too_large(const char *name, size_t limit, Error *error) {
    bool in_mebibytes = limit >= 1 << 20;
    return FAIL(error, ERROR_LIMIT, "%s: larger than the limit of %zu %s; split it", name,
                in_mebibytes ? limit >> 20 : limit, in_mebibytes ? "MiB" : "bytes");
}

static bool read_rest(int descriptor, const char *name, size_t limit, Buffer *content,
                      Error *error) {
    struct stat status;
    size_t expected = 0;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        expected = (size_t)status.st_size;
    if (expected > limit)
        return too_large(name, limit, error);
    for (size_t room = expected + 1;; room = READ_CHUNK) {
        if (content->size + 1 >= content->capacity && !buffer_reserve(content, room))
            return FAIL(error, ERROR_SYSTEM, "%s: out of memory", name);
        ssize_t count =
            read(descriptor, content->data + content->size, content->capacity - content->size - 1);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return FAIL(error, ERROR_INPUT, "%s: %s", name, strerror(errno));
        content->size += (size_t)count;
        content->data[content->size] = '\0';
        if (content->size > limit)
            return too_large(name, limit, error);
        if (count == 0)
            return true;
    }
}

bool file_read_open(int descriptor, const char *name, size_t limit, Buffer *content, Error *error) {
    *content = (Buffer){0};
    if (read_rest(descriptor, name, limit, content, error))
        return true;
    buffer_free(content);
    return false;
}

bool file_read(const char *path, size_t limit, Buffer *content, Error *error) {
    if (strcmp(path, "-") == 0)
        return file_read_open(STDIN_FILENO, file_display_name(path), limit, content, error);
    *content = (Buffer){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL(error, ERROR_INPUT, "%s: %s", path, strerror(errno));
    bool done = file_read_open(descriptor, path, limit, content, error);
    close(descriptor);
    return done;
}

bool file_read_text(const char *path, size_t limit, Buffer *content, Error *error) {
    if (!file_read(path, limit, content, error))
        return false;
    if (text_normalize(content, file_display_name(path), error))
        return true;
    buffer_free(content);
    return false;
}

// Drops the sequences that colour a terminal. One in a quoted string is data.
static void drop_colours(Buffer *text) {
    char *out = text->data;
    bool is_quoted = false;
    for (const char *in = text->data; *in;) {
        const char *end = starts_with(in, "\033[") ? in + 2 + strspn(in + 2, "0123456789;") : NULL;
        if (end && !is_quoted && (*end == 'm' || *end == 'K')) {
            in = end + 1;
            continue;
        }
        if (is_quoted && in[0] == '\\' && (in[1] == '"' || in[1] == '\\'))
            *out++ = *in++;
        else
            is_quoted = *in != '\n' && is_quoted != (*in == '"');
        *out++ = *in++;
    }
    *out = '\0';
    text->size = (size_t)(out - text->data);
}

bool text_normalize(Buffer *text, const char *name, Error *error) {
    if (!buffer_reserve(text, 0))
        return FAIL_OUT_OF_MEMORY(error);
    if (strncmp(text->data, "\xFF\xFE", 2) == 0 || strncmp(text->data, "\xFE\xFF", 2) == 0)
        return FAIL(error, ERROR_INPUT, "%s: the text is UTF-16; save it as UTF-8", name);
    if (strlen(text->data) != text->size)
        return FAIL(error, ERROR_INPUT, "%s: holds NUL bytes, so it is not UTF-8 text", name);

    static const struct {
        const char *saved, *plain;
    } forms[] = {{"\r\n", "\n"}, {"\r", "\n"}, {"\xEF\xBB\xBF", ""}, {"\xC2\xA0", " "}};
    char *out = text->data;
    for (const char *in = text->data; *in;) {
        size_t run = strcspn(in, "\r\xEF\xC2");
        memmove(out, in, run);
        in += run;
        out += run;
        size_t i = 0;
        while (i < LENGTH(forms) && strncmp(in, forms[i].saved, strlen(forms[i].saved)) != 0)
            i++;
        if (i < LENGTH(forms)) {
            in += strlen(forms[i].saved);
            out = mempcpy(out, forms[i].plain, strlen(forms[i].plain));
        } else if (*in) {
            *out++ = *in++;
        }
    }
    *out = '\0';
    text->size = (size_t)(out - text->data);
    if (strchr(text->data, '\033'))
        drop_colours(text);
    return true;
}

bool file_write_open(int descriptor, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool write_and_close(int descriptor, const void *data, size_t size) {
    if (descriptor < 0)
        return false;
    bool written = file_write_open(descriptor, data, size);
    return close(descriptor) == 0 && written;
}

// `old` is NULL for a new file.
static bool replace(const char *path, const struct stat *old, const void *data, size_t size) {
    Buffer draft = {0};
    if (!buffer_print(&draft, "%s.%d.tmp", path, (int)gettid()))
        return false;
    unlink(draft.data);
    int descriptor = open(draft.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 && old)
        fchmod(descriptor, old->st_mode & 0777);
    bool done = write_and_close(descriptor, data, size) && rename(draft.data, path) == 0;
    int cause = errno;
    if (!done)
        unlink(draft.data);
    buffer_free(&draft);
    errno = cause;
    return done;
}

bool file_write(const char *path, const void *data, size_t size, Error *error) {
    struct stat old;
    bool done = false;
    if (stat(path, &old) != 0) {
        done = replace(path, NULL, data, size);
    } else if (!S_ISREG(old.st_mode) || strcmp(path, "/dev/stdout") == 0) {
        done = write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), data, size);
    } else {
        char *target = realpath(path, NULL); // a symbolic link stays one
        done = target && replace(target, &old, data, size);
        free(target);
    }
    return done || FAIL(error, ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

bool file_flush(FILE *stream, const char *name, Error *error) {
    if (fflush(stream) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot write %s: %s", name, strerror(errno));
    if (ferror(stream))
        return FAIL(error, ERROR_SYSTEM, "cannot write %s: the disk is full or the pipe closed",
                    name);
    return true;
}
