// Spreads a module's functions over threads, each with its own prover and searches.
#include "jobs/audit/audit_module.h"

#include "jobs/prove/ir_source.h"
#include "support/threads/parallel.h"

#include <string.h>

typedef struct {
    IrModule *module;
    const Image *code;
    const AuditOptions *options;
    ARRAY(size_t) functions;
    FindingSink *sink;
    void *sink_context;
    uint64_t facts_used;
} AuditJob;

typedef struct {
    Pipeline *pipeline;
    Auditor *auditor;
} AuditWorker;

static void stop(void *state) {
    AuditWorker *worker = state;
    pipeline_free(worker->pipeline);
    auditor_free(worker->auditor);
    free(worker);
}

static void *start(void *context, Error *error) {
    const AuditJob *job = context;
    AuditWorker *worker = calloc(1, sizeof *worker);
    if (worker)
        worker->auditor = auditor_new(&job->options->effort, job->options->cpu);
    if (!worker || !worker->auditor)
        (void)FAIL_OUT_OF_MEMORY(error);
    else if ((worker->pipeline = pipeline_new(error)))
        return worker;
    if (worker)
        stop(worker);
    return NULL;
}

static void work(void *context, void *state, size_t index, void *result) {
    const AuditJob *job = context;
    AuditWorker *worker = state;
    Finding *finding = result;
    *finding = (Finding){job->functions.items[index], index, .count = job->functions.count};
    const char *name = ir_function_name(job->module, finding->function);
    const ProofOptions *options = &job->options->proof;
    ProofSource source = source_of_ir(job->module, finding->function);
    Error error;
    if (!pipeline_prove(worker->pipeline, &source, job->code, name, options, &finding->proof,
                        &error)) {
        finding->error = error;
    } else if (pipeline_spec(worker->pipeline) && !pipeline_was_split(worker->pipeline) &&
               !audit_function(worker->auditor, worker->pipeline, job->code, name, options,
                               finding->proof.verdict == VERDICT_REFUTED, &finding->audit,
                               &error)) {
        finding->error = error;
        error_locate(&finding->error, "%s", name);
    } else if (finding->audit.note.kind == ERROR_SYSTEM) {
        finding->error = finding->audit.note;
    } else if (pipeline_was_split(worker->pipeline)) {
        error_set(&finding->audit.note, ERROR_UNSUPPORTED,
                  "what it does depends on a parameter; fix that with --assume");
    }
}

static bool deliver(void *context, size_t index, void *result, Error *error) {
    (void)index;
    AuditJob *job = context;
    const Finding *finding = result;
    if (proof_failed(&finding->proof)) {
        *error = finding->error;
        return false;
    }
    job->facts_used |= finding->proof.facts_used;
    return job->sink(job->sink_context, result, error);
}

static void release(void *result) {
    Finding *finding = result;
    proof_free(&finding->proof);
    audit_free(&finding->audit);
}

static bool choose_functions(AuditJob *job, Error *error) {
    const AuditOptions *options = job->options;
    size_t count = ir_function_count(job->module);
    for (size_t k = 0; k < options->function_count; k++) {
        size_t i = 0;
        while (i < count && strcmp(ir_function_name(job->module, i), options->functions[k]) != 0)
            i++;
        if (i == count)
            return FAIL(error, ERROR_INPUT, "--function: the source does not define '%s'",
                        options->functions[k]);
    }
    for (size_t i = 0; i < count; i++) {
        bool wanted = options->function_count == 0;
        for (size_t k = 0; k < options->function_count; k++)
            wanted |= strcmp(ir_function_name(job->module, i), options->functions[k]) == 0;
        if (wanted && !ARRAY_PUSH(&job->functions, i))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

bool audit_module(IrModule *module, const Image *code, const AuditOptions *options,
                  FindingSink *sink, void *context, Error *error) {
    AuditJob job = {module, code, options, .sink = sink, .sink_context = context};
    bool ok = choose_functions(&job, error);
    Parallel tasks = {
        .context = &job,
        .count = job.functions.count,
        .result_size = sizeof(Finding),
        .threads = options->threads,
        .start = start,
        .stop = stop,
        .work = work,
        .deliver = deliver,
        .release = release,
    };
    ok = ok && parallel_run(&tasks, error) &&
         facts_all_named(&options->proof.facts, job.facts_used, error);
    free(job.functions.items);
    return ok;
}
