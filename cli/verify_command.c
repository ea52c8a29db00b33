// Loads each source and its code, and has them verified. One bad file does not stop the others.
#include "cli/verify.h"

#include "formats/code.h"
#include "formats/lit.h"
#include "formats/mask_text.h"
#include "jobs/compiler.h"
#include "jobs/file_pairs.h"
#include "support/file.h"
#include "support/path.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const VerifyArguments *arguments;
    Report report;
    Verifier verifier;
    Image reference;
    size_t groups_begun;
    Buffer title, key;
    bool out_of_memory;
} Session;

// A baseline names files from its own directory, so that it serves from anywhere.
static void add_path_to_key(Session *session, const char *path) {
    if (session->arguments->baseline)
        session->out_of_memory |=
            !path_from_file(&session->key, session->arguments->baseline, path);
}

static void add_to(Session *session, Buffer *text, const char *before, const char *word) {
    session->out_of_memory |= !buffer_print(text, "%s%s", before, word);
}

static void name_source(Session *session, const char *path) {
    const VerifyArguments *arguments = session->arguments;
    session->title.size = session->key.size = 0;
    add_to(session, &session->key, "", "");
    if (path) {
        add_to(session, &session->title, "", file_display_name(path));
        add_path_to_key(session, path);
        return;
    }
    char type[TYPE_TEXT_SIZE], text[MAXIMUM((int)MASK_TEXT_SIZE, (int)SHAPE_NAME_SIZE)] = "";
    type_text(arguments->mode == MODE_MASK ? arguments->mask.type : arguments->shape.type, type);
    if (arguments->mode == MODE_MASK)
        mask_text(&arguments->mask, text);
    else if (arguments->mode == MODE_SHAPE)
        shape_name(&arguments->shape, text);
    for (Buffer *name = &session->title; name;
         name = name == &session->key ? NULL : &session->key) {
        add_to(session, name, "", type);
        add_to(session, name, " ", text);
    }
}

static bool begin_group(Session *session, Group group, Error *error) {
    session->groups_begun++;
    group.title = session->out_of_memory ? "" : session->title.data;
    group.key = session->out_of_memory ? "" : session->key.data;
    report_begin_group(&session->report, group);
    return !session->out_of_memory || FAIL_OUT_OF_MEMORY(error);
}

// With several groups, each has a directory of obligations, named by its number.
static bool verify_group(Session *session, const Source *source, const Image *code,
                         VerifyOptions options, Error *error) {
    Buffer directory = {0};
    bool done = true;
    if (options.obligation_directory) {
        done = session->report.many_groups
                   ? buffer_print(&directory, "%s/%zu", options.obligation_directory,
                                  session->groups_begun)
                   : buffer_print(&directory, "%s", options.obligation_directory);
        done = done ? path_make_directories(directory.data, error) : FAIL_OUT_OF_MEMORY(error);
        options.obligation_directory = directory.data;
    }
    session->report.group.code = code;
    done = done && verify_functions(&session->verifier, source, code, &options, report_verification,
                                    &session->report, error);
    session->report.group.code = NULL;
    buffer_free(&directory);
    return done;
}

static bool compile(const char *command, const IrModule *module, const char *path, Image *code,
                    Error *error) {
    size_t size;
    const char *content = ir_content(module, &size);
    if (compiler_run(command, content, size, "<compiler output>", code, error))
        return true;
    error_locate(error, "%s", file_display_name(path));
    return false;
}

static bool load_pair(Session *session, FilePair pair, Source *source, Image *code, Error *error) {
    const VerifyArguments *arguments = session->arguments;
    source->mask = arguments->mode == MODE_MASK ? &arguments->mask : NULL;
    source->shape = arguments->mode == MODE_SHAPE ? &arguments->shape : NULL;
    source->reference = arguments->mode == MODE_SIGNATURE ? &session->reference : NULL;
    source->signature = arguments->signature;
    if (arguments->mode != MODE_IR)
        return code_read_file(pair.code, code, error);
    if (!pair.source)
        return FAIL(error, ERROR_INPUT,
                    "%s: there is no source for it; name its .ll file first, or give --mask, "
                    "--transpose or --signature",
                    pair.code);
    if (!(source->module = ir_read_file(pair.source, error)))
        return false;
    if (arguments->compiler)
        return compile(arguments->compiler, source->module, pair.source, code, error);
    if (!pair.code)
        return FAIL(error, ERROR_INPUT,
                    "%s: there is no code for it; name its assembly or object after it, or give "
                    "--compiler",
                    pair.source);
    return code_read_file(pair.code, code, error);
}

static bool verify_pair(Session *session, FilePair pair, Error *error) {
    const VerifyArguments *arguments = session->arguments;
    if (arguments->mode == MODE_SIGNATURE)
        pair.source = arguments->operands[0];
    name_source(session, pair.source || arguments->mode != MODE_IR ? pair.source : "(no source)");
    if (pair.code)
        add_to(session, &session->title, " and ", file_display_name(pair.code));
    if (pair.source_is_shared) {
        add_to(session, &session->key, " and ", "");
        add_path_to_key(session, pair.code);
    }
    if (arguments->job.proof.isa) {
        char level[ISA_NAME_SIZE];
        isa_name(arguments->job.proof.isa, level);
        add_to(session, &session->key, " at ", level);
    }
    Source source = {0};
    Image code = {0};
    bool done =
        begin_group(session, (Group){.source_path = pair.source, .code_path = pair.code}, error) &&
        load_pair(session, pair, &source, &code, error) &&
        verify_group(session, &source, &code, arguments->job, error);
    image_free(&code);
    ir_free(source.module);
    return done;
}

