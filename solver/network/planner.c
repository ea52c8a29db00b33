// Runs the strategies on each distinct part of a routing, and remembers the results.
#include "solver/network/planner.h"

#include <limits.h>
#include <math.h>
#include <string.h>

// Of the search's default budget, for one mask.
static const double stage_effort = 0.003, last_resort_effort = 0.01;

typedef enum { MEMO_MASK, MEMO_SHARED_MASK, MEMO_PLAN } MemoKind;

typedef struct {
    uint32_t routing;
    uint8_t kind; // a MemoKind
    Scope scope;
} MemoKey;
_Static_assert(sizeof(MemoKey) == 5 + sizeof(Scope), "a key has no padding");

bool planner_init(Planner *planner, VectorType type, const SearchRules *rules, Objective objective,
                  Error *error) {
    *planner = (Planner){.type = type, .rules = *rules, .objective = objective};
    planner->rules.memory_inputs = 0;
    SearchRules shared = planner->rules;
    shared.free_constants = true;
    planner->tuner[0] = tuner_new(&planner->rules, objective, error);
    planner->tuner[1] = planner->tuner[0] ? tuner_new(&shared, objective, error) : NULL;
    return planner->tuner[1];
}

void planner_free(Planner *planner) {
    for (size_t i = 0; i < planner->answers.count; i++) {
        program_free(planner->answers.items[i]);
        free(planner->answers.items[i]);
    }
    free((void *)planner->answers.items);
    key_table_free(&planner->routings);
    key_table_free(&planner->questions);
    tuner_free(planner->tuner[0]);
    tuner_free(planner->tuner[1]);
}

bool planner_out_of_memory(Planner *planner) {
    budget_out_of_memory(&planner->budget);
    return FAIL_OUT_OF_MEMORY(&planner->error);
}

static bool number_routing(Planner *planner, const Routing *routing, uint32_t *number) {
    return key_table_add(&planner->routings, routing, routing_bytes(routing), number) ||
           planner_out_of_memory(planner);
}

// Finds or adds the place for a question's answer. NULL when memory runs out.
static Program *recall(Planner *planner, MemoKind kind, const Routing *routing, Scope scope,
                       bool *is_new) {
    MemoKey key = {.kind = (uint8_t)kind, .scope = scope};
    uint32_t number;
    *is_new = false;
    if (!number_routing(planner, routing, &key.routing))
        return NULL;
    if (key_table_find(&planner->questions, &key, sizeof key, &number))
        return planner->answers.items[number];
    Program *answer = calloc(1, sizeof *answer);
    *is_new = answer && ARRAY_RESERVE(&planner->answers, planner->answers.count + 1) &&
              key_table_add(&planner->questions, &key, sizeof key, &number);
    if (*is_new)
        return planner->answers.items[planner->answers.count++] = answer;
    free(answer);
    planner_out_of_memory(planner);
    return NULL;
}

static const Program *if_found(const Program *answer) {
    return answer && answer->steps.items ? answer : NULL;
}

// Without a ceiling the search always answers, so that a spent budget still leaves a last resort.
static const Program *find_mask(Planner *planner, const Routing *routing, unsigned ceiling,
                                bool shared) {
    bool is_new;
    Program *known = recall(planner, shared ? MEMO_SHARED_MASK : MEMO_MASK, routing,
                            (Scope){.ceiling = (uint8_t)ceiling}, &is_new);
    if (!is_new || (ceiling && ceiling != SEARCH_CEILING && !budget_spend(&planner->budget, 0)))
        return if_found(known);
    Mask mask = routing_mask(routing, 0, planner->type);
    SearchEffort effort = {.scale = ceiling ? stage_effort : last_resort_effort,
                           .interrupted = planner->budget.interrupted,
                           .ceiling = ceiling};
    bool is_full = ceiling == SEARCH_CEILING;
    Answer answer = {0};
    Error error;
    if (tuner_mask(planner->tuner[shared], &mask, is_full ? planner->effort : &effort, &answer,
                   &error))
        *known = answer.program;
    else if (error.kind == ERROR_SYSTEM)
        planner_out_of_memory(planner);
    else if (error.kind != ERROR_LIMIT || !ceiling || is_full)
        planner->error = error;
    if (is_full)
        planner->mask_bound = answer.lower_bound;
    else
        budget_spend(&planner->budget, answer.work);
    return if_found(known);
}

static bool add_program(Planner *planner, const Program *part, const int *inputs, int *outputs,
                        Program *program) {
    if (!part)
        return false;
    budget_spend(&planner->budget, part->steps.count * program->steps.count / 16);
    return program_inline(program, part, inputs, outputs) || planner_out_of_memory(planner);
}

