// Allocas. Code that no optimizer has touched keeps everything in them, so those that are only
// loaded and stored are held as values, which fold and merge whole. The rest are memory.
#include "formats/ir/flow/flow.h"

#include "semantics/control/guard.h"
#include "support/text.h"

bool is_lifetime_marker(LLVMValueRef instruction) {
    size_t length = 0;
    return LLVMIsAIntrinsicInst(instruction) &&
           starts_with(LLVMGetValueName2(LLVMGetCalledValue(instruction), &length),
                       "llvm.lifetime.");
}

static bool is_in_entry(LLVMValueRef instruction) {
    return !LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(instruction));
}

bool is_variable(LLVMValueRef instruction) {
    if (!LLVMIsAAllocaInst(instruction) || !is_in_entry(instruction))
        return false;
    LLVMTypeRef type = LLVMGetAllocatedType(instruction);
    LLVMValueRef count = LLVMGetOperand(instruction, 0);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
        count != LLVMConstInt(LLVMTypeOf(count), 1, false))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef moved =
            LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : LLVMIsALoadInst(user);
        if (moved ? moved == instruction || LLVMTypeOf(moved) != type : !is_lifetime_marker(user))
            return false;
    }
    return true;
}

static Binding *variable_at(const Reader *reader, LLVMValueRef address) {
    Binding *binding = LLVMIsAAllocaInst(address) ? reader_find(reader, address) : NULL;
    return binding && binding->is_variable ? binding : NULL;
}

static void set_variable(Reader *reader, LLVMValueRef variable, Value value) {
    reader_bind(reader, variable, value);
    reader_find(reader, variable)->is_variable = true;
}

static void clear_variable(Reader *reader, LLVMValueRef variable) {
    set_variable(reader, variable, value_of(reader, LLVMGetUndef(LLVMGetAllocatedType(variable))));
}

// Paths that have merged may part again by the same conditions.
static Value load_variable(Reader *reader, LLVMValueRef variable) {
    Terms *terms = reader->terms;
    Term guard = reader->spec->guard;
    Value value = value_of(reader, variable);
    if (!term_is(terms, guard, 1) && value_pieces(value.type) == 1) {
        value = value_copy(reader, value);
        Bits *bits = value.piece;
        *bits = (Bits){guard_resolve(terms, bits->value, guard),
                       guard_resolve(terms, bits->undef, guard),
                       guard_resolve(terms, bits->poison, guard),
                       guard_resolve(terms, bits->undecided, guard)};
    }
    return promise_by_metadata(reader, value);
}

// Each call of a function takes the same memory again, which keeps the list of stores short.
static Value allocate(Reader *reader) {
    LLVMValueRef local = reader->instruction;
    const Binding *earlier = reader_find(reader, local);
    if (earlier && earlier->value.piece && is_in_entry(local) &&
        LLVMIsAConstantInt(LLVMGetOperand(local, 0))) {
        reset_local(reader, earlier->value.piece[0].value, bits_undef);
        return earlier->value;
    }
    return translate_alloca(reader);
}

static LLVMValueRef marked_local(LLVMValueRef marker) {
    return LLVMGetOperand(marker, LLVMGetNumArgOperands(marker) - 1);
}

bool translate_local(Reader *reader, LLVMOpcode opcode, Value *result) {
    LLVMValueRef instruction = reader->instruction;
    if (opcode == LLVMLoad && variable_at(reader, LLVMGetOperand(instruction, 0)))
        *result = load_variable(reader, LLVMGetOperand(instruction, 0));
    else if (opcode == LLVMStore && variable_at(reader, LLVMGetOperand(instruction, 1)))
        set_variable(reader, LLVMGetOperand(instruction, 1), operand(reader, 0));
    else if (opcode == LLVMAlloca && is_variable(instruction))
        clear_variable(reader, instruction);
    else if (opcode == LLVMAlloca)
        *result = allocate(reader);
    else if (opcode == LLVMCall && is_lifetime_marker(instruction) &&
             variable_at(reader, marked_local(instruction)))
        clear_variable(reader, marked_local(instruction));
    else
        return false;
    return true;
}
