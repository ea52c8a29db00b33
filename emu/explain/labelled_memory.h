// Memory for a run on labels: each byte that the code did not write is a variable of its own.
//
// An address is a constant, or a register's value at entry plus a constant. Memory behind different
// registers is taken not to overlap.
#ifndef VSHUF_EMU_EXPLAIN_LABELLED_MEMORY_H
#define VSHUF_EMU_EXPLAIN_LABELLED_MEMORY_H

#include "semantics/code/flow.h"
#include "semantics/code/image.h"
#include "semantics/x86/machine.h"

typedef struct {
    Term base; // NO_TERM for a constant address
    int64_t offset;
} LabelledAddress;

enum { LINE_BYTES = 64 };

typedef struct {
    LabelledAddress start; // at a multiple of LINE_BYTES
    Term byte[LINE_BYTES];
    uint64_t written; // a bit for each byte
} MemoryLine;

// What an instruction read or wrote; of size 0 if it did not.
typedef struct {
    char name[FLOW_NAME_SIZE];
    Vector bytes;
} MemoryValue;

// Release `lines.items` with free.
typedef struct {
    Terms *terms;
    const Image *image;
    ARRAY(MemoryLine) lines;
    MemoryValue loaded, stored; // the latest
} LabelledMemory;

// The stack pointer that the run starts with, as a constant.
#define LABELLED_STACK_POINTER 0x7FFF00000008

Memory labelled_memory(LabelledMemory *memory);

// Where the variable of that name lay at entry. False if it is not one of memory's.
bool labelled_memory_find(const LabelledMemory *memory, uint64_t variable,
                          LabelledAddress *location);

// "[rdi+16]", "[rsp+8]" as of entry, or "[pool+32]" for a constant.
void location_name(const LabelledMemory *memory, LabelledAddress location,
                   char name[FLOW_NAME_SIZE]);

#endif
