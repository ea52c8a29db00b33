// Facts about one Step that allocation and printing both need.
#ifndef VSHUF_SEMANTICS_PROGRAM_STEP_H
#define VSHUF_SEMANTICS_PROGRAM_STEP_H

#include "semantics/program/program.h"
#include "semantics/x86/definition.h"

enum { STEP_MAX_READS = STEP_MAX_SOURCES + 1 };

// A step or a source this wide is in a general register, unless it is in memory.
enum { GENERAL_WIDTH = 4 };

static inline bool step_is_general(const Step *step) {
    return step->kind == STEP_INSTRUCTION && step->width == GENERAL_WIDTH;
}

// The value whose register the instruction overwrites, or NO_STEP.
int step_tied(const Step *step);

// The value that legacy blendv wants in xmm0, or NO_STEP.
int step_selector(const Step *step);

// The values read from vector and general registers, with repeats. Returns how many.
unsigned step_reads(const Step *step, int reads[STEP_MAX_READS]);

// The sources that assembly spells out are those from `*first` up to the result.
unsigned step_spelled_sources(const Step *step, unsigned *first);

// In Intel's order. Returns how many.
unsigned step_immediates(const Step *step, uint8_t immediates[2]);

// Whether lanes that the write mask leaves out become zero.
bool step_zeroes(const Step *step);

// The lanes of an instruction's destination register, in its write mask's grain.
unsigned step_lanes(const Step *step);

// The grain in which a constant operand of the instruction reads best.
unsigned step_control_bits(const Program *program, const Step *step);

Domain type_domain(VectorType type);
Domain step_domain(const Step *step);

// Whether the step is an argument that arrives in a vector register.
bool step_is_register_input(const Program *program, int step);

// How many operands, outputs and stores name a value.
unsigned program_uses(const Program *program, int value);

// The widest vector register that the program names.
unsigned program_width(const Program *program);

// The instruction that makes a store, in the domain of the program's type.
ZydisMnemonic store_mnemonic(const Program *program, const Store *store);

// Has one move make several write masks, by way of this shift.
void program_derive_write_masks(Program *program);
ZydisMnemonic write_mask_shift(Isa isa);

#endif
