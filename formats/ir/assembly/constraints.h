// Gives the operands of inline assembly places of our own choice, and writes its text with them.
#ifndef VSHUF_FORMATS_IR_ASSEMBLY_CONSTRAINTS_H
#define VSHUF_FORMATS_IR_ASSEMBLY_CONSTRAINTS_H

#include "formats/ir/reader.h"

#include <Zydis/Zydis.h>

enum { ASM_MAX_OPERANDS = 32 };

typedef struct {
    ZydisRegister name; // whole, as rax or zmm0; NONE for an immediate
    unsigned bytes;     // of its value
    int64_t immediate;
    LLVMTypeRef type;
    int argument; // of the call, or -1 for a result
    bool is_output, is_early, is_tied;
    bool is_memory; // the register holds its address
} AsmOperand;

typedef struct {
    AsmOperand operand[ASM_MAX_OPERANDS];
    unsigned count;
    bool clobbers_memory, is_intel;
    bool is_clobbered[ZYDIS_REGISTER_MAX_VALUE + 1], is_taken[ZYDIS_REGISTER_MAX_VALUE + 1];
} AsmConstraints;

// Both are about the current call.
const AsmConstraints *read_constraints(Reader *reader, LLVMValueRef assembly);
const char *assembly_text(Reader *reader, LLVMValueRef assembly, const AsmConstraints *all);

ZydisRegister whole_register(ZydisRegister name);

#endif
