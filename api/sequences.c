// The public library's synthesis.
#include "api/context.h"

#include "formats/code/code.h"
#include "formats/emit/routine_text.h"
#include "support/buffer.h"
#include "support/threads/thread.h"

#include <string.h>

struct vshuf_sequence {
    Synthesis synthesis;
    Buffer code;
};

static bool prepare_synthesizer(vshuf_context *context, const char *isa_text) {
    Isa isa = 0;
    if (!isa_parse(isa_text, &isa, &context->error))
        return false;
    if (context->synthesizer && context->options.rules.isa == isa &&
        context->options.effort.seconds == context->seconds)
        return true;
    if (context->synthesizer)
        synthesizer_free(context->synthesizer);
    context->options = (SynthesisOptions){.rules.isa = isa, .effort.seconds = context->seconds};
    context->synthesizer = synthesizer_new(&context->options, &context->error);
    return context->synthesizer != NULL;
}

static bool append_constant(const Routine *routine, int index, Buffer *code) {
    const PoolConstant *constant = &routine->pool.items[index];
    while (code->size % constant->size != 0)
        if (!buffer_append(code, "\xCC", 1)) // int3
            return false;
    size_t end = 0;
    for (size_t i = 0; i < routine->lines.count; i++) {
        const ZydisDecodedInstruction *decoded = &routine->lines.items[i].instruction.decoded;
        end += decoded->length;
        if (routine->lines.items[i].constant != index)
            continue;
        int32_t displacement = (int32_t)((int64_t)(code->size - end) + decoded->raw.disp.value);
        memcpy(code->data + end - decoded->length + decoded->raw.disp.offset, &displacement,
               sizeof displacement);
    }
    return buffer_append(code, constant->bytes, constant->size);
}

static bool flatten(const Routine *routine, Buffer *code) {
    bool done = true;
    for (size_t i = 0; done && i < routine->lines.count; i++) {
        const RoutineLine *line = &routine->lines.items[i];
        done = buffer_append(code, line->bytes, line->instruction.decoded.length);
    }
    for (size_t i = 0; done && i < routine->pool.count; i++)
        done = append_constant(routine, (int)i, code);
    return done;
}

typedef struct {
    vshuf_context *context;
    const Mask *mask;
    Synthesis *synthesis;
} SynthesisCall;

static bool search(void *argument) {
    SynthesisCall *call = argument;
    return synthesize_mask(call->context->synthesizer, call->mask, call->synthesis,
                           &call->context->error);
}

static bool synthesize(vshuf_context *context, const vshuf_mask *mask, const char *isa,
                       vshuf_sequence *sequence) {
    SynthesisCall call = {context, &mask->mask, &sequence->synthesis};
    if (!prepare_synthesizer(context, isa) || !thread_call_deep(search, &call, &context->error))
        return false;
    if (!flatten(&sequence->synthesis.routine, &sequence->code))
        return FAIL_OUT_OF_MEMORY(&context->error);
    // Moving the constants changed the bytes that had been proved.
    vshuf_status status = sequence->synthesis.routine.pool.count == 0
                              ? VSHUF_OK
                              : vshuf_verify(context, mask, isa, sequence->code.data,
                                             sequence->code.size, VSHUF_CODE_ALIGNMENT);
    if (status != VSHUF_OK)
        context->error.kind = status == VSHUF_TIMEOUT ? ERROR_TIMEOUT : ERROR_INTERNAL;
    return status == VSHUF_OK;
}

vshuf_status vshuf_synthesize(vshuf_context *context, const vshuf_mask *mask, const char *isa,
                              vshuf_sequence **sequence) {
    *sequence = calloc(1, sizeof **sequence);
    bool done = (*sequence || FAIL_OUT_OF_MEMORY(&context->error)) &&
                CONTEXT_REQUIRE(context, mask) && CONTEXT_REQUIRE(context, isa) &&
                synthesize(context, mask, isa, *sequence);
    if (!done) {
        vshuf_sequence_free(*sequence);
        *sequence = NULL;
    }
    return context_status(context, done);
}

void vshuf_sequence_free(vshuf_sequence *sequence) {
    if (!sequence)
        return;
    synthesis_free(&sequence->synthesis);
    buffer_free(&sequence->code);
    free(sequence);
}

unsigned vshuf_sequence_cost(const vshuf_sequence *sequence) {
    return sequence->synthesis.cost;
}

unsigned vshuf_sequence_lower_bound(const vshuf_sequence *sequence) {
    return sequence->synthesis.lower_bound;
}

const void *vshuf_sequence_code(const vshuf_sequence *sequence, size_t *size) {
    *size = sequence->code.size;
    return sequence->code.data;
}

vshuf_status vshuf_sequence_print(vshuf_context *context, const vshuf_sequence *sequence,
                                  vshuf_format format, const char *name, char **text) {
    static const EmitFormat formats[] = {[VSHUF_FORMAT_ATT] = EMIT_ATT,
                                         [VSHUF_FORMAT_INTEL] = EMIT_INTEL,
                                         [VSHUF_FORMAT_C] = EMIT_C,
                                         [VSHUF_FORMAT_C_ASM] = EMIT_C_ASM};
    *text = NULL;
    if ((size_t)format >= LENGTH(formats))
        return context_status(context,
                              FAIL(&context->error, ERROR_INPUT, "unknown format %d", (int)format));
    EmitOptions options = {.format = formats[format], .name = name ? name : CODE_DEFAULT_FUNCTION};
    if (CONTEXT_REQUIRE(context, sequence) && routine_check_name(options.name, &context->error))
        *text = routine_text(&sequence->synthesis.routine, &options, &context->error);
    return context_status(context, *text != NULL);
}
