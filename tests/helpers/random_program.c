// Finds instruction forms by asking the encoder, and compares code with a Program on random inputs.
#include "tests/helpers/random_program.h"

#include "emu/model/emulate.h"
#include "semantics/program/evaluate.h"
#include "semantics/program/step.h"
#include "solver/codegen/encode.h"

#include <stdio.h>
#include <string.h>

enum { BUFFER_BYTES = NETWORK_MAX_VECTORS * VECTOR_MAX_BYTES, STACK_BYTES = 1 << 15 };

Isa level(const char *name) {
    Isa isa = 0;
    Error error;
    return isa_parse(name, &isa, &error) ? isa : 0;
}

// The encoder lets some wrong sizes pass.
static bool has_memory_size(const Instruction *instruction, const Step *form) {
    unsigned bits = 0;
    for (unsigned i = 0; i < form->source_count; i++)
        bits += form->source[i].in_memory ? 8 * form->source[i].width : 0;
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++)
        if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            return instruction->operands[i].size == bits;
    return true;
}

static bool try_form(Forms *forms, Step form, Isa isa) {
    Routine routine = {.program.isa = isa};
    Encoder encoder = {.routine = &routine};
    Operand sources[STEP_MAX_SOURCES];
    for (unsigned i = 0; i < form.source_count; i++)
        sources[i] = form.source[i].in_memory
                         ? operand_memory(ZYDIS_REGISTER_RDI, 0, form.source[i].width)
                         : operand_vector(i + 1, form.source[i].width);
    encode_step(&encoder, &form, 0, sources, form.write_mask != NO_STEP);
    bool exists = routine.lines.count && routine.lines.items[0].instruction.definition &&
                  routine.lines.items[0].instruction.decoded.mnemonic == form.mnemonic &&
                  has_memory_size(&routine.lines.items[0].instruction, &form);
    if (exists) {
        form.encoding = routine.lines.items[0].instruction.decoded.encoding;
        exists = ARRAY_PUSH(forms, form);
    }
    routine_free(&routine);
    return exists;
}

static bool inserts_general(const Step *form, unsigned width) {
    return width == GENERAL_WIDTH && strstr(ZydisMnemonicGetString(form->mnemonic), "pinsr");
}

// The last source takes every shape; XOP's last but one may be in memory instead.
static void try_sources(Forms *forms, Step form, Isa isa, unsigned widest) {
    for (unsigned shape = 0; shape < 3 * 7; shape++) {
        StepSource *last = &form.source[form.source_count - 1];
        *last = (StepSource){
            .width = (uint8_t)(1U << shape % 7), .in_memory = shape >= 7, .broadcast = shape >= 14};
        bool is_tied = form.overwrites_first && form.source_count == 1;
        if (last->width > widest ||
            (!last->in_memory && last->width < 16 && !inserts_general(&form, last->width)) ||
            (last->broadcast && last->width != 4 && last->width != 8) ||
            ((is_tied || step_selector(&form) != NO_STEP) &&
             (last->in_memory || last->width != form.width)) ||
            !try_form(forms, form, isa))
            continue;
        Step other = form;
        if (form.source_count == 3 && !last->in_memory) {
            other.source[1].in_memory = true;
            try_form(forms, other, isa);
        }
        other = form;
        other.write_mask = 0;
        if (try_form(forms, other, isa) &&
            !strstr(ZydisMnemonicGetString(form.mnemonic), "blendm")) {
            other.merge = 0;
            try_form(forms, other, isa);
        }
    }
}

