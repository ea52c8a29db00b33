// Checks an instruction's flags and metadata.
#include "formats/ir/reader.h"

void check_instruction(Reader *reader) {
    LLVMValueRef instruction = reader->instruction;
    if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
        LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
        refuse(reader, "atomic accesses are not modelled");
}
