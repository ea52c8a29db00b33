// Makes an allocation fail at each site that a piece of work reaches, one at a time.
#include "tests/helpers/failing_memory.h"

#include "support/array.h"
#include "support/error.h"
#include "support/random.h"

#include <assert.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_FRAMES = 64, SITE_SLOTS = 1 << 18, MAX_BLOCKS = 1 << 18, CHILD_SECONDS = 120 };
// Those of `fails`, and of the wrapper that called it.
enum { OWN_FRAMES = 2 };
#ifdef __SANITIZE_ADDRESS__
enum { USUAL_FRAMES = 1 }; // a fork is slow there
#else
enum { USUAL_FRAMES = 2 };
#endif
// A tool may end at once with this status.
enum { FAILED_CLEANLY = 2 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
extern char __executable_start[], etext[];

static struct {
    pid_t explorer; // 0 outside any work
    bool has_failed;
    int log, output; // the parent's standard error, and the child's own standard output
    const char *complaint;
    FailureSurvey survey;
    uint64_t *sites;
    void *blocks[MAX_BLOCKS];
    size_t block_count;
} memory;

bool memory_has_failed(void) {
    return memory.has_failed;
}

static uint64_t *open_sites(void) {
    const char *path = getenv("VSHUF_TEST_SITES");
    size_t size = SITE_SLOTS * sizeof *memory.sites;
    int file = path ? open(path, O_RDWR | O_CREAT, 0600) : memfd_create("sites", 0);
    void *sites = ftruncate(file, (off_t)size) == 0
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    if (sites == MAP_FAILED)
        abort();
    close(file);
    return sites;
}

static bool is_new_site(uint64_t site) {
    size_t slot = site % SITE_SLOTS;
    while (memory.sites[slot] && memory.sites[slot] != site)
        slot = (slot + 1) % SITE_SLOTS;
    bool is_new = !memory.sites[slot];
    memory.sites[slot] = site;
    return is_new;
}

static void become_child(void) {
    memory.has_failed = true;
    memory.output = memfd_create("output", 0);
    dup2(memory.output, STDOUT_FILENO);
    dup2(memory.output, STDERR_FILENO);
    alarm(CHILD_SECONDS);
}

static void judge_child(pid_t child, const uintptr_t *site, int depth) {
    int status = -1;
    memory.survey.sites++;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
        WEXITSTATUS(status) == FAILED_CLEANLY)
        return;
    memory.survey.faults++;
    dprintf(memory.log, "status %#x after a failure at: addr2line -fipse %s", status,
            program_invocation_name);
    for (int i = 0; i < depth; i++)
        dprintf(memory.log, " %#zx", (size_t)site[i] - 1);
    dprintf(memory.log, "\n");
}

__attribute__((noinline)) static bool fails(void) {
    if (memory.has_failed || memory.explorer != getpid())
        return false;
    const char *setting = getenv("VSHUF_TEST_FRAMES");
    long wanted = setting ? strtol(setting, NULL, 10) : USUAL_FRAMES;
    void *frames[MAX_FRAMES];
    uintptr_t site[MAX_FRAMES];
    uint64_t hash = 1;
    int cause = errno, depth = 0, count = backtrace(frames, (int)MINIMUM(wanted + 12, MAX_FRAMES));
    for (int i = 0, own = 0; i < count && depth < wanted; i++) {
        uintptr_t offset = (uintptr_t)frames[i] - (uintptr_t)__executable_start;
        if (offset < (uintptr_t)(etext - __executable_start) && own++ >= OWN_FRAMES)
            hash = scramble(hash + (site[depth++] = offset)) | 1;
    }
    if (is_new_site(hash)) {
        fflush(stdout);
        pid_t child = fork();
        if (child == 0)
            become_child();
        else
            judge_child(child, site, depth);
    }
    errno = memory.has_failed ? ENOMEM : cause;
    return memory.has_failed;
}

static void *keep(void *block) {
    assert(memory.block_count < MAX_BLOCKS);
    if (block && memory.explorer)
        memory.blocks[memory.block_count++] = block;
    return block;
}

