// Where a call or jump leads: to the image's own code, or to a function that another file defines.
#ifndef VSHUF_SEMANTICS_CODE_CALLEE_H
#define VSHUF_SEMANTICS_CODE_CALLEE_H

#include "semantics/code/image.h"
#include "semantics/x86/instruction.h"

// At most one of `address`, `import` and `unmodelled` is set; none, if there is no code there.
typedef struct {
    uint64_t address;       // of code in the image
    const char *import;     // an undefined symbol's name, without version or decoration: "memcpy"
    const char *unmodelled; // a description of what it is
    SymbolBinding binding;  // whether the code at `address` may yet be replaced
} Callee;

// For a branch to a label or symbol, through the PLT if it goes that way, and for one through a
// read-only slot such as the GOT's. False if the instruction computes its target in another way.
bool callee_of(const Image *image, const Instruction *instruction, Callee *callee);

// For a target that was computed.
Callee callee_at(const Image *image, uint64_t address);

#endif
