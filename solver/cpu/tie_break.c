// Ranks sequences of equal cost when no CPU is named, by their speed on common ones.
#include "solver/cpu/tuning.h"

#include "semantics/program/step.h"
#include "solver/codegen/allocate.h"

// In cycles: what the estimates leave out. A constant takes a line of the cache, a change of domain
// delays a value, and a needless 512-bit instruction closes a port.
enum {
    COPY_CYCLES = 1,
    CONSTANT_CYCLES = 2,
    STRAY_CYCLES = 1,
    WIDE_CYCLES = 1,
    MAX_CYCLES = 1 << 20
};

// Intel's and AMD's, of those that have the level.
static const char *const *common_cpus(Isa isa) {
    static const char *const xop[] = {"bdver2", NULL};
    static const char *const sse4a[] = {"znver3", NULL};
    static const char *const avx2[] = {"skylake", "znver3", NULL};
    static const char *const avx512[] = {"skylake-avx512", "icelake-server", "znver4", NULL};
    if (isa & ISA_AVX512F)
        return isa & ISA_SSE4A                            ? &avx512[2]
               : isa & (ISA_AVX512VBMI | ISA_AVX512VBMI2) ? &avx512[1]
                                                          : avx512;
    return isa & ISA_XOP ? xop : isa & ISA_SSE4A ? sse4a : avx2;
}

static double usual_cycles(const Program *program) {
    const char *const *names = common_cpus(program->isa);
    double cycles = 0;
    unsigned count = 0;
    for (; names[count]; count++) {
        Error impossible;
        CpuEstimate estimate = cpu_estimate(cpu_find(names[count], &impossible), program);
        cycles += estimate.latency + estimate.strict_throughput;
    }
    return cycles / count;
}

double tuning_usual_rate(const Program *program, void *rules) {
    const SearchRules *given = rules;
    bool is_integer = type_domain(program->type) == DOMAIN_INTEGER;
    double cycles = usual_cycles(program) + COPY_CYCLES * allocate_copies(program, given);
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        if (step->kind == STEP_CONSTANT || step->kind == STEP_WRITE_MASK)
            cycles += CONSTANT_CYCLES;
        if (step->kind == STEP_INSTRUCTION)
            cycles += STRAY_CYCLES * ((step_domain(step) == DOMAIN_INTEGER) != is_integer) +
                      WIDE_CYCLES * (step->width == 64 && type_bytes(program->type) < 64);
    }
    return (double)program_cost(program, given && given->free_constants) * MAX_CYCLES + cycles;
}
