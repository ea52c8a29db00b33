// Runs a shard in batches on several threads, and records their outcomes in order.
#include "jobs/sweep/sweep.h"

#include "jobs/sweep/failure.h"
#include "support/threads/parallel.h"

// A batch takes llc about ten times as long as starting does. Cases are drawn a round at a time.
enum { BATCH_LANES = 8192, MAX_BATCH = 1000, ROUND_BATCHES = 16 };

typedef struct {
    const Sweep *sweep;
    SweepReport *report;
    Judge reducer;
    size_t batch;
    SweepCase *cases; // of this round
    size_t case_count;
} SweepProgress;

typedef struct {
    Judgement *judgements;
    size_t count;
    uint64_t unpinned;
    Error failure;
} SweepBatch;

static Judge judge_of(const Sweep *sweep, Pipeline *pipeline) {
    return (Judge){sweep->compiler, sweep->compiler_seconds, sweep->plan.style, sweep->options,
                   .pipeline = pipeline};
}

static void *start_worker(void *context, Error *error) {
    (void)context;
    return pipeline_new(error);
}

static void stop_worker(void *worker) {
    pipeline_free(worker);
}

static void judge_batch(void *context, void *worker, size_t index, void *result) {
    const SweepProgress *progress = context;
    Judge judge = judge_of(progress->sweep, worker);
    SweepBatch *batch = result;
    size_t first = index * progress->batch;
    batch->count = MINIMUM(progress->batch, progress->case_count - first);
    batch->judgements = calloc(batch->count, sizeof *batch->judgements);
    Error error;
    if (!(batch->judgements || FAIL_OUT_OF_MEMORY(&error)) ||
        !judge_cases(&judge, progress->cases + first, batch->count, batch->judgements, NULL,
                     &error))
        batch->failure = error;
    batch->unpinned = judge.unpinned;
}

static void release_batch(void *result) {
    SweepBatch *batch = result;
    for (size_t i = 0; batch->judgements && i < batch->count; i++)
        judgement_free(&batch->judgements[i]);
    free(batch->judgements);
}

static bool record_case(SweepProgress *progress, const SweepCase *sweep_case,
                        const Judgement *judgement, Error *error) {
    const Sweep *sweep = progress->sweep;
    SweepReport *report = progress->report;
    FailureEntry entry = {0};
    if (judgement->outcome != OUTCOME_PROVED &&
        !failure_record(sweep, &progress->reducer, report, sweep_case, judgement, &entry, error))
        return false;
    report->counts[judgement->outcome]++;
    return sweep->on_case(sweep->context, sweep_case, judgement, entry, error);
}

static bool record_batch(void *context, size_t index, void *result, Error *error) {
    SweepProgress *progress = context;
    const Sweep *sweep = progress->sweep;
    const SweepBatch *batch = result;
    if (batch->failure.kind != ERROR_NONE) {
        *error = batch->failure;
        return false;
    }
    for (size_t i = 0; i < batch->count; i++)
        if (!record_case(progress, &progress->cases[index * progress->batch + i],
                         &batch->judgements[i], error))
            return false;
    progress->report->unpinned += batch->unpinned;
    return sweep->on_batch(sweep->context, progress->report, error) &&
           (!sweep->report_path || sweep_report_write(progress->report, sweep->report_path, error));
}

// A command that cannot compile anything is the user's mistake, not ten thousand crashes. There
// are two probes, as any one mask may be where a compiler crashes.
static bool check_compiler(SweepProgress *progress, Error *error) {
    SweepCase identity;
    case_of_rank(&identity, progress->sweep->plan.type, true, 0);
    for (unsigned lane = 0; lane < identity.stage[0].type.lanes; lane++)
        identity.stage[0].lane[lane] = (int16_t)lane;
    SweepCase undefined = identity;
    for (unsigned lane = 0; lane < identity.stage[0].type.lanes; lane++)
        undefined.stage[0].lane[lane] = MASK_ANY;
    bool is_c = progress->sweep->plan.style.language == LANGUAGE_C;
    const SweepCase *probes[] = {&identity, &undefined};
    for (size_t i = 0; i < LENGTH(probes); i++) {
        Judgement judgement = {0};
        bool ok = judge_cases(&progress->reducer, probes[i], 1, &judgement, NULL, error);
        bool compiled = judgement.outcome != OUTCOME_CRASHED && judgement.outcome != OUTCOME_HUNG;
        if (ok && !compiled)
            error_set(error, ERROR_INPUT,
                      "--compiler fails on the simplest functions: %s. It must read %s on "
                      "stdin and print assembly%s",
                      judgement_reason(&judgement), is_c ? "C" : "LLVM IR",
                      is_c ? ", as `gcc -O2 -S -xc - -o -` does" : "");
        judgement_free(&judgement);
        if (!ok || compiled)
            return ok;
    }
    return false;
}

static bool run_rounds(SweepProgress *progress, CaseStream *stream, Error *error) {
    const Sweep *sweep = progress->sweep;
    size_t capacity = progress->batch * ROUND_BATCHES * MAXIMUM(sweep->threads, 1);
    capacity = MINIMUM(capacity, plan_shard_total(&sweep->plan));
    progress->cases = calloc(capacity + 1, sizeof *progress->cases);
    bool is_arithmetic = sweep->plan.arithmetic;
    CaseExpression *expressions = is_arithmetic ? calloc(capacity + 1, sizeof *expressions) : NULL;
    bool ok = (progress->cases && (expressions || !is_arithmetic)) || FAIL_OUT_OF_MEMORY(error);
    while (ok) {
        size_t count = 0;
        while (count < capacity && stream_next(stream, &progress->cases[count],
                                               expressions ? &expressions[count] : NULL))
            count++;
        if (count == 0)
            break;
        progress->case_count = count;
        Parallel batches = {progress,           (count + progress->batch - 1) / progress->batch,
                            sizeof(SweepBatch), sweep->threads,
                            start_worker,       stop_worker,
                            judge_batch,        record_batch,
                            release_batch};
        ok = parallel_run(&batches, error);
    }
    free(expressions);
    free(progress->cases);
    return ok;
}

// Arithmetic and C take a compiler several times as long as a mask in IR does.
static size_t default_batch(const SweepPlan *plan) {
    size_t batch = MINIMUM(MAX_BATCH, BATCH_LANES / plan->type.lanes);
    return batch / (plan->arithmetic ? 4 : 1) / (plan->style.language == LANGUAGE_C ? 4 : 1);
}

bool sweep_run(const Sweep *sweep, SweepReport *report, Error *error) {
    SweepProgress progress = {sweep, report, judge_of(sweep, NULL), .batch = sweep->batch};
    if (progress.batch == 0)
        progress.batch = default_batch(&sweep->plan);
    const char *path = sweep->report_path;
    CaseStream stream = {0};
    bool ok =
        sweep_report_init(report, &sweep->plan, &progress.reducer, error) &&
        (!path || sweep_report_resume(report, path, error)) &&
        stream_open(&stream, &sweep->plan, sweep_report_done(report), error) &&
        (progress.reducer.pipeline = pipeline_new(error)) && check_compiler(&progress, error) &&
        (!path || sweep_report_write(report, path, error)) && run_rounds(&progress, &stream, error);
    pipeline_free(progress.reducer.pipeline);
    stream_free(&stream);
    return ok;
}
