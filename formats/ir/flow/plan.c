// Ranks a function's blocks, and finds the values that differ from path to path.
#include "formats/ir/flow/flow.h"

static uint32_t block_number(const Reader *reader, const FunctionPlan *plan,
                             LLVMBasicBlockRef block) {
    const Binding *binding = reader_find(reader, LLVMBasicBlockAsValue(block));
    return (uint32_t)(binding - reader->bindings.items) - plan->first_block;
}

FlowRank rank_of(const Reader *reader, const FunctionPlan *plan, LLVMBasicBlockRef block) {
    return plan->ranks[block_number(reader, plan, block)];
}

static void rank_blocks(Reader *reader, FunctionPlan *plan) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(plan->function);
    uint32_t count = 0;
    size_t edge_count = 0;
    plan->first_block = (uint32_t)reader->names.count;
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block), count++) {
        reader_bind(reader, LLVMBasicBlockAsValue(block), (Value){0});
        edge_count += LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
    }
    FlowEdge *edges = reader_allocate(reader, edge_count, sizeof *edges), *edge = edges;
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
            *edge++ = (FlowEdge){block_number(reader, plan, block),
                                 block_number(reader, plan, LLVMGetSuccessor(last, i))};
    }
    plan->ranks = reader_allocate(reader, count, sizeof *plan->ranks);
    if (!flow_order(count, edges, edge_count, plan->ranks))
        refuse_for_memory(reader);
}

// The entry block runs once, before any branch.
static bool is_carried(LLVMValueRef instruction, LLVMBasicBlockRef block, bool is_entry) {
    if (is_entry)
        return is_variable(instruction);
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
        if (LLVMGetInstructionParent(LLVMGetUser(use)) != block || LLVMIsAPHINode(LLVMGetUser(use)))
            return true;
    return LLVMIsAPHINode(instruction);
}

// None of them has been bound yet, so they get consecutive numbers.
static void number_carried(Reader *reader, FunctionPlan *plan) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(plan->function);
    plan->first_carried = (uint32_t)reader->names.count;
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
             instruction = LLVMGetNextInstruction(instruction))
            if (is_carried(instruction, block, block == entry))
                reader_bind(reader, instruction, (Value){0});
    plan->carried_count = (uint32_t)reader->names.count - plan->first_carried;
}

FunctionPlan *plan_of(Reader *reader, LLVMValueRef function) {
    for (FunctionPlan *plan = reader->plans; plan; plan = plan->next)
        if (plan->function == function)
            return plan;
    FunctionPlan *plan = reader_allocate(reader, 1, sizeof *plan);
    *plan = (FunctionPlan){.next = reader->plans, .function = function};
    reader->plans = plan;
    if (LLVMCountBasicBlocks(function) > 1) {
        rank_blocks(reader, plan);
        number_carried(reader, plan);
    }
    return plan;
}
