// Carries out branches, jumps, calls and returns in a symbolic run.
#include "solver/symbolic/executor.h"

#include "semantics/code/library_call.h"
#include "semantics/control/guard.h"
#include "semantics/spec/condition.h"
#include "semantics/spec/proof.h"
#include "solver/symbolic/image/address.h"

static void end_path(SymbolicRun *run) {
    run->guard = term_constant(run->terms, 1, 0);
}

// In a reference, these inputs are outside the domain.
static void must_not_happen(SymbolicRun *run, ObligationKind kind, Term happens, uint64_t where,
                            const char *complaint) {
    Terms *terms = run->terms;
    if (term_is(terms, happens, 0))
        return;
    if (run->given.lifted) {
        run->given.lifted->guard = happens;
        run->spec->exploration->assumptions |= ASSUMED_NO_ABORT;
        spec_require(run->given.lifted, term_constant(terms, 1, 0));
    }
    run_oblige(run, (Obligation){.kind = kind,
                                 .wanted = term_constant(terms, 1, 0),
                                 .actual = happens,
                                 .care = term_constant(terms, 1, 1),
                                 .instruction = where,
                                 .complaint = complaint});
}

static void trap(SymbolicRun *run, Term happens, uint64_t where) {
    must_not_happen(run, MUST_NOT_TRAP, happens, where, "is reached, and aborts the program");
}

void control_divide_error(void *context, Term condition) {
    SymbolicRun *run = context;
    must_not_happen(run, MUST_NOT_TRAP, guard_and(run->terms, run->guard, condition),
                    run->instruction->address, DIVIDE_ERROR);
}

void control_leave_isa(SymbolicRun *run) {
    must_not_happen(run, MUST_STAY_IN_ISA, run->guard, run->instruction->address, NULL);
    end_path(run);
}

static bool leave_call(SymbolicRun *run, Error *error) {
    Position *position = &run->position;
    if (position->depth == 0) {
        position->has_returned = true;
        return run_return(run, error);
    }
    PendingCall call = position->calls[position->depth - 1];
    Term before = run->machine.general[RSP], popped,
         pushed = image_address_of_code(run, call.resume);
    if (!transfer_pop_return(&run->machine, run->instruction, &popped, error) ||
        !stack_memory_moved(run, before, error))
        return false;
    if (term_folded(run->terms, popped) !=
        term_folded(run->terms, address_wrap(run->terms, pushed)))
        return FAIL(error, ERROR_UNSUPPORTED, "it may return elsewhere than after its call");
    position->depth--;
    position->from = call.site;
    position->pc = call.resume;
    return true;
}

static Term may_overlap(SymbolicRun *run, const LibraryCall *call, uint64_t length) {
    Terms *terms = run->terms;
    Term a = location_of(terms, call->destination).base, b = location_of(terms, call->source).base;
    bool is_apart = a && b && a != b &&
                    (role_of(terms, a, NULL) >= ROLE_SECTION ||
                     role_of(terms, b, NULL) >= ROLE_SECTION || !bases_may_alias(run->spec, a, b));
    return is_apart ? term_constant(terms, 1, 0)
                    : condition_simplify(terms, library_overlaps(call, length), NULL);
}

// 32-bit systems differ on this, and their libraries do not rely on it.
static bool is_aligned_for_call(SymbolicRun *run) {
    enum { CALL_ALIGNMENT = 16 };
    if (run->convention->pointer_bytes < 8)
        return true;
    run->stack_modulus = MAXIMUM(run->stack_modulus, CALL_ALIGNMENT);
    uint64_t offset = location_of(run->terms, run->machine.general[RSP]).offset;
    return (run->given.stack_residue + offset + 8) % CALL_ALIGNMENT == 0;
}

static bool call_library(SymbolicRun *run, const Callee *callee, Error *error) {
    Terms *terms = run->terms;
    LibraryCall call = {.function = library_function(callee->import),
                        .machine = &run->machine,
                        .convention = convention_of(run->spec->target, CALL_C)};
    uint64_t length, here = run->instruction->address;
    if (!call.function && is_aligned_for_call(run) &&
        library_convert(callee->import, &run->machine, run->spec->target)) {
        run->is_in_library = true;
        stack_memory_lose_red_zone(run);
        bool has_left = leave_call(run, error);
        run->is_in_library = false;
        return has_left;
    }
    if (!call.function)
        return FAIL(error, ERROR_UNSUPPORTED, "it calls %s, which the code does not define",
                    callee->import);
    if (call.function->effect == LIBRARY_ABORT) {
        trap(run, run->guard, here);
        end_path(run);
        return true;
    }
    if (!is_aligned_for_call(run))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "it calls %s on a stack that is not aligned to 16 bytes", callee->import);
    if (!term_is(terms, machine_x87_depth(&run->machine), 0))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "it calls %s with values on the x87 stack, which must then be empty",
                    callee->import);
    run->is_in_library = true;
    bool done = library_read_arguments(&call, error) &&
                explore_constant(run->spec, run->guard, call.length, "the length", &length, error);
    if (done) {
        trap(run, guard_and(terms, run->guard, condition_simplify(terms, call.overflows, NULL)),
             here);
        must_not_happen(run, MUST_NOT_TRAP,
                        guard_and(terms, run->guard, may_overlap(run, &call, length)), here,
                        "passes memcpy buffers that overlap");
        // The callee may use the stack both before and after it copies.
        stack_memory_lose_red_zone(run);
        done = library_execute(&call, length, error);
        stack_memory_lose_red_zone(run);
    }
    done = done && leave_call(run, error);
    run->is_in_library = false;
    return done;
}

