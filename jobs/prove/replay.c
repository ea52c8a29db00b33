// Holds a verdict against concrete runs of the code, on the emulator and on the processor.
#include "jobs/prove/replay.h"

#include "emu/model/emulate.h"
#include "emu/native/native.h"

#include <stdio.h>
#include <string.h>

static bool load_input(State *state, const TestInput *test_input, Error *error) {
    *state = (State){0};
    Registers *registers = &state->registers;
    memcpy(registers->vector, test_input->vector, sizeof registers->vector);
    memcpy(registers->general, test_input->general, sizeof registers->general);
    memcpy(registers->mask, test_input->mask, sizeof registers->mask);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        registers->flags |= test_input->flag[flag] ? flag_bit(flag) : 0;
    for (size_t i = 0; i < test_input->memory.count; i++) {
        const Span *span = &test_input->memory.items[i];
        uint8_t *bytes = state_add_region(state, span->address, span->size);
        if (!bytes)
            return FAIL_OUT_OF_MEMORY(error);
        memcpy(bytes, span->bytes, span->size);
    }
    return true;
}

// A bit that the instruction set leaves undefined does not meet an expectation.
static bool meets(State *state, const Expectation *expected) {
    uint8_t value, undefined;
    if (expected->name) {
        unsigned size;
        value = registers_find(&state->registers, expected->name, &size)[expected->position];
        undefined = registers_find(&state->undefined, expected->name, &size)[expected->position];
    } else {
        const Region *region = state_region_at(state, expected->position);
        if (!region)
            return false;
        value = region->bytes[expected->position - region->address];
        undefined = region->undefined ? region->undefined[expected->position - region->address] : 0;
    }
    return !(((value ^ expected->value) | undefined) & expected->care);
}

static bool meets_all(State *state, const TestInput *test_input) {
    for (size_t i = 0; i < test_input->expected.count; i++)
        if (!meets(state, &test_input->expected.items[i]))
            return false;
    return true;
}

void replay_counterexample(const Image *image, const char *function, Proof *proof) {
    if (!proof->counterexample || !proof->counterexample->is_repeatable)
        return;
    const TestInput *test_input = &proof->counterexample->test_input;
    State state;
    Error error;
    bool ran = load_input(&state, test_input, &error) &&
               emulate(image, image_symbol(image, function)->address, &state, NULL, &error);
    bool fails = ran ? !meets_all(&state, test_input) : error.kind == ERROR_FAULT;
    state_free(&state);
    if (fails)
        return;
    Error doubt;
    error_set(&doubt, !ran && error.kind == ERROR_SYSTEM ? ERROR_SYSTEM : ERROR_UNSUPPORTED,
              "the emulator does not confirm that %s%s%s", proof->reason, ran ? "" : ": ",
              ran ? "" : error.message);
    proof_give_up(proof, &doubt);
}

static void conclude(NativeCheck *check, NativeOutcome outcome, const char *detail) {
    check->outcome = outcome;
    snprintf(check->detail, sizeof check->detail, "%s", detail);
}

static void judge_counterexample(NativeCheck *check, const Counterexample *counterexample,
                                 State *state, const Error *fault) {
    if (fault->kind != ERROR_NONE)
        conclude(check, NATIVE_AGREES, fault->message);
    else if (counterexample->faults)
        conclude(check, NATIVE_INCONCLUSIVE, "no fault, as the processor guards only whole pages");
    else if (meets_all(state, &counterexample->test_input))
        conclude(check, NATIVE_DISAGREES, "the counterexample gives the source's value");
    else
        conclude(check, NATIVE_AGREES, "the counterexample fails here too");
}

static void judge_native_runs(NativeCheck *check, const TestInput *test_inputs, State *states,
                              const Error *faults, size_t count) {
    check->outcome = NATIVE_AGREES;
    snprintf(check->detail, sizeof check->detail, "right on %zu inputs", count);
    for (size_t i = 0; i < count; i++) {
        if (faults[i].kind != ERROR_NONE)
            conclude(check, NATIVE_DISAGREES, faults[i].message);
        else if (!meets_all(&states[i], &test_inputs[i]))
            conclude(check, NATIVE_DISAGREES, "a random input gives a wrong value");
    }
}

void replay_natively(const Image *image, const char *function, const Proof *proof,
                     NativeCheck *check) {
    const Counterexample *counterexample = proof->counterexample;
    const TestInput *test_inputs =
        counterexample ? &counterexample->test_input : proof->test_inputs.items;
    size_t count = counterexample ? 1 : proof->test_inputs.count;
    if (count == 0 || (counterexample && !counterexample->is_repeatable)) {
        conclude(check, NATIVE_SKIPPED, "there are no inputs to run it on");
        return;
    }
    Error error, *faults = calloc(count, sizeof *faults);
    State *states = calloc(count, sizeof *states);
    bool ran = (faults && states) || FAIL_OUT_OF_MEMORY(&error);
    for (size_t i = 0; i < count && ran; i++)
        ran = load_input(&states[i], &test_inputs[i], &error);
    if (!ran ||
        !native_run(image, image_symbol(image, function)->address, states, faults, count, &error))
        conclude(check, NATIVE_SKIPPED, error.message);
    else if (counterexample)
        judge_counterexample(check, counterexample, states, faults);
    else
        judge_native_runs(check, test_inputs, states, faults, count);
    for (size_t i = 0; i < count && states; i++)
        state_free(&states[i]);
    free(states);
    free(faults);
}
