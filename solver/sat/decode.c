// Reads the sequence out of a model of the query.
#include "solver/sat/query.h"

#include <string.h>

typedef struct {
    const Query *query;
    const bool *model;
    Program *program;
    int step_of[FIRST_STEP + QUERY_MAX_STEPS];
    bool out_of_memory;
} Decoder;

static bool holds(const Decoder *decoder, Literal literal) {
    return literal > 0 ? decoder->model[literal] : !decoder->model[-literal];
}

static unsigned chosen(const Decoder *decoder, Literal first) {
    unsigned index = 0;
    while (!holds(decoder, first + (int)index))
        index++;
    return index;
}

static uint64_t read_bits(const Decoder *decoder, Literal first, unsigned count) {
    uint64_t bits = 0;
    for (unsigned i = 0; i < count; i++)
        bits |= (uint64_t)holds(decoder, first + (int)i) << i;
    return bits;
}

static int add(Decoder *decoder, const Step *step) {
    int number = program_add(decoder->program, step);
    decoder->out_of_memory |= number == NO_STEP;
    return number;
}

static int add_constant(Decoder *decoder, const StepVariables *variables) {
    const CellMoves *moves = decoder->query->moves;
    unsigned bits = decoder->query->pattern_bits;
    Step constant = step_of_kind(STEP_CONSTANT, moves->cells * moves->grain);
    for (unsigned cell = 0; cell < moves->cells; cell++) {
        uint64_t number = read_bits(decoder, variables->pattern + (int)(cell * bits), bits);
        if (number < moves->patterns.count)
            memcpy(constant.bytes + cell * moves->grain, &moves->patterns.items[number],
                   moves->grain);
    }
    return add(decoder, &constant);
}

static bool fits_options(const Decoder *decoder, const StepVariables *variables,
                         const CellMove *move, const CellVariant *variant) {
    const CellMoves *moves = decoder->query->moves;
    for (unsigned i = move->first_option; i < move->first_option + move->option_count; i++) {
        const CellOption *option = &moves->options.items[i];
        for (unsigned cell = 0; holds(decoder, variables->option + (int)i) && cell < moves->cells;
             cell++)
            if (option->cells >> cell & 1 && option->route[cell] != variant->route[cell])
                return false;
    }
    return true;
}

static unsigned find_immediates(const Decoder *decoder, const StepVariables *variables,
                                const CellMove *move) {
    const CellVariant *variants = decoder->query->moves->variants.items;
    for (unsigned i = move->first_variant; i < move->first_variant + move->variant_count; i++)
        if (fits_options(decoder, variables, move, &variants[i]))
            return variants[i].immediates;
    return 0;
}

static int add_step(Decoder *decoder, const StepVariables *variables) {
    const CellMoves *moves = decoder->query->moves;
    const CellMove *move = &moves->moves.items[chosen(decoder, variables->move)];
    Step step = cell_move_step(move, find_immediates(decoder, variables, move));
    for (unsigned i = 0; i < step.source_count; i++) {
        unsigned operand = move->is_prelude ? 0 : move->form->slot[i].operand;
        if (operand == SLOT_CONTROL) {
            step.source[i].step = add_constant(decoder, variables);
            step.source[i].in_memory = move->form->folds_control;
        } else {
            step.source[i].step = decoder->step_of[chosen(decoder, variables->source[operand])];
        }
    }
    if (holds(decoder, variables->masked) || move->form->control == CONTROL_WRITE_MASK) {
        Step mask = step_of_kind(STEP_WRITE_MASK, 8);
        mask.value = read_bits(decoder, variables->mask_bit, moves->cells * moves->grain);
        step.write_mask = add(decoder, &mask);
    }
    if (holds(decoder, variables->merges))
        step.merge = decoder->step_of[chosen(decoder, variables->source[OPERAND_MERGE])];
    return add(decoder, &step);
}

bool query_program(const Query *query, const bool *model, Program *program) {
    if (!program_init(program, query->mask->type, query->rules->isa, VALUE_ZERO))
        return false;
    program->memory_inputs = query->rules->memory_inputs;
    Decoder decoder = {query, model, program, {0, 1}, false};
    Step zero = step_of_kind(STEP_ZERO, query->moves->cells * query->moves->grain);
    decoder.step_of[VALUE_ZERO] = add(&decoder, &zero);
    for (unsigned i = 0; i < query->step_count; i++)
        if (holds(&decoder, query->step[i].active))
            decoder.step_of[FIRST_STEP + i] = add_step(&decoder, &query->step[i]);
    program->output[program->output_count++] = decoder.step_of[chosen(&decoder, query->result)];
    if (decoder.out_of_memory || !program_prune(program)) {
        program_free(program);
        return false;
    }
    program_load_shared_constants(program);
    return true;
}
