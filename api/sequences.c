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
    OperandTexts *operands; // for each line
};

// Fills in what the tool would: the processor to tune for, and its level or the type's.
static bool complete(vshuf_options *options, const Shuffle *mask, Error *error) {
    Objective *objective = &options->synthesis.objective;
    Isa *isa = &options->synthesis.rules.isa;
    if (!objective->cpu && objective->kind != OBJECTIVE_OPS &&
        !((objective->cpu = cpu_find("native", error)) &&
          isa_parse("native", &options->cpu_isa, error)))
        return false;
    if (!*isa)
        *isa =
            options->cpu_isa ? options->cpu_isa : synthesis_natural_isa(shuffle_roomy_type(mask));
    return true;
}

static bool searches_alike(const vshuf_context *context, const vshuf_options *options) {
    const SynthesisOptions *a = &context->options, *b = &options->synthesis;
    size_t count = options->excluded.count;
    return a->rules.isa == b->rules.isa && a->rules.no_constants == b->rules.no_constants &&
           a->rules.free_constants == b->rules.free_constants &&
           a->objective.kind == b->objective.kind && a->objective.cpu == b->objective.cpu &&
           a->effort.seconds == context->seconds && context->excluded.count == count &&
           (count == 0 || memcmp(context->excluded.items, options->excluded.items,
                                 count * sizeof(ZydisMnemonic)) == 0);
}

static bool prepare_synthesizer(vshuf_context *context, const vshuf_options *options) {
    if (context->synthesizer && searches_alike(context, options))
        return true;
    synthesizer_free(context->synthesizer);
    context->synthesizer = NULL;
    context->excluded.count = 0;
    for (size_t i = 0; i < options->excluded.count; i++)
        if (!ARRAY_PUSH(&context->excluded, options->excluded.items[i]))
            return FAIL_OUT_OF_MEMORY(&context->error);
    context->options = (SynthesisOptions){.rules = options->synthesis.rules,
                                          .objective = options->synthesis.objective,
                                          .effort.seconds = context->seconds};
    context->options.rules.excluded = context->excluded.items;
    context->options.rules.excluded_count = context->excluded.count;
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
    bool done = buffer_reserve(code, 0);
    for (size_t i = 0; done && i < routine->lines.count; i++) {
        const RoutineLine *line = &routine->lines.items[i];
        done = buffer_append(code, line->bytes, line->instruction.decoded.length);
    }
    bool jumps = routine->is_fragment && routine->pool.count > 0;
    done = done && (!jumps || buffer_append(code, "\xE9\0\0\0\0", 1 + sizeof(int32_t))); // jmp
    size_t after = code->size;
    for (size_t i = 0; done && i < routine->pool.count; i++)
        done = append_constant(routine, (int)i, code);
    int32_t distance = (int32_t)(code->size - after);
    if (done && jumps)
        memcpy(code->data + after - sizeof distance, &distance, sizeof distance);
    return done;
}

typedef struct {
    vshuf_context *context;
    const Shuffle *mask;
    Synthesis *synthesis;
} SynthesisCall;

static bool search(void *argument) {
    SynthesisCall *call = argument;
    return synthesize_shuffle(call->context->synthesizer, call->mask, call->synthesis,
                              &call->context->error);
}

static bool spell_operands(vshuf_sequence *sequence) {
    const Routine *routine = &sequence->synthesis.routine;
    sequence->operands = calloc(routine->lines.count + 1, sizeof *sequence->operands);
    bool done = sequence->operands != NULL;
    for (size_t i = 0; done && i < routine->lines.count; i++)
        done = routine_operands(routine, &routine->lines.items[i], sequence->operands[i]);
    return done;
}

