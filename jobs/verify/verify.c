// Verifies each function of a source against a file of code.
#include "jobs/verify/verify.h"

#include "formats/code/code.h"
#include "formats/text/scan.h"
#include "formats/text/signature.h"
#include "semantics/code/cost.h"
#include "support/file.h"
#include "support/parallel.h"
#include "support/random.h"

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
        prover_free(verifier->items[i]);
    free(verifier->items);
    *verifier = (Verifier){0};
}

static void *start(void *context, Error *error) {
    VerifyJob *job = context;
    Verifier *verifier = job->verifier;
    pthread_mutex_lock(&job->lock);
    Prover *prover = job->workers_started < verifier->count ? verifier->items[job->workers_started]
                                                            : prover_new(error);
    if (prover && job->workers_started++ == verifier->count)
        verifier->items[verifier->count++] = prover;
    pthread_mutex_unlock(&job->lock);
    return prover;
}

static bool spec_of_reference(const VerifyJob *job, Prover *prover, const char *function,
                              Spec *spec, Error *error) {
    spec->buffers_disjoint = job->options->assume_noalias;
    return signature_parse(job->source->signature, spec, error) &&
           prover_read_code(prover, spec, job->source->reference, function, &job->options->proof,
                            error);
}

static bool build_spec(const VerifyJob *job, Prover *prover, const VerifyTask *task, Spec *spec,
                       Error *error) {
    const VerifySource *source = job->source;
    Terms *terms = prover_fresh_terms(prover);
    terms_set_folding(terms, !job->options->obligation_directory);
    if (source->module)
        return ir_translate(source->module, task->number, terms, spec, error);
    spec_init(spec, terms);
    if (source->mask)
        spec_of_mask(spec, source->mask, 0);
    else if (source->shape)
        spec_of_shape(spec, source->shape);
    return !source->reference || spec_of_reference(job, prover, task->name.in_source, spec, error);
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

static void prove_and_record(const VerifyJob *job, Prover *prover, const Spec *spec,
                             ProofOptions options, Verification *result) {
    char *text = NULL;
    size_t size = 0;
    Buffer path = {0};
    if ((options.obligation = open_memstream(&text, &size)))
        prover_prove(prover, spec, job->code, result->name.in_code, &options, &result->proof);
    bool failed = !options.obligation || ferror(options.obligation);
    if ((options.obligation && fclose(options.obligation) != 0) || failed ||
        !obligation_path(&path, job->options->obligation_directory, result->name.in_source))
        error_set(&result->error, ERROR_SYSTEM, "out of memory");
    else if (size > 0)
        file_write(path.data, text, size, &result->error);
    buffer_free(&path);
    free(text);
}

static int cost_of(const VerifyJob *job, const Spec *spec, const char *function) {
    CostRules rules = {.vector_bytes = 16, .is_network = job->source->shape != NULL};
    for (size_t i = 0; i < spec->results.count; i++)
        rules.vector_bytes = MAXIMUM(rules.vector_bytes, value_bytes(spec->results.items[i].type));
    if (job->options->proof.isa)
        rules.vector_bytes = MINIMUM(rules.vector_bytes, isa_vector_bytes(job->options->proof.isa));
    const Symbol *symbol = image_symbol(job->code, function);
    CodeCost cost;
    Error ignored;
    return symbol && code_cost(job->code, symbol, rules, &cost, &ignored) ? (int)cost.ops : -1;
}

static void prove(const VerifyJob *job, Prover *prover, const Spec *spec, Verification *result) {
    const char *function = result->name.in_code;
    ProofOptions options = job->options->proof;
    options.test_inputs = job->options->native ? NATIVE_TEST_INPUTS : 0;
    if (options.isa && job->options->attributes_widen_isa)
        options.isa |= spec->features;
    if (job->options->obligation_directory)
        prove_and_record(job, prover, spec, options, result);
    else
        prover_prove(prover, spec, job->code, function, &options, &result->proof);
    replay_counterexample(job->code, function, &result->proof);
    if (job->options->native)
        replay_natively(job->code, function, &result->proof, &result->native);
    if (job->options->costs && result->proof.verdict == VERDICT_PROVED)
        result->cost = cost_of(job, spec, function);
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
    Spec spec;
    Error error;
    if (build_spec(job, worker, task, &spec, &error))
        prove(job, worker, &spec, result);
    else
        proof_give_up(&result->proof, &error);
    spec_free(&spec);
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

static bool add_if_wanted(VerifyJob *job, const char *name, size_t number, Error *error) {
    const VerifyOptions *options = job->options;
    bool added =
        options->function_count > 0 || ARRAY_PUSH(&job->tasks, (VerifyTask){{name, name}, number});
    for (size_t i = 0; i < options->function_count; i++)
        if (strcmp(options->functions[i].in_source, name) == 0)
            added &= ARRAY_PUSH(&job->tasks, (VerifyTask){options->functions[i], number});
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
        const Symbol *symbol = code_function(job->code, wanted, error);
        if (!symbol)
            return false;
        FunctionName name =
            wanted ? options->functions[i] : (FunctionName){symbol->name, symbol->name};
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
