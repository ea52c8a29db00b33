// Loads each source and its code, and has them verified. One bad file does not stop the others.
#include "jobs/verify/files.h"

#include "formats/code/code.h"
#include "formats/text/lit/lit.h"
#include "formats/text/lit/llc_options.h"
#include "formats/text/mask/mask_text.h"
#include "jobs/compiler.h"
#include "jobs/source_file.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const VerifyFiles *files;
    const GroupSink *sink;
    VerifySource source; // without a module
    Group group;
    Verifier verifier;
    Image reference;
    size_t groups_begun;
    Buffer title, key, code_key; // the last is empty without a file of code
    bool out_of_memory, stopped;
} Invocation;

// A baseline names files from its own directory, so that it serves from anywhere.
static void add_path_to_key(Invocation *invocation, Buffer *key, const char *path) {
    if (invocation->files->baseline)
        invocation->out_of_memory |= !path_from_file(key, invocation->files->baseline, path);
}

static void add_to(Invocation *invocation, Buffer *text, const char *before, const char *word) {
    invocation->out_of_memory |= !buffer_print(text, "%s%s", before, word);
}

static void name_source(Invocation *invocation, const char *path) {
    const VerifySource *source = &invocation->source;
    invocation->title.size = invocation->key.size = invocation->code_key.size = 0;
    add_to(invocation, &invocation->key, "", "");
    if (path) {
        add_to(invocation, &invocation->title, "", file_display_name(path));
        add_path_to_key(invocation, &invocation->key, path);
        return;
    }
    char type[SHUFFLE_TYPE_SIZE], text[MAXIMUM((int)SHUFFLE_LANES_SIZE, (int)SHAPE_NAME_SIZE)] = "";
    if (source->mask) {
        shuffle_type_text(source->mask, type);
        shuffle_text(source->mask, text);
    } else {
        type_text(source->shape->type, type);
        shape_name(source->shape, text);
    }
    invocation->out_of_memory |= !buffer_print(&invocation->title, "%s %s", type, text) ||
                                 !buffer_print(&invocation->key, "%s %s", type, text);
}

static void report_failure(Invocation *invocation, const Error *error) {
    invocation->stopped = !invocation->sink->failed(invocation->sink->context, error);
}

static bool begin_group(Invocation *invocation, Group group, Error *error) {
    invocation->groups_begun++;
    group.title = invocation->out_of_memory ? "" : invocation->title.data;
    group.key = invocation->out_of_memory ? "" : invocation->key.data;
    group.code_key = invocation->code_key.size ? invocation->code_key.data : group.key;
    group.has_others = invocation->group.has_others;
    invocation->group = group;
    invocation->sink->begin(invocation->sink->context, &invocation->group);
    return !invocation->out_of_memory || FAIL_OUT_OF_MEMORY(error);
}

// With several groups, each has a directory of obligations, named by its number.
static bool verify_group(Invocation *invocation, const VerifySource *source, const Image *code,
                         VerifyOptions options, Error *error) {
    Buffer directory = {0};
    bool done = true;
    if (options.obligation_directory) {
        done = invocation->group.has_others
                   ? buffer_print(&directory, "%s/%zu", options.obligation_directory,
                                  invocation->groups_begun)
                   : buffer_print(&directory, "%s", options.obligation_directory);
        done = done ? path_make_directories(directory.data, error) : FAIL_OUT_OF_MEMORY(error);
        options.obligation_directory = directory.data;
    }
    invocation->group.code = code;
    done = done && verify_functions(&invocation->verifier, source, code, &options,
                                    invocation->sink->verified, invocation->sink->context, error);
    invocation->group.code = NULL;
    buffer_free(&directory);
    return done;
}

static bool compile(const char *command, const IrModule *module, const char *path, Target expected,
                    Image *code, Error *error) {
    size_t size;
    const char *content = ir_content(module, &size);
    if (compiler_run(command, COMPILER_SECONDS, content, size, "<compiler output>", expected, code,
                     NULL, error))
        return true;
    error_locate(error, "%s", file_display_name(path));
    return false;
}

static bool has_ir_sources(const VerifyFiles *files) {
    return !files->source.mask && !files->source.shape && !files->source.signature;
}

static COptions c_options(const VerifyFiles *files) {
    return (COptions){files->cflags, files->options.proof.isa, files->options.proof.target};
}

