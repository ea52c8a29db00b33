// Guards LLVM's parser, which recurses without limit and ends the process on some bad input.
#include "formats/ir/parse.h"

#include "support/file.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIAL_SECONDS = 20, TRIAL_BYTES_A_SECOND = 1 << 20, EXCERPT = 200 };

static bool is_bitcode(const Buffer *content) {
    return content->size >= 4 && (memcmp(content->data, "BC\xC0\xDE", 4) == 0 ||
                                  memcmp(content->data, "\xDE\xC0\x17\x0B", 4) == 0);
}

// Notes where functions are defined, and refuses what would exhaust the parser's stack or memory.
static bool scan_text(const char *name, const char *text, ParsedIr *parsed, Error *error) {
    unsigned line = 1, depth = 0;
    bool in_string = false;
    for (const char *at = text; *at; at++) {
        line += *at == '\n';
        in_string ^= *at == '"';
        if (in_string)
            continue;
        switch (*at) {
        case ';':
            at += strcspn(at, "\n") - 1;
            break;
        case '<':
            if (strtoull(at + 1, NULL, 10) > IR_MAX_TYPE_LANES)
                return FAIL(error, ERROR_LIMIT, "%s:%u: a vector type has more than %d lanes", name,
                            line, IR_MAX_TYPE_LANES);
            __attribute__((fallthrough));
        case '(':
        case '[':
        case '{':
            if (++depth > IR_MAX_NESTING)
                return FAIL(error, ERROR_LIMIT, "%s:%u: brackets are nested more than %d deep",
                            name, line, IR_MAX_NESTING);
            break;
        case '>':
        case ')':
        case ']':
        case '}':
            depth -= depth > 0;
            break;
        case 'd':
            if (depth == 0 && starts_with(at, "define") && isspace((unsigned char)at[6]) &&
                (at == text || isspace((unsigned char)at[-1])) &&
                !ARRAY_PUSH(&parsed->definition_lines, line))
                return FAIL_OUT_OF_MEMORY(error);
            break;
        default:
            break;
        }
    }
    return true;
}

static int first_line_length(const char *text) {
    return (int)MINIMUM(strcspn(text, "\n"), EXCERPT);
}

// LLVM's message is "IR:LINE:COLUMN: error: CAUSE", and counts the line that `ir_parse` put first.
static bool fail_to_parse(const char *name, const char *message, Error *error) {
    const char *cause = strstr(message, "error: ");
    cause = cause ? cause + strlen("error: ") : message;
    char *rest = NULL;
    unsigned long line = starts_with(message, "IR:") ? strtoul(message + 3, &rest, 10) : 0;
    if (line == 0 || *rest != ':')
        return FAIL(error, ERROR_INPUT, "%s: LLVM %d cannot read this: %.*s", name,
                    LLVM_VERSION_MAJOR, first_line_length(cause), cause);
    bool foreign = strstr(cause, "expected top-level entity") == cause;
    return FAIL(error, ERROR_INPUT, "%s:%lu:%lu: %.*s%s", name, line - 1,
                strtoul(rest + 1, NULL, 10), first_line_length(cause), cause,
                foreign ? "; the source must be LLVM IR, as from clang -S -emit-llvm" : "");
}

static bool fail_to_verify(const char *name, const char *message, Error *error) {
    const char *culprit = message + strcspn(message, "\n");
    culprit += strspn(culprit, "\n ");
    return FAIL(error, ERROR_INPUT, "%s: invalid IR: %.*s %.*s", name, first_line_length(message),
                message, first_line_length(culprit), culprit);
}

// Without a handler, LLVM prints its warnings, which are all about debug information.
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)diagnostic, (void)context;
}

static bool parse_and_verify(const char *name, const Buffer *input, ParsedIr *parsed,
                             Error *error) {
    parsed->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(parsed->context, ignore_diagnostic, NULL);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(input->data, input->size, "IR", true);
    char *message = NULL;
#if LLVM_VERSION_MAJOR >= 22
    bool ok = !LLVMParseIRInContext2(parsed->context, buffer, &parsed->module, &message);
    LLVMDisposeMemoryBuffer(buffer);
#else
    bool ok = !LLVMParseIRInContext(parsed->context, buffer, &parsed->module, &message);
#endif
    if (!ok)
        fail_to_parse(name, message, error);
    else if (LLVMVerifyModule(parsed->module, LLVMReturnStatusAction, &message))
        ok = fail_to_verify(name, message, error);
    LLVMDisposeMessage(message);
    return ok;
}

