// Gives registers to a scheduled Program, and encodes it.
#ifndef VSHUF_SOLVER_CODEGEN_REGISTERS_H
#define VSHUF_SOLVER_CODEGEN_REGISTERS_H

#include "solver/codegen/prologue.h"
#include "solver/codegen/schedule/schedule.h"

// Fills a routine that has only its program, with the schedule's spellings applied. `frame` grows
// to hold the spills; if it had to, the code is wrong and must be made again with the new frame.
bool registers_assign(Routine *routine, const Schedule *schedule, bool use_high_registers,
                      Frame *frame, Error *error);

#endif
