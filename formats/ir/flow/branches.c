// Carries out the instructions that end a block.
#include "formats/ir/flow/flow.h"

#include "semantics/spec/condition.h"
#include "semantics/spec/exploration.h"

#include <llvm/Config/llvm-config.h>

// Whether every path through it is outside the domain, with no unknown call on the way.
static bool is_doomed(LLVMBasicBlockRef block) {
    if (!LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)))
        return false;
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (instruction && (!LLVMIsACallInst(instruction) || is_lifetime_marker(instruction)))
        instruction = LLVMGetNextInstruction(instruction);
    return !instruction || is_fatal_call(instruction);
}

// Branching on poison or undef is undefined behaviour.
static Term steering_value(Reader *reader) {
    Terms *terms = reader->terms;
    LLVMValueRef name = LLVMIsABranchInst(reader->instruction)
                            ? LLVMGetCondition(reader->instruction)
                            : LLVMGetOperand(reader->instruction, 0);
    Bits bits = narrow(reader, value_of(reader, name)).piece[0];
    Term is_undef = every_bit(terms, bits.undef);
    spec_require(reader->spec,
                 term_not(terms, term_or(terms, any_bit(terms, bits.poison), is_undef)));
    if (term_width(terms, bits.value) == 1)
        bits.undef = term_constant(terms, 1, 0);
    Taint taint = taint_none(terms);
    Term value = bits_settle(reader->spec, bits, &taint);
    doubt_if(reader, taint.undecided, "a branch depends on undef");
    return value;
}

// As there is nothing else to do but abort, the path goes on as if there were no branch.
static void insist(Reader *reader, Term condition) {
    Term simple = condition_simplify(reader->terms, condition, NULL);
    if (term_is(reader->terms, simple, 0))
        abandon_path(reader);
    else if (!term_is(reader->terms, simple, 1))
        abort_unless(reader, condition);
}

// Sends off the inputs that meet the condition. False if the running path has none left.
static bool leave_if(Reader *reader, CallFrame *frame, Term condition, LLVMBasicBlockRef to,
                     bool rest_is_doomed) {
    Terms *terms = reader->terms;
    Spec *spec = reader->spec;
    Term guards[2] = {term_constant(terms, 1, 0), term_constant(terms, 1, 0)};
    if (rest_is_doomed || is_doomed(to)) {
        insist(reader, rest_is_doomed ? condition : term_not(terms, condition));
        guards[rest_is_doomed] = spec->guard;
    } else if (!explore_branch(spec, spec->guard, condition, guards, &spec->defined,
                               reader->error)) {
        reader_fail(reader);
    }
    bool goes_on = !term_is(terms, guards[0], 0);
    if (!term_is(terms, guards[1], 0))
        path_go(reader, frame, to, guards[1], !goes_on);
    else if (!goes_on)
        frame->block = NULL;
    if (goes_on)
        spec->guard = guards[0];
    return goes_on;
}

static void translate_branch(Reader *reader, CallFrame *frame) {
    LLVMValueRef branch = reader->instruction;
    LLVMBasicBlockRef otherwise = LLVMGetSuccessor(branch, LLVMIsConditional(branch));
    if (!LLVMIsConditional(branch) || leave_if(reader, frame, steering_value(reader),
                                               LLVMGetSuccessor(branch, 0), is_doomed(otherwise)))
        path_go(reader, frame, otherwise, reader->spec->guard, true);
}

static LLVMValueRef case_value(LLVMValueRef choice, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(choice, successor);
#else
    return LLVMGetOperand(choice, 2 * successor);
#endif
}

static void translate_switch(Reader *reader, CallFrame *frame) {
    Terms *terms = reader->terms;
    LLVMValueRef choice = reader->instruction;
    LLVMBasicBlockRef otherwise = LLVMGetSwitchDefaultDest(choice);
    Term value = steering_value(reader);
    for (unsigned i = 1, count = LLVMGetNumSuccessors(choice); i < count; i++) {
        Term label = term_like(terms, value, LLVMConstIntGetZExtValue(case_value(choice, i)));
        if (!leave_if(reader, frame, term_eq(terms, value, label), LLVMGetSuccessor(choice, i),
                      i + 1 == count && is_doomed(otherwise)))
            return;
    }
    path_go(reader, frame, otherwise, reader->spec->guard, true);
}

void translate_terminator(Reader *reader, CallFrame *frame) {
    LLVMValueRef last = reader->instruction;
    switch (LLVMGetInstructionOpcode(last)) {
    case LLVMRet:
        path_return(reader, frame,
                    LLVMGetNumOperands(last) > 0 ? value_of(reader, LLVMGetOperand(last, 0))
                                                 : (Value){0});
        return;
    case LLVMBr:
        translate_branch(reader, frame);
        return;
    case LLVMSwitch:
        translate_switch(reader, frame);
        return;
    case LLVMInvoke: // nothing that is modelled throws
        path_go(reader, frame, LLVMGetNormalDest(last), reader->spec->guard, true);
        return;
    case LLVMUnreachable:
        abandon_path(reader);
        frame->block = NULL;
        return;
    default:
        refuse(reader, "this instruction is not modelled");
    }
}
