// Sums a program's demands on the ports, and schedules it once, oldest step first.
#include "solver/cpu/cpu_model.h"

#include "semantics/program/step.h"
#include "support/bits.h"

enum { MAX_STEPS = 4096, MAX_CYCLES = 4096, LINE_BYTES = 64 };

typedef struct {
    const Cpu *cpu;
    const CpuModel *model;
    PortLoad load;
    unsigned horizon; // `busy` is valid below this
    uint64_t busy[MAX_CYCLES];
    uint16_t ready[MAX_STEPS];
    bool loaded[MAX_STEPS];
} PortSchedule;

// For an instruction outside the model, such as AVX-512 on a CPU without it.
static const Timing unknown_timing = {.micro_ops = 8, .latency = 8};

static const Timing *timing_of(const PortSchedule *schedule, const Step *step) {
    const Timing *timing = cpu_timing(schedule->cpu, step);
    return timing ? timing : &unknown_timing;
}

static const Timing *timing_named(const PortSchedule *schedule, ZydisMnemonic mnemonic,
                                  unsigned width, bool from_memory) {
    Step step = step_of_kind(STEP_INSTRUCTION, width);
    step.mnemonic = mnemonic;
    step.source[step.source_count++] = (StepSource){.width = width, .in_memory = from_memory};
    return timing_of(schedule, &step);
}

static uint64_t *busy_at(PortSchedule *schedule, unsigned cycle) {
    cycle = MINIMUM(cycle, MAX_CYCLES - 1U);
    while (schedule->horizon <= cycle)
        schedule->busy[schedule->horizon++] = 0;
    return &schedule->busy[cycle];
}

// Takes the first cycle from `earliest` with a port free for each use. Gives the result's cycle.
static unsigned issue(PortSchedule *schedule, const Timing *timing, unsigned earliest) {
    unsigned cycle = earliest;
    for (unsigned i = 0; i < TIMING_MAX_USES && timing->use[i].cycles && cycle < MAX_CYCLES; i++) {
        if (!(schedule->model->ports[timing->use[i].resource] & ~*busy_at(schedule, cycle))) {
            cycle++;
            i = -1U;
        }
    }
    for (unsigned i = 0; i < TIMING_MAX_USES && timing->use[i].cycles; i++) {
        uint64_t idle =
            schedule->model->ports[timing->use[i].resource] & ~*busy_at(schedule, cycle);
        for (unsigned held = 0; held < timing->use[i].cycles; held++)
            *busy_at(schedule, cycle + held) |= idle & -idle;
    }
    return cycle + timing->latency;
}

static unsigned use_register(PortSchedule *schedule, int step) {
    if (step == NO_STEP)
        return 0;
    schedule->loaded[step % MAX_STEPS] = true;
    return schedule->ready[step % MAX_STEPS];
}

// A folded input is loaded at the start, and a folded constant in time.
static unsigned run_instruction(PortSchedule *schedule, const Program *program, const Step *step) {
    const Timing *timing = timing_of(schedule, step);
    unsigned earliest = use_register(schedule, step->merge);
    unsigned loading = MAXIMUM(timing->from_address, timing->latency) - timing->latency;
    for (unsigned k = 0; k < step->source_count; k++) {
        StepSource source = step->source[k];
        unsigned ready = !source.in_memory ? use_register(schedule, source.step)
                         : program->steps.items[source.step].kind != STEP_CONSTANT ? loading
                                                                                   : 0;
        earliest = MAXIMUM(earliest, ready);
    }
    port_load_add(&schedule->load, timing);
    return issue(schedule, timing, earliest);
}

static bool arrives_in_memory(const Program *program, size_t index) {
    StepKind kind = program->steps.items[index].kind;
    return kind == STEP_LOAD ||
           (kind == STEP_INPUT && !step_is_register_input(program, (int)index));
}

// Such an access takes two turns. Buffers are taken to start a line.
static bool crosses_line(BufferPlace place, unsigned width) {
    return (unsigned)place.offset % LINE_BYTES + width > LINE_BYTES;
}

