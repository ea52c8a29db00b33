// Where a calling convention puts a function's arguments and results.
#ifndef VSHUF_SEMANTICS_SPEC_PLACEMENT_H
#define VSHUF_SEMANTICS_SPEC_PLACEMENT_H

#include "semantics/convention/parts.h"
#include "semantics/spec/spec.h"

typedef enum {
    PLACE_GENERAL,
    PLACE_VECTOR,
    PLACE_STACK,
    PLACE_BUFFER,
    PLACE_X87,
    PLACE_MASK
} PlaceKind;

// Bits of one parameter or result that lie side by side in one place. Other bits there are junk.
typedef struct {
    unsigned value, low, width;
    unsigned extended; // the width after zeroext or signext; else `width`
    PlaceKind place;
    unsigned number; // of the register, in encoding order or from the x87's top, or of the buffer
    unsigned byte;   // in the register or buffer, or from the stack pointer at entry
} Piece;

typedef ARRAY(Piece) Pieces;

// Memory that the caller sets aside for an argument or for the results. Nothing else points into
// it.
typedef struct {
    Piece pointer; // in a general register or on the stack; `value` is the argument's number
    unsigned size, alignment;
    bool is_writable, holds_results;
    bool is_returned; // the pointer is given back, in the first register for results
    // For --place: only the pieces may be read and the results written, and the buffer starts this
    // far from where its pointer points.
    bool is_sparse;
    int start;
} PlacedBuffer;

enum { PLACEMENT_MAX_BUFFERS = 64, MAX_SPARE_SPANS = 8 };

// Bytes of the caller's stack that the code may use, as offsets from the stack pointer at entry.
typedef struct {
    struct {
        unsigned start, end;
    } spans[MAX_SPARE_SPANS];
    unsigned count;
} SpareStack;

// Empty when zeroed.
typedef struct {
    Pieces arguments, results;
    ARRAY(PlacedBuffer) buffers;
    unsigned stack_size, stack_alignment; // of what the callee owns above the return address
    unsigned popped_bytes;                // of that, by its `ret`
    SavedRegisters saved;

    // The rest is for overrides, which stretch `stack_size` over bytes that the caller keeps.
    bool is_overridden, keeps_stack; // not even an argument there may change
    unsigned usual_stack_size;
    SpareStack spare;
    unsigned stack_skew; // from the end of the return address to an aligned address
} Placement;

// `isa` is the target's. The caller frees the placement, whatever the result.
bool abi_place(const Spec *spec, Abi abi, Isa isa, Placement *placement, Error *error);

bool placement_equal(const Placement *a, const Placement *b);
void placement_free(Placement *placement);

#endif