static void forget(const void *block) {
    for (size_t i = memory.block_count; block && i-- > 0;) {
        if (memory.blocks[i] == block) {
            memory.blocks[i] = memory.blocks[--memory.block_count];
            return;
        }
    }
}

#define WRAPPER(Result, name, ...)                                                                 \
    Result __real_##name(__VA_ARGS__);                                                             \
    Result __wrap_##name(__VA_ARGS__);                                                             \
    Result __wrap_##name(__VA_ARGS__)

WRAPPER(void, free, void *block) {
    forget(block);
    __real_free(block);
}

WRAPPER(void *, malloc, size_t size) {
    return fails() ? NULL : keep(__real_malloc(size));
}

WRAPPER(void *, calloc, size_t count, size_t size) {
    return fails() ? NULL : keep(__real_calloc(count, size));
}

WRAPPER(void *, reallocarray, void *block, size_t count, size_t size) {
    if (fails())
        return NULL;
    forget(block);
    return keep(__real_reallocarray(block, count, size));
}

WRAPPER(char *, strdup, const char *text) {
    return fails() ? NULL : keep(__real_strdup(text));
}

WRAPPER(char *, strndup, const char *text, size_t size) {
    return fails() ? NULL : keep(__real_strndup(text, size));
}

WRAPPER(char *, realpath, const char *path, char *room) {
    return room ? __real_realpath(path, room) : fails() ? NULL : keep(__real_realpath(path, NULL));
}

WRAPPER(int, vasprintf, char **text, const char *format, va_list arguments) {
    int length = fails() ? -1 : __real_vasprintf(text, format, arguments);
    if (length >= 0)
        keep(*text);
    return length;
}

// What _FORTIFY_SOURCE makes of it.
WRAPPER(int, __vasprintf_chk, char **text, int level, const char *format, va_list arguments) {
    int length = fails() ? -1 : __real___vasprintf_chk(text, level, format, arguments);
    if (length >= 0)
        keep(*text);
    return length;
}

WRAPPER(FILE *, open_memstream, char **text, size_t *size) {
    return fails() ? NULL : __real_open_memstream(text, size);
}

WRAPPER(FILE *, fopen, const char *path, const char *mode) {
    return fails() ? NULL : __real_fopen(path, mode);
}

WRAPPER(FILE *, fmemopen, void *data, size_t size, const char *mode) {
    return fails() ? NULL : __real_fmemopen(data, size, mode);
}

// A child leaves the files as they are, as its parent still needs them.
WRAPPER(int, unlink, const char *path) {
    return memory.has_failed ? 0 : __real_unlink(path);
}

WRAPPER(int, rmdir, const char *path) {
    return memory.has_failed ? 0 : __real_rmdir(path);
}

WRAPPER(int, rename, const char *from, const char *to) {
    if (!memory.has_failed)
        return __real_rename(from, to);
    if (access(to, F_OK) == 0)
        memory.complaint = "a stored file was replaced";
    return __real_unlink(from);
}

// A child would have only the thread that forked.
WRAPPER(bool, thread_call_deep, bool (*work)(void *), void *context, Error *error) {
    return fails() ? FAIL_OUT_OF_MEMORY(error) : work(context);
}

const char *memory_output_since_failure(void) {
    static char text[1 << 16];
    fflush(stdout);
    ssize_t size = pread(memory.output, text, sizeof text - 1, 0);
    text[MAXIMUM(size, 0)] = '\0';
    return text;
}

FailureSurvey fail_each_allocation(FallibleWork *work, const void *context) {
    memory.sites = memory.sites ? memory.sites : open_sites();
    memory.log = memory.log ? memory.log : dup(STDERR_FILENO);
    memory.survey = (FailureSurvey){0};
    memory.block_count = 0;
    memory.explorer = getpid();
    const char *complaint = work(context);
    memory.explorer = 0;
    complaint = complaint ? complaint : memory.complaint;
    if (!complaint && memory.block_count > 0)
        complaint = "memory leaks";
    if (complaint)
        dprintf(memory.log, "%s\n", complaint);
    if (memory.has_failed)
        _exit(complaint ? EXIT_FAILURE : FAILED_CLEANLY);
    memory.survey.faults += complaint != NULL;
    return memory.survey;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
