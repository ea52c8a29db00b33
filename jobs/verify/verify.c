// Verifies each function of a source against a file of code.
#include "jobs/verify/verify.h"

#include "formats/code/code.h"
#include "formats/code/listings/mangled.h"
#include "formats/text/scan.h"
#include "jobs/prove/ir_source.h"
#include "semantics/code/cost.h"
#include "support/file.h"
#include "support/random.h"
#include "support/threads/parallel.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

enum { FILE_NAME_BYTES = 200 };

typedef struct {
    FunctionName name;
    size_t number; // in the module
} VerifyTask;

typedef struct {
    Verifier *verifier;
    const VerifySource *source;
    const Image *code;
    const VerifyOptions *options;
    ARRAY(VerifyTask) tasks;
    pthread_mutex_t lock;
    size_t workers_started;
    VerificationSink *sink;
    void *sink_context;
} VerifyJob;

void verifier_free(Verifier *verifier) {
    for (size_t i = 0; i < verifier->count; i++)
        pipeline_free(verifier->items[i]);
    free(verifier->items);
    *verifier = (Verifier){0};
}

static void *start(void *context, Error *error) {
    VerifyJob *job = context;
    Verifier *verifier = job->verifier;
    pthread_mutex_lock(&job->lock);
    Pipeline *pipeline = job->workers_started < verifier->count
                             ? verifier->items[job->workers_started]
                             : pipeline_new(error);
    if (pipeline && job->workers_started++ == verifier->count)
        verifier->items[verifier->count++] = pipeline;
    pthread_mutex_unlock(&job->lock);
    return pipeline;
}

static ProofSource source_of_task(const VerifyJob *job, const VerifyTask *task) {
    const VerifySource *source = job->source;
    if (source->module)
        return source_of_ir(source->module, task->number);
    if (source->reference)
        return source_of_reference(source->reference, task->name.in_source, source->signature,
                                   job->options->assume_noalias);
    return source->mask ? source_of_shuffle(source->mask, 0) : source_of_shape(source->shape);
}

// Any name gives a file of its own inside the directory.
static bool obligation_path(Buffer *path, const char *directory, const char *function) {
    bool built = buffer_print(path, "%s/", directory);
    size_t limit = path->size + FILE_NAME_BYTES;
    uint64_t overflow = 0;
    for (const char *c = function; *c; c++) {
        if (path->size > limit)
            overflow = scramble(overflow + (unsigned char)*c);
        else if (is_word_character(*c) || (*c == '.' && c != function))
            built &= buffer_append(path, c, 1);
        else
            built &= buffer_print(path, "%%%02X", (unsigned char)*c);
    }
    return built && (!overflow || buffer_print(path, "-%" PRIx64, overflow)) &&
           buffer_print(path, ".smt2");
}

static bool prove(const VerifyJob *job, Pipeline *pipeline, const VerifyTask *task, Proof *proof,
                  Error *error) {
    const char *directory = job->options->obligation_directory;
    ProofSource source = source_of_task(job, task);
    ProofOptions options = job->options->proof;
    options.native = job->options->native;
    char *text = NULL;
    size_t size = 0;
    if (directory && !(options.obligation = open_memstream(&text, &size)))
        return FAIL_OUT_OF_MEMORY(error);
    bool done =
        pipeline_prove(pipeline, &source, job->code, task->name.in_code, &options, proof, error);
    if (!directory)
        return done;
    Buffer path = {0};
    bool failed = ferror(options.obligation);
    if (fclose(options.obligation) != 0 || failed ||
        !obligation_path(&path, directory, task->name.in_source))
        done = FAIL_OUT_OF_MEMORY(error);
    done = done && (size == 0 || file_write(path.data, text, size, error));
    buffer_free(&path);
    free(text);
    return done;
}

static int cost_of(const VerifyJob *job, const Spec *spec, const char *function) {
    CostRules rules = cost_rules(spec, job->options->proof.isa);
    CodeCost cost;
    Error ignored;
    return code_cost(job->code, image_symbol(job->code, function), rules, &cost, &ignored)
               ? (int)cost.ops
               : -1;
}

static void work(void *context, void *worker, size_t index, void *slot) {
    const VerifyJob *job = context;
    const VerifyTask *task = &job->tasks.items[index];
    Verification *result = slot;
    result->name = task->name;
    result->index = index;
    result->count = job->tasks.count;
    result->cost = -1;
    if (job->source->module)
        result->source_line = ir_function_line(job->source->module, task->number);
    Error error;
    if (!prove(job, worker, task, &result->proof, &error))
        result->error = error;
    else if (job->options->costs && result->proof.verdict == VERDICT_PROVED)
        result->cost = cost_of(job, pipeline_spec(worker), task->name.in_code);
}

static bool deliver(void *context, size_t index, void *slot, Error *error) {
    (void)index;
    const VerifyJob *job = context;
    const Verification *result = slot;
    if (result->error.kind == ERROR_NONE)
        return job->sink(job->sink_context, result, error);
    *error = result->error;
    return false;
}

