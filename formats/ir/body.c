// Translates a function's instructions in order.
#include "formats/ir/reader.h"

static Value translate_call(Reader *reader) {
    LLVMValueRef callee = LLVMGetCalledValue(reader->instruction);
    if (LLVMIsAInlineAsm(callee))
        refuse(reader, "inline assembly is not modelled");
    if (!is_intrinsic(callee))
        refuse(reader, "calls are not modelled");
    return call_with_attributes(reader, callee, translate_intrinsic);
}

static Value translate_instruction(Reader *reader, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMShuffleVector:
        return translate_shuffle(reader);
    case LLVMExtractElement:
        return translate_extract_element(reader);
    case LLVMInsertElement:
        return translate_insert_element(reader);
    case LLVMExtractValue:
        return translate_extract_value(reader);
    case LLVMInsertValue:
        return translate_insert_value(reader);
    case LLVMSelect: {
        Value condition = operand(reader, 0), then = operand(reader, 1);
        return relax_floats(reader, select_lanes(reader, condition, then, operand(reader, 2)));
    }
    case LLVMFreeze:
        return translate_freeze(reader);
    case LLVMBitCast:
        return value_reinterpret(reader, operand(reader, 0), result_type(reader));
    case LLVMAnd:
        return translate_logic(reader, TERM_AND);
    case LLVMOr:
        return translate_logic(reader, TERM_OR);
    case LLVMXor:
        return translate_logic(reader, TERM_XOR);
    case LLVMAdd:
        return translate_arithmetic(reader, TERM_ADD);
    case LLVMSub:
        return translate_arithmetic(reader, TERM_SUB);
    case LLVMMul:
        return translate_arithmetic(reader, TERM_MUL);
    case LLVMShl:
        return translate_shift(reader, TERM_SHL);
    case LLVMLShr:
        return translate_shift(reader, TERM_LSHR);
    case LLVMAShr:
        return translate_shift(reader, TERM_ASHR);
    case LLVMICmp:
        return translate_integer_compare(reader);
    case LLVMPtrToInt:
        if (reader->has_locals)
            refuse(reader, "the numeric address of an alloca is not modelled");
        return translate_resize(reader, false);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMIntToPtr:
    case LLVMSExt:
        return translate_resize(reader, opcode == LLVMSExt);
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFCmp:
    case LLVMFPTrunc:
    case LLVMFPExt:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMSIToFP:
    case LLVMUIToFP:
        return translate_float(reader, opcode);
    case LLVMAlloca:
        return translate_alloca(reader);
    case LLVMGetElementPtr:
        return element_address(reader, reader->instruction);
    case LLVMLoad:
        return translate_load(reader);
    case LLVMStore:
        translate_store(reader);
        return (Value){0};
    case LLVMCall:
        return translate_call(reader);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        refuse(reader, "integer division is not modelled");
    default:
        refuse(reader, "this instruction is not modelled");
    }
}

static Value incoming_value(Reader *reader, LLVMBasicBlockRef from) {
    unsigned edge = 0;
    while (LLVMGetIncomingBlock(reader->instruction, edge) != from)
        edge++;
    return value_of(reader, LLVMGetIncomingValue(reader->instruction, edge));
}

// Follows unconditional branches, and stops at the `ret`.
void translate_body(Reader *reader) {
    LLVMBasicBlockRef from = NULL, block = LLVMGetEntryBasicBlock(reader->function);
    for (unsigned left = LLVMCountBasicBlocks(reader->function); left > 0; left--) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        for (reader->instruction = LLVMGetFirstInstruction(block); reader->instruction != last;
             reader->instruction = LLVMGetNextInstruction(reader->instruction)) {
            check_instruction(reader);
            LLVMOpcode opcode = LLVMGetInstructionOpcode(reader->instruction);
            reader_bind(reader, reader->instruction,
                        opcode == LLVMPHI ? incoming_value(reader, from)
                                          : translate_instruction(reader, opcode));
            if (terms_failed(reader->terms))
                refuse(reader, "the function is too large or too deep");
        }
        check_instruction(reader);
        if (LLVMIsAReturnInst(last))
            return;
        if (!LLVMIsABranchInst(last) || LLVMGetNumSuccessors(last) != 1)
            break;
        from = block;
        block = LLVMGetSuccessor(last, 0);
    }
    refuse(reader, "branches are not modelled");
}