static bool judge_trial(const char *name, int status, int log, Error *error) {
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return FAIL(error, ERROR_LIMIT, "%s: LLVM takes too long to read this", name);
    char said[EXCERPT + 1] = "";
    if (pread(log, said, EXCERPT, 0) <= 0)
        return FAIL(error, ERROR_INPUT,
                    "%s: LLVM %d crashes on this; it is damaged, or nested too deeply", name,
                    LLVM_VERSION_MAJOR);
    if (strstr(said, "out of memory") || strstr(said, "bad_alloc"))
        return FAIL(error, ERROR_SYSTEM, "%s: out of memory", name);
    return FAIL(error, ERROR_INPUT, "%s: LLVM %d gives up on this: %.*s", name, LLVM_VERSION_MAJOR,
                first_line_length(said), said);
}

// No scan can foresee what damaged bitcode, long chains of named types or a misdeclared intrinsic
// do to LLVM, so a copy of this process reads the input first.
static bool survives_trial(const char *name, const Buffer *input, Error *error) {
    int log = memfd_create("llvm", MFD_CLOEXEC);
    pid_t child = log < 0 ? -1 : fork();
    if (child == 0) {
        dup2(log, STDERR_FILENO);
        signal(SIGALRM, SIG_DFL);
        alarm(TRIAL_SECONDS + input->size / TRIAL_BYTES_A_SECOND);
        prctl(PR_SET_DUMPABLE, 0);
        parse_and_verify(name, input, &(ParsedIr){0}, error);
        _exit(0);
    }
    int status = 0;
    pid_t ended = -1;
    while (child > 0 && (ended = waitpid(child, &status, 0)) < 0 && errno == EINTR) {
    }
    bool ok = ended > 0
                  ? judge_trial(name, status, log, error)
                  : FAIL(error, ERROR_SYSTEM, "%s: cannot start a process to read it: %m", name);
    if (log >= 0)
        close(log);
    return ok;
}

#define ANY_X86 "e-p270:32:32-p271:32:32-p272:64:64-i128:128"

const char *data_layout_of(Target target) {
    static const char *const narrow[] = {
        [SYSTEM_ELF] = ANY_X86 "-p:32:32-f64:32:64-f80:32-n8:16:32-S128",
        [SYSTEM_DARWIN] = ANY_X86 "-p:32:32-f64:32:64-f80:128-n8:16:32-S128",
        [SYSTEM_WINDOWS] = ANY_X86 "-p:32:32-i64:64-f80:128-n8:16:32-a:0:32-S32",
    };
    return target.bits == 32 ? narrow[target.system ? target.system : SYSTEM_ELF]
                             : ANY_X86 "-i64:64-f80:128-n8:16:32:64-S128";
}

bool ir_parse(const char *name, Buffer *content, bool trusted, Target target, ParsedIr *parsed,
              Error *error) {
    if (is_bitcode(content))
        return survives_trial(name, content, error) &&
               parse_and_verify(name, content, parsed, error);
    if (content->size >= 4 && memcmp(content->data, "\177ELF", 4) == 0)
        return FAIL(error, ERROR_INPUT, "%s: this is machine code; the LLVM IR goes first", name);
    if (!text_normalize(content, name, error) || !scan_text(name, content->data, parsed, error))
        return false;

    // The parser gives each access without `align` the alignment of its type, so it needs the
    // layout that llc would supply. A layout in the file comes later, and wins.
    Buffer input = {0};
    bool ok = (buffer_print(&input, "target datalayout = \"%s\"\n", data_layout_of(target)) &&
               buffer_append(&input, content->data, content->size)) ||
              FAIL_OUT_OF_MEMORY(error);
    ok = ok && (trusted || survives_trial(name, &input, error)) &&
         parse_and_verify(name, &input, parsed, error);
    buffer_free(&input);
    return ok;
}

void parsed_ir_free(ParsedIr *parsed) {
    if (parsed->context)
        LLVMContextDispose(parsed->context); // and the module with it
    free(parsed->definition_lines.items);
    *parsed = (ParsedIr){0};
}
