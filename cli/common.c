// What the three tools share: exit statuses, messages, colour and progress.
#include "cli/common.h"

#include "support/clock.h"
#include "support/file.h"

#include <argp.h>
#include <errno.h>
#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define Z3_TABLE_BYTES (16 << 20)
#define HUGE_PAGE_BYTES (2 << 20)

static bool output_failure_reported, progress_shown;

static void close_output(void) {
    cli_progress_clear();
    bool failed_earlier = ferror(stdout);
    errno = 0;
    if (fflush(stdout) == 0 && !failed_earlier && (fclose(stdout) == 0 || errno == EBADF))
        return;
    if (!output_failure_reported)
        cli_refuse("cannot write the output%s%s", errno ? ": " : "", errno ? strerror(errno) : "");
    _exit(STATUS_BAD_INPUT);
}

// Unlike SIG_IGN, a handler is not inherited by the programs that we run.
static void on_closed_pipe(int signal_number) {
    (void)signal_number;
}

static _Noreturn void exit_out_of_memory(void) {
    const char *name = program_invocation_short_name, *cause = ": out of memory\n";
    file_write_open(STDERR_FILENO, name, strlen(name));
    file_write_open(STDERR_FILENO, cause, strlen(cause));
    _exit(STATUS_BAD_INPUT);
}

// Jansson would go on without the value, and a proof's record could lose an assumption.
static void *allocate_for_json(size_t size) {
    void *block = malloc(size);
    if (!block)
        exit_out_of_memory();
    return block;
}

// Z3 and LLVM abort or crash on some failed allocations, which leave ENOMEM behind. Any other crash
// takes its course.
static void on_crash(int signal_number) {
    if (errno == ENOMEM)
        exit_out_of_memory();
    raise(signal_number);
}

// A sanitizer's handler stays.
static void catch_crash(int signal_number) {
    struct sigaction before;
    if (sigaction(signal_number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(signal_number,
                  &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND}, NULL);
}

// A Z3 context fills 16 MB of tables. Faulting those in by the page takes a third of a short run,
// so they go on the heap, in huge pages where the system offers them.
static void prepare_heap(void) {
    mallopt(M_MMAP_THRESHOLD, 2 * Z3_TABLE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * Z3_TABLE_BYTES);
    char *volatile block = malloc(Z3_TABLE_BYTES + HUGE_PAGE_BYTES);
    if (block)
        madvise(block + -(uintptr_t)block % HUGE_PAGE_BYTES, Z3_TABLE_BYTES, MADV_HUGEPAGE);
    free(block);
}

void cli_start(void) {
    prepare_heap();
    json_set_alloc_funcs(allocate_for_json, free);
    argp_err_exit_status = STATUS_BAD_INPUT;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_closed_pipe}, NULL);
    catch_crash(SIGABRT);
    catch_crash(SIGSEGV);
    atexit(close_output);
}

int cli_worse_status(int a, int b) {
    static const int rank[] = {
        [STATUS_DONE] = 0, [STATUS_UNDECIDED] = 1, [STATUS_REFUTED] = 2, [STATUS_BAD_INPUT] = 3};
    return rank[a] >= rank[b] ? a : b;
}

int cli_refuse(const char *format, ...) {
    cli_progress_clear();
    fprintf(stderr, "%s: ", program_invocation_short_name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return STATUS_BAD_INPUT;
}

int cli_report(const Error *error) {
    if (!ferror(stdout))
        fflush(stdout);
    cli_refuse("%s", error->message);
    switch (error->kind) {
    case ERROR_UNSUPPORTED:
    case ERROR_TIMEOUT:
        return STATUS_UNDECIDED;
    case ERROR_FAULT:
        return STATUS_REFUTED;
    default:
        return STATUS_BAD_INPUT;
    }
}

bool cli_output_ok(Error *error) {
    if (!ferror(stdout))
        return true;
    output_failure_reported = true;
    return FAIL(error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
}

bool cli_print_json(json_t *record, Error *error) {
    char *line = record ? json_dumps(record, 0) : NULL;
    json_decref(record);
    if (!line)
        return FAIL_OUT_OF_MEMORY(error);
    cli_progress_clear();
    puts(line);
    free(line);
    return cli_output_ok(error);
}

static bool is_capable_terminal(int descriptor) {
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

const char *cli_colour(Colour colour) {
    static const char *const escape[] = {[COLOUR_NONE] = "\033[0m",
                                         [COLOUR_GOOD] = "\033[32m",
                                         [COLOUR_BAD] = "\033[1;31m",
                                         [COLOUR_WARNING] = "\033[33m",
                                         [COLOUR_FAINT] = "\033[2m"};
    static int wanted = -1;
    if (wanted < 0) {
        const char *refusal = getenv("NO_COLOR");
        wanted = !(refusal && *refusal) && is_capable_terminal(STDOUT_FILENO);
    }
    return wanted ? escape[colour] : "";
}

void cli_progress(uint64_t done, uint64_t total, const char *noun) {
    static double next_time;
    double now = clock_seconds();
    if (now < next_time)
        return;
    // The first call only starts the clock, so that a quick job shows nothing.
    if (next_time > 0 && is_capable_terminal(STDERR_FILENO)) {
        fprintf(stderr, "\r%" PRIu64 "/%" PRIu64 " %s\033[K", done, total, noun);
        progress_shown = true;
    }
    next_time = now + 0.1;
}

void cli_progress_clear(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}
