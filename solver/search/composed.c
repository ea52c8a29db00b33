// Asks a second search, whose inputs are in registers, for the parts of an answer.
#include "solver/search/composed.h"

#include <float.h>

// Percentages of the whole budget.
enum { SHARE_AFTER_LOADS = 33, SHARE_WORD_PART = 6 };

int compose_part(Search *search, const Mask *mask, const SearchEffort *effort, const int inputs[2],
                 Program *program, Budget *budget) {
    if (inputs[0] == NO_STEP || inputs[1] == NO_STEP)
        return NO_STEP;
    SearchRules rules = search->rules;
    rules.memory_inputs = 0;
    Answer answer = {0};
    Error error;
    search->for_parts = search->for_parts ? search->for_parts : search_new(&rules, &error);
    int output = NO_STEP;
    bool found = search->for_parts && search_mask(search->for_parts, mask, effort, &answer, &error);
    if (found ? !program_inline(program, &answer.program, inputs, &output)
              : error.kind == ERROR_SYSTEM)
        budget_out_of_memory(budget);
    budget->spent += answer.work;
    program_free(&answer.program);
    return output;
}

static int add_part(MaskSearch *run, const Mask *mask, unsigned share, int first, int second,
                    Program *program) {
    SearchEffort effort = {.scale = (double)run->total / DEFAULT_BUDGET * share / 100 + DBL_MIN,
                           .interrupted = run->effort.interrupted};
    return compose_part(run->search, mask, &effort, (int[]){first, second}, program, &run->budget);
}

static bool start_program(MaskSearch *run, Program *program) {
    const SearchRules *rules = &run->search->rules;
    if (!program_init(program, run->mask->type, rules->isa, 2))
        return budget_out_of_memory(&run->budget);
    program->memory_inputs = rules->memory_inputs;
    return true;
}

static void finish_program(MaskSearch *run, Program *program, int output) {
    program->output[program->output_count++] = output;
    if (output != NO_STEP && (program_prune(program) || budget_out_of_memory(&run->budget)))
        offer_program(run, program);
    else
        program_free(program);
}

void compose_after_loads(MaskSearch *run) {
    Program program;
    if (start_program(run, &program))
        finish_program(run, &program, add_part(run, run->mask, SHARE_AFTER_LOADS, 0, 1, &program));
}

// Shares the bytes out by their input, or else by their half of a word. False if two that need
// different words meet in one part, or if no word moves.
static bool split_by_words(const Mask *mask, bool by_input, Mask part[2], Mask *blend) {
    int lanes = (int)mask->type.lanes;
    bool moves = false;
    *blend = *mask;
    for (unsigned k = 0; k < 2; k++) {
        part[k] = (Mask){.type = {ELEMENT_INTEGER, 16, mask->type.lanes / 2}};
        for (unsigned word = 0; word < part[k].type.lanes; word++)
            part[k].lane[word] = MASK_ANY;
    }
    for (int lane = 0; lane < lanes; lane++) {
        int index = mask->lane[lane], k = by_input ? index >= lanes : lane % 2;
        if (index < 0)
            continue;
        int16_t *word = &part[k].lane[lane / 2];
        if (index % 2 != lane % 2 || (*word != MASK_ANY && *word != index / 2))
            return false;
        *word = (int16_t)(index / 2);
        blend->lane[lane] = (int16_t)(k * lanes + lane);
        moves |= index % lanes != lane;
    }
    return moves;
}

void compose_from_words(MaskSearch *run) {
    enum { LEAST_COST = 5 }; // of a blend by a constant, and one move
    const SearchRules *rules = &run->search->rules;
    if (run->mask->type.lane_bits != 8 || run->views[0].geometry.grain != 1 ||
        rules->isa & ISA_SSSE3 || rules->no_constants)
        return;
    for (unsigned turn = 0; turn < 2 && run->cheapest > LEAST_COST; turn++) {
        Mask part[2], blend;
        Program program;
        if (!budget_look(&run->budget) || !split_by_words(run->mask, turn == 0, part, &blend) ||
            !start_program(run, &program))
            continue;
        int first = add_part(run, &part[0], SHARE_WORD_PART, 0, 1, &program);
        int second = add_part(run, &part[1], SHARE_WORD_PART, 0, 1, &program);
        finish_program(run, &program,
                       add_part(run, &blend, SHARE_WORD_PART, first, second, &program));
    }
}