static void release(void *slot) {
    proof_free(&((Verification *)slot)->proof);
}

// A listing may have the function under its demangled name, and C under its plain one. Overloads
// would share both.
static const char *name_in_code(const VerifyJob *job, const char *name) {
    IrModule *module = job->source->module;
    const Symbol *label =
        module && !image_symbol(job->code, name) ? mangled_counterpart(job->code, name) : NULL;
    size_t sharing = 0;
    for (size_t i = 0; label && i < ir_function_count(module); i++)
        sharing += mangled_share_name(name, ir_function_name(module, i));
    return sharing == 1 ? label->name : name;
}

static const char *symbol_called(const Image *code, const char *name) {
    const Symbol *symbol = image_symbol(code, name) ? NULL : mangled_counterpart(code, name);
    return symbol ? symbol->name : name;
}

static bool add_if_wanted(VerifyJob *job, const char *name, size_t number, Error *error) {
    const VerifyOptions *options = job->options;
    FunctionName same = {name, name_in_code(job, name)};
    bool added = options->function_count > 0 || ARRAY_PUSH(&job->tasks, (VerifyTask){same, number});
    for (size_t i = 0; i < options->function_count; i++) {
        FunctionName wanted = options->functions[i];
        if (!mangled_is_called(name, wanted.in_source))
            continue;
        FunctionName pair = same;
        if (strcmp(wanted.in_code, wanted.in_source) != 0)
            pair.in_code = symbol_called(job->code, wanted.in_code);
        added &= ARRAY_PUSH(&job->tasks, (VerifyTask){pair, number});
    }
    return added || FAIL_OUT_OF_MEMORY(error);
}

static int compare_numbers(const void *a, const void *b) {
    const VerifyTask *left = a, *right = b;
    if (left->number != right->number)
        return left->number > right->number ? 1 : -1;
    return strcmp(left->name.in_code, right->name.in_code);
}

static bool list_reference_functions(VerifyJob *job, Error *error) {
    const Image *reference = job->source->reference;
    Error ignored;
    const Symbol *only = code_function(reference, NULL, &ignored);
    const Symbol *counterpart = code_function(job->code, NULL, &ignored);
    if (only && counterpart && job->options->function_count == 0)
        return ARRAY_PUSH(&job->tasks, (VerifyTask){{only->name, counterpart->name}, 0}) ||
               FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < reference->symbols.count; i++) {
        const Symbol *symbol = &reference->symbols.items[i];
        if (symbol->is_function && !add_if_wanted(job, symbol->name, symbol->address, error))
            return false;
    }
    if (job->tasks.count > 0)
        qsort(job->tasks.items, job->tasks.count, sizeof(VerifyTask), compare_numbers);
    return job->tasks.count > 0 || job->options->function_count > 0 ||
           code_function(reference, NULL, error);
}

static bool list_functions(VerifyJob *job, Error *error) {
    const VerifyOptions *options = job->options;
    IrModule *module = job->source->module;
    size_t in_code = 0;
    for (size_t i = 0; i < job->code->symbols.count; i++)
        in_code += job->code->symbols.items[i].is_function;
    if (in_code == 0 && !(module && image_symbol(job->code, ir_function_name(module, 0))) &&
        options->function_count == 0)
        return code_function(job->code, NULL, error);
    if (job->source->reference)
        return list_reference_functions(job, error);
    for (size_t i = 0; module && i < ir_function_count(module); i++)
        if (!add_if_wanted(job, ir_function_name(module, i), i, error))
            return false;
    for (size_t i = 0; !module && i < MAXIMUM(options->function_count, 1); i++) {
        const char *wanted = options->function_count ? options->functions[i].in_code : NULL;
        const Symbol *symbol =
            code_function(job->code, wanted ? symbol_called(job->code, wanted) : NULL, error);
        if (!symbol)
            return false;
        FunctionName name = {wanted ? options->functions[i].in_source : symbol->name, symbol->name};
        if (!ARRAY_PUSH(&job->tasks, (VerifyTask){name, 0}))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

bool verify_functions(Verifier *verifier, const VerifySource *source, const Image *code,
                      const VerifyOptions *options, VerificationSink *sink, void *context,
                      Error *error) {
    VerifyJob job = {verifier,
                     source,
                     code,
                     options,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .sink = sink,
                     .sink_context = context};
    if (source->module && options->assume_noalias)
        ir_assume_noalias(source->module);
    bool done =
        (ARRAY_RESERVE(verifier, MAXIMUM(options->threads, 1)) || FAIL_OUT_OF_MEMORY(error)) &&
        list_functions(&job, error) &&
        parallel_run(&(Parallel){.context = &job,
                                 .count = job.tasks.count,
                                 .result_size = sizeof(Verification),
                                 .threads = options->threads,
                                 .start = start,
                                 .work = work,
                                 .deliver = deliver,
                                 .release = release},
                     error);
    free(job.tasks.items);
    return done;
}
