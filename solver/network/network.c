// Plans a network with ever deeper strategies, until it meets the lower bound or its budget.
#include "solver/network/network.h"

#include "solver/network/planner.h"

#include <math.h>

static const double default_work = 3.5e7;

enum { MAX_DEPTH = 3 };

typedef struct {
    Planner planner;
    Routing routing;
    Answer *answer;
    double rating; // INFINITY before the first program
} NetworkJob;

// Takes the program.
static void keep_if_better(NetworkJob *job, Program *program) {
    Planner *planner = &job->planner;
    program->signature = SIGNATURE_BUFFERS;
    double rating = planner_finish(planner, program, 1);
    if (planner->objective.kind != OBJECTIVE_OPS)
        rating = objective_rate(planner->objective, program);
    if (rating >= job->rating) {
        program_free(program);
        return;
    }
    program_free(&job->answer->program);
    job->answer->program = *program;
    job->answer->cost = program_cost(program, planner->rules.free_constants);
    job->rating = rating;
}

// The strategies cannot beat the bound for instructions that read two vectors.
static bool is_settled(const NetworkJob *job) {
    return job->rating < INFINITY && job->planner.objective.kind == OBJECTIVE_OPS &&
           job->answer->cost <= routing_lower_bound(&job->routing, TWO_VECTORS);
}

static void try_scope(NetworkJob *job, Scope scope) {
    int inputs[NETWORK_MAX_VECTORS];
    list_inputs(inputs);
    Program program;
    bool ok = planner_start(&job->planner, job->routing.inputs, &program) &&
              planner_add(&job->planner, &job->routing, scope, inputs, program.output, &program);
    program.output_count = job->routing.outputs;
    if (ok)
        keep_if_better(job, &program);
    else
        program_free(&program);
}

// A narrow type may pass through wide registers. With AVX-512, a merging write mask reads a third
// register; below it, any third one is a constant.
static Reach reach_of(VectorType type, Isa isa) {
    return (Reach){isa & ISA_AVX512F ? 3 : 2, isa_vector_bytes(isa) / type_bytes(type)};
}

unsigned network_bound_at_any_width(const Network *network, Isa isa) {
    Routing routing;
    routing_of_network(network, &routing);
    return routing_bound_with_wide_memory(&routing, reach_of(network->type, isa));
}

// A plain mask gets the search's full effort, and its bound.
static void try_as_mask(NetworkJob *job, const Network *network, const SearchEffort *effort) {
    Answer found = {0};
    Program program;
    Planner *planner = &job->planner;
    if (!tuner_mask(planner->tuner[0], network->output, effort, &found, &planner->error))
        return;
    job->answer->lower_bound = MAXIMUM(job->answer->lower_bound, found.lower_bound);
    const int inputs[] = {0, network->input_count > 1};
    if (planner_start(planner, network->input_count, &program) &&
        (program_inline(&program, &found.program, inputs, program.output) ||
         planner_out_of_memory(planner))) {
        program.output_count = 1;
        keep_if_better(job, &program);
    } else {
        program_free(&program);
    }
    program_free(&found.program);
}

static void run(NetworkJob *job, const Network *network, const SearchEffort *effort) {
    Planner *planner = &job->planner;
    planner->budget = effort_budget(effort, default_work);
    routing_of_network(network, &job->routing);
    job->answer->lower_bound =
        routing_lower_bound(&job->routing, reach_of(planner->type, planner->rules.isa));
    if (network->output_count == 1 && network->input_count <= 2) {
        try_as_mask(job, network, effort);
        return;
    }
    // Good networks take one instruction for most masks, and other masks are then refused quickly.
    for (unsigned ceiling = 1; ceiling <= USUAL_CEILING; ceiling++)
        for (unsigned depth = 1; depth <= MAX_DEPTH && !is_settled(job); depth++)
            try_scope(job, (Scope){1, depth, ceiling});
    bool is_poor = network->output_count <= FEW_OUTPUTS && planner->type.lanes <= 16 &&
                   job->answer->cost > (USUAL_CEILING + 2) * network->output_count;
    if (job->rating == INFINITY || is_poor) {
        planner->budget.spent = planner->budget.next_look = 0;
        try_scope(job, (Scope){1, 2, 0});
    }
}

bool network_synthesize(const Network *network, const SearchRules *rules, Objective objective,
                        const SearchEffort *effort, Answer *answer, Error *error) {
    *answer = (Answer){0};
    if (!rules_admit_type(rules, network->type, error))
        return false;
    NetworkJob *job = calloc(1, sizeof *job);
    if (!job)
        return FAIL_OUT_OF_MEMORY(error);
    job->answer = answer;
    job->rating = INFINITY;
    bool ok = planner_init(&job->planner, network->type, rules, objective, error);
    if (ok)
        run(job, network, effort);
    if (ok && job->rating == INFINITY) {
        *error = job->planner.error;
        ok = false;
    }
    planner_free(&job->planner);
    free(job);
    return ok;
}
