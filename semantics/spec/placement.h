// Where a calling convention puts a function's arguments and results.
#ifndef VSHUF_SEMANTICS_SPEC_PLACEMENT_H
#define VSHUF_SEMANTICS_SPEC_PLACEMENT_H

#include "semantics/spec/spec.h"

typedef enum {
    ABI_LLVM,
    ABI_GCC, // differs on vectors that fit no register
    // Up to 14, LLVM passes half as an integer. 18 and 19 place the first lanes of an i64 vector
    // that goes lane by lane as they would an i128.
    ABI_OLD_LLVM,
} Abi;

typedef enum { PLACE_GENERAL, PLACE_VECTOR, PLACE_STACK, PLACE_RESULT_BUFFER } PlaceKind;

// Bits of one parameter or result that lie side by side in one place. Other bits there are junk.
typedef struct {
    unsigned value, low, width;
    unsigned extended; // the width after zeroext or signext; else `width`
    PlaceKind place;
    unsigned number; // of the register, in encoding order
    unsigned byte;   // in the register or buffer, or from the stack pointer at entry
} Piece;

typedef ARRAY(Piece) Pieces;

// Empty when zeroed.
typedef struct {
    Pieces arguments, results;
    unsigned buffer_size,
        buffer_alignment; // of a result that is returned through a hidden pointer, or 0
    unsigned stack_size, stack_alignment; // of the arguments above the return address
} Placement;

// `isa` is the target's. The caller frees the placement, whatever the result.
bool abi_place(const Spec *spec, Abi abi, Isa isa, Placement *placement, Error *error);

bool placement_equal(const Placement *a, const Placement *b);
void placement_free(Placement *placement);

#endif
