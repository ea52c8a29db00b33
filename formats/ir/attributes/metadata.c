// Checks an instruction's flags and metadata.
#include "formats/ir/attributes/attributes.h"

void check_metadata(Reader *reader, LLVMValueRef holder) {
    size_t count = 0;
    LLVMValueMetadataEntry *entries =
        LLVMIsAInstruction(holder) ? LLVMInstructionGetAllMetadataOtherThanDebugLoc(holder, &count)
                                   : LLVMGlobalCopyAllMetadata(holder, &count);
    const NumberedName *worst = NULL;
    bool is_known = true;
    for (unsigned i = 0; i < count && is_known; i++) {
        const NumberedName *kind =
            numbered_name(&reader->module->metadata, LLVMValueMetadataEntriesGetKind(entries, i));
        is_known = kind != NULL;
        if (kind && (kind->row->treatment == TREAT_REFUSED ||
                     (kind->row->treatment == TREAT_DOUBTED && !worst)))
            worst = kind;
    }
    LLVMDisposeValueMetadataEntries(entries);
    if (!is_known)
        refuse(reader, "a kind of metadata is not known");
    if (worst)
        treat(reader, worst->row, "metadata", worst->name, worst->length);
}

// The flags that make poison are read where each operation is translated. Those on a call that ask
// for a tail call change nothing that a caller sees.
void check_instruction(Reader *reader) {
    LLVMValueRef instruction = reader->instruction;
    if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
        LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
        refuse(reader, "atomic accesses are not modelled");
    if (LLVMHasMetadata(instruction))
        check_metadata(reader, instruction);
}
