// The instructions that hand on control. What they do to the machine is here; where to go on is the
// runner's business, as the emulator takes one way and the prover both.
#ifndef VSHUF_SEMANTICS_X86_TRANSFER_H
#define VSHUF_SEMANTICS_X86_TRANSFER_H

#include "semantics/x86/machine.h"

typedef enum {
    TRANSFER_NONE,
    TRANSFER_RETURN,
    TRANSFER_TRAP,
    TRANSFER_JUMP,
    TRANSFER_BRANCH, // a conditional jump
    TRANSFER_CALL,
    TRANSFER_OTHER, // not modelled
} Transfer;

Transfer instruction_transfer(const Instruction *instruction);

// False if the target is in a register or in memory.
bool transfer_direct_target(const Instruction *instruction, uint64_t *address);
bool transfer_indirect_target(Machine *machine, const Instruction *instruction, Term *address,
                              Error *error);

// Whether a branch is taken. `loop` also counts down.
Term transfer_condition(Machine *machine, const Instruction *instruction);

bool transfer_push_return(Machine *machine, const Instruction *instruction, Term address,
                          Error *error);
bool transfer_pop_return(Machine *machine, const Instruction *instruction, Term *address,
                         Error *error);

// The operand of a `ret`, or 0. A run ends with those bytes popped, but not its return address.
unsigned transfer_popped_bytes(const Instruction *instruction);
void transfer_pop_arguments(Machine *machine, const Instruction *instruction);

#endif
