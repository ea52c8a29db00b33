// The public library's verification.
#include "api/context.h"

#include "formats/code/code.h"
#include "semantics/override/apply.h"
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

static vshuf_status conclude(vshuf_context *context, const ProofOptions *options,
                             const Proof *proof) {
    static const vshuf_status statuses[VERDICT_COUNT] = {[VERDICT_PROVED] = VSHUF_OK,
                                                         [VERDICT_REFUTED] = VSHUF_REFUTED,
                                                         [VERDICT_UNSUPPORTED] = VSHUF_UNSUPPORTED,
                                                         [VERDICT_TIMEOUT] = VSHUF_TIMEOUT};
    error_set(&context->error, ERROR_NONE, "%s", proof->reason);
    if (proof_blames_options(proof))
        return VSHUF_BAD_INPUT;
    if (pipeline_spec(context->pipeline) &&
        (!overrides_all_named(&options->overrides, proof->places_used, &context->error) ||
         !facts_all_named(&options->facts, proof->facts_used, &context->error)))
        return VSHUF_BAD_INPUT;
    return statuses[proof->verdict];
}

static bool select_code(Image *image, bool is_fragment, size_t size, size_t start, size_t end,
                        Error *error) {
    if (is_fragment ? start > end || end > size : start >= size)
        return FAIL(error, ERROR_INPUT, "the code does not lie within the buffer's %zu bytes",
                    size);
    Symbol *function = image->symbols.items;
    image->bare_end = function->address + end;
    image->ending = is_fragment ? END_MUST_BE_REACHED : END_IS_AMISS;
    function->address += start;
    function->size -= start;
    return true;
}

vshuf_status vshuf_verify_with(vshuf_context *context, const vshuf_mask *mask,
                               const vshuf_options *options, const void *buffer, size_t size,
                               size_t alignment, size_t start, size_t end) {
    Image image;
    if (!CONTEXT_REQUIRE(context, mask) || !CONTEXT_REQUIRE(context, options) ||
        !prepare_pipeline(context))
        return context_status(context, false);
    const Surroundings *around = &options->synthesis.surroundings;
    // A shuffle that changes nothing is an empty fragment, but an image cannot be empty.
    bool is_empty = around->is_fragment && size == 0;
    if (!context_read_code(context, is_empty ? "\xCC" : buffer, size + is_empty, alignment, &image))
        return context_status(context, false);
    image.target = around->target;
    ProofOptions proving = {.isa = options->synthesis.rules.isa,
                            .target = around->target,
                            .overrides = around->overrides,
                            .facts = options->facts,
                            .seconds = context->seconds};
    Proof proof;
    ProofCall call = {context, source_of_shuffle(&mask->mask, 0), &image, &proving, &proof};
    bool judged = select_code(&image, around->is_fragment, size, start, end, &context->error) &&
                  thread_call_deep(prove, &call, &context->error);
    image_free(&image);
    if (!judged)
        return context_status(context, false);
    vshuf_status status = conclude(context, &proving, &proof);
    proof_free(&proof);
    return status;
}

vshuf_status vshuf_verify(vshuf_context *context, const vshuf_mask *mask, const char *isa,
                          const void *code, size_t size, size_t alignment) {
    vshuf_options options = {0};
    if (!CONTEXT_REQUIRE(context, mask) ||
        (isa && !isa_parse(isa, &options.synthesis.rules.isa, &context->error)))
        return context_status(context, false);
    return vshuf_verify_with(context, mask, &options, code, size, alignment, 0, size);
}
