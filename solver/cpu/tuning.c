// The search counts instructions, so speed comes from asking it several questions: with the slowest
// instructions barred, tier by tier, and for the parts of the mask that a blend can join. Each
// answer is then respelled for the CPU, and the best is kept.
#include "solver/cpu/tuning.h"

#include "solver/cpu/cpu_model.h"
#include "solver/cpu/tuning_respell.h"
#include "solver/sat/moves.h"
#include "solver/search/search.h"
#include "support/bits.h"

#include <math.h>

// How many more instructions a faster sequence may have, and the share of the effort for each try.
enum { SLACK = 3, PART_CEILING = 4, MAX_TIERS = 24 };
static const double tier_effort = 0.02, part_effort = 0.005;

// A search without the mnemonics that are at least this slow.
typedef struct {
    double slowness;
    unsigned width;
    ARRAY(ZydisMnemonic) excluded;
    Search *search;
} Tier;

struct Tuner {
    SearchRules rules;
    Objective objective;
    Search *search;
    Search *hoisting; // a constant's load is seldom what limits the speed
    Tier tier[MAX_TIERS];
    unsigned tier_count;
};

Tuner *tuner_new(const SearchRules *rules, Objective objective, Error *error) {
    Tuner *tuner = calloc(1, sizeof *tuner);
    if (!tuner) {
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    SearchRules hoisted = *rules;
    hoisted.free_constants = true;
    *tuner = (Tuner){*rules, objective, .search = search_new(rules, error)};
    tuner->hoisting = tuner->search ? search_new(&hoisted, error) : NULL;
    if (tuner->hoisting)
        return tuner;
    tuner_free(tuner);
    return NULL;
}

void tuner_free(Tuner *tuner) {
    if (!tuner)
        return;
    for (unsigned i = 0; i < tuner->tier_count; i++) {
        search_free(tuner->tier[i].search);
        free(tuner->tier[i].excluded.items);
    }
    search_free(tuner->search);
    search_free(tuner->hoisting);
    free(tuner);
}

// What the instruction alone adds to the objective, without any load.
static double slowness_of(const Tuner *tuner, Step step) {
    for (unsigned i = 0; i < step.source_count; i++)
        step.source[i].in_memory = false;
    const Timing *timing = cpu_timing(tuner->objective.cpu, &step);
    if (!timing || tuner->objective.kind == OBJECTIVE_LATENCY)
        return timing ? timing->latency : INFINITY;
    const CpuModel *model = cpu_model(tuner->objective.cpu);
    double cycles = (double)timing->micro_ops / model->issue_width;
    for (unsigned i = 0; i < TIMING_MAX_USES; i++)
        cycles = fmax(cycles, (double)timing->use[i].cycles /
                                  count_bits(model->ports[timing->use[i].resource]));
    return cycles;
}

// A mnemonic stays if any of its forms at this width is fast enough.
static bool list_slow_mnemonics(const Tuner *tuner, Tier *tier) {
    enum { UNSEEN, SLOW, FAST };
    uint8_t verdict[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {UNSEEN};
    for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count;
         form++) {
        bool legacy = form->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
        if (form->memory_slot != NO_SLOT || !isa_includes(tuner->rules.isa, form->isa) ||
            legacy == !!(tuner->rules.isa & ISA_AVX) ||
            MAXIMUM(form->width, form->slot[0].width) != tier->width)
            continue;
        bool fast =
            slowness_of(tuner, cell_move_step(&(CellMove){.form = form}, 0)) < tier->slowness;
        verdict[form->mnemonic] = fast || verdict[form->mnemonic] == FAST ? FAST : SLOW;
    }
    for (size_t i = 0; i < tuner->rules.excluded_count; i++)
        verdict[tuner->rules.excluded[i]] = SLOW;
    for (size_t i = 0; i < LENGTH(verdict); i++)
        if (verdict[i] == SLOW && !ARRAY_PUSH(&tier->excluded, (ZydisMnemonic)i))
            return false;
    return true;
}

typedef struct {
    Tuner *tuner;
    SearchEffort effort;
    Budget budget;
    uint64_t work;
} Tuning;

static bool allocated(Tuning *tuning, bool succeeded) {
    return succeeded || budget_out_of_memory(&tuning->budget);
}

// NULL if it cannot be had, which ends the descent.
static Search *tier_search(Tuning *tuning, double slowness, unsigned width) {
    Tuner *tuner = tuning->tuner;
    for (unsigned i = 0; i < tuner->tier_count; i++)
        if (tuner->tier[i].slowness == slowness && tuner->tier[i].width == width)
            return tuner->tier[i].search;
    if (tuner->tier_count == MAX_TIERS)
        return NULL;
    Tier tier = {.slowness = slowness, .width = width};
    Error error = {.kind = ERROR_SYSTEM};
    if (list_slow_mnemonics(tuner, &tier)) {
        SearchRules rules = tuner->rules;
        rules.excluded = tier.excluded.items;
        rules.excluded_count = tier.excluded.count;
        tier.search = search_new(&rules, &error);
    }
    if (allocated(tuning, tier.search || error.kind != ERROR_SYSTEM))
        tuner->tier[tuner->tier_count++] = tier;
    else
        free(tier.excluded.items);
    return tier.search;
}

// The best sequence so far for a mask; empty before the first.
typedef struct {
    const Mask *mask;
    Program program;
    double rating;
} Best;

static double rate(const Program *program, void *context) {
    const Tuner *tuner = context;
    return tuning_rate(tuner->objective, program, &tuner->rules);
}

// Takes the program.
static void offer(Tuning *tuning, Best *best, Program *program) {
    Tuner *tuner = tuning->tuner;
    allocated(tuning, respell_program(program, best->mask, &tuner->rules, tuner->objective));
    double rating = rate(program, tuner);
    allocated(tuning, !isnan(rating));
    if (best->program.output_count && rating >= best->rating) {
        program_free(program);
        return;
    }
    program_free(&best->program);
    best->program = *program;
    best->rating = rating;
}

static double slowest_step(const Tuner *tuner, const Program *program, double below) {
    double slowest = 0;
    for (size_t i = 0; i < program->steps.count; i++) {
        if (program->steps.items[i].kind != STEP_INSTRUCTION)
            continue;
        double slowness = slowness_of(tuner, program->steps.items[i]);
        slowest = slowness < below ? fmax(slowest, slowness) : slowest;
    }
    return slowest;
}

static bool ask(Tuning *tuning, Search *search, const Mask *mask, double share, unsigned ceiling,
                Program *program) {
    if (!search || !budget_look(&tuning->budget))
        return false;
    SearchEffort effort = tuning->effort;
    effort.scale = share * (effort.scale > 0 ? effort.scale : 1);
    effort.seconds = 0;
    effort.ceiling = ceiling;
    Answer answer = {0};
    Error error;
    bool found = search_mask(search, mask, &effort, &answer, &error);
    allocated(tuning, found || error.kind != ERROR_SYSTEM);
    tuning->work += answer.work;
    *program = answer.program;
    return found;
}

// Takes a shortest program, and goes on without its slowest instruction for as long as that works.
static void descend(Tuning *tuning, Best *best, Program *program, double share) {
    unsigned ceiling = program_cost(program, tuning->tuner->rules.free_constants) +
                       (tuning->effort.ceiling ? 1 : SLACK);
    unsigned width = MAXIMUM(type_bytes(best->mask->type), 16U);
    // Nothing that moves a lane is faster than a cycle, or than two a cycle.
    double fastest = tuning->tuner->objective.kind == OBJECTIVE_LATENCY ? 1 : 0.5;
    double slowness = INFINITY;
    do {
        slowness = slowest_step(tuning->tuner, program, slowness);
        offer(tuning, best, program);
    } while (slowness > fastest && ask(tuning, tier_search(tuning, slowness, width), best->mask,
                                       share, ceiling, program));
}

// Tries the fewest instructions, where constants come free.
static void try_hoisting(Tuning *tuning, Best *best, double share, unsigned ceiling) {
    Program program;
    if (ask(tuning, tuning->tuner->hoisting, best->mask, share, ceiling, &program))
        offer(tuning, best, &program);
}

// Adds the fastest sequence found for a mask over two steps. NO_STEP if there is none.
static int add_part(Tuning *tuning, const Mask *mask, int first, int second, Program *program) {
    Best best = {.mask = mask};
    Program shortest;
    if (first == NO_STEP || second == NO_STEP ||
        !ask(tuning, tuning->tuner->search, mask, part_effort, PART_CEILING, &shortest))
        return NO_STEP;
    unsigned instructions = program_cost(&shortest, true);
    descend(tuning, &best, &shortest, part_effort);
    if (instructions > 1)
        try_hoisting(tuning, &best, part_effort, instructions - 1);
    int output = NO_STEP;
    if (!allocated(tuning, program_inline(program, &best.program, (int[]){first, second}, &output)))
        output = NO_STEP;
    program_free(&best.program);
    return output;
}

static void finish(Tuning *tuning, Best *best, Program *program, int output) {
    program->output[program->output_count++] = output;
    if (output == NO_STEP || !allocated(tuning, program_prune(program))) {
        program_free(program);
        return;
    }
    program_load_shared_constants(program);
    offer(tuning, best, program);
}

typedef enum { BY_INPUT, BY_CROSSING, BY_MOVING, SPLITS } TunedSplit;

static bool is_in_second_part(const Mask *mask, unsigned lane, TunedSplit split) {
    unsigned source = (unsigned)mask->lane[lane] % mask->type.lanes;
    unsigned block = 128 / mask->type.lane_bits;
    return mask->lane[lane] >= 0 && (split == BY_INPUT ? mask->lane[lane] >= (int)mask->type.lanes
                                     : split == BY_CROSSING ? source / block != lane / block
                                                            : source != lane);
}

static void try_blending_last(Tuning *tuning, Best *best, TunedSplit split) {
    const Mask *mask = best->mask;
    Mask part[2] = {*mask, *mask};
    Mask blend = *mask;
    unsigned used = 0;
    for (unsigned lane = 0; lane < mask->type.lanes; lane++) {
        if (mask->lane[lane] == MASK_ANY)
            continue;
        bool second = is_in_second_part(mask, lane, split);
        part[!second].lane[lane] = MASK_ANY;
        blend.lane[lane] = (int16_t)(second * mask->type.lanes + lane);
        used |= 1U << second;
    }
    Program program;
    if (used != 3 ||
        !allocated(tuning, program_init(&program, mask->type, tuning->tuner->rules.isa, 2)))
        return;
    int first = add_part(tuning, &part[0], 0, 1, &program);
    int second = add_part(tuning, &part[1], 0, 1, &program);
    finish(tuning, best, &program, add_part(tuning, &blend, first, second, &program));
}

static void try_blending_first(Tuning *tuning, Best *best) {
    const Mask *mask = best->mask;
    Mask blend = {.type = mask->type};
    Mask permute = *mask;
    for (unsigned lane = 0; lane < mask->type.lanes; lane++)
        blend.lane[lane] = MASK_ANY;
    for (unsigned lane = 0; lane < mask->type.lanes; lane++) {
        if (mask->lane[lane] < 0)
            continue;
        int16_t *taken = &blend.lane[(unsigned)mask->lane[lane] % mask->type.lanes];
        if (*taken != MASK_ANY && *taken != mask->lane[lane])
            return;
        *taken = mask->lane[lane];
        permute.lane[lane] = (int16_t)(taken - blend.lane);
    }
    Program program;
    if (!allocated(tuning, program_init(&program, mask->type, tuning->tuner->rules.isa, 2)))
        return;
    int blended = add_part(tuning, &blend, 0, 1, &program);
    finish(tuning, best, &program, add_part(tuning, &permute, blended, blended, &program));
}

bool tuner_mask(Tuner *tuner, const Mask *mask, const SearchEffort *effort, Answer *answer,
                Error *error) {
    if (tuner->objective.kind == OBJECTIVE_OPS)
        return search_mask(tuner->search, mask, effort, answer, error);
    Tuning tuning = {tuner, effort ? *effort : (SearchEffort){0}, effort_budget(effort, 0), 0};
    tuning.effort.rate = rate;
    tuning.effort.context = tuner;
    SearchEffort first = tuning.effort;
    first.seconds /= 2;
    if (!search_mask(tuner->search, mask, &first, answer, error))
        return false;
    Best best = {.mask = mask};
    unsigned instructions = program_cost(&answer->program, true);
    descend(&tuning, &best, &answer->program, tier_effort);
    if (instructions > 1)
        try_hoisting(&tuning, &best, tier_effort, instructions - 1);
    // Parts would each load an input that is in memory, and a ceiling asks for a quick answer.
    if (!tuner->rules.memory_inputs && !tuning.effort.ceiling && answer->cost > 1) {
        for (TunedSplit split = 0; split < SPLITS; split++)
            try_blending_last(&tuning, &best, split);
        try_blending_first(&tuning, &best);
    }
    if (tuning.budget.out_of_memory) {
        program_free(&best.program);
        *answer = (Answer){0};
        return FAIL_OUT_OF_MEMORY(error);
    }
    answer->program = best.program;
    answer->cost = program_cost(&best.program, tuner->rules.free_constants);
    answer->work += tuning.work;
    return true;
}
