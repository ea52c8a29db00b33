// What the code generator is told about the code around a Program.
#ifndef VSHUF_SOLVER_CODEGEN_LINKAGE_H
#define VSHUF_SOLVER_CODEGEN_LINKAGE_H

#include "semantics/program/routine.h"
#include "semantics/spec/overrides.h"

enum { LINKAGE_MAX_RESULTS = 8 };

typedef struct {
    const Convention *convention;
    NameDecoration decoration;
    // Where each input is, or the pointer to it if the program has it in memory. For a vector on
    // the stack, that is the stack pointer at entry.
    Piece input[NETWORK_MAX_VECTORS];
    Piece output;                                         // likewise: the pointer if `is_stored`
    int input_offset[NETWORK_MAX_VECTORS], output_offset; // from those pointers
    // A bit for each input that is passed by value in memory, and for those of them that may lie at
    // any address. The program must have them among its `memory_inputs`.
    unsigned in_memory, unaligned;
    uint64_t absent;       // a bit for each input that is nowhere, so any register will do for it
    Placement placement;   // needed only for the other lanes of vectors that travel as scalars
    unsigned output_bytes; // the low bytes of the result that are wanted, or 0 for all
    bool is_stored;
    // For a kernel. Where its pointers and strides are; for a value in memory, the pointer to it.
    Piece parameter[KERNEL_MAX_PARAMETERS + 1];
    int parameter_offset[KERNEL_MAX_PARAMETERS + 1];
    uint64_t returned; // the bit of the pointer that it gives back, if any
    bool is_kernel;
    Piece result[LINKAGE_MAX_RESULTS]; // of each output; the first is `output`
    bool returns;    // if not, the code runs on into whatever follows it, and has no stack
    Scratch scratch; // an input that is elsewhere is kept, and the result's register may change
    // Of any other vector register, which a function may borrow if it saves that much.
    unsigned saved_bytes;
} Linkage;

// A whole function that changes no saved register, with its inputs and output yet to be placed.
Linkage linkage_of_convention(const Convention *convention);

// The function of a spec, which has vectors or pointers to them and gives a vector, or has the two
// pointers of a network. The caller frees `linkage->placement`, whatever the result.
bool linkage_of_spec(const Spec *spec, const Overrides *overrides, Isa isa, Linkage *linkage,
                     Error *error);

// The same in two steps, for any kernel. Without one, the function has only pointers.
bool linkage_place(const Spec *spec, const Overrides *overrides, Abi abi, Isa isa, Linkage *linkage,
                   Error *error);
bool linkage_add_kernel(Linkage *linkage, const Spec *spec, const Kernel *kernel, Isa isa,
                        Error *error);

// The System V function of a program's inputs and output or, if it has stores, of two pointers.
bool linkage_of_program(const Program *program, Linkage *linkage, Error *error);

#endif
