// Runs code on the model, from a concrete state.
#include "emu/model/emulate.h"

#include "emu/model/emulator.h"
#include "semantics/code/callee.h"
#include "semantics/code/library_call.h"
#include "semantics/code/stepper.h"

#include <inttypes.h>

// Every value is a term, so the pool is emptied now and then.
enum { MAX_TERMS_KEPT = 1 << 16 };

typedef struct {
    Emulator emulator;
    Tracer *tracer;
    Stepper stepper;
    uint64_t depth; // of calls
    bool has_returned;
} Emulation;

static bool known(const Emulation *run, Term term, const char *what, uint64_t *value,
                  Error *error) {
    return term_value(run->emulator.machine.terms, term, value) ||
           FAIL(error, ERROR_UNSUPPORTED, "%s depends on an undefined value", what);
}

static bool leave_call(Emulation *run, Error *error) {
    Term address;
    run->has_returned = run->depth-- == 0;
    if (run->has_returned)
        transfer_pop_arguments(&run->emulator.machine, &run->stepper.instruction);
    return run->has_returned ||
           (transfer_pop_return(&run->emulator.machine, &run->stepper.instruction, &address,
                                error) &&
            known(run, address, "the return address", &run->stepper.pc, error));
}

static bool call_library(Emulation *run, const char *name, Error *error) {
    LibraryCall call = {.function = library_function(name),
                        .machine = &run->emulator.machine,
                        .convention = convention_of(run->stepper.image->target, CALL_C)};
    uint64_t length;
    if (library_convert(name, call.machine, run->stepper.image->target))
        return leave_call(run, error);
    if (!call.function)
        return FAIL(error, ERROR_UNSUPPORTED, "calls %s, which is not defined here", name);
    if (call.function->effect == LIBRARY_ABORT)
        return FAIL(error, ERROR_FAULT, "calls %s", name);
    if (!library_read_arguments(&call, error) ||
        !known(run, call.length, "the length", &length, error))
        return false;
    if (term_is(call.machine->terms, call.overflows, 1))
        return FAIL(error, ERROR_FAULT, "%s aborts, as the destination is too small", name);
    if (term_is(call.machine->terms, library_overlaps(&call, length), 1))
        return FAIL(error, ERROR_FAULT, "passes %s buffers that overlap", name);
    return library_execute(&call, length, error) && leave_call(run, error);
}

static bool jump(Emulation *run, Error *error) {
    Machine *machine = &run->emulator.machine;
    Stepper *stepper = &run->stepper;
    const Instruction *instruction = &stepper->instruction;
    Callee callee;
    Term target;
    if (!callee_of(stepper->image, instruction, &callee)) {
        if (!transfer_indirect_target(machine, instruction, &target, error) ||
            !known(run, target, "the target", &callee.address, error))
            return false;
        callee = callee_at(stepper->image, callee.address);
    }
    if (!callee.address && !callee.import)
        return FAIL(error, ERROR_UNSUPPORTED, "goes to %s",
                    callee.unmodelled ? callee.unmodelled : "where no code is known to be");
    if (stepper->transfer == TRANSFER_CALL) {
        run->depth += callee.address != stepper->pc;
        if (!transfer_push_return(machine, instruction,
                                  term_constant(machine->terms, 64, stepper->pc), error))
            return false;
    }
    if (callee.import)
        return call_library(run, callee.import, error);
    stepper->pc = callee.address;
    return true;
}

static bool step(Emulation *run, Error *error) {
    Machine *machine = &run->emulator.machine;
    const Instruction *instruction = &run->stepper.instruction;
    uint64_t taken;
    switch (run->stepper.transfer) {
    case TRANSFER_RETURN:
        return leave_call(run, error);
    case TRANSFER_TRAP:
        run->has_returned =
            run->tracer->ends_at_hlt && instruction->decoded.mnemonic == ZYDIS_MNEMONIC_HLT;
        return run->has_returned ||
               FAIL(error, ERROR_FAULT, "%s traps", instruction_name(instruction));
    case TRANSFER_BRANCH:
        return known(run, transfer_condition(machine, instruction), "the branch", &taken, error) &&
               (!taken || jump(run, error));
    case TRANSFER_JUMP:
    case TRANSFER_CALL:
        return jump(run, error);
    default:
        return machine_execute(machine, instruction, error);
    }
}

enum { STEP_WORK = 64 };

static bool advance(Emulation *run, Error *error) {
    Emulator *emulator = &run->emulator;
    Tracer *tracer = run->tracer;
    uint64_t max_steps = tracer->max_steps ? tracer->max_steps : EMULATION_MAX_STEPS;
    if (tracer->steps == max_steps)
        return FAIL(error, ERROR_LIMIT, "it runs for more than %" PRIu64 " instructions",
                    max_steps);
    if (tracer->budget && !budget_spend(tracer->budget, STEP_WORK))
        return FAIL(error, ERROR_TIMEOUT, "time ran out");
    if (terms_count(emulator->machine.terms) > MAX_TERMS_KEPT) {
        emulator_save(emulator);
        emulator_clear_terms(emulator);
        emulator_resume(emulator, emulator->state);
    }
    tracer->steps++;
    emulator->stored = (ByteRange){0};
    bool stepped = stepper_fetch(&run->stepper, error) && step(run, error);
    if (terms_failed(emulator->machine.terms))
        return FAIL_OUT_OF_MEMORY(error);
    bool is_final = run->has_returned && run->stepper.transfer != TRANSFER_JUMP &&
                    run->stepper.transfer != TRANSFER_BRANCH;
    if (stepped && tracer->step && !is_final) {
        emulator_save(emulator);
        tracer->step(tracer->context, &run->stepper.instruction, emulator->state, emulator->stored);
    }
    return stepped;
}

bool emulate(const Image *image, uint64_t entry, State *state, Tracer *tracer, Error *error) {
    Terms *terms = terms_new();
    if (!terms)
        return FAIL_OUT_OF_MEMORY(error);
    Tracer plain = {0};
    Emulation run = {.tracer = tracer ? tracer : &plain, .stepper = {.image = image, .pc = entry}};
    emulator_init(&run.emulator, terms, image);
    emulator_load(&run.emulator, state);
    run.stepper.lacking = run.tracer->lacking;
    run.tracer->steps = 0;
    bool advanced = true;
    while (advanced && !run.has_returned && !stepper_at_end(&run.stepper)) {
        run.tracer->last = run.stepper.pc;
        advanced = advance(&run, error);
    }
    if (!advanced)
        error_locate_code(error, image, run.tracer->last);
    run.tracer->accessed = run.emulator.accessed;
    emulator_save(&run.emulator);
    emulator_free(&run.emulator);
    terms_free(terms);
    return advanced;
}