static bool read_code(const VerifyFiles *files, const char *path, bool is_reference,
                      Target expected, Image *code, Error *error) {
    const VerifyOptions *options = &files->options;
    if (is_c_file(path))
        return c_file_to_code(path, c_options(files), code, error);
    const char **names = (const char **)calloc(options->function_count + 1, sizeof *names);
    if (!names)
        return FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < options->function_count; i++)
        names[i] = is_reference ? options->functions[i].in_source : options->functions[i].in_code;
    bool done = code_read_functions(path, names, options->function_count, expected, code, error);
    // Under a placement, bare bytes may be a fragment, as a snippet of text always may.
    if (overrides_exist(&options->proof.overrides))
        code->ending = END_RETURNS;
    free((void *)names);
    return done;
}

static bool load_pair(Invocation *invocation, FilePair pair, VerifySource *source, Image *code,
                      Error *error) {
    const VerifyFiles *files = invocation->files;
    Target expected = files->options.proof.target;
    if (!has_ir_sources(files))
        return read_code(files, pair.code, false, expected, code, error);
    if (!pair.source)
        return FAIL(error, ERROR_INPUT,
                    "%s: there is no source for it; name its IR or C first, or give --mask, "
                    "--transpose or --signature",
                    pair.code);
    if (!(source->module = source_file_read(pair.source, c_options(files), error)))
        return false;
    // A triple that is not modelled is reported for each function.
    if (!expected.bits && !target_parse(ir_triple(source->module), &expected, &(Error){0}))
        expected = (Target){0};
    if (files->compiler)
        return compile(files->compiler, source->module, pair.source, expected, code, error);
    if (!pair.code)
        return FAIL(error, ERROR_INPUT,
                    "%s: there is no code for it; name its assembly or object after it, or give "
                    "--compiler",
                    pair.source);
    return read_code(files, pair.code, false, expected, code, error);
}

static bool verify_pair(Invocation *invocation, FilePair pair, Error *error) {
    const VerifyFiles *files = invocation->files;
    if (files->source.signature)
        pair.source = files->operands[0];
    name_source(invocation, pair.source || !has_ir_sources(files) ? pair.source : "(no source)");
    if (pair.code && !invocation->out_of_memory) {
        add_to(invocation, &invocation->title, " and ", file_display_name(pair.code));
        add_to(invocation, &invocation->code_key, invocation->key.data, " and ");
        add_path_to_key(invocation, &invocation->code_key, pair.code);
    }
    if (files->options.proof.isa) {
        char level[ISA_NAME_SIZE];
        isa_name(files->options.proof.isa, level);
        add_to(invocation, &invocation->key, " at ", level);
        if (pair.code)
            add_to(invocation, &invocation->code_key, " at ", level);
    }
    if (files->options.proof.target.bits)
        add_to(invocation, &invocation->key, " for ", target_name(files->options.proof.target));
    VerifySource source = invocation->source;
    Image code = {0};
    bool done = begin_group(invocation,
                            (Group){.source_path = pair.source,
                                    .code_path = pair.code,
                                    .claim = pair.claim,
                                    .has_all_code = pair.was_beside},
                            error) &&
                load_pair(invocation, pair, &source, &code, error) &&
                verify_group(invocation, &source, &code, files->options, error);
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
    return LLVM_TOOL("llc");
}

static bool skip_run(const Invocation *invocation, const char *reason, Error *error) {
    return invocation->sink->skipped(invocation->sink->context, reason, error);
}

// llc runs even if the test has no function, as its crash must be seen.
static bool verify_lowerings(Invocation *invocation, const char *command, const RunLine *line,
                             IrModule *module, Error *error) {
    VerifyOptions options = invocation->files->options;
    options.proof.isa = 0;
    options.proof.target = line->target;
    options.proof.isa_from_source = true;
    ir_compile_with(module, &line->settings);
    size_t size;
    const char *content = ir_content(module, &size);
    Buffer printed = {0};
    Image code = {0};
    char lacking[LIT_REASON_SIZE];
    bool done = compiler_output(command, COMPILER_SECONDS, content, size, &printed, error);
    if (!done && printed.data && llc_lacks_option(printed.data, lacking, sizeof lacking))
        done = skip_run(invocation, lacking, error);
    else if (done && ir_function_count(module) == 0)
        done = skip_run(invocation, "it defines no function", error);
    else if (done && code_read_memory_for("<compiler output>", printed.data, printed.size,
                                          line->target, &code, error))
        done = verify_group(invocation, &(VerifySource){.module = module}, &code, options, error);
    else {
        error_locate(error, "%s:%u", file_display_name(invocation->group.source_path), line->line);
        done = false;
    }
    image_free(&code);
    buffer_free(&printed);
    return done;
}

