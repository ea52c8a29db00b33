// Shares constants among the steps of a program that was put together from parts.
#ifndef VSHUF_SEMANTICS_PROGRAM_CONSTANTS_H
#define VSHUF_SEMANTICS_PROGRAM_CONSTANTS_H

#include "semantics/program/program.h"

// A constant with several uses costs less in a register than folded into each.
void program_load_shared_constants(Program *program);

#endif
