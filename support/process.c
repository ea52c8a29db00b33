// Runs a child process under limits. Its streams are files in memory, so nothing can deadlock.
#include "support/process.h"

#include "support/array.h"
#include "support/clock.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

static bool is_overridden(const char *variable, const char *const *additions) {
    size_t length = strcspn(variable, "=") + 1;
    for (; additions && *additions; additions++)
        if (strncmp(variable, *additions, length) == 0)
            return true;
    return false;
}

static const char **merge_environment(const char *const *additions) {
    ARRAY(const char *) merged = {0};
    bool done = true;
    for (char **variable = environ; done && variable && *variable; variable++)
        done = is_overridden(*variable, additions) || ARRAY_PUSH(&merged, *variable);
    for (; done && additions && *additions; additions++)
        done = ARRAY_PUSH(&merged, *additions);
    if (done && ARRAY_PUSH(&merged, NULL))
        return merged.items;
    free(merged.items);
    return NULL;
}

// Never raises a limit that the user set.
static void lower_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value < limit.rlim_cur) {
        limit.rlim_cur = value;
        setrlimit(resource, &limit);
    }
}

// Runs in the child of vfork, so it makes system calls only. Returns errno.
static int become(const Command *command, const int *streams, const char **environment) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL); // in its own group, it would miss the user's Ctrl-C
    for (int i = 0; i < STREAM_COUNT; i++)
        if (dup2(streams[i], i) < 0)
            return errno;
    if (command->directory && chdir(command->directory) != 0)
        return errno;
    lower_limit(RLIMIT_CORE, 0);
    if (command->cpu_seconds)
        lower_limit(RLIMIT_CPU, command->cpu_seconds);
    if (command->memory_bytes)
        lower_limit(RLIMIT_AS, command->memory_bytes);
    if (command->output_bytes)
        lower_limit(RLIMIT_FSIZE, command->output_bytes + 1);

    // Bare system calls, as a sanitizer's wrappers would change the parent's own records.
    const uint64_t defaults[4] = {0};
    for (int number = 1; number < NSIG; number++)
        syscall(SYS_rt_sigaction, number, defaults, NULL, sizeof(uint64_t));
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, defaults, NULL, sizeof(uint64_t));
    execvpe(command->arguments[0], (char *const *)command->arguments, (char *const *)environment);
    return errno;
}

// posix_spawn cannot set limits, and fork would copy the page tables of a large, threaded parent.
// Returns -1 with errno set on failure.
static pid_t start(const Command *command, const int *streams, const char **environment) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    volatile int cause = 0;
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0) {
        cause = become(command, streams, environment); // NOLINT(clang-analyzer-unix.Vfork)
        _exit(127);
    }
    if (child < 0)
        cause = errno;
    else if (cause != 0)
        waitpid(child, NULL, 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return cause == 0 ? child : -1;
}

// Leaves the child unreaped, so that its group's number stays ours. False if time ran out.
static bool await_exit(pid_t child, double seconds) {
    double deadline = clock_seconds() + seconds;
    struct pollfd watch = {.fd = (int)syscall(SYS_pidfd_open, child, 0), .events = POLLIN};
    bool exited = false;
    while (!exited && (seconds <= 0 || clock_seconds() < deadline)) {
        poll(&watch, 1, watch.fd < 0 ? 1 : 20);
        siginfo_t info = {0};
        exited = waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
                 info.si_pid == child;
    }
    if (watch.fd >= 0)
        close(watch.fd);
    return exited;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static bool finish(const Command *command, pid_t child, ProcessResult *result, Error *error) {
    const char *name = command->arguments[0];
    bool in_time = await_exit(child, command->seconds);
    kill(-child, SIGKILL);
    int status = 0;
    struct rusage usage;
    if (TEMP_FAILURE_RETRY(wait4(child, &status, 0, &usage)) < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot wait for %s: %s", name, strerror(errno));
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    if (!in_time)
        return FAIL(error, ERROR_TIMEOUT, "%s did not finish in %g s", name, command->seconds);
    if (command->cpu_seconds && result->status == 128 + SIGXCPU)
        return FAIL(error, ERROR_TIMEOUT, "%s did not finish in %u s of processor time", name,
                    command->cpu_seconds);
    if (command->output_bytes && result->status == 128 + SIGXFSZ)
        return FAIL(error, ERROR_LIMIT, "%s wrote more than the limit of %zu bytes", name,
                    command->output_bytes);
    return true;
}

static bool collect(const Command *command, int stream, Buffer *content, Error *error) {
    lseek(stream, 0, SEEK_SET);
    size_t limit = command->output_bytes ? command->output_bytes : SIZE_MAX;
    if (file_read_open(stream, "its output", limit, content, error))
        return true;
    error_locate(error, "%s", command->arguments[0]);
    return false;
}

// Above the standard streams, which the caller may have closed.
static int open_stream(void) {
    int first = memfd_create("vshuf", MFD_CLOEXEC);
    if (first < 0 || first >= STREAM_COUNT)
        return first;
    int moved = fcntl(first, F_DUPFD_CLOEXEC, STREAM_COUNT);
    close(first);
    return moved;
}

bool process_run(const Command *command, ProcessResult *result, Error *error) {
    *result = (ProcessResult){0};
    const char **environment = merge_environment(command->environment);
    int streams[STREAM_COUNT] = {open_stream(), open_stream(), open_stream()};
    bool ready = environment && streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0 &&
                 file_write_open(streams[0], command->input, command->input_size) &&
                 lseek(streams[0], 0, SEEK_SET) == 0 &&
                 // The child may reopen /dev/stderr; on stdout, object writers must seek back.
                 fcntl(streams[2], F_SETFL, O_APPEND) == 0;
    pid_t child = ready ? start(command, streams, environment) : -1;
    if (child < 0)
        error_set(error, ERROR_SYSTEM, "cannot run %s: %s", command->arguments[0], strerror(errno));
    bool done = child >= 0 && finish(command, child, result, error) &&
                collect(command, streams[1], &result->output, error) &&
                collect(command, streams[2], &result->errors, error);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    free(environment);
    if (!done)
        process_result_free(result);
    return done;
}

void process_result_free(ProcessResult *result) {
    buffer_free(&result->output);
    buffer_free(&result->errors);
    *result = (ProcessResult){0};
}
