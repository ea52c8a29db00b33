// The source's globals, as the image has them. For the files that model the image.
#ifndef VSHUF_SOLVER_SYMBOLIC_IMAGE_GLOBALS_H
#define VSHUF_SOLVER_SYMBOLIC_IMAGE_GLOBALS_H

#include "solver/symbolic/executor.h"

typedef struct {
    const SpecObject *object;
    const Section *section;
    uint32_t number;
    uint64_t start;
    SymbolBinding binding;
} PlacedGlobal;

// False if the image neither defines the source's object nor stands in for it.
bool image_globals_find(const SymbolicRun *run, uint32_t number, PlacedGlobal *global);

// Whether the global lies at a known distance from the section, in every program.
bool image_globals_move_with(const SymbolicRun *run, PlacedGlobal global, const Section *section);

// Assumes that it is where the image has it. False, and nothing is assumed, if it is smaller or
// less aligned there than in the source.
bool image_globals_tie(SymbolicRun *run, PlacedGlobal global);

// The term for an address that is reckoned from a section, and so is in terms of one of the
// source's globals if it is meant for one. `relocation` may be NULL.
bool image_globals_address(SymbolicRun *run, uint32_t section, const Relocation *relocation,
                           uint64_t address, Term *term, bool *is_in_source, Error *error);

// Assumes that the source's globals are where an executable's fixed addresses put them.
bool image_globals_fix(SymbolicRun *run, Error *error);

// If the access plainly lies in one of the source's variables, makes that its base and is true.
bool image_neighbours_rebase(SymbolicRun *run, Access *access, Location *location);

#endif
