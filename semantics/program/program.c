// Builds, combines and prices programs.
#include "semantics/program/program.h"

#include "semantics/code/cost.h"
#include "semantics/x86/definition.h"

#include <string.h>

Step step_of_kind(StepKind kind, unsigned width) {
    return (Step){.kind = kind, .width = (uint8_t)width, .write_mask = NO_STEP, .merge = NO_STEP};
}

bool program_init(Program *program, VectorType type, Isa isa, unsigned input_count) {
    *program = (Program){.type = type, .isa = isa, .input_count = input_count};
    if (!ARRAY_RESERVE(&program->steps, input_count))
        return false;
    for (; program->steps.count < input_count; program->steps.count++) {
        Step input = step_of_kind(STEP_INPUT, MAXIMUM(type_bytes(type), 16));
        input.value = program->steps.count;
        program->steps.items[program->steps.count] = input;
    }
    return true;
}

bool program_copy(Program *copy, const Program *program) {
    *copy = *program;
    memset(&copy->steps, 0, sizeof copy->steps);
    memset(&copy->stores, 0, sizeof copy->stores);
    if (!ARRAY_RESERVE(&copy->steps, program->steps.count) ||
        !ARRAY_RESERVE(&copy->stores, program->stores.count)) {
        program_free(copy);
        return false;
    }
    for (; copy->stores.count < program->stores.count; copy->stores.count++)
        copy->stores.items[copy->stores.count] = program->stores.items[copy->stores.count];
    for (; copy->steps.count < program->steps.count; copy->steps.count++)
        copy->steps.items[copy->steps.count] = program->steps.items[copy->steps.count];
    return true;
}

void program_free(Program *program) {
    free(program->steps.items);
    free(program->stores.items);
    *program = (Program){0};
}

static bool same_source(StepSource a, StepSource b) {
    return a.step == b.step && a.width == b.width && a.in_memory == b.in_memory &&
           a.broadcast == b.broadcast && a.offset == b.offset;
}

static bool same_step(const Step *a, const Step *b) {
    if (a->kind != b->kind || a->mnemonic != b->mnemonic || a->width != b->width ||
        a->value != b->value || a->encoding != b->encoding || a->source_count != b->source_count ||
        a->has_immediate != b->has_immediate || a->immediate != b->immediate ||
        a->second_immediate != b->second_immediate || a->write_mask != b->write_mask ||
        a->merge != b->merge)
        return false;
    for (unsigned i = 0; i < a->source_count; i++)
        if (!same_source(a->source[i], b->source[i]))
            return false;
    return a->kind != STEP_CONSTANT || memcmp(a->bytes, b->bytes, a->width) == 0;
}

int program_add(Program *program, const Step *step) {
    for (size_t i = 0; i < program->steps.count; i++)
        if (same_step(&program->steps.items[i], step))
            return (int)i;
    Step copy = *step; // it may live in the array that is about to move
    return ARRAY_PUSH(&program->steps, copy) ? (int)program->steps.count - 1 : NO_STEP;
}

static Step renumbered(Step step, const int *number) {
    for (unsigned i = 0; i < step.source_count; i++)
        step.source[i].step = number[step.source[i].step];
    if (step.write_mask != NO_STEP)
        step.write_mask = number[step.write_mask];
    if (step.merge != NO_STEP)
        step.merge = number[step.merge];
    return step;
}

bool program_inline(Program *program, const Program *part, const int *inputs, int *outputs) {
    int *number = calloc(part->steps.count + 1, sizeof *number);
    bool ok = number != NULL;
    for (size_t i = 0; ok && i < part->steps.count; i++) {
        Step step = renumbered(part->steps.items[i], number);
        number[i] = i < part->input_count ? inputs[i] : program_add(program, &step);
        ok = i < part->input_count || number[i] != NO_STEP;
    }
    for (unsigned i = 0; ok && i < part->output_count; i++)
        outputs[i] = number[part->output[i]];
    free(number);
    return ok;
}

