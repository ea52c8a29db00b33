// Finds which byte of which operand one instruction puts in each byte of its result.
#ifndef VSHUF_EMU_EXPLAIN_ROUTE_H
#define VSHUF_EMU_EXPLAIN_ROUTE_H

#include "semantics/code/flow.h"
#include "semantics/x86/machine.h"

// Fills `step->route`. `sources` are the registers of the step's sources, with ZYDIS_REGISTER_NONE
// for the one that was `loaded`. `machine` is a copy from before the instruction, and is spoiled.
void route_step(Machine *machine, const Instruction *instruction, const ZydisRegister *sources,
                const Vector *loaded, FlowStep *step);

#endif