static void try_mnemonic(Forms *forms, const Definition *row, ZydisMnemonic mnemonic, Isa isa,
                         unsigned widest) {
    bool is_field = mnemonic == ZYDIS_MNEMONIC_EXTRQ || mnemonic == ZYDIS_MNEMONIC_INSERTQ;
    bool is_legacy = ZydisMnemonicGetString(mnemonic)[0] != 'v';
    if (!mnemonic || row->effect || row->flags & (ROW_SIGN_MASKED | ROW_FLAGS_ONLY) ||
        is_legacy == ((isa & ISA_AVX) != 0))
        return;
    for (unsigned width = 16; width <= widest; width *= 2) {
        for (unsigned choice = 0; choice < 4; choice++) {
            Step form = step_of_kind(STEP_INSTRUCTION, width);
            form.mnemonic = mnemonic;
            form.has_immediate = choice & 1;
            form.has_second_immediate = form.has_immediate && is_field;
            form.overwrites_first = choice & 2;
            form.source_count = row->inputs - form.has_immediate;
            if (is_field)
                form.source_count = form.has_immediate ? row->inputs - 2 : 2;
            for (unsigned i = 0; i < form.source_count; i++)
                form.source[i].width = (uint8_t)width;
            if (form.source_count > 0 && form.source_count < STEP_MAX_SOURCES)
                try_sources(forms, form, isa, widest);
        }
    }
}

Forms forms_at(Isa isa, unsigned width) {
    Forms forms = {0};
    const Family *family;
    for (size_t i = 0; (family = family_at(i)); i++) {
        if (!strstr("bit field, blend, logic, move, permute, resize, shift, shuffle", family->name))
            continue;
        for (const Definition *row = family->rows; row < family->rows + family->count; row++) {
            try_mnemonic(&forms, row, row->mnemonic, isa, width);
            try_mnemonic(&forms, row, row->vex_mnemonic, isa, width);
        }
    }
    return forms;
}

static int add_constant(Program *program, unsigned width, Random *random) {
    Step constant = step_of_kind(STEP_CONSTANT, MAXIMUM(width, 16));
    random_fill(random, constant.bytes, constant.width);
    // Small counts, or a shift would always give zero.
    for (unsigned i = 0, is_count = random_below(random, 2); is_count && i < constant.width; i++)
        constant.bytes[i] &= i % 8 ? 0 : 15;
    return program_add(program, &constant);
}

static int pick_value(Program *program, unsigned width, unsigned window, Random *random) {
    unsigned luck = (unsigned)random_below(random, 24);
    Step uniform = step_of_kind(luck == 0 ? STEP_ZERO : STEP_ONES, width);
    if (luck < 2)
        return program_add(program, &uniform);
    if (luck < 5)
        return add_constant(program, width, random);
    for (;; window++) {
        size_t value =
            program->steps.count - 1 - random_below(random, MINIMUM(window, program->steps.count));
        StepKind kind = program->steps.items[value].kind;
        if ((kind == STEP_INPUT || kind == STEP_INSTRUCTION) &&
            !step_is_general(&program->steps.items[value]))
            return (int)value;
    }
}

static int add_extract(Program *program, const Step *user, unsigned window, Random *random) {
    Step extract = step_of_kind(STEP_INSTRUCTION, GENERAL_WIDTH);
    extract.mnemonic = user->overwrites_first ? ZYDIS_MNEMONIC_PEXTRW : ZYDIS_MNEMONIC_VPEXTRB;
    extract.encoding = user->encoding;
    extract.source[extract.source_count++] =
        (StepSource){.step = pick_value(program, 16, window, random), .width = 16};
    extract.has_immediate = true;
    extract.immediate = random_below(random, 256);
    return program_add(program, &extract);
}