// An llc that the user put on PATH is the one under test. The distribution's unversioned one may be
// too old for the IR that vshuf reads, so it yields to that of vshuf's own LLVM.
static const char *default_llc(void) {
    for (const char *entry = getenv("PATH"); entry && *entry; entry += *entry == ':') {
        char path[PATH_MAX];
        int length = (int)strcspn(entry, ":");
        snprintf(path, sizeof path, "%.*s/llc", length, entry);
        entry += length;
        if (strcmp(path, "/usr/bin/llc") == 0 || strcmp(path, "/bin/llc") == 0)
            break;
        if (access(path, X_OK) == 0)
            return "llc";
    }
    return access(LLVM_BINDIR "/llc", X_OK) == 0 ? LLVM_BINDIR "/llc" : "llc";
}

// The module is read when the first line needs it, as a test for another target may not parse.
static bool follow_run_line(Session *session, const char *path, const Buffer *text,
                            const RunLine *line, IrModule **module, Error *error) {
    const VerifyArguments *arguments = session->arguments;
    const char *llc = arguments->compiler ? arguments->compiler : default_llc();
    name_source(session, path);
    session->out_of_memory |= !buffer_print(&session->title, ":%u", line->line);
    if (!*line->skipped)
        session->out_of_memory |= !buffer_print(&session->title, ": %s%s", llc, line->options);
    add_to(session, &session->key, " by llc", line->options);
    if (!begin_group(session, (Group){.source_path = path, .run_line = line->line}, error))
        return false;
    if (*line->skipped)
        return report_skipped(&session->report, line->skipped, error);
    if (!*module &&
        !(*module = ir_read_memory(file_display_name(path), text->data, text->size, error)))
        return false;
    VerifyOptions options = arguments->job;
    options.proof.isa = line->isa;
    options.attributes_widen_isa = true;
    Buffer command = {0};
    Image code = {0};
    bool done = (buffer_print(&command, "%s%s", llc, line->options) || FAIL_OUT_OF_MEMORY(error)) &&
                compile(command.data, *module, path, &code, error) &&
                verify_group(session, &(Source){.module = *module}, &code, options, error);
    image_free(&code);
    buffer_free(&command);
    return done;
}

static bool verify_test(Session *session, const char *path, Error *error) {
    Buffer text = {0}, copy = {0};
    RunLines lines = {0};
    IrModule *module = NULL;
    name_source(session, path);
    bool done = begin_group(session, (Group){.source_path = path}, error) &&
                file_read_text(path, FILE_SIZE_LIMIT, &text, error) &&
                ((buffer_append(&copy, text.data, text.size) && lit_read(copy.data, &lines)) ||
                 FAIL_OUT_OF_MEMORY(error)) &&
                (lines.count > 0 || report_skipped(&session->report, "it has no RUN line", error));
    session->groups_begun--;
    for (size_t i = 0; done && i < lines.count && !ferror(stdout); i++) {
        if (follow_run_line(session, path, &text, &lines.items[i], &module, error))
            continue;
        if (!module)
            done = false;
        else
            report_error(&session->report, error);
    }
    ir_free(module);
    lit_free(&lines);
    buffer_free(&copy);
    buffer_free(&text);
    return done;
}

static bool find_files(Session *session, FilePairs *found, Error *error) {
    const VerifyArguments *arguments = session->arguments;
    bool has_reference = arguments->mode == MODE_SIGNATURE;
    Wanted wanted = arguments->mode == MODE_LIT || arguments->compiler ? WANT_SOURCES
                    : arguments->mode == MODE_IR                       ? WANT_PAIRS
                                                                       : WANT_CODE;
    return (!has_reference || code_read_file(arguments->operands[0], &session->reference, error)) &&
           file_pairs_find(arguments->operands + has_reference,
                           arguments->operand_count - has_reference, wanted, found, error);
}

int verify_command(const VerifyArguments *arguments) {
    Session session = {.arguments = arguments};
    FilePairs found = {0};
    Error error;
    int status = STATUS_BAD_INPUT;
    if (report_open(&session.report, arguments, &error) && find_files(&session, &found, &error)) {
        session.report.many_groups = found.pairs.count > 1 || arguments->mode == MODE_LIT;
        for (size_t i = 0; i < found.pairs.count && !ferror(stdout); i++) {
            FilePair pair = found.pairs.items[i];
            if (!(arguments->mode == MODE_LIT ? verify_test(&session, pair.source, &error)
                                              : verify_pair(&session, pair, &error)))
                report_error(&session.report, &error);
        }
        status = report_finish(&session.report);
    } else {
        cli_report(&error);
    }
    file_pairs_free(&found);
    report_free(&session.report);
    verifier_free(&session.verifier);
    image_free(&session.reference);
    buffer_free(&session.title);
    buffer_free(&session.key);
    return status;
}
