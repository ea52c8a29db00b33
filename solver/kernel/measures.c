// Sizes, rates and bounds kernels.
#include "solver/kernel/measures.h"

static unsigned widest_register(const Planes *planes) {
    unsigned widest = BLOCK_BYTES;
    for (unsigned i = 0; i < planes_in_registers(planes); i++)
        widest = MAXIMUM(widest, power_of_two_from(planes->plane[i].size));
    return widest;
}

unsigned kernel_narrowest(const Kernel *kernel) {
    return MAXIMUM(widest_register(&kernel->inputs), widest_register(&kernel->outputs));
}

static unsigned bytes_in_memory(const Planes *planes) {
    unsigned registers = planes_in_registers(planes);
    return registers < planes->count ? planes->size - planes->plane[registers].first : 0;
}

// Where the type is open, no register is wider than the bytes in memory could fill.
unsigned kernel_widest(const Kernel *kernel, Isa isa) {
    if (kernel->type.lanes > 1)
        return type_bytes(kernel->type);
    unsigned widest = widest_shuffled(isa, kernel->type.lane_bits);
    while (widest > MAXIMUM(bytes_in_memory(&kernel->inputs), bytes_in_memory(&kernel->outputs)))
        widest /= 2;
    return MAXIMUM(widest, kernel_narrowest(kernel));
}

static bool planes_are_tiled(const Planes *planes, unsigned width) {
    for (const Plane *plane = planes->plane; plane < planes->plane + planes->count; plane++)
        if (!plane->in_register && (plane->size % width || plane->start.offset % (int)width))
            return false;
    return true;
}

bool kernel_is_tiled(const Kernel *kernel, unsigned width) {
    return planes_are_tiled(&kernel->inputs, width) && planes_are_tiled(&kernel->outputs, width);
}

// Each instruction that the program becomes, and each constant that it folds.
static unsigned count_with_accesses(const Program *program) {
    unsigned cost = program_cost(program, false) - program_cost(program, true) +
                    (unsigned)program->stores.count;
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        cost += step->kind == STEP_INSTRUCTION || step->kind == STEP_LOAD;
        for (const StepSource *source = step->source; source < step->source + step->source_count;
             source++)
            cost -= source->in_memory && program->steps.items[source->step].kind == STEP_LOAD &&
                    program_uses(program, source->step) == 1;
    }
    return cost;
}

double kernel_rate(const Program *program, const SearchRules *rules, Objective objective) {
    if (rules->counts_accesses)
        return count_with_accesses(program);
    if (!objective.cpu)
        return tuning_usual_rate(program, (void *)rules);
    if (objective.kind != OBJECTIVE_THROUGHPUT)
        return objective_rate(objective, program);
    // The busiest port sets the pace, but no CPU keeps all the others busy beside it.
    CpuEstimate estimate = cpu_estimate(objective.cpu, program);
    return estimate.strict_throughput + estimate.micro_ops / 20.0 + estimate.latency * 1e-4;
}

// A narrow type may pass through wide registers. With AVX-512, a merging write mask reads a third
// register; below it, any third one is a constant.
unsigned kernel_lower_bound(const KernelCutting *cutting, const KernelCandidate *plainest,
                            unsigned lanes) {
    const Kernel *kernel = cutting->kernel;
    Routing routing;
    int inputs[NETWORK_MAX_VECTORS];
    candidate_routing(cutting, plainest, lanes, 0, &routing, inputs);
    Reach reach = {cutting->isa & ISA_AVX512F ? 3 : 2,
                   isa_vector_bytes(cutting->isa) / cutting->width};
    bool may_be_wider = reach.vectors > 1 && (kernel->type.lanes == 1 || kernel->has_chosen_type);
    unsigned bound = may_be_wider ? routing_bound_with_wide_memory(&routing, reach)
                                  : routing_lower_bound(&routing, reach);
    // Other accesses make second copies of some elements, which the bound does not allow for.
    return kernel_is_tiled(kernel, cutting->width) ? bound : MINIMUM(bound, 1);
}