// A call to the next instruction only fetches the program counter.
static bool enter_call(SymbolicRun *run, const Callee *callee, Error *error) {
    Position *position = &run->position;
    PendingCall call = {run->instruction->address, run->stepper.pc};
    Term before = run->machine.general[RSP], resume = image_address_of_code(run, call.resume);
    if (position->depth == EXPLORATION_MAX_CALLS)
        return FAIL(error, ERROR_UNSUPPORTED, "calls nest more than %d deep, the limit",
                    EXPLORATION_MAX_CALLS);
    if (callee->address != call.resume)
        position->calls[position->depth++] = call;
    return transfer_push_return(&run->machine, run->instruction, address_wrap(run->terms, resume),
                                error) &&
           stack_memory_moved(run, before, error);
}

static bool go_to(SymbolicRun *run, const Callee *callee, Error *error) {
    if (run->stepper.transfer == TRANSFER_CALL && !enter_call(run, callee, error))
        return false;
    if (callee->import)
        return call_library(run, callee, error);
    run->position.pc = callee->address;
    return image_address_enter(run, callee, error);
}

// A side that only aborts is not followed, and the other goes on as if there were no branch: the
// obligation covers the difference.
static bool branch(SymbolicRun *run, const Callee *callee, Error *error) {
    Terms *terms = run->terms;
    Term guards[2], condition = transfer_condition(&run->machine, run->instruction);
    if (!explore_branch(run->spec, run->guard, condition, guards, &run->assumed, error))
        return false;
    const uint64_t targets[2] = {run->position.pc, callee->address};
    for (int side = 0; side < 2; side++) {
        bool forks = !term_is(terms, guards[0], 0) && !term_is(terms, guards[1], 0);
        uint64_t doom = forks ? code_graph_doom(run->given.graph, targets[side]) : 0;
        if (doom) {
            trap(run, guards[side], doom);
            guards[side] = term_constant(terms, 1, 0);
            guards[!side] = run->guard;
        }
    }
    Term whole = run->guard;
    run->guard = guards[0];
    if (term_is(terms, guards[1], 0))
        return true;
    if (!term_is(terms, guards[0], 0) && !paths_park(run, error)) {
        run->guard = whole; // the failure is excused only if neither side has an input
        return false;
    }
    run->guard = guards[1];
    return go_to(run, callee, error);
}

// Leaves the targets that some input reaches, each with its path's guard as its condition.
static void keep_possible(SymbolicRun *run, JumpTargets *targets) {
    size_t kept = 0;
    for (size_t i = 0; i < targets->count; i++) {
        JumpTarget target = targets->items[i];
        Term condition = condition_simplify(run->terms, target.condition, NULL);
        target.condition = guard_and(run->terms, run->guard, condition);
        if (targets->count == 1 || explore_is_possible(run->spec, target.condition))
            targets->items[kept++] = target;
        else
            run_note_shortcut(run, target.condition);
    }
    targets->count = kept;
}

static bool fork_to(SymbolicRun *run, const JumpTargets *targets, Error *error) {
    bool is_call = run->stepper.transfer == TRANSFER_CALL;
    for (size_t i = 0; i < targets->count; i++) {
        const Callee *callee = &targets->items[i].callee;
        if (callee->address &&
            !code_graph_add(run->given.graph, is_call ? 0 : run->instruction->address,
                            callee->address, error))
            return false;
        if (targets->count == 1)
            return go_to(run, callee, error);
        if (is_call || callee->import)
            return FAIL(error, ERROR_UNSUPPORTED, "which function it calls depends on the input");
    }
    Term whole = run->guard;
    for (size_t i = 0; i < targets->count; i++) {
        run->guard = targets->items[i].condition;
        if (!go_to(run, &targets->items[i].callee, error) || !paths_park(run, error)) {
            run->guard = whole;
            return false;
        }
    }
    end_path(run);
    return true;
}

static bool jump_indirectly(SymbolicRun *run, Error *error) {
    Term address;
    JumpTargets targets = {0};
    bool done =
        transfer_indirect_target(&run->machine, run->instruction, &address, error) &&
        image_address_targets(run, guard_resolve(run->terms, address, run->guard), &targets, error);
    if (done) {
        keep_possible(run, &targets);
        done = fork_to(run, &targets, error);
    }
    free(targets.items);
    return done;
}

bool control_transfer(SymbolicRun *run, Error *error) {
    Callee callee;
    switch (run->stepper.transfer) {
    case TRANSFER_RETURN:
        return leave_call(run, error);
    case TRANSFER_TRAP:
        trap(run, run->guard, run->instruction->address);
        end_path(run);
        return true;
    default:
        if (!callee_of(run->given.image, run->instruction, &callee))
            return jump_indirectly(run, error);
        return (run->stepper.transfer == TRANSFER_BRANCH ? branch : go_to)(run, &callee, error);
    }
}
