// Keeps the paths that wait for their turn, and merges those that meet.
#include "formats/ir/flow/flow.h"

#include "semantics/control/guard.h"
#include "semantics/spec/exploration.h"

// A value that only one side has is not used after they meet, as a definition comes before its use
// on every path.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the constant that the value started as
static Value merged(Reader *reader, Term is_own, Value own, Value other) {
    if ((!other.piece && !other.member) || (own.piece == other.piece && own.member == other.member))
        return own;
    if (!own.piece && !own.member)
        return other;
    Value both = own;
    if (own.piece) {
        both = value_new(reader, own.type);
        for (unsigned i = 0; i < value_pieces(own.type); i++)
            both.piece[i] = bits_ite(reader->terms, is_own, own.piece[i], other.piece[i]);
        return both;
    }
    both.member = reader_allocate(reader, own.member_count, sizeof both);
    for (unsigned i = 0; i < own.member_count; i++)
        both.member[i] = merged(reader, is_own, own.member[i], other.member[i]);
    return both;
}

// Adds `guard` to `*either`, and gives what tells it from the rest.
static Term join_guard(Terms *terms, Term *either, Term guard) {
    *either = guard_or(terms, *either, guard);
    return guard_given(terms, guard, *either);
}

static WaitingPath *new_path(Reader *reader, FunctionPlan *plan) {
    WaitingPath *path = plan->spare;
    if (!path)
        return reader_allocate(reader, 1, sizeof *path + plan->carried_count * sizeof(Value));
    plan->spare = path->next;
    return path;
}

static void release_path(FunctionPlan *plan, WaitingPath *path) {
    path->next = plan->spare;
    plan->spare = path;
}

static uint32_t carried_position(const Reader *reader, const FunctionPlan *plan,
                                 LLVMValueRef name) {
    return (uint32_t)(reader_find(reader, name) - reader->bindings.items) - plan->first_carried;
}

// All phis take their values at once, so none is bound until the path runs.
static void take_phis(Reader *reader, const CallFrame *frame, WaitingPath *path) {
    LLVMValueRef branch = reader->instruction;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(path->block); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned edge = 0;
        while (LLVMGetIncomingBlock(phi, edge) != frame->block)
            edge++;
        reader->instruction = phi;
        reader->steps++;
        check_instruction(reader);
        path->carried[carried_position(reader, frame->plan, phi)] =
            relax_floats(reader, value_of(reader, LLVMGetIncomingValue(phi, edge)));
    }
    reader->instruction = branch;
}

static void park(Reader *reader, CallFrame *frame, WaitingPath *path) {
    WaitingPath **place = &frame->waiting;
    while (*place && (*place)->turn < path->turn)
        place = &(*place)->next;
    WaitingPath *met = *place;
    if (met && met->turn == path->turn && met->block == path->block) {
        Term is_own = join_guard(reader->terms, &met->guard, path->guard);
        for (uint32_t i = 0; i < frame->plan->carried_count; i++)
            met->carried[i] = merged(reader, is_own, path->carried[i], met->carried[i]);
        release_path(frame->plan, path);
        return;
    }
    if (++reader->waiting_paths > EXPLORATION_MAX_PATHS)
        refuse(reader, "more than %d paths do not meet again, the limit", EXPLORATION_MAX_PATHS);
    path->next = met;
    *place = path;
}

void path_go(Reader *reader, CallFrame *frame, LLVMBasicBlockRef to, Term guard, bool is_last) {
    FunctionPlan *plan = frame->plan;
    uint64_t turn = flow_turn(rank_of(reader, plan, frame->block), rank_of(reader, plan, to));
    reader->spec->guard = guard;
    if (is_last && (!frame->waiting || turn < frame->waiting->turn) &&
        !LLVMIsAPHINode(LLVMGetFirstInstruction(to))) {
        frame->block = to;
        return;
    }
    WaitingPath *path = new_path(reader, plan);
    *path = (WaitingPath){.block = to, .turn = turn, .guard = guard};
    for (uint32_t i = 0; i < plan->carried_count; i++)
        path->carried[i] = reader->bindings.items[plan->first_carried + i].value;
    take_phis(reader, frame, path);
    park(reader, frame, path);
    frame->block = is_last ? NULL : frame->block;
}

bool path_resume(Reader *reader, CallFrame *frame) {
    WaitingPath *path = frame->waiting;
    if (!path)
        return false;
    frame->waiting = path->next;
    reader->waiting_paths--;
    frame->block = path->block;
    reader->spec->guard = path->guard;
    for (uint32_t i = 0; i < frame->plan->carried_count; i++)
        reader->bindings.items[frame->plan->first_carried + i].value = path->carried[i];
    release_path(frame->plan, path);
    return true;
}

void path_return(Reader *reader, CallFrame *frame, Value result) {
    Term is_own = join_guard(reader->terms, &frame->returned, reader->spec->guard);
    frame->result = merged(reader, is_own, result, frame->result);
    frame->block = NULL;
}
