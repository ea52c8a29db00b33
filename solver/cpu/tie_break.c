// Ranks sequences of equal cost when no CPU is named.
#include "solver/cpu/tuning.h"

#include "semantics/program/step.h"
#include "semantics/x86/definition.h"
#include "solver/codegen/allocate.h"

enum { RANK_LIMIT = 1000 };

// On most CPUs.
static unsigned usual_latency(const Step *step) {
    const Definition *row = definition_find(step->mnemonic);
    if (row->flags & ROW_PACKED)
        return 4;
    bool is_wide = step->width > 16 || step->source[0].width > 16;
    if (row->flags & ROW_CROSSES && (is_wide || step->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX))
        return 3;
    return row->role == ROLE_SIGN_BLEND ? 2 : 1;
}

static unsigned critical_path(const Program *program) {
    unsigned *ready = calloc(program->steps.count + 1, sizeof *ready), longest = 0;
    for (size_t i = 0; ready && i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        if (step->kind != STEP_INSTRUCTION)
            continue;
        int reads[STEP_MAX_READS];
        for (unsigned k = step_reads(step, reads); k-- > 0;)
            ready[i] = MAXIMUM(ready[i], ready[reads[k]]);
        ready[i] += usual_latency(step);
        longest = MAXIMUM(longest, ready[i]);
    }
    free(ready);
    return longest;
}

double tuning_usual_rate(const Program *program, void *rules) {
    unsigned constants = 0, strays = 0;
    bool is_integer = type_domain(program->type) == DOMAIN_INTEGER;
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        constants += step->kind == STEP_CONSTANT || step->kind == STEP_WRITE_MASK;
        strays +=
            step->kind == STEP_INSTRUCTION && (step_domain(step) == DOMAIN_INTEGER) != is_integer;
    }
    const SearchRules *given = rules;
    unsigned ranks[] = {allocate_copies(program, given), constants, strays, critical_path(program)};
    double rating = program_cost(program, given && given->free_constants);
    for (size_t i = 0; i < LENGTH(ranks); i++)
        rating = rating * RANK_LIMIT + MINIMUM(ranks[i], RANK_LIMIT - 1);
    return rating;
}
