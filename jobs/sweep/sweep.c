// Runs a shard in batches on several threads, and records their outcomes in order.
#include "jobs/sweep/sweep.h"

#include "formats/text/escape.h"
#include "formats/text/mask/mask_text.h"
#include "support/file.h"
#include "support/threads/parallel.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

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

static bool write_beside(const char *stem, const char *extension, const Buffer *content,
                         Error *error) {
    Buffer path = {0};
    bool ok = (buffer_print(&path, "%s%s", stem, extension) || FAIL_OUT_OF_MEMORY(error)) &&
              file_write(path.data, content->size ? content->data : "", content->size, error);
    buffer_free(&path);
    return ok;
}

// The files are named by their content, so that shards may share a directory.
static bool name_files(const Sweep *sweep, const SweepCase *reduced, Buffer *stem, Error *error) {
    char type[TYPE_TEXT_SIZE], isa[ISA_NAME_SIZE];
    type_text(sweep->plan.type, type);
    isa_name(sweep->options.isa, isa);
    if (mkdir(sweep->failures_path, 0777) != 0 && errno != EEXIST)
        return FAIL(error, ERROR_SYSTEM,
                    "%s: cannot make this directory: %m; choose one with --save",
                    sweep->failures_path);
    return buffer_print(stem, "%s/%s-%.60s-%08" PRIx64, sweep->failures_path, type, isa,
                        case_hash(reduced) >> 32) ||
           FAIL_OUT_OF_MEMORY(error);
}

// Compiles the reduced case alone, and saves it with what the compiler printed.
static bool save_failure(SweepProgress *progress, const SweepCase *original, SweepOutcome outcome,
                         Error *error) {
    SweepCase reduced = *original;
    Judgement alone = {0};
    Buffer stem = {0}, source = {0}, printed = {0}, before = {0}, after = {0};
    bool ok = reduce_case(&progress->reducer, &reduced, outcome, error);
    reduced.number = 0;
    ok = ok && judge_cases(&progress->reducer, &reduced, 1, &alone, &printed, error) &&
         name_files(progress->sweep, &reduced, &stem, error);
    ok = ok && ((case_describe(original, &before) && case_describe(&reduced, &after) &&
                 buffer_print(&source, "; %s: %s\n", outcome_name(alone.outcome), after.data) &&
                 cases_print_ir(&reduced, 1, &source)) ||
                FAIL_OUT_OF_MEMORY(error));
    ok = ok && write_beside(stem.data, ".ll", &source, error) &&
         (alone.outcome == OUTCOME_HUNG ||
          write_beside(stem.data, alone.outcome == OUTCOME_CRASHED ? ".log" : ".s", &printed,
                       error));
    const char *reason = alone.outcome == outcome ? judgement_reason(&alone)
                                                  : "this does not recur when compiled alone";
    ok = ok && ((buffer_print(&stem, ".ll") &&
                 json_array_append_new(
                     progress->report->failures,
                     json_pack("{ss ss ss so so}", "outcome", outcome_name(outcome), "case",
                               before.data, "reduced", after.data, "reason", escape_json(reason),
                               "file", escape_json(stem.data))) == 0) ||
                FAIL_OUT_OF_MEMORY(error));
    judgement_free(&alone);
    Buffer *buffers[] = {&stem, &source, &printed, &before, &after};
    for (size_t i = 0; i < LENGTH(buffers); i++)
        buffer_free(buffers[i]);
    return ok;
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
    Judge judge = {progress->sweep->compiler, progress->sweep->options, worker, 0};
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
    bool is_saved = report->counts[judgement->outcome]++ < sweep->reduce_limit &&
                    judgement->outcome != OUTCOME_PROVED;
    if (is_saved && !save_failure(progress, sweep_case, judgement->outcome, error))
        return false;
    const json_t *saved =
        is_saved ? json_array_get(report->failures, json_array_size(report->failures) - 1) : NULL;
    return sweep->on_case(sweep->context, sweep_case, judgement, saved, error);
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
    case_of_rank(&identity, progress->sweep->plan.type, 0);
    for (unsigned lane = 0; lane < identity.stage[0].type.lanes; lane++)
        identity.stage[0].lane[lane] = (int16_t)lane;
    SweepCase undefined = identity;
    for (unsigned lane = 0; lane < identity.stage[0].type.lanes; lane++)
        undefined.stage[0].lane[lane] = MASK_ANY;
    const SweepCase *probes[] = {&identity, &undefined};
    for (size_t i = 0; i < LENGTH(probes); i++) {
        Judgement judgement = {0};
        bool ok = judge_cases(&progress->reducer, probes[i], 1, &judgement, NULL, error);
        bool compiled = judgement.outcome != OUTCOME_CRASHED && judgement.outcome != OUTCOME_HUNG;
        if (ok && !compiled)
            error_set(error, ERROR_INPUT,
                      "--compiler fails on the simplest functions: %s. It must read LLVM IR on "
                      "stdin and print assembly",
                      judgement_reason(&judgement));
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
    bool ok = progress->cases || FAIL_OUT_OF_MEMORY(error);
    while (ok) {
        size_t count = 0;
        while (count < capacity && stream_next(stream, &progress->cases[count]))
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
    free(progress->cases);
    return ok;
}

bool sweep_run(const Sweep *sweep, SweepReport *report, Error *error) {
    SweepProgress progress = {
        sweep, report, {sweep->compiler, sweep->options, NULL, 0}, .batch = sweep->batch};
    if (progress.batch == 0)
        progress.batch = MINIMUM(MAX_BATCH, BATCH_LANES / sweep->plan.type.lanes);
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
