// The image's addresses as terms. Each section has a symbolic address, of which only the alignment
// is known, so that no proof rests on where the reader happened to put it.
#ifndef VSHUF_SOLVER_SYMBOLIC_IMAGE_ADDRESS_H
#define VSHUF_SOLVER_SYMBOLIC_IMAGE_ADDRESS_H

#include "semantics/code/callee.h"
#include "solver/symbolic/executor.h"

// Call before each instruction, a branch too. Refuses relocations that are not modelled, and gives
// the machine a relocated immediate. `*result` is what the instruction must leave in its register
// if that is an address in the image; else NO_TERM.
bool image_address_result(SymbolicRun *run, Term *result, Error *error);

// Makes the address of the current instruction's access symbolic, and takes it apart.
bool image_address_locate(SymbolicRun *run, Access *access, Location *location, Error *error);

// Call last. Takes a global away as the location's base if the access may reach another.
void image_neighbours_confine(SymbolicRun *run, const Access *access, Location *location);

// The address of the image's code, as a call pushes it.
Term image_address_of_code(SymbolicRun *run, uint64_t address);

// Call before going to a callee's `address`. Refuses one that is an import, no code, not modelled
// or weak, and lists what is assumed of the rest.
bool image_address_enter(SymbolicRun *run, const Callee *callee, Error *error);

typedef struct {
    Term condition;
    Callee callee;
} JumpTarget;

typedef ARRAY(JumpTarget) JumpTargets;

// Appends where a computed jump or call may lead. Exactly one of the conditions holds, but some may
// be impossible, as those past the end of a jump table are; their callees may be empty.
bool image_address_targets(SymbolicRun *run, Term address, JumpTargets *targets, Error *error);

// The rest is for the files that model the image.

// The variable for a section's address.
Term image_section_base(SymbolicRun *run, uint32_t number);

// What a relocated field holds once linked, as 64 bits. `value` is what it holds in the image.
bool image_field_value(SymbolicRun *run, const Relocation *relocation, uint64_t value, Term *term,
                       Error *error);

// An address plus distances that lead from its section to another, as an address in that one.
Term image_address_settle(SymbolicRun *run, Term address);

// The entry of `size` bytes at an offset of a section, sign-extended.
bool image_memory_entry(SymbolicRun *run, const Section *section, uint64_t offset, unsigned size,
                        Term *entry, Error *error);

// Fails if the code defines a variable with other numbers in it than the source does. The proof
// cannot see that: it is of one call, on whatever the variables hold by then.
bool image_globals_check_start(const SymbolicRun *run, Error *error);

#endif
