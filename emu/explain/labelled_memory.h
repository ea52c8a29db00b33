// Memory for a run on labels: each byte that the code did not write is a variable of its own.
//
// An address is a constant, or a sum of multiples of the registers' values at entry plus a
// constant. Memory behind different sums is taken not to overlap.
#ifndef VSHUF_EMU_EXPLAIN_LABELLED_MEMORY_H
#define VSHUF_EMU_EXPLAIN_LABELLED_MEMORY_H

#include "semantics/code/flow.h"
#include "semantics/code/image.h"
#include "semantics/x86/machine.h"

typedef struct {
    Term base; // NO_TERM for a constant address
    int64_t offset;
} LabelledAddress;

typedef struct {
    LabelledAddress start;
    unsigned size;
} LabelledRange;

typedef ARRAY(LabelledRange) LabelledRanges;

enum { LINE_BYTES = 64 };

typedef struct {
    LabelledAddress start; // at a multiple of LINE_BYTES
    Term byte[LINE_BYTES];
} MemoryLine;

// What an instruction read or wrote; of size 0 if it did not.
typedef struct {
    char name[FLOW_NAME_SIZE];
    Vector bytes;
} MemoryValue;

// Set the first two.
typedef struct {
    Terms *terms;
    const Image *image;
    ARRAY(MemoryLine) lines;
    LabelledRanges loads, stores;
    MemoryValue loaded, stored; // the latest
} LabelledMemory;

// The stack pointer that the run starts with, as a constant.
static inline uint64_t labelled_stack_pointer(const Image *image) {
    return image->target.bits == 32 ? 0x7FFF000C : 0x7FFF00000008;
}

Memory labelled_memory(LabelledMemory *memory);

// Forgets all accesses, and releases what they took.
void labelled_memory_clear(LabelledMemory *memory);

// False when memory runs out.
bool labelled_memory_read(LabelledMemory *memory, LabelledRange range, Term *bytes);

// Where the variable of that name lay at entry. False if it is not one of memory's.
bool labelled_memory_find(const LabelledMemory *memory, uint64_t variable,
                          LabelledAddress *location);

// "[rdi+16]", "[rdi+rsi*2]", "[rsp+8]" as of entry, or "[pool+32]" for a constant.
void location_name(const LabelledMemory *memory, LabelledAddress location,
                   char name[FLOW_NAME_SIZE]);

// Orders bases: pointers as arguments come, and the rows behind each.
int64_t location_rank(const LabelledMemory *memory, LabelledAddress location);

#endif
