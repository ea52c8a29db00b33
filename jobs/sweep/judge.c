// Runs the compiler on a batch of cases, and the prover on each.
#include "jobs/sweep/judge.h"

#include "formats/report/proof_report.h"
#include "jobs/compiler.h"
#include "jobs/prove/ir_source.h"

#include <string.h>

// A hang costs a whole time limit at each level of splitting, so there are few levels.
enum { PARTS = 8 };

const char *outcome_name(SweepOutcome outcome) {
    static const char *const names[OUTCOME_COUNT] = {"proved",  "refuted", "unsupported",
                                                     "timeout", "crashed", "hung"};
    return names[outcome];
}

const char *judgement_reason(const Judgement *judgement) {
    const char *reason = json_string_value(json_object_get(judgement->record, "reason"));
    return reason ? reason : "";
}

void judgement_free(Judgement *judgement) {
    json_decref(judgement->record);
    json_decref(judgement->symptom);
    json_decref(judgement->instructions);
    *judgement = (Judgement){0};
}

static SweepOutcome outcome_of(Verdict verdict) {
    static const SweepOutcome outcomes[VERDICT_COUNT] = {[VERDICT_PROVED] = OUTCOME_PROVED,
                                                         [VERDICT_REFUTED] = OUTCOME_REFUTED,
                                                         [VERDICT_UNSUPPORTED] =
                                                             OUTCOME_UNSUPPORTED,
                                                         [VERDICT_TIMEOUT] = OUTCOME_TIMEOUT};
    return outcomes[verdict];
}

// A reason is one line. Of those that the compiler printed, it keeps the first that tells of an
// error, or else the first.
static void keep_one_line(char *message) {
    char *end = strchr(message, '\n');
    if (!end)
        return;
    char *line = strcasestr(end, "error");
    line = line ? (char *)memrchr(end, '\n', line - end) + 1 : end + 1;
    line[strcspn(line, "\n")] = '\0';
    *end = ' ';
    memmove(end + 1, line, strlen(line) + 1);
}

// Fails with ERROR_SYSTEM only if the fault is not the compiler's.
static bool compile(const Judge *judge, const Buffer *source, Image *image, Buffer *printed,
                    Error *error) {
    if (compiler_run(judge->compiler, judge->compiler_seconds, source->data, source->size,
                     "<compiler output>", judge->options.target, image, printed, error))
        return true;
    if (error->kind == ERROR_TIMEOUT)
        error_set(error, ERROR_TIMEOUT, "the compiler was still running after %g s",
                  judge->compiler_seconds);
    keep_one_line(error->message);
    return false;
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

static bool fill(Judgement *judgement, const char *name, const Proof *proof, const Image *image) {
    judgement->outcome = outcome_of(proof->verdict);
    judgement->record = proof_json(name, proof, image);
    return judgement->record &&
           (proof->native.outcome == NATIVE_NOT_ASKED ||
            json_object_set_new(judgement->record, "native", native_json(&proof->native)) == 0) &&
           (proof->verdict == VERDICT_PROVED || (judgement->symptom = symptom_of(proof))) &&
           (proof->verdict != VERDICT_REFUTED ||
            (judgement->instructions = instructions_of(image, name)));
}

static bool prove_all(Judge *judge, const SweepCase *cases, size_t count, const Image *image,
                      Judgement *judgements, Error *error) {
    Buffer source = {0};
    IrModule *module = NULL;
    bool ok = (cases_print_ir(judge->style, cases, count, &source) || FAIL_OUT_OF_MEMORY(error)) &&
              (module = ir_read_generated("<sweep>", source.data, error));
    for (size_t i = 0; ok && i < count; i++) {
        const char *name = ir_function_name(module, i);
        ProofSource function = source_of_ir(module, i);
        Proof proof;
        double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        ok =
            pipeline_prove(judge->pipeline, &function, image, name, &judge->options, &proof, error);
        if (ok) {
            judgements[i].seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
            ok = proof_blames_options(&proof)
                     ? FAIL(error, ERROR_INPUT, "%s", proof.reason)
                     : fill(&judgements[i], name, &proof, image) || FAIL_OUT_OF_MEMORY(error);
            proof_free(&proof);
        }
    }
    ir_free(module);
    buffer_free(&source);
    return ok;
}

static bool blame(const SweepCase *sweep_case, const Error *fault, Judgement *judgement) {
    char name[CASE_NAME_SIZE];
    case_name(sweep_case, name);
    Proof proof = {0};
    proof_give_up(&proof, fault);
    if (!fill(judgement, name, &proof, &(Image){0}))
        return false;
    judgement->outcome = fault->kind == ERROR_TIMEOUT ? OUTCOME_HUNG : OUTCOME_CRASHED;
    return json_object_set_new(judgement->record, "compiler",
                               json_string(outcome_name(judgement->outcome))) == 0;
}

// NOLINTNEXTLINE(misc-no-recursion): each level splits the batch
bool judge_cases(Judge *judge, const SweepCase *cases, size_t count, Judgement *judgements,
                 Buffer *printed, Error *error) {
    Buffer source = {0};
    Image image = {0};
    Error fault;
    bool compiled =
        (cases_print(judge->style, cases, count, &source) || FAIL_OUT_OF_MEMORY(&fault)) &&
        compile(judge, &source, &image, printed, &fault) &&
        has_every_function(&image, cases, count, &fault);
    bool ok = compiled && prove_all(judge, cases, count, &image, judgements, error);
    image_free(&image);
    buffer_free(&source);
    if (compiled)
        return ok;
    if (fault.kind == ERROR_SYSTEM) {
        *error = fault;
        return false;
    }
    if (count == 1)
        return blame(cases, &fault, judgements) || FAIL_OUT_OF_MEMORY(error);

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
