// llvm-mca's view of a CPU: its ports, and what each instruction form asks of them.
#ifndef VSHUF_SOLVER_CPU_CPU_MODEL_H
#define VSHUF_SOLVER_CPU_CPU_MODEL_H

#include "solver/cpu/estimate.h"

enum { MODEL_MAX_RESOURCES = 80, TIMING_MAX_USES = 6 };

// A resource is a set of ports, any one of which serves a use.
typedef struct {
    unsigned issue_width;
    uint64_t ports[MODEL_MAX_RESOURCES];
} CpuModel;

typedef struct {
    uint8_t micro_ops;
    uint8_t latency;      // from a register operand
    uint8_t from_address; // of a form that loads, the load included; else 0
    struct {
        uint8_t resource, cycles;
    } use[TIMING_MAX_USES]; // ends at the first with no cycles
} Timing;

// What some instructions ask of a CPU together. Empty when zeroed.
typedef struct {
    unsigned micro_ops;
    unsigned pressure[MODEL_MAX_RESOURCES]; // cycles
} PortLoad;

static inline void port_load_add(PortLoad *load, const Timing *timing) {
    load->micro_ops += timing->micro_ops;
    for (unsigned i = 0; i < TIMING_MAX_USES; i++)
        load->pressure[timing->use[i].resource] += timing->use[i].cycles;
}

// llvm-mca's block throughput, which takes the issue width and each resource alone.
double port_load_cycles(const PortLoad *load, const CpuModel *model);

const CpuModel *cpu_model(const Cpu *cpu);

// Of a step with a mnemonic, folded load included. NULL if the model lacks the form.
const Timing *cpu_timing(const Cpu *cpu, const Step *step);

// Of an unaligned store of 16, 32 or 64 bytes.
const Timing *cpu_store_timing(const Cpu *cpu, unsigned width);

#endif
