// Turns bitwise gates into the instructions of a type and level.
#ifndef VSHUF_SOLVER_LOGIC_LOGIC_STEPS_H
#define VSHUF_SOLVER_LOGIC_LOGIC_STEPS_H

#include "solver/logic/circuit.h"
#include "solver/request.h"

typedef struct {
    const SearchRules *rules;
    Step form[GATE_KINDS]; // without sources
    unsigned kinds;        // a bit for each GateKind that can be built
} LogicForms;

LogicForms logic_forms(VectorType type, const SearchRules *rules);

// Adds a circuit whose inputs are the given steps. Class i of its constants is the bits
// `positions[i]` of each lane. Gives the output's step, or NO_STEP when memory runs out.
int logic_add_circuit(const LogicForms *forms, const CircuitProblem *problem,
                      const Circuit *circuit, const uint64_t *positions, const int *inputs,
                      Program *program);

int logic_add_constant(const LogicForms *forms, uint64_t lane, Program *program);

// Reads from memory each constant or input there that has one use, where the operand order allows.
void logic_fold_loads(Program *program);

#endif
