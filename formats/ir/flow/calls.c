// Runs a function's blocks, and the calls that it makes.
#include "formats/ir/flow/flow.h"

#include "semantics/spec/exploration.h"
#include "semantics/spec/proof.h"

#include <string.h>

typedef struct {
    LLVMValueRef name;
    Binding binding;
} SavedBinding;

void abort_unless(Reader *reader, Term condition) {
    spec_require(reader->spec, condition);
    if (reader->spec->exploration)
        reader->spec->exploration->assumptions |= ASSUMED_NO_ABORT;
}

void abandon_path(Reader *reader) {
    Term never = term_constant(reader->terms, 1, 0);
    abort_unless(reader, never);
    reader->spec->guard = never;
}

static void run_block(Reader *reader, CallFrame *frame) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(frame->block);
    LLVMValueRef last = LLVMGetBasicBlockTerminator(frame->block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    for (;; instruction = LLVMGetNextInstruction(instruction)) {
        reader->instruction = instruction;
        if (!explore_step(reader->spec, ++reader->steps, reader->error))
            reader_fail(reader);
        check_instruction(reader);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (instruction != last || opcode == LLVMInvoke) {
            Value result = {0};
            if (!translate_local(reader, opcode, &result))
                result = translate_instruction(reader, opcode);
            if (result.piece || result.member)
                reader_bind(reader, instruction, result);
        }
        if (term_is(reader->terms, reader->spec->guard, 0)) {
            frame->block = NULL;
            return;
        }
        if (instruction == last) {
            translate_terminator(reader, frame);
            return;
        }
    }
}

// The paths that do not return are outside the domain, so the caller may ignore them.
Value translate_body(Reader *reader, LLVMValueRef function) {
    Terms *terms = reader->terms;
    Term guard = reader->spec->guard;
    FunctionPlan *plan = plan_of(reader, function);
    CallFrame frame = {plan, LLVMGetEntryBasicBlock(function),
                       .returned = term_constant(terms, 1, 0)};
    for (uint32_t i = 0; i < plan->carried_count; i++)
        reader->bindings.items[plan->first_carried + i].value = (Value){0};
    bool was_running = plan->is_running;
    plan->is_running = true;
    while (frame.block || path_resume(reader, &frame))
        run_block(reader, &frame);
    plan->is_running = was_running;
    bool returns = !term_is(terms, frame.returned, 0);
    reader->spec->guard = returns || reader->calls == 0 ? guard : frame.returned;
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (returns || LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        return frame.result;
    return value_of(reader, LLVMGetPoison(type));
}

static void set_aside(Reader *reader, LLVMValueRef name, SavedBinding *saved, size_t *count) {
    Binding *binding = reader_find(reader, name);
    if (binding && saved) {
        saved[*count] = (SavedBinding){name, *binding};
        binding->value = (Value){0};
    }
    *count += binding != NULL;
}

// Unbinds the names of a function that calls itself. Without `saved`, only counts them.
static size_t set_all_aside(Reader *reader, LLVMValueRef function, SavedBinding *saved) {
    size_t count = 0;
    for (LLVMValueRef name = LLVMGetFirstParam(function); name; name = LLVMGetNextParam(name))
        set_aside(reader, name, saved, &count);
    for (LLVMBasicBlockRef block = LLVMGetEntryBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef name = LLVMGetFirstInstruction(block); name;
             name = LLVMGetNextInstruction(name))
            set_aside(reader, name, saved, &count);
    return count;
}

static Value run_callee(Reader *reader, LLVMValueRef callee, const Value *arguments) {
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)))
        refuse(reader, "a call with variable arguments is not modelled");
    if (reader->calls == EXPLORATION_MAX_CALLS)
        refuse(reader, "calls nest more than %d deep, the limit", EXPLORATION_MAX_CALLS);
    size_t count = plan_of(reader, callee)->is_running ? set_all_aside(reader, callee, NULL) : 0;
    SavedBinding *saved = count ? reader_allocate(reader, count, sizeof *saved) : NULL;
    if (saved)
        set_all_aside(reader, callee, saved);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        reader_bind(reader, LLVMGetParam(callee, i), arguments[i]);
    reader->calls++;
    Value result = translate_body(reader, callee);
    reader->calls--;
    for (size_t i = 0; saved && i < count; i++)
        *reader_find(reader, saved[i].name) = saved[i].binding;
    return result;
}

static const char *name_of(LLVMValueRef function) {
    size_t length = 0;
    return LLVMGetValueName2(function, &length);
}

static const LibraryFunction *library_callee(LLVMValueRef callee) {
    return LLVMIsAFunction(callee) && LLVMIsDeclaration(callee) ? library_function(name_of(callee))
                                                                : NULL;
}

bool is_fatal_call(LLVMValueRef instruction) {
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    const LibraryFunction *function = library_callee(callee);
    if (function)
        return function->effect == LIBRARY_ABORT;
    return is_intrinsic(callee) && (strcmp(name_of(callee), "llvm.trap") == 0 ||
                                    strcmp(name_of(callee), "llvm.ubsantrap") == 0);
}

static bool has_kind(Value value, ValueKind kind) {
    return value.piece && value.type.kind == kind && !value.type.is_vector &&
           value.type.lane_bits <= 64;
}

static Value run_library(Reader *reader, LLVMValueRef callee, const Value *arguments) {
    Terms *terms = reader->terms;
    const LibraryFunction *function = library_callee(callee);
    bool is_fill = function->effect == LIBRARY_FILL;
    if (LLVMGetNumArgOperands(reader->instruction) != 3U + function->is_checked ||
        !has_kind(arguments[0], VALUE_POINTER) ||
        !has_kind(arguments[1], is_fill ? VALUE_INTEGER : VALUE_POINTER) ||
        arguments[1].type.lane_bits < 32 || !has_kind(arguments[2], VALUE_INTEGER) ||
        arguments[2].type.lane_bits != arguments[0].type.lane_bits ||
        LLVMTypeOf(reader->instruction) != LLVMTypeOf(LLVMGetOperand(reader->instruction, 0)) ||
        (function->is_checked && LLVMTypeOf(LLVMGetOperand(reader->instruction, 3)) !=
                                     LLVMTypeOf(LLVMGetOperand(reader->instruction, 2))))
        refuse(reader, "%s does not have the C library's type here", function->name);
    if (function->is_checked) {
        Bits room = arguments[3].piece[0];
        spec_require(reader->spec,
                     term_not(terms, term_ult(terms, room.value, arguments[2].piece[0].value)));
    }
    reader->arguments = arguments;
    move_bytes(reader, function->effect);
    reader->arguments = NULL;
    return arguments[0];
}

Value translate_call(Reader *reader) {
    LLVMValueRef callee = LLVMGetCalledValue(reader->instruction);
    if (LLVMIsAInlineAsm(callee))
        return translate_inline_assembly(reader, callee);
    if (!LLVMIsAFunction(callee))
        refuse(reader, "an indirect call is not modelled");
    if (is_fatal_call(reader->instruction)) {
        abandon_path(reader);
        return (Value){0};
    }
    if (is_intrinsic(callee))
        return call_with_attributes(reader, callee, translate_intrinsic);
    if (LLVMIsDeclaration(callee) && !library_callee(callee))
        refuse(reader, "it calls %.80s, which the source does not define", name_of(callee));
    return call_with_attributes(reader, callee,
                                LLVMIsDeclaration(callee) ? run_library : run_callee);
}
