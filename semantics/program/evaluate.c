// Feeds each step's sources to the definition of its instruction.
#include "semantics/program/evaluate.h"

#include "semantics/program/step.h"
#include "semantics/x86/definition.h"

static Vector read_source(Terms *terms, StepSource source, unsigned width, const Vector *values) {
    Vector value = vector_zero(terms, source.broadcast ? width : source.width);
    for (unsigned i = 0; i < value.size; i++)
        value.byte[i] = values[source.step].byte[source.offset + i % source.width];
    return value;
}

static Vector run_instruction(Terms *terms, const Step *step, const Vector *values) {
    Operation op;
    operation_init(&op, terms, definition_find(step->mnemonic), step->width);
    for (; op.input_count < step->source_count; op.input_count++) {
        StepSource source = step->source[op.input_count];
        op.in[op.input_count] = read_source(terms, source, step->width, values);
        op.from_memory |= source.in_memory;
    }
    uint8_t immediates[2];
    for (unsigned i = step_immediates(step, immediates); i-- > 0;)
        op.immediate[i] = term_constant(terms, 8, immediates[i]);
    if (step->write_mask != NO_STEP) {
        op.mask = vector_lane(terms, &values[step->write_mask], 64, 0);
        op.zeroing = step_zeroes(step);
        if (step->merge != NO_STEP)
            op.under =
                read_source(terms, (StepSource){step->merge, step->width, 0, 0, 0}, 0, values);
    }
    operation_apply(&op);
    return op.out;
}

Vector step_run(Terms *terms, const Step *step, const Vector *values) {
    if (step->kind == STEP_LOAD)
        return vector_variables(terms, step->value, step->width);
    if (step->kind == STEP_INSTRUCTION && step->mnemonic == ZYDIS_MNEMONIC_MOVZX) {
        Vector byte = values[step->source[0].step];
        byte.size = step->width;
        return byte;
    }
    if (step->kind == STEP_INSTRUCTION)
        return run_instruction(terms, step, values);
    if (step->kind == STEP_CONSTANT)
        return vector_constant(terms, step->bytes, step->width);
    if (step->kind == STEP_WRITE_MASK)
        return vector_of_term(terms, term_constant(terms, 64, step->value));
    Vector value = vector_zero(terms, step->width);
    for (unsigned i = 0; step->kind == STEP_ONES && i < step->width; i++)
        value.byte[i] = term_constant(terms, 8, UINT8_MAX);
    return value;
}

bool program_run(Terms *terms, const Program *program, const Vector *inputs, Vector *outputs) {
    Vector *values = calloc(program->steps.count + 1, sizeof *values);
    if (!values)
        return false;
    for (size_t i = 0; i < program->steps.count; i++)
        values[i] = i < program->input_count ? inputs[i]
                                             : step_run(terms, &program->steps.items[i], values);
    for (unsigned i = 0; i < program->output_count; i++)
        outputs[i] = values[program->output[i]];
    free(values);
    return !terms_failed(terms);
}