bool program_prune(Program *program) {
    // First marks the needed steps, then becomes their new numbers.
    int *number = calloc(program->steps.count + 1, sizeof *number);
    if (!number)
        return false;
    for (unsigned i = 0; i < program->output_count; i++)
        number[program->output[i]] = 1;
    for (size_t i = 0; i < program->stores.count; i++)
        number[program->stores.items[i].step] = 1;
    for (size_t i = program->steps.count; i-- > 0;) {
        const Step *step = &program->steps.items[i];
        if (!number[i])
            continue;
        for (unsigned k = 0; k < step->source_count; k++)
            number[step->source[k].step] = 1;
        if (step->write_mask != NO_STEP)
            number[step->write_mask] = 1;
        if (step->merge != NO_STEP)
            number[step->merge] = 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < program->steps.count; i++) {
        if (i >= program->input_count && !number[i])
            continue;
        number[i] = (int)kept;
        program->steps.items[kept++] = renumbered(program->steps.items[i], number);
    }
    program->steps.count = kept;
    for (unsigned i = 0; i < program->output_count; i++)
        program->output[i] = number[program->output[i]];
    for (size_t i = 0; i < program->stores.count; i++)
        program->stores.items[i].step = number[program->stores.items[i].step];
    free(number);
    return true;
}

// Counts the uses of a step that is in memory: those that pay to fold it, and whether any does not
// fold it. An instruction that is itself the access to a buffer does not pay twice.
static unsigned folded_uses(const Program *program, int used, bool *loaded) {
    unsigned folded = 0;
    bool is_buffer = program->steps.items[used].kind == STEP_LOAD;
    *loaded = false;
    for (size_t i = (size_t)used + 1; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        *loaded |= step->merge == used;
        for (unsigned k = 0; k < step->source_count; k++) {
            folded += step->source[k].step == used && step->source[k].in_memory &&
                      !(is_buffer && mnemonic_is_access(step->mnemonic));
            *loaded |= step->source[k].step == used && !step->source[k].in_memory;
        }
    }
    for (unsigned i = 0; i < program->output_count; i++)
        *loaded |= program->output[i] == used;
    for (size_t i = 0; i < program->stores.count; i++)
        *loaded |= program->stores.items[i].step == used;
    return folded;
}

static bool is_free_copy(const Program *program, const Step *step) {
    return step->source_count == 1 && step->width >= type_bytes(program->type) &&
           step->write_mask == NO_STEP && !step->source[0].in_memory &&
           mnemonic_role(step->mnemonic) == ROLE_COPY;
}

bool access_is_free(const Program *program, BufferPlace place, unsigned width) {
    return width == type_bytes(program->type) && place.offset % (int)width == 0;
}

unsigned program_cost(const Program *program, bool free_constants) {
    unsigned cost = 0;
    for (size_t i = 0; i < program->stores.count; i++)
        cost += !access_is_free(program, program->stores.items[i].place,
                                program->stores.items[i].width);
    for (size_t i = 0; i < program->steps.count; i++) {
        StepKind kind = program->steps.items[i].kind;
        bool loaded = false;
        if (kind == STEP_INPUT) {
            if (i < 32 && program->memory_inputs >> i & 1)
                folded_uses(program, (int)i, &loaded);
            cost += loaded;
        } else if (kind == STEP_LOAD) {
            const Step *load = &program->steps.items[i];
            if (!access_is_free(program, load->place, load->width))
                cost += folded_uses(program, (int)i, &loaded);
            cost += loaded;
        } else if (kind == STEP_INSTRUCTION) {
            cost += !is_free_copy(program, &program->steps.items[i]);
        } else if (free_constants) {
            continue;
        } else if (kind == STEP_CONSTANT) {
            cost += folded_uses(program, (int)i, &loaded);
            cost += loaded;
        } else {
            cost += kind == STEP_WRITE_MASK && !program->steps.items[i].mnemonic ? 2 : 1;
        }
    }
    return cost;
}

unsigned program_count(const Program *program, StepKind kind) {
    unsigned count = 0;
    for (size_t i = 0; i < program->steps.count; i++)
        count += program->steps.items[i].kind == kind;
    return count;
}