// The module is read when the first line needs it, as a test for another target may not parse.
static bool follow_run_line(Invocation *invocation, const char *path, const Buffer *text,
                            const RunLine *line, IrModule **module, Error *error) {
    const VerifyFiles *files = invocation->files;
    const char *llc = files->compiler ? files->compiler : default_llc();
    name_source(invocation, path);
    invocation->out_of_memory |= !buffer_print(&invocation->title, ":%u", line->line);
    if (!*line->skipped)
        invocation->out_of_memory |=
            !buffer_print(&invocation->title, ": %s%s", llc, line->options);
    add_to(invocation, &invocation->key, " by llc", line->options);
    Group group = {.source_path = path, .run_line = line->line, .lowerings = line->lowerings};
    if (!begin_group(invocation, group, error))
        return false;
    if (*line->skipped)
        return skip_run(invocation, line->skipped, error);
    if (!*module &&
        !(*module = ir_read_test(file_display_name(path), text->data, text->size, error)))
        return false;
    Buffer command = {0};
    bool done = (buffer_print(&command, "%s%s", llc, line->options) || FAIL_OUT_OF_MEMORY(error)) &&
                verify_lowerings(invocation, command.data, line, *module, error);
    buffer_free(&command);
    return done;
}

static bool verify_test(Invocation *invocation, const char *path, Error *error) {
    Buffer text = {0}, copy = {0};
    RunLines lines = {0};
    IrModule *module = NULL;
    name_source(invocation, path);
    bool done = begin_group(invocation, (Group){.source_path = path, .opens_test = true}, error) &&
                file_read_text(path, FILE_SIZE_LIMIT, &text, error) &&
                ((buffer_append(&copy, text.data, text.size) && lit_read(copy.data, &lines)) ||
                 FAIL_OUT_OF_MEMORY(error)) &&
                (lines.count > 0 || skip_run(invocation, "it has no RUN line", error));
    invocation->groups_begun--;
    for (size_t i = 0; done && i < lines.count && !invocation->stopped; i++) {
        if (follow_run_line(invocation, path, &text, &lines.items[i], &module, error))
            continue;
        if (module)
            report_failure(invocation, error);
        done = module != NULL;
        for (size_t later = i + 1; !done && later < lines.count; later++)
            invocation->group.lowerings += lines.items[later].lowerings;
    }
    ir_free(module);
    lit_free(&lines);
    buffer_free(&copy);
    buffer_free(&text);
    return done;
}

bool verify_files(const VerifyFiles *files, const GroupSink *sink, Error *error) {
    Invocation invocation = {files, sink, .source = files->source};
    bool has_reference = files->source.signature != NULL;
    invocation.source.reference = has_reference ? &invocation.reference : NULL;
    Wanted wanted = files->is_lit || files->compiler ? WANT_SOURCES
                    : has_ir_sources(files)          ? WANT_PAIRS
                                                     : WANT_CODE;
    FilePairs found = {0};
    bool listed =
        (!has_reference || read_code(files, files->operands[0], true, files->options.proof.target,
                                     &invocation.reference, error)) &&
        file_pairs_find(files->operands + has_reference, files->operand_count - has_reference,
                        wanted, &found, error);
    invocation.group.has_others = found.pairs.count > 1 || files->is_lit;
    for (size_t i = 0; listed && i < found.pairs.count && !invocation.stopped; i++) {
        FilePair pair = found.pairs.items[i];
        if (!(files->is_lit ? verify_test(&invocation, pair.source, error)
                            : verify_pair(&invocation, pair, error)))
            report_failure(&invocation, error);
    }
    file_pairs_free(&found);
    verifier_free(&invocation.verifier);
    image_free(&invocation.reference);
    buffer_free(&invocation.title);
    buffer_free(&invocation.key);
    buffer_free(&invocation.code_key);
    return listed;
}
