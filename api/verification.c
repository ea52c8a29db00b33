// The public library's verification.
#include "api/context.h"

#include "formats/code/code.h"
#include "jobs/prove/replay.h"

static bool prepare_prover(vshuf_context *context) {
    if (!context->prover)
        context->prover = prover_new(&context->error);
    return context->prover != NULL;
}

vshuf_status vshuf_verify(vshuf_context *context, const vshuf_mask *mask, const char *isa,
                          const void *code, size_t size, size_t alignment) {
    static const vshuf_status statuses[VERDICT_COUNT] = {[VERDICT_PROVED] = VSHUF_OK,
                                                         [VERDICT_REFUTED] = VSHUF_REFUTED,
                                                         [VERDICT_UNSUPPORTED] = VSHUF_UNSUPPORTED,
                                                         [VERDICT_TIMEOUT] = VSHUF_TIMEOUT};
    ProofOptions options = {.seconds = context->seconds};
    Image image;
    if (!CONTEXT_REQUIRE(context, mask) ||
        (isa && !isa_parse(isa, &options.isa, &context->error)) || !prepare_prover(context) ||
        !context_read_code(context, code, size, alignment, &image))
        return context_status(context, false);
    Proof proof;
    prover_prove_mask(context->prover, &mask->mask, 0, &image, CODE_DEFAULT_FUNCTION, &options,
                      &proof);
    replay_counterexample(&image, CODE_DEFAULT_FUNCTION, &proof);
    error_set(&context->error, ERROR_NONE, "%s", proof.reason);
    vshuf_status status = statuses[proof.verdict];
    proof_free(&proof);
    image_free(&image);
    return status;
}
