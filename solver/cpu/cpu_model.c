// Names CPUs, and looks forms up in the generated tables.
#include "solver/cpu/cpu_model.h"

#include "semantics/x86/definition.h"
#include "support/bits.h"

#include <cpuid.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

// Each table holds indexes into the next, so that equal rows stand once:
//   forms     by mnemonic, presence of an immediate, and widest register
//   variants  unmasked, merging and zeroing, each without and with a memory operand
//   profiles  by group of models
//   groups    by model of the group; the entry indexes `timings`, and 0 means none
typedef uint16_t FormTable[ZYDIS_MNEMONIC_MAX_VALUE + 1][2][3];
#define OP(name) [ZYDIS_MNEMONIC_##name][0]
#define IMM(name) [ZYDIS_MNEMONIC_##name][1]

#include "solver/cpu/cpu_data.h"

struct Cpu {
    char name[16];
    unsigned model;
};

static const Cpu cpus[] = {
    {"sandybridge", MODEL_SANDYBRIDGE},
    {"ivybridge", MODEL_SANDYBRIDGE},
    {"haswell", MODEL_HASWELL},
    {"broadwell", MODEL_BROADWELL},
    {"skylake", MODEL_SKYLAKE},
    {"skylake-avx512", MODEL_SKYLAKE_AVX512},
    {"cascadelake", MODEL_SKYLAKE_AVX512},
    {"icelake-client", MODEL_ICELAKE_SERVER},
    {"icelake-server", MODEL_ICELAKE_SERVER},
    {"tigerlake", MODEL_ICELAKE_SERVER},
    {"sapphirerapids", MODEL_SAPPHIRERAPIDS},
    {"emeraldrapids", MODEL_SAPPHIRERAPIDS},
    {"alderlake", MODEL_ALDERLAKE},
    {"raptorlake", MODEL_ALDERLAKE},
    {"bdver2", MODEL_BDVER2},
    {"znver1", MODEL_ZNVER1},
    {"znver2", MODEL_ZNVER2},
    {"znver3", MODEL_ZNVER3},
    {"znver4", MODEL_ZNVER4},
    {"znver5", MODEL_ZNVER4},
};

// Each generation is told by an extension that it brought, so a newer CPU gets the newest model.
static const char *host_name(void) {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    __get_cpuid(0, &eax, &ebx, &ecx, &edx);
    bool intel = ebx == signature_INTEL_ebx;
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx))
        ebx = ecx = edx = 0;
    Isa isa = isa_of_host();
    if (!(isa & ISA_AVX))
        return NULL;
    if (isa & ISA_XOP)
        return "bdver2";
    if (!(isa & ISA_AVX2))
        return "sandybridge";
    if (!intel && isa & ISA_AVX512F)
        return "znver4";
    if (!intel)
        return ecx & bit_VAES ? "znver3" : ebx & bit_CLWB ? "znver2" : "znver1";
    if (edx & bit_SERIALIZE)
        return isa & ISA_AVX512F ? "sapphirerapids" : "alderlake";
    if (isa & ISA_AVX512F)
        return isa & ISA_AVX512VBMI2 ? "icelake-server" : "skylake-avx512";
    return ebx & bit_CLFLUSHOPT ? "skylake" : ebx & bit_ADX ? "broadwell" : "haswell";
}

const Cpu *cpu_find(const char *name, Error *error) {
    const char *wanted = strcasecmp(name, "native") == 0 ? host_name() : name;
    for (size_t i = 0; wanted && i < LENGTH(cpus); i++)
        if (strcasecmp(wanted, cpus[i].name) == 0)
            return &cpus[i];
    char known[LENGTH(cpus) * (sizeof cpus->name + 2)] = "";
    for (size_t i = 0, used = 0; i < LENGTH(cpus); i++)
        used += (size_t)snprintf(known + used, sizeof known - used, ", %s", cpus[i].name);
    if (wanted)
        error_set(error, ERROR_INPUT, "no timings for CPU '%.40s'; choose from native%s", name,
                  known);
    else
        error_set(error, ERROR_INPUT, "no timings for this host; choose from %s", known + 2);
    return NULL;
}

const Cpu *cpu_at(size_t index) {
    return index < LENGTH(cpus) ? &cpus[index] : NULL;
}

const char *cpu_name(const Cpu *cpu) {
    return cpu->name;
}

double port_load_cycles(const PortLoad *load, const CpuModel *model) {
    double cycles = (double)load->micro_ops / model->issue_width;
    for (unsigned i = 0; i < MODEL_MAX_RESOURCES && model->ports[i]; i++)
        if (load->pressure[i])
            cycles = MAXIMUM(cycles, (double)load->pressure[i] / count_bits(model->ports[i]));
    return cycles;
}

const CpuModel *cpu_model(const Cpu *cpu) {
    return &models[cpu->model];
}

static const Timing *profile_timing(const Cpu *cpu, unsigned profile) {
    unsigned group = profiles[profile][cpu->model / LENGTH(*groups)];
    unsigned timing = groups[group][cpu->model % LENGTH(*groups)];
    return timing ? &timings[timing] : NULL;
}

const Timing *cpu_timing(const Cpu *cpu, const Step *step) {
    unsigned width = step->width;
    bool from_memory = false;
    for (unsigned i = 0; i < step->source_count; i++) {
        from_memory |= step->source[i].in_memory;
        if (!step->source[i].in_memory)
            width = MAXIMUM(width, step->source[i].width);
    }
    unsigned masking = step->write_mask == NO_STEP ? 0 : step->merge != NO_STEP ? 1 : 2;
    unsigned form = forms[step->mnemonic][step->has_immediate][width / 32];
    return profile_timing(cpu, variants[form][2 * masking + from_memory]);
}

const Timing *cpu_store_timing(const Cpu *cpu, unsigned width) {
    const Timing *timing = profile_timing(cpu, stores[width / 32]);
    return timing ? timing : &timings[0];
}
