// Runs straight-line code on the model, from a concrete state.
#include "emu/model/emulate.h"

#include "emu/model/emulator.h"
#include "semantics/code/stepper.h"

typedef struct {
    Emulator emulator;
    const Tracer *tracer;
} Emulation;

static bool step(void *context, const Instruction *instruction, Error *error) {
    Emulation *run = context;
    Machine *machine = &run->emulator.machine;
    if (!machine_execute(machine, instruction, error))
        return false;
    if (terms_failed(machine->terms))
        return FAIL(error, ERROR_LIMIT, "the code is too long to emulate");
    if (run->tracer) {
        emulator_save(&run->emulator);
        run->tracer->step(run->tracer->context, instruction, run->emulator.state,
                          run->emulator.last_store);
    }
    return true;
}

bool emulate(const Image *image, uint64_t entry, State *state, const Tracer *tracer, Error *error) {
    Terms *terms = terms_new();
    if (!terms)
        return FAIL_OUT_OF_MEMORY(error);
    Emulation run = {.tracer = tracer};
    emulator_init(&run.emulator, terms, image);
    emulator_load(&run.emulator, state);
    bool finished = stepper_walk(&(Stepper){.image = image, .pc = entry}, step, &run, error);
    emulator_save(&run.emulator);
    emulator_free(&run.emulator);
    terms_free(terms);
    return finished;
}
