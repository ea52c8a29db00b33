// Runs the compiler on a batch of cases, and the prover on each.
#include "jobs/sweep/judge.h"

#include "formats/code.h"
#include "formats/ir.h"
#include "support/file.h"
#include "support/process.h"

#include <string.h>

// A hang costs a whole time limit at each level of splitting, so there are few levels.
enum { PARTS = 8, QUOTED_LENGTH = 300 };

const char *outcome_name(Outcome outcome) {
    static const char *const names[OUTCOME_COUNT] = {"proved",  "refuted", "unsupported",
                                                     "timeout", "crashed", "hung"};
    return names[outcome];
}

static Outcome outcome_of(Verdict verdict) {
    static const Outcome outcomes[VERDICT_COUNT] = {[VERDICT_PROVED] = OUTCOME_PROVED,
                                                    [VERDICT_REFUTED] = OUTCOME_REFUTED,
                                                    [VERDICT_UNSUPPORTED] = OUTCOME_UNSUPPORTED,
                                                    [VERDICT_TIMEOUT] = OUTCOME_TIMEOUT};
    return outcomes[verdict];
}

// Fails with ERROR_SYSTEM only if the fault is not the compiler's.
static bool compile(const Judge *judge, const Buffer *source, Image *image, Buffer *printed,
                    Error *error) {
    Command command = {(const char *[]){"/bin/sh", "-c", judge->compiler, NULL},
                       .input = source->data, .input_size = source->size,
                       .seconds = judge->options.seconds, .output_bytes = FILE_SIZE_LIMIT};
    ProcessResult result;
    if (!process_run(&command, &result, error)) {
        if (error->kind == ERROR_TIMEOUT)
            error_set(error, ERROR_TIMEOUT, "the compiler was still running after %g s",
                      command.seconds);
        return false;
    }
    const char *said = result.errors.size ? result.errors.data : "";
    // The status of a pipeline is its last command's, so a crash may show only as no output.
    bool crashed = result.status != 0 || result.output.size == 0;
    bool ok =
        crashed
            ? FAIL(error, ERROR_INPUT, "the compiler ended with status %d%s%s%.*s", result.status,
                   result.status ? "" : " and no output", *said ? ": " : "",
                   (int)MINIMUM(strcspn(said, "\n"), QUOTED_LENGTH), said)
            : code_read_memory("<compiler>", result.output.data, result.output.size, image, error);
    const Buffer *kept = crashed ? &result.errors : &result.output;
    if (printed && kept->size > 0 && !buffer_append(printed, kept->data, kept->size)) {
        image_free(image);
        ok = FAIL_OUT_OF_MEMORY(error);
    }
    process_result_free(&result);
    return ok;
}

static bool has_every_function(const Image *image, const SweepCase *cases, size_t count,
                               Error *error) {
    for (size_t i = 0; i < count; i++) {
        char name[CASE_NAME_SIZE];
        case_name(&cases[i], name);
        if (!image_symbol(image, name))
            return FAIL(error, ERROR_INPUT, "the compiler's output lacks the function %s", name);
    }
    return true;
}

static bool prove_all(Judge *judge, const Buffer *source, const Image *image, Judgement *judgements,
                      Error *error) {
    IrModule *module = ir_read_generated("<sweep>", source->data, error);
    bool ok = module != NULL;
    for (size_t i = 0; ok && i < ir_function_count(module); i++) {
        Spec spec;
        ok = ir_translate(module, i, prover_fresh_terms(judge->prover), &spec, error);
        if (ok) {
            prover_prove(judge->prover, &spec, image, ir_function_name(module, i), &judge->options,
                         &judgements[i].proof);
            judgements[i].outcome = outcome_of(judgements[i].proof.verdict);
        }
        spec_free(&spec);
    }
    ir_free(module);
    return ok;
}

static void blame(Judgement *judgement, const Error *fault) {
    bool hung = fault->kind == ERROR_TIMEOUT;
    judgement->outcome = hung ? OUTCOME_HUNG : OUTCOME_CRASHED;
    judgement->proof.verdict = hung ? VERDICT_TIMEOUT : VERDICT_UNSUPPORTED;
    snprintf(judgement->proof.reason, sizeof judgement->proof.reason, "%s", fault->message);
}

// NOLINTNEXTLINE(misc-no-recursion): each level splits the batch
bool judge_cases(Judge *judge, const SweepCase *cases, size_t count, Judgement *judgements,
                 Buffer *printed, Error *error) {
    Buffer source = {0};
    Image image = {0};
    Error fault;
    bool compiled = (cases_print_ir(cases, count, &source) || FAIL_OUT_OF_MEMORY(&fault)) &&
                    compile(judge, &source, &image, printed, &fault) &&
                    has_every_function(&image, cases, count, &fault);
    bool ok = compiled && prove_all(judge, &source, &image, judgements, error);
    image_free(&image);
    buffer_free(&source);
    if (compiled)
        return ok;
    if (fault.kind == ERROR_SYSTEM) {
        *error = fault;
        return false;
    }
    if (count == 1) {
        blame(judgements, &fault);
        return true;
    }

    uint64_t unpinned = judge->unpinned;
    size_t part = (count + PARTS - 1) / PARTS;
    for (size_t first = 0; first < count; first += part)
        if (!judge_cases(judge, cases + first, MINIMUM(part, count - first), judgements + first,
                         NULL, error))
            return false;
    // A batch may run out of time merely by being large.
    bool explained = fault.kind == ERROR_TIMEOUT || judge->unpinned > unpinned;
    for (size_t i = 0; i < count; i++)
        explained |= judgements[i].outcome == OUTCOME_CRASHED;
    judge->unpinned += !explained;
    return true;
}
