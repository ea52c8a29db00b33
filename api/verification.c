// The public library's verification.
#include "api/context.h"

#include "formats/code/code.h"
#include "support/threads/thread.h"

static bool prepare_pipeline(vshuf_context *context) {
    if (!context->pipeline)
        context->pipeline = pipeline_new(&context->error);
    return context->pipeline != NULL;
}

typedef struct {
    vshuf_context *context;
    ProofSource source;
    const Image *image;
    const ProofOptions *options;
    Proof *proof;
} ProofCall;

static bool prove(void *argument) {
    ProofCall *call = argument;
    return pipeline_prove(call->context->pipeline, &call->source, call->image,
                          CODE_DEFAULT_FUNCTION, call->options, call->proof, &call->context->error);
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
        (isa && !isa_parse(isa, &options.isa, &context->error)) || !prepare_pipeline(context) ||
        !context_read_code(context, code, size, alignment, &image))
        return context_status(context, false);
    Proof proof;
    ProofCall call = {context, source_of_mask(&mask->mask, 0), &image, &options, &proof};
    bool judged = thread_call_deep(prove, &call, &context->error);
    image_free(&image);
    if (!judged)
        return context_status(context, false);
    error_set(&context->error, ERROR_NONE, "%s", proof.reason);
    vshuf_status status = statuses[proof.verdict];
    proof_free(&proof);
    return status;
}