bool planner_add_mask(Planner *planner, const Routing *mask, unsigned ceiling, bool shared,
                      const int *inputs, int *output, Program *program) {
    *output = inputs[0];
    if (routing_is_copy(mask))
        return true;
    const Program *part = find_mask(planner, mask, ceiling, ceiling || shared);
    unsigned cost = part ? program_cost(part, planner->rules.free_constants) : 0;
    // Where the constants are not shared after all, more instructions may do as well.
    if (part && ceiling && !shared && cost > program_cost(part, true) && cost > 1) {
        const Program *alone =
            find_mask(planner, mask, MINIMUM(cost - 1, USUAL_CEILING + 1U), false);
        part = alone ? alone : part;
    }
    return add_program(planner, part, (int[]){inputs[0], inputs[mask->inputs > 1]}, output,
                       program);
}

bool planner_start(Planner *planner, unsigned inputs, Program *program) {
    return program_init(program, planner->type, planner->rules.isa, inputs) ||
           planner_out_of_memory(planner);
}

void list_inputs(int steps[NETWORK_MAX_VECTORS]) {
    for (int i = 0; i < NETWORK_MAX_VECTORS; i++)
        steps[i] = i;
}

static double price_of(const Planner *planner, const Program *program, unsigned copies) {
    unsigned ops = program_cost(program, planner->rules.free_constants);
    unsigned set_up = ops - program_cost(program, true);
    // In the end most write masks are shifted out of others, for 1 and not 2.
    unsigned masks = set_up ? program_count(program, STEP_WRITE_MASK) : 0;
    double price = copies * (ops - set_up) + set_up * 1.001 - (masks ? masks - 1 : 0) * 0.75;
    if (!planner->objective.cpu)
        return price;
    CpuEstimate estimate = cpu_estimate(planner->objective.cpu, program);
    if (planner->objective.kind == OBJECTIVE_OPS)
        return price + copies * estimate.strict_throughput * 1e-6;
    if (planner->objective.kind == OBJECTIVE_THROUGHPUT)
        return copies * estimate.strict_throughput + price / 64;
    return estimate.latency + (copies - 1) * estimate.strict_throughput + price / 64;
}

// Prunes a program, and has it load each constant that it uses twice. Lower prices are better.
static double planner_finish(Planner *planner, Program *program, unsigned copies) {
    if (!program_prune(program)) {
        planner_out_of_memory(planner);
        return INFINITY;
    }
    program_load_shared_constants(program);
    return price_of(planner, program, copies);
}

bool attempt_is_open(const Attempt *attempt) {
    const Planner *planner = attempt->planner;
    if (budget_exhausted(&planner->budget))
        return false;
    return attempt->price == INFINITY || planner->objective.kind != OBJECTIVE_OPS ||
           program_cost(&attempt->best, planner->rules.free_constants) > attempt->lower_bound;
}

void attempt_offer(Attempt *attempt, Program *program, bool complete) {
    double price =
        complete ? planner_finish(attempt->planner, program, attempt->scope.copies) : INFINITY;
    if (price < attempt->price) {
        program_free(&attempt->best);
        attempt->best = *program;
        attempt->price = price;
    } else {
        program_free(program);
    }
}

unsigned attempt_cost_limit(const Attempt *attempt) {
    if (attempt->price == INFINITY)
        return UINT_MAX;
    unsigned cost = program_cost(&attempt->best, attempt->planner->rules.free_constants);
    return attempt->planner->objective.kind == OBJECTIVE_OPS ? cost : cost + (cost + 1) / 2;
}

// Padding leaves steps to prune, so this leaves room.
static bool is_hopeless(const Attempt *attempt, const Program *program, const Routing *next) {
    return program_cost(program, true) + routing_lower_bound(next, TWO_VECTORS) >
           1.15 * attempt_cost_limit(attempt);
}

void attempt_layouts(Attempt *attempt, const Routing *layouts, unsigned count, unsigned depth) {
    if (!attempt_is_open(attempt))
        return;
    Routing start;
    Routing hop;
    routing_start(attempt->routing, &start);
    const Routing *from = attempt->backwards ? attempt->routing : &start;
    const Routing *last = attempt->backwards ? &start : attempt->routing;
    Scope scope = attempt->scope;
    scope.depth = (uint8_t)depth;
    Program program;
    bool ok = planner_start(attempt->planner, from->outputs, &program);
    list_inputs(program.output);
    for (unsigned i = 0; ok && i <= count; i++) {
        const Routing *to = i == count ? last : &layouts[attempt->backwards ? count - 1 - i : i];
        int inputs[NETWORK_MAX_VECTORS];
        memcpy(inputs, program.output, sizeof inputs);
        routing_between(from, to, &hop);
        ok = !is_hopeless(attempt, &program, &hop) &&
             planner_add(attempt->planner, &hop, scope, inputs, program.output, &program);
        from = to;
    }
    program.output_count = last->outputs;
    attempt_offer(attempt, &program, ok);
}

// Without a ceiling every mask is dear, so only the strategies that cannot fail are tried.
static void try_last_resorts(Attempt *attempt) {
    attempt->scope.ceiling = 1;
    try_bit_stages(attempt);
    attempt->scope.ceiling = 0;
    if (attempt->price == INFINITY)
        try_padding(attempt);
    if (attempt->price == INFINITY || attempt->routing->outputs <= FEW_OUTPUTS)
        try_gathering(attempt);
}

