// Loads each source and its code, and has them verified. One bad file does not stop the others.
#include "cli/verify/verify.h"

#include "formats/code/code.h"
#include "formats/text/lit.h"
#include "formats/text/mask_text.h"
#include "jobs/compiler.h"
#include "jobs/verify/file_pairs.h"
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
} Invocation;

// A baseline names files from its own directory, so that it serves from anywhere.
static void add_path_to_key(Invocation *invocation, const char *path) {
    if (invocation->arguments->baseline)
        invocation->out_of_memory |=
            !path_from_file(&invocation->key, invocation->arguments->baseline, path);
}

static void add_to(Invocation *invocation, Buffer *text, const char *before, const char *word) {
    invocation->out_of_memory |= !buffer_print(text, "%s%s", before, word);
}

static void name_source(Invocation *invocation, const char *path) {
    const VerifyArguments *arguments = invocation->arguments;
    invocation->title.size = invocation->key.size = 0;
    add_to(invocation, &invocation->key, "", "");
    if (path) {
        add_to(invocation, &invocation->title, "", file_display_name(path));
        add_path_to_key(invocation, path);
        return;
    }
    char type[TYPE_TEXT_SIZE], text[MAXIMUM((int)MASK_TEXT_SIZE, (int)SHAPE_NAME_SIZE)] = "";
    type_text(arguments->mode == MODE_MASK ? arguments->mask.type : arguments->shape.type, type);
    if (arguments->mode == MODE_MASK)
        mask_text(&arguments->mask, text);
    else if (arguments->mode == MODE_SHAPE)
        shape_name(&arguments->shape, text);
    for (Buffer *name = &invocation->title; name;
         name = name == &invocation->key ? NULL : &invocation->key) {
        add_to(invocation, name, "", type);
        add_to(invocation, name, " ", text);
    }
}

static bool begin_group(Invocation *invocation, Group group, Error *error) {
    invocation->groups_begun++;
    group.title = invocation->out_of_memory ? "" : invocation->title.data;
    group.key = invocation->out_of_memory ? "" : invocation->key.data;
    report_begin_group(&invocation->report, group);
    return !invocation->out_of_memory || FAIL_OUT_OF_MEMORY(error);
}

