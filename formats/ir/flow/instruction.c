// Hands an instruction to the part that knows it.
#include "formats/ir/flow/flow.h"

Value translate_instruction(Reader *reader, LLVMOpcode opcode) {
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
        return cancel_addresses(reader, translate_arithmetic(reader, TERM_SUB));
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
        check_address_stays_hidden(reader);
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
    case LLVMGetElementPtr:
        return element_address(reader, reader->instruction);
    case LLVMLoad:
        return translate_load(reader);
    case LLVMStore:
        translate_store(reader);
        return (Value){0};
    case LLVMCall:
    case LLVMInvoke:
        return translate_call(reader);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return translate_division(reader, opcode);
    default:
        refuse(reader, "this instruction is not modelled");
    }
}