static void try_invertible(Attempt *attempt, const Routing *inverse) {
    const Routing *routing = attempt->routing;
    // Stages that trade one bit at a time have no use for a third register.
    if (rules_allow_write_masks(&attempt->planner->rules))
        try_blocks(attempt);
    bool is_regular = try_bit_stages(attempt);
    for (int side = 0; side < 2; side++) {
        attempt->backwards = side;
        attempt->routing = side ? inverse : routing;
        try_zips(attempt);
        if (is_regular)
            continue;
        try_blocks(attempt);
        try_rotations(attempt);
        try_factors(attempt);
        try_padding(attempt);
    }
    attempt->backwards = false;
    attempt->routing = routing;
    if (!is_regular || routing->outputs <= FEW_OUTPUTS)
        try_gathering(attempt);
}

static void try_full_search(Attempt *attempt) {
    Planner *planner = attempt->planner;
    const Routing *routing = attempt->routing;
    Program program;
    bool ok = planner_start(planner, routing->inputs, &program) &&
              add_program(planner, find_mask(planner, routing, SEARCH_CEILING, false),
                          (int[]){0, routing->inputs > 1}, program.output, &program);
    program.output_count = 1;
    attempt_offer(attempt, &program, ok);
}

static void try_searching(Attempt *attempt) {
    const Routing *routing = attempt->routing;
    Scope scope = attempt->scope;
    Routing inverse;
    if (scope.ceiling > 0)
        try_merging(attempt);
    if (scope.depth == 0 || routing->outputs == 1 || routing->inputs == 1 ||
        !routing_invert(routing, &inverse))
        try_gathering(attempt);
    else if (scope.ceiling == 0)
        try_last_resorts(attempt);
    else
        try_invertible(attempt, &inverse);
    if (scope.depth > 0)
        try_coarsening(attempt);
    if (scope.depth > 0 && (scope.ceiling == 0 || scope.ceiling == USUAL_CEILING))
        try_widening(attempt);
    if (scope.ceiling > 1 || (scope.ceiling > 0 && scope.depth > 0))
        try_packing(attempt);
}

static void try_strategies(Attempt *attempt) {
    Scope scope = attempt->scope;
    if (scope.ceiling == SEARCH_CEILING)
        try_full_search(attempt);
    else if (scope.ceiling != RECIPE_CEILING)
        try_searching(attempt);
    if (scope.ceiling > 1 && scope.depth > 0)
        try_recipe(attempt);
}

static const Program *find_plan(Planner *planner, const Routing *routing, Scope scope) {
    bool is_new;
    Program *known = recall(planner, MEMO_PLAN, routing, scope, &is_new);
    if (!is_new)
        return if_found(known);
    Attempt attempt = {planner, scope, routing, .price = INFINITY};
    attempt.lower_bound = routing_lower_bound(routing, TWO_VECTORS);
    try_strategies(&attempt);
    *known = attempt.best;
    return if_found(known);
}

bool planner_add(Planner *planner, const Routing *routing, Scope scope, const int *inputs,
                 int *outputs, Program *program) {
    Component components[NETWORK_MAX_VECTORS];
    uint32_t numbers[NETWORK_MAX_VECTORS];
    unsigned count = routing_components(routing, components);
    budget_spend(&planner->budget, routing_size(routing));
    Routing part;
    for (unsigned i = 0; i < count; i++) {
        routing_extract(routing, components[i], &part);
        if (!number_routing(planner, &part, &numbers[i]))
            return false;
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned alike = 0;
        for (unsigned k = 0; k < count; k++)
            alike += numbers[k] == numbers[i];
        Scope own = scope;
        own.copies = (uint8_t)MINIMUM(scope.copies * alike, 64U);
        int own_inputs[NETWORK_MAX_VECTORS] = {inputs[0]};
        int own_outputs[NETWORK_MAX_VECTORS];
        for (unsigned k = 0; k < routing->inputs; k++)
            if (components[i].inputs >> k & 1)
                own_inputs[set_rank(components[i].inputs, k)] = inputs[k];
        routing_extract(routing, components[i], &part);
        part.inputs = MAXIMUM(part.inputs, 1);
        routing_simplify(&part);
        if (!add_program(planner, find_plan(planner, &part, own), own_inputs, own_outputs, program))
            return false;
        for (unsigned k = 0; k < routing->outputs; k++)
            if (components[i].outputs >> k & 1)
                outputs[k] = own_outputs[set_rank(components[i].outputs, k)];
    }
    return true;
}

double planner_price(Planner *planner, const Routing *routing, Scope scope) {
    int inputs[NETWORK_MAX_VECTORS];
    list_inputs(inputs);
    Program program;
    double price = INFINITY;
    if (planner_start(planner, routing->inputs, &program) &&
        planner_add(planner, routing, scope, inputs, program.output, &program)) {
        program.output_count = routing->outputs;
        price = planner_finish(planner, &program, scope.copies);
    }
    program_free(&program);
    return price;
}
