// The public library's contexts and statuses.
#include "api/context.h"

#include "formats/code/code.h"
#include "support/file.h"

const char *vshuf_version(void) {
    return PACKAGE_VERSION;
}

vshuf_context *vshuf_context_new(void) {
    return calloc(1, sizeof(vshuf_context));
}

void vshuf_context_free(vshuf_context *context) {
    if (!context)
        return;
    pipeline_free(context->pipeline);
    synthesizer_free(context->synthesizer);
    free(context->excluded.items);
    free(context);
}

const char *vshuf_message(const vshuf_context *context) {
    return context->error.message;
}

void vshuf_set_timeout(vshuf_context *context, double seconds) {
    context->seconds = seconds > 0 ? seconds : 0;
}

vshuf_status context_status(vshuf_context *context, bool done) {
    if (done) {
        context->error.message[0] = '\0';
        return VSHUF_OK;
    }
    switch (context->error.kind) {
    case ERROR_INPUT:
    case ERROR_LIMIT:
        return VSHUF_BAD_INPUT;
    case ERROR_UNSUPPORTED:
        return VSHUF_UNSUPPORTED;
    case ERROR_TIMEOUT:
        return VSHUF_TIMEOUT;
    case ERROR_FAULT:
        return VSHUF_FAULT;
    default:
        return VSHUF_FAILURE;
    }
}

bool context_read_code(vshuf_context *context, const void *code, size_t size, size_t alignment,
                       Image *image) {
    enum { USEFUL_ALIGNMENT = 4096 };
    if (!code)
        return FAIL(&context->error, ERROR_INPUT, "code is NULL");
    if (size > FILE_SIZE_LIMIT)
        return FAIL(&context->error, ERROR_LIMIT, "code is larger than the limit of %d MiB",
                    FILE_SIZE_LIMIT >> 20);
    if (alignment == 0 || (alignment & (alignment - 1)) != 0)
        return FAIL(&context->error, ERROR_INPUT,
                    "alignment is %zu, but must be a power of two; give 1 if it is unknown",
                    alignment);
    return code_from_bytes("code", code, size, MINIMUM(alignment, USEFUL_ALIGNMENT), image,
                           &context->error);
}