// Values that depend on no input are ready in time, but still take their turn at the ports.
static void count_set_up(PortSchedule *schedule, const Program *program, size_t index) {
    const Step *step = &program->steps.items[index];
    bool in_memory = step->kind == STEP_CONSTANT || arrives_in_memory(program, index);
    unsigned loads = (in_memory && schedule->loaded[index % MAX_STEPS]) +
                     (step->kind == STEP_LOAD && crosses_line(step->place, step->width));
    while (loads-- > 0)
        port_load_add(&schedule->load, timing_named(schedule, ZYDIS_MNEMONIC_VMOVAPS,
                                                    MAXIMUM(step->width, 16), true));
    if (step->kind == STEP_ONES)
        port_load_add(&schedule->load, timing_named(schedule, ZYDIS_MNEMONIC_VPCMPEQD,
                                                    MINIMUM(step->width, 32), false));
    bool is_moved_mask = step->kind == STEP_WRITE_MASK && !step->mnemonic;
    if (step->kind == STEP_WRITE_MASK)
        port_load_add(&schedule->load, is_moved_mask || step->has_immediate
                                           ? timing_named(schedule, ZYDIS_MNEMONIC_KMOVW, 16, false)
                                           : timing_of(schedule, step));
    schedule->load.micro_ops += step->kind == STEP_ZERO || is_moved_mask;
}

static void count_stores(PortSchedule *schedule, const Program *program) {
    for (size_t i = 0; i < program->stores.count; i++) {
        const Store *store = &program->stores.items[i];
        for (int turns = 1 + crosses_line(store->place, store->width); turns > 0; turns--)
            port_load_add(&schedule->load,
                          cpu_store_timing(schedule->cpu, MAXIMUM(store->width, 16)));
        if (store->width < 4 || (store->width == 4 && store->from))
            port_load_add(&schedule->load,
                          timing_named(schedule, ZYDIS_MNEMONIC_VPUNPCKLBW, 16, false));
    }
}

// Unlike llvm-mca's figure, this also charges a set of ports with the uses of its subsets.
static double strict_cycles(const PortLoad *load, const CpuModel *model) {
    const uint64_t *ports = model->ports;
    double cycles = (double)load->micro_ops / model->issue_width;
    for (unsigned i = 0; i < MODEL_MAX_RESOURCES && ports[i]; i++) {
        if (!load->pressure[i])
            continue;
        unsigned within = 0;
        for (unsigned k = 0; k < MODEL_MAX_RESOURCES && ports[k]; k++)
            within += ports[k] & ~ports[i] ? 0 : load->pressure[k];
        cycles = MAXIMUM(cycles, (double)within / count_bits(ports[i]));
    }
    return cycles;
}

CpuEstimate cpu_estimate(const Cpu *cpu, const Program *program) {
    PortSchedule schedule; // its large arrays are cleared only as far as they are used
    schedule.cpu = cpu;
    schedule.model = cpu_model(cpu);
    schedule.load = (PortLoad){0};
    schedule.horizon = 0;
    unsigned width = MAXIMUM(type_bytes(program->type), 16U);
    unsigned load_latency =
        timing_named(&schedule, ZYDIS_MNEMONIC_VMOVAPS, width, true)->from_address;
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        unsigned ready = arrives_in_memory(program, i) ? load_latency : 0;
        if (step->kind == STEP_INSTRUCTION)
            ready = run_instruction(&schedule, program, step);
        else if (step->source_count)
            use_register(&schedule, step->source[0].step);
        schedule.ready[i % MAX_STEPS] = (uint16_t)ready;
        schedule.loaded[i % MAX_STEPS] = false;
    }
    CpuEstimate estimate = {0};
    for (size_t i = 0; i < program->output_count + program->stores.count; i++) {
        unsigned ready =
            use_register(&schedule, i < program->output_count
                                        ? program->output[i]
                                        : program->stores.items[i - program->output_count].step);
        estimate.latency = MAXIMUM(estimate.latency, ready);
    }
    for (size_t i = 0; i < program->steps.count; i++)
        count_set_up(&schedule, program, i);
    count_stores(&schedule, program);
    estimate.throughput = port_load_cycles(&schedule.load, schedule.model);
    estimate.strict_throughput = strict_cycles(&schedule.load, schedule.model);
    estimate.micro_ops = schedule.load.micro_ops;
    return estimate;
}

double objective_rate(Objective objective, const Program *program) {
    double ops = program_cost(program, false);
    if (!objective.cpu)
        return ops;
    CpuEstimate estimate = cpu_estimate(objective.cpu, program);
    double throughput = estimate.throughput + estimate.strict_throughput / 64;
    if (objective.kind == OBJECTIVE_OPS)
        return ops + throughput * 1e-4 + estimate.latency * 1e-7;
    if (objective.kind == OBJECTIVE_LATENCY)
        return estimate.latency + throughput * 1e-3 + ops * 1e-7;
    return throughput + estimate.micro_ops * 1e-5 + estimate.latency * 1e-6 + ops * 1e-8;
}
