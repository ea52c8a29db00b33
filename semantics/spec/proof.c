// The outcome of verifying one function.
#include "semantics/spec/proof.h"

static void trial_free(TestInput *test_input) {
    for (size_t i = 0; i < test_input->memory.count; i++)
        free(test_input->memory.items[i].bytes);
    free(test_input->memory.items);
    free(test_input->expected.items);
}

void proof_free(Proof *proof) {
    if (proof->counterexample) {
        free(proof->counterexample->inputs.items);
        free(proof->counterexample->grids.items);
        trial_free(&proof->counterexample->test_input);
        free(proof->counterexample);
    }
    for (size_t i = 0; i < proof->test_inputs.count; i++)
        trial_free(&proof->test_inputs.items[i]);
    free(proof->test_inputs.items);
    *proof = (Proof){0};
}

void proof_give_up(Proof *proof, const Error *error) {
    proof_free(proof);
    proof->verdict = error->kind == ERROR_TIMEOUT ? VERDICT_TIMEOUT : VERDICT_UNSUPPORTED;
    proof->cause = error->kind;
    snprintf(proof->reason, sizeof proof->reason, "%s", error->message);
}

const char *verdict_name(Verdict verdict) {
    static const char *const name[] = {[VERDICT_UNSUPPORTED] = "unsupported",
                                       [VERDICT_PROVED] = "proved",
                                       [VERDICT_REFUTED] = "refuted",
                                       [VERDICT_TIMEOUT] = "timeout"};
    return name[verdict];
}

const char *native_outcome_name(NativeOutcome outcome) {
    static const char *const name[] = {
        [NATIVE_NOT_ASKED] = "not asked", [NATIVE_SKIPPED] = "skipped",
        [NATIVE_AGREES] = "agrees",       [NATIVE_INCONCLUSIVE] = "inconclusive",
        [NATIVE_DISAGREES] = "disagrees", [NATIVE_FAILED] = "failed"};
    return name[outcome];
}