// With several groups, each has a directory of obligations, named by its number.
static bool verify_group(Invocation *invocation, const VerifySource *source, const Image *code,
                         VerifyOptions options, Error *error) {
    Buffer directory = {0};
    bool done = true;
    if (options.obligation_directory) {
        done = invocation->report.many_groups
                   ? buffer_print(&directory, "%s/%zu", options.obligation_directory,
                                  invocation->groups_begun)
                   : buffer_print(&directory, "%s", options.obligation_directory);
        done = done ? path_make_directories(directory.data, error) : FAIL_OUT_OF_MEMORY(error);
        options.obligation_directory = directory.data;
    }
    invocation->report.group.code = code;
    done = done && verify_functions(&invocation->verifier, source, code, &options,
                                    report_verification, &invocation->report, error);
    invocation->report.group.code = NULL;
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

static bool load_pair(Invocation *invocation, FilePair pair, VerifySource *source, Image *code,
                      Error *error) {
    const VerifyArguments *arguments = invocation->arguments;
    source->mask = arguments->mode == MODE_MASK ? &arguments->mask : NULL;
    source->shape = arguments->mode == MODE_SHAPE ? &arguments->shape : NULL;
    source->reference = arguments->mode == MODE_SIGNATURE ? &invocation->reference : NULL;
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

static bool verify_pair(Invocation *invocation, FilePair pair, Error *error) {
    const VerifyArguments *arguments = invocation->arguments;
    if (arguments->mode == MODE_SIGNATURE)
        pair.source = arguments->operands[0];
    name_source(invocation,
                pair.source || arguments->mode != MODE_IR ? pair.source : "(no source)");
    if (pair.code)
        add_to(invocation, &invocation->title, " and ", file_display_name(pair.code));
    if (pair.source_is_shared) {
        add_to(invocation, &invocation->key, " and ", "");
        add_path_to_key(invocation, pair.code);
    }
    if (arguments->job.proof.isa) {
        char level[ISA_NAME_SIZE];
        isa_name(arguments->job.proof.isa, level);
        add_to(invocation, &invocation->key, " at ", level);
    }
    VerifySource source = {0};
    Image code = {0};
    bool done = begin_group(invocation, (Group){.source_path = pair.source, .code_path = pair.code},
                            error) &&
                load_pair(invocation, pair, &source, &code, error) &&
                verify_group(invocation, &source, &code, arguments->job, error);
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
static bool follow_run_line(Invocation *invocation, const char *path, const Buffer *text,
                            const RunLine *line, IrModule **module, Error *error) {
    const VerifyArguments *arguments = invocation->arguments;
    const char *llc = arguments->compiler ? arguments->compiler : default_llc();
    name_source(invocation, path);
    invocation->out_of_memory |= !buffer_print(&invocation->title, ":%u", line->line);
    if (!*line->skipped)
        invocation->out_of_memory |=
            !buffer_print(&invocation->title, ": %s%s", llc, line->options);
    add_to(invocation, &invocation->key, " by llc", line->options);
    if (!begin_group(invocation, (Group){.source_path = path, .run_line = line->line}, error))
        return false;
    if (*line->skipped)
        return report_skipped(&invocation->report, line->skipped, error);
    if (!*module &&
        !(*module = ir_read_memory(file_display_name(path), text->data, text->size, error)))
        return false;
    VerifyOptions options = arguments->job;
    options.proof.isa = line->isa;
    options.proof.attributes_widen_isa = true;
    Buffer command = {0};
    Image code = {0};
    bool done = (buffer_print(&command, "%s%s", llc, line->options) || FAIL_OUT_OF_MEMORY(error)) &&
                compile(command.data, *module, path, &code, error) &&
                verify_group(invocation, &(VerifySource){.module = *module}, &code, options, error);
    image_free(&code);
    buffer_free(&command);
    return done;
}

static bool verify_test(Invocation *invocation, const char *path, Error *error) {
    Buffer text = {0}, copy = {0};
    RunLines lines = {0};
    IrModule *module = NULL;
    name_source(invocation, path);
    bool done =
        begin_group(invocation, (Group){.source_path = path}, error) &&
        file_read_text(path, FILE_SIZE_LIMIT, &text, error) &&
        ((buffer_append(&copy, text.data, text.size) && lit_read(copy.data, &lines)) ||
         FAIL_OUT_OF_MEMORY(error)) &&
        (lines.count > 0 || report_skipped(&invocation->report, "it has no RUN line", error));
    invocation->groups_begun--;
    for (size_t i = 0; done && i < lines.count && !ferror(stdout); i++) {
        if (follow_run_line(invocation, path, &text, &lines.items[i], &module, error))
            continue;
        if (!module)
            done = false;
        else
            report_error(&invocation->report, error);
    }
    ir_free(module);
    lit_free(&lines);
    buffer_free(&copy);
    buffer_free(&text);
    return done;
}

static bool find_files(Invocation *invocation, FilePairs *found, Error *error) {
    const VerifyArguments *arguments = invocation->arguments;
    bool has_reference = arguments->mode == MODE_SIGNATURE;
    Wanted wanted = arguments->mode == MODE_LIT || arguments->compiler ? WANT_SOURCES
                    : arguments->mode == MODE_IR                       ? WANT_PAIRS
                                                                       : WANT_CODE;
    return (!has_reference ||
            code_read_file(arguments->operands[0], &invocation->reference, error)) &&
           file_pairs_find(arguments->operands + has_reference,
                           arguments->operand_count - has_reference, wanted, found, error);
}

int verify_command(const VerifyArguments *arguments) {
    Invocation invocation = {.arguments = arguments};
    FilePairs found = {0};
    Error error;
    int status = STATUS_BAD_INPUT;
    if (report_open(&invocation.report, arguments, &error) &&
        find_files(&invocation, &found, &error)) {
        invocation.report.many_groups = found.pairs.count > 1 || arguments->mode == MODE_LIT;
        for (size_t i = 0; i < found.pairs.count && !ferror(stdout); i++) {
            FilePair pair = found.pairs.items[i];
            if (!(arguments->mode == MODE_LIT ? verify_test(&invocation, pair.source, &error)
                                              : verify_pair(&invocation, pair, &error)))
                report_error(&invocation.report, &error);
        }
        status = report_finish(&invocation.report);
    } else {
        cli_report(&error);
    }
    file_pairs_free(&found);
    report_free(&invocation.report);
    verifier_free(&invocation.verifier);
    image_free(&invocation.reference);
    buffer_free(&invocation.title);
    buffer_free(&invocation.key);
    return status;
}
