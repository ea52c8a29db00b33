// The public library's masks.
#include "api/context.h"

#include "support/buffer.h"

static bool parse(vshuf_context *context, const char *spelling, const char *text,
                  vshuf_mask **mask) {
    Shuffle parsed;
    if (!shuffle_parse(text, &(MaskReading){.type = spelling}, &parsed, &context->error))
        return false;
    *mask = malloc(sizeof **mask);
    if (!*mask)
        return FAIL_OUT_OF_MEMORY(&context->error);
    (*mask)->mask = parsed;
    shuffle_type_text(&parsed, (*mask)->type);
    shuffle_text(&parsed, (*mask)->text);
    return true;
}

vshuf_status vshuf_mask_parse(vshuf_context *context, const char *type, const char *text,
                              vshuf_mask **mask) {
    *mask = NULL;
    return context_status(context,
                          CONTEXT_REQUIRE(context, text) && parse(context, type, text, mask));
}

// By way of text, so that lanes are checked, and their faults worded, in one place.
vshuf_status vshuf_mask_from_lanes(vshuf_context *context, const char *type, const int *lanes,
                                   size_t count, vshuf_mask **mask) {
    *mask = NULL;
    if (!CONTEXT_REQUIRE(context, lanes))
        return context_status(context, false);
    Buffer text = {0};
    bool written = buffer_reserve(&text, 0);
    for (size_t i = 0; written && i < MINIMUM(count, SHUFFLE_MAX_LANES + 1); i++)
        written = lanes[i] == VSHUF_LANE_ZERO ? buffer_print(&text, "z ")
                                              : buffer_print(&text, "%d ", lanes[i]);
    bool done =
        written ? parse(context, type, text.data, mask) : FAIL_OUT_OF_MEMORY(&context->error);
    buffer_free(&text);
    return context_status(context, done);
}

void vshuf_mask_free(vshuf_mask *mask) {
    free(mask);
}

const char *vshuf_mask_type(const vshuf_mask *mask) {
    return mask->type;
}

const char *vshuf_mask_text(const vshuf_mask *mask) {
    return mask->text;
}
