// One way to cut a kernel, which the planner completes to a program.
#ifndef VSHUF_SOLVER_KERNEL_CANDIDATE_H
#define VSHUF_SOLVER_KERNEL_CANDIDATE_H

#include "solver/kernel/cutting.h"
#include "solver/network/planner.h"

typedef struct {
    Viewing viewing;
    Slices stores;
    Program loads;
    int *view_step; // in `loads`
    unsigned depth; // to which strategies are worth nesting
    unsigned floor; // on its cost, if instructions read two vectors
} KernelCandidate;

typedef ARRAY(KernelCandidate) KernelCandidates;

// Those that differ and that the level can load. The first is the plainest.
void candidates_list(KernelCutting *cutting, Planner *planner, VectorType type,
                     KernelCandidates *candidates);
void candidates_free(KernelCandidates *candidates);

// The routing for as many tiles from `first` as it can take. `inputs` gets their views' steps.
void candidate_routing(const KernelCutting *cutting, const KernelCandidate *candidate,
                       unsigned lanes, size_t first, Routing *routing,
                       int inputs[NETWORK_MAX_VECTORS]);

// False if nothing was found. The caller frees the program in any case.
bool candidate_complete(const KernelCutting *cutting, const KernelCandidate *candidate,
                        Planner *planner, Scope scope, Program *program);

#endif
