// What the code generator is told about the code around a Program.
#ifndef VSHUF_SOLVER_CODEGEN_LINKAGE_H
#define VSHUF_SOLVER_CODEGEN_LINKAGE_H

#include "semantics/program/program.h"
#include "semantics/spec/placement.h"

// A bit for each register that the code may change. It always may change rax and xmm0.
typedef struct {
    uint32_t generals, vectors, masks;
} Scratch;

typedef struct {
    const Convention *convention;
    // Where each input is, or the pointer to it if the program has it in memory.
    Piece input[NETWORK_MAX_VECTORS];
    Piece output;          // likewise: the pointer if `is_stored`, as a network's outputs are
    Placement placement;   // needed only for the other lanes of vectors that travel as scalars
    unsigned output_bytes; // the low bytes of the result that are wanted
    bool is_stored;
    bool returns; // if not, the code runs on into whatever follows it
    Scratch scratch;
} Linkage;

// A whole function that changes no saved register, with its inputs and output yet to be placed.
Linkage linkage_of_convention(const Convention *convention);

// The function that the program's signature stands for. The caller frees `linkage->placement`,
// whatever the result.
bool linkage_of_program(const Program *program, const Convention *convention, Linkage *linkage,
                        Error *error);

#endif
