// Schedules programs of any size in one pass, with an eye on register pressure.
#include "solver/codegen/schedule/schedule.h"

#include "semantics/program/step.h"
#include "solver/codegen/commute.h"

typedef struct {
    unsigned readers; // reads by instructions that have yet to run
    bool available;   // it has run, or is in a register
} ScheduleProgress;

typedef struct {
    const Program *program;
    const SearchRules *rules;
    ScheduleProgress *progress;
    Schedule *schedule;
} Greedy;

static bool is_instruction(const Greedy *greedy, int step) {
    return greedy->program->steps.items[step].kind == STEP_INSTRUCTION;
}

static void run(Greedy *greedy, int step) {
    int reads[STEP_MAX_READS];
    for (unsigned k = step_reads(&greedy->program->steps.items[step], reads); k-- > 0;) {
        greedy->progress[reads[k]].readers--;
        greedy->progress[reads[k]].available = true;
    }
    greedy->progress[step].available = true;

    Commutation spellings[MAX_SPELLINGS];
    unsigned count = step_spellings(greedy->program, step, greedy->rules, spellings), pick = 0;
    for (; pick < count; pick++) {
        int tied = step_tied(&spellings[pick].step);
        if (tied == NO_STEP || greedy->progress[tied].readers == 0)
            break;
    }
    if (pick == count) {
        greedy->schedule->copies++;
        pick = 0;
    }
    bool is_result = greedy->program->output_count == 1 && step == greedy->program->output[0];
    greedy->schedule->turns.items[greedy->schedule->turns.count++] = (Turn){
        .step = step,
        .loaded_first = NO_STEP,
        .spelling = (uint8_t)pick,
        .into_first = is_result && step_tied(&spellings[pick].step) == NO_STEP,
    };
}

// Whether the instruction can run now, and leaves no more registers in use than before.
static bool is_harmless(const Greedy *greedy, int step) {
    int reads[STEP_MAX_READS];
    unsigned count = step_reads(&greedy->program->steps.items[step], reads);
    bool frees = greedy->progress[step].readers == 0;
    for (unsigned k = 0; k < count; k++) {
        unsigned repeats = 0;
        for (unsigned other = 0; other < count; other++)
            repeats += reads[other] == reads[k];
        if (!greedy->progress[reads[k]].available)
            return false;
        frees |= greedy->progress[reads[k]].readers == repeats;
    }
    return frees;
}

static void run_harmless(Greedy *greedy) {
    for (int step = 0; step < (int)greedy->program->steps.count; step++)
        if (is_instruction(greedy, step) && !greedy->progress[step].available &&
            is_harmless(greedy, step))
            run(greedy, step);
}

static void run_after_operands(Greedy *greedy, int step) {
    if (!is_instruction(greedy, step))
        return;
    int reads[STEP_MAX_READS];
    unsigned count = step_reads(&greedy->program->steps.items[step], reads);
    for (unsigned k = 0; k < count && !greedy->progress[step].available; k++)
        run_after_operands(greedy, reads[k]);
    if (!greedy->progress[step].available) {
        run(greedy, step);
        run_harmless(greedy);
    }
}

bool schedule_greedily(const Program *program, const SearchRules *rules, GreedyOrder order,
                       Schedule *schedule) {
    *schedule = (Schedule){0};
    Greedy greedy = {program, rules, calloc(program->steps.count, sizeof(ScheduleProgress)),
                     schedule};
    if (!greedy.progress || !ARRAY_RESERVE(&schedule->turns, program->steps.count)) {
        free(greedy.progress);
        return false;
    }
    for (int step = 0; step < (int)program->steps.count; step++) {
        int reads[STEP_MAX_READS];
        for (unsigned k = step_reads(&program->steps.items[step], reads); k-- > 0;)
            greedy.progress[reads[k]].readers++;
        greedy.progress[step].available = step_is_register_input(program, step);
    }
    for (unsigned i = 0; order == ORDER_DEPTH_FIRST && i < program->output_count; i++)
        run_after_operands(&greedy, program->output[i]);
    for (size_t i = 0; order == ORDER_DEPTH_FIRST && i < program->stores.count; i++)
        run_after_operands(&greedy, program->stores.items[i].step);
    for (int step = 0; step < (int)program->steps.count; step++)
        if (is_instruction(&greedy, step) && !greedy.progress[step].available)
            run(&greedy, step);
    free(greedy.progress);
    return true;
}