int add_random_step(Program *program, Step form, unsigned window, Random *random) {
    bool is_load = form.source_count == 1 || strstr(ZydisMnemonicGetString(form.mnemonic), "mov");
    for (unsigned i = 0; i < form.source_count; i++) {
        StepSource *source = &form.source[i];
        if (!source->in_memory && source->width == GENERAL_WIDTH) {
            source->step = add_extract(program, &form, window, random);
        } else if (!source->in_memory) {
            source->step = pick_value(program, source->width, window, random);
        } else if (program->memory_inputs && (is_load || random_below(random, 2))) {
            source->step = __builtin_ctz(program->memory_inputs);
            source->offset =
                source->width * random_below(random, type_bytes(program->type) / source->width);
        } else {
            source->step = add_constant(program, source->width, random);
        }
    }
    if (form.merge != NO_STEP)
        form.merge = form.overwrites_first ? form.source[0].step
                                           : pick_value(program, form.width, window, random);
    if (form.write_mask != NO_STEP) {
        Step mask = step_of_kind(STEP_WRITE_MASK, 8);
        mask.value = random_next(random) &
                     low_bits(16U << random_below(random, program->isa & ISA_AVX512BW ? 3 : 1));
        form.write_mask = program_add(program, &mask);
    }
    form.immediate =
        form.has_immediate ? random_below(random, random_below(random, 2) ? 256 : 16) : 0;
    if (form.has_second_immediate) {
        form.immediate %= 32;
        form.second_immediate = random_below(random, 32);
    }
    return program_add(program, &form);
}

enum { INPUT_BUFFER = STATE_BUFFERS + 1, OUTPUT_BUFFER = STATE_BUFFERS + 2 * BUFFER_BYTES + 1 };

static void run_steps(const Program *program, State *state, Terms *terms, Vector *values) {
    unsigned width = type_bytes(program->type), vectors = 0, pointers = 0;
    uint64_t *rdi = &state->registers.general[ZYDIS_REGISTER_RDI - ZYDIS_REGISTER_RAX];
    rdi[0] = INPUT_BUFFER;
    rdi[-1] = OUTPUT_BUFFER;
    for (unsigned i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        if (step_is_register_input(program, (int)i)) {
            values[i] = vector_constant(terms, state->registers.vector[vectors++], width);
        } else if (step->kind == STEP_INPUT) {
            uint64_t address = *(rdi - pointers++) = STATE_BUFFERS + i * width;
            values[i] = vector_constant(terms, state_memory(state, address, width), width);
        } else if (step->kind == STEP_LOAD) {
            uint64_t address = INPUT_BUFFER + (uint64_t)step->place.offset;
            values[i] =
                vector_constant(terms, state_memory(state, address, step->width), step->width);
        } else {
            values[i] = step_run(terms, step, values);
        }
    }
}

static bool bytes_match(Terms *terms, const Term *wanted, const uint8_t *actual, unsigned count) {
    uint64_t expected;
    for (unsigned i = 0; i < count; i++)
        if (wanted[i] != NO_TERM && term_value(terms, wanted[i], &expected) &&
            expected != actual[i])
            return false;
    return true;
}

static bool outputs_match(const Program *program, State *state, Terms *terms,
                          const Vector *values) {
    if (program->output_count)
        return bytes_match(terms, values[program->output[0]].byte, state->registers.vector[0],
                           type_bytes(program->type));
    Term wanted[BUFFER_BYTES] = {NO_TERM};
    for (size_t i = 0; i < program->stores.count; i++) {
        Store store = program->stores.items[i];
        for (unsigned byte = 0; byte < store.width; byte++)
            wanted[store.place.offset + (int)byte] = values[store.step].byte[store.from + byte];
    }
    return bytes_match(terms, wanted, state_memory(state, OUTPUT_BUFFER, BUFFER_BYTES),
                       BUFFER_BYTES);
}

bool image_runs_as(const Image *image, const char *function, const Program *program,
                   Random *random) {
    Vector *values = calloc(program->steps.count, sizeof *values);
    const Symbol *symbol = image_symbol(image, function);
    Terms *terms = terms_new();
    State state = {0};
    Error error = {.message = "a wrong result"};
    bool ok = symbol && terms && values &&
              state_add_region(&state, STATE_BUFFERS, (size_t)4 * BUFFER_BYTES) &&
              state_add_stack(&state, STACK_BYTES);
    if (ok) {
        state_randomize(&state, random);
        run_steps(program, &state, terms, values);
        ok = emulate(image, symbol->address, &state, NULL, &error) &&
             outputs_match(program, &state, terms, values);
    }
    if (!ok)
        printf("\n%s: %s\n", function, error.message);
    free(values);
    state_free(&state);
    terms_free(terms);
    return ok;
}
