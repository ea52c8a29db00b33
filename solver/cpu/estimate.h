// Estimates how fast a sequence runs on a named CPU, from llvm-mca's figures for each form.
#ifndef VSHUF_SOLVER_CPU_ESTIMATE_H
#define VSHUF_SOLVER_CPU_ESTIMATE_H

#include "semantics/program/program.h"

// Static data: never freed, and shared by threads.
typedef struct Cpu Cpu;

// Takes an -mcpu name or "native". The error lists the names.
const Cpu *cpu_find(const char *name, Error *error);

// NULL past the last.
const Cpu *cpu_at(size_t index);

// A name that llvm-mca and isa_parse both read.
const char *cpu_name(const Cpu *cpu);

typedef struct {
    unsigned latency;  // cycles on the longest path from an input to an output
    double throughput; // cycles a run when runs overlap, as the ports and the issue width allow
    double strict_throughput; // no lower: ports that two groups share count once
    unsigned micro_ops;
} CpuEstimate;

// Includes the loads of constants, and a network's loads and stores; not copies or spills.
CpuEstimate cpu_estimate(const Cpu *cpu, const Program *program);

typedef enum { OBJECTIVE_OPS, OBJECTIVE_LATENCY, OBJECTIVE_THROUGHPUT } ObjectiveKind;

// What `--cost` and `--cpu` ask for. Only OBJECTIVE_OPS may go without a CPU.
typedef struct {
    ObjectiveKind kind;
    const Cpu *cpu;
} Objective;

// Lower is better: the objective's own figure, with the others to break ties.
double objective_rate(Objective objective, const Program *program);

#endif
