// The instructions around a place, in the order of their addresses, and the loops among them.
// No symbol is needed, so this serves a stripped library too.
#ifndef VSHUF_EMU_EXPLAIN_OUTLINE_H
#define VSHUF_EMU_EXPLAIN_OUTLINE_H

#include "emu/state.h"
#include "semantics/code/stepper.h"

#define NO_INSTRUCTION SIZE_MAX

typedef struct {
    uint64_t address, next;
    size_t target; // of a direct jump, branch or call within the outline, or NO_INSTRUCTION
    Transfer transfer;
    bool is_padding;
} OutlinedInstruction;

// Release `items` with free.
typedef ARRAY(OutlinedInstruction) CodeOutline;
typedef ARRAY(ByteRange) CodeLoops;

// Of the function that holds the address or, if no symbol says, of the code near it. Fails unless
// an instruction starts there.
bool code_outline_around(CodeOutline *outline, const Image *image, uint64_t address, Error *error);

size_t code_outline_find(const CodeOutline *outline, uint64_t address);

// Those with no other inside, from the target of a jump back through that jump. False when memory
// runs out.
bool code_outline_loops(const CodeOutline *outline, CodeLoops *loops);

// As stepper_walk, but it ends with the range, and no branch that leaves it or repeats it is taken.
bool walk_range(const Image *image, ByteRange range, InstructionVisitor *visit, void *context,
                Error *error);

#endif