// `options` is a copy that owns nothing.
static bool synthesize(vshuf_context *context, const vshuf_mask *mask, vshuf_options options,
                       vshuf_sequence *sequence) {
    options.facts.count = 0;
    if (!complete(&options, &mask->mask, &context->error) ||
        !prepare_synthesizer(context, &options))
        return false;
    synthesizer_surround(context->synthesizer, &options.synthesis.surroundings);
    SynthesisCall call = {context, &mask->mask, &sequence->synthesis};
    if (!thread_call_deep(search, &call, &context->error))
        return false;
    // 32-bit code names its constants by their addresses, so it cannot run from just anywhere.
    const Routine *routine = &sequence->synthesis.routine;
    bool is_movable = routine->target.bits != 32 || routine->pool.count == 0;
    if ((is_movable && !flatten(routine, &sequence->code)) || !spell_operands(sequence))
        return FAIL_OUT_OF_MEMORY(&context->error);
    // Moving the constants changed the bytes that had been proved.
    const Buffer *code = &sequence->code;
    vshuf_status status = routine->pool.count == 0 || !is_movable
                              ? VSHUF_OK
                              : vshuf_verify_with(context, mask, &options, code->data, code->size,
                                                  VSHUF_CODE_ALIGNMENT, 0, code->size);
    if (status != VSHUF_OK)
        context->error.kind = status == VSHUF_TIMEOUT ? ERROR_TIMEOUT : ERROR_INTERNAL;
    return status == VSHUF_OK;
}

vshuf_status vshuf_synthesize_with(vshuf_context *context, const vshuf_mask *mask,
                                   const vshuf_options *options, vshuf_sequence **sequence) {
    *sequence = calloc(1, sizeof **sequence);
    bool done = (*sequence || FAIL_OUT_OF_MEMORY(&context->error)) &&
                CONTEXT_REQUIRE(context, mask) && CONTEXT_REQUIRE(context, options) &&
                synthesize(context, mask, *options, *sequence);
    if (!done) {
        vshuf_sequence_free(*sequence);
        *sequence = NULL;
    }
    return context_status(context, done);
}

vshuf_status vshuf_synthesize(vshuf_context *context, const vshuf_mask *mask, const char *isa,
                              vshuf_sequence **sequence) {
    vshuf_options options = {0};
    *sequence = NULL;
    if (!CONTEXT_REQUIRE(context, mask) || !CONTEXT_REQUIRE(context, isa) ||
        !isa_parse(isa, &options.synthesis.rules.isa, &context->error))
        return context_status(context, false);
    return vshuf_synthesize_with(context, mask, &options, sequence);
}

void vshuf_sequence_free(vshuf_sequence *sequence) {
    if (!sequence)
        return;
    synthesis_free(&sequence->synthesis);
    buffer_free(&sequence->code);
    free(sequence->operands);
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

size_t vshuf_sequence_length(const vshuf_sequence *sequence) {
    return sequence->synthesis.routine.lines.count;
}

static const RoutineLine *line_of(const vshuf_sequence *sequence, size_t instruction) {
    const Routine *routine = &sequence->synthesis.routine;
    return instruction < routine->lines.count ? &routine->lines.items[instruction] : NULL;
}

const char *vshuf_sequence_mnemonic(const vshuf_sequence *sequence, size_t instruction) {
    const RoutineLine *line = line_of(sequence, instruction);
    return line ? instruction_name(&line->instruction) : NULL;
}

const char *vshuf_sequence_operand(const vshuf_sequence *sequence, size_t instruction,
                                   size_t operand) {
    bool exists = line_of(sequence, instruction) && operand < LENGTH(*sequence->operands) &&
                  *sequence->operands[instruction][operand];
    return exists ? sequence->operands[instruction][operand] : NULL;
}

const void *vshuf_sequence_bytes(const vshuf_sequence *sequence, size_t instruction, size_t *size) {
    const RoutineLine *line = line_of(sequence, instruction);
    *size = line ? line->instruction.decoded.length : 0;
    return line ? line->bytes : NULL;
}

const void *vshuf_sequence_constant(const vshuf_sequence *sequence, size_t instruction,
                                    size_t *size, size_t *field) {
    const RoutineLine *line = line_of(sequence, instruction);
    *size = *field = 0;
    if (!line || line->constant == NO_CONSTANT)
        return NULL;
    const PoolConstant *constant = &sequence->synthesis.routine.pool.items[line->constant];
    *size = constant->size;
    *field = line->instruction.decoded.raw.disp.offset;
    return constant->bytes;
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
