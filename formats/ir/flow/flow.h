// The parts of the reader that follow paths through a function.
//
// The reader's bindings are those of the path that is running. A path that waits keeps its own copy
// of the values that are carried between blocks. Memory is shared, with each store under its path's
// guard. Guards exclude each other, so any two paths at one place may merge.
#ifndef VSHUF_FORMATS_IR_FLOW_FLOW_H
#define VSHUF_FORMATS_IR_FLOW_FLOW_H

#include "formats/ir/reader.h"
#include "semantics/control/flow_order.h"

typedef struct WaitingPath {
    struct WaitingPath *next;
    LLVMBasicBlockRef block;
    uint64_t turn;
    Term guard;
    Value carried[];
} WaitingPath;

// What is worked out once for each function that runs.
struct FunctionPlan {
    FunctionPlan *next;
    LLVMValueRef function;
    uint32_t first_block;                  // in the bindings, where the blocks follow each other
    FlowRank *ranks;                       // of each block
    uint32_t first_carried, carried_count; // likewise
    WaitingPath *spare;
    bool is_running;
};

// One run of a function.
typedef struct {
    FunctionPlan *plan;
    LLVMBasicBlockRef block; // of the running path; NULL if that has ended
    WaitingPath *waiting;    // by turn
    Term returned;           // the guard of the paths that have
    Value result;
} CallFrame;

// plan.c

FunctionPlan *plan_of(Reader *reader, LLVMValueRef function);
FlowRank rank_of(const Reader *reader, const FunctionPlan *plan, LLVMBasicBlockRef block);

// paths.c

// Sends the inputs of `guard` from the current block to another. `is_last` says that the running
// path has no others left.
void path_go(Reader *reader, CallFrame *frame, LLVMBasicBlockRef to, Term guard, bool is_last);

// Makes the path whose turn it is the running one. False if none waits.
bool path_resume(Reader *reader, CallFrame *frame);

// `result` is (Value){0} if there is none.
void path_return(Reader *reader, CallFrame *frame, Value result);

// branches.c

// For the current instruction. An `invoke` has made its call.
void translate_terminator(Reader *reader, CallFrame *frame);

// calls.c

Value translate_call(Reader *reader);

// Whether the instruction calls `abort` or the like.
bool is_fatal_call(LLVMValueRef instruction);

// Leaves the other inputs on the running path out of the proof, which will say so.
void abort_unless(Reader *reader, Term condition);

// Takes the inputs of the running path out of the domain, and ends it.
void abandon_path(Reader *reader);

// locals.c

// Whether the instruction is an alloca that is only loaded and stored, and as its own type. The
// binding of such a variable holds its content.
bool is_variable(LLVMValueRef instruction);
bool is_lifetime_marker(LLVMValueRef instruction);

// Translates the current instruction if it is an alloca, a lifetime marker or a variable's access.
bool translate_local(Reader *reader, LLVMOpcode opcode, Value *result);

// local_addresses.c

// For a `ptrtoint`, and for the result of a `sub`.
void check_address_stays_hidden(Reader *reader);
Value cancel_addresses(Reader *reader, Value difference);

// instruction.c

// Of any instruction but a phi or a terminator, and the call of an `invoke`.
Value translate_instruction(Reader *reader, LLVMOpcode opcode);

#endif
