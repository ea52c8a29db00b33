// Holds a verdict against concrete runs of the code, on the emulator and on the processor.
#include "jobs/prove/replay.h"

#include "emu/model/emulate.h"
#include "emu/native/native.h"

#include <stdio.h>
#include <string.h>

enum { REFERENCE_STACK_BYTES = 1 << 20 };

static uint64_t entry_of(ReplayedCode code) {
    return image_symbol(code.image, code.function)->address;
}

static bool load_input(State *state, const TestInput *test_input, Error *error) {
    *state = (State){0};
    Registers *registers = &state->registers;
    memcpy(registers->vector, test_input->vector, sizeof registers->vector);
    memcpy(registers->general, test_input->general, sizeof registers->general);
    memcpy(registers->mask, test_input->mask, sizeof registers->mask);
    memcpy(registers->mmx, test_input->mmx, sizeof registers->mmx);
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
    if (x87_find(&state->x87, expected->name)) {
        value = x87_find(&state->x87, expected->name)[expected->position];
        undefined = x87_find(&state->undefined_x87, expected->name)[expected->position];
    } else if (expected->name) {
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

void replay_counterexample(ReplayedCode code, Isa lacking, Budget *budget, Proof *proof) {
    if (!proof->counterexample || !proof->counterexample->is_repeatable)
        return;
    const TestInput *test_input = &proof->counterexample->test_input;
    State state;
    Error error;
    bool ran = load_input(&state, test_input, &error) &&
               emulate(code.image, entry_of(code), &state,
                       &(Tracer){.lacking = lacking, .budget = budget}, &error);
    bool fails = ran ? !meets_all(&state, test_input) : error.kind == ERROR_FAULT;
    state_free(&state);
    if (fails)
        return;
    Error doubt;
    if (!ran && (error.kind == ERROR_SYSTEM || error.kind == ERROR_TIMEOUT))
        doubt = error;
    else
        error_set(&doubt, ERROR_UNSUPPORTED, "the emulator does not confirm that %s%s%s",
                  proof->reason, ran ? "" : ": ", ran ? "" : error.message);
    proof_give_up(proof, &doubt);
}

static void conclude(NativeCheck *check, NativeOutcome outcome, const char *detail) {
    check->outcome = outcome;
    snprintf(check->detail, sizeof check->detail, "%s", detail);
}

static void skip_or_fail(NativeCheck *check, const Error *error) {
    conclude(check, error->kind == ERROR_SYSTEM ? NATIVE_FAILED : NATIVE_SKIPPED, error->message);
}

// The state's memory gets the byte of a stray store, which the processor may not guard.
static bool load_counterexample(State *state, const Counterexample *counterexample, uint8_t bait,
                                Error *error) {
    if (!load_input(state, &counterexample->test_input, error))
        return false;
    uint64_t address = counterexample->stray_write;
    if (!address || (!state_region_at(state, address - 1) && !state_region_at(state, address + 1)))
        return true;
    uint8_t *byte = state_add_region(state, address, 1);
    if (byte)
        *byte = bait;
    return byte || FAIL_OUT_OF_MEMORY(error);
}

// The reference may need more of the stack than the code did.
static bool deepen_stack(State *state, Error *error) {
    const Region *stack = state_region_at(state, state->registers.general[RSP]);
    return !stack ||
           state_add_region(state, stack->address - REFERENCE_STACK_BYTES, REFERENCE_STACK_BYTES) ||
           FAIL_OUT_OF_MEMORY(error);
}

// Holds the model's reading of the reference against the processor too.
static void check_reference(NativeCheck *check, ReplayedCode reference, const TestInput *input) {
    State state;
    Error error = {0}, fault;
    bool ran = load_input(&state, input, &error) && deepen_stack(&state, &error) &&
               native_run(reference.image, entry_of(reference), &state, &fault, 1, &error) &&
               fault.kind != ERROR_TIMEOUT;
    size_t length = strlen(check->detail);
    if (!ran && error.kind == ERROR_SYSTEM)
        skip_or_fail(check, &error);
    else if (ran && fault.kind != ERROR_NONE)
        conclude(check, NATIVE_INCONCLUSIVE, "the reference faults on the counterexample");
    else if (ran && !meets_all(&state, input))
        conclude(check, NATIVE_DISAGREES, "the reference does not give the expected value");
    else if (ran)
        snprintf(check->detail + length, sizeof check->detail - length,
                 ", and the reference runs as expected");
    state_free(&state);
}

static void run_counterexample(NativeCheck *check, ReplayedCode code,
                               const Counterexample *counterexample) {
    static const uint8_t baits[] = {0x5A, 0xA5};
    State states[LENGTH(baits)] = {0};
    Error error, faults[LENGTH(baits)];
    size_t count = counterexample->stray_write ? LENGTH(baits) : 1;
    bool ran = true, took_bait = false;
    for (size_t i = 0; i < count && ran; i++)
        ran = load_counterexample(&states[i], counterexample, baits[i], &error);
    ran = ran && native_run(code.image, entry_of(code), states, faults, count, &error);
    for (size_t i = 0; i < count && ran && counterexample->stray_write; i++) {
        const uint8_t *byte = state_memory(&states[i], counterexample->stray_write, 1);
        took_bait |= byte && *byte != baits[i];
    }
    if (!ran)
        skip_or_fail(check, &error);
    else if (took_bait)
        conclude(check, NATIVE_AGREES, "that byte is overwritten here too");
    else if (faults->kind != ERROR_NONE)
        conclude(check, faults->kind == ERROR_FAULT ? NATIVE_AGREES : NATIVE_INCONCLUSIVE,
                 faults->message);
    else if (counterexample->faults)
        conclude(check, NATIVE_INCONCLUSIVE, "no fault, as the processor guards only whole pages");
    else if (meets_all(states, &counterexample->test_input))
        conclude(check, NATIVE_DISAGREES, "the counterexample gives the source's value");
    else
        conclude(check, NATIVE_AGREES, "the counterexample fails here too");
    for (size_t i = 0; i < count; i++)
        state_free(&states[i]);
}

static void judge_native_runs(NativeCheck *check, const TestInput *test_inputs, State *states,
                              const Error *faults, size_t count) {
    check->outcome = NATIVE_AGREES;
    snprintf(check->detail, sizeof check->detail, "right on %zu inputs", count);
    for (size_t i = 0; i < count && check->outcome == NATIVE_AGREES; i++) {
        if (faults[i].kind != ERROR_NONE)
            conclude(check, faults[i].kind == ERROR_FAULT ? NATIVE_DISAGREES : NATIVE_INCONCLUSIVE,
                     faults[i].message);
        else if (!meets_all(&states[i], &test_inputs[i]))
            conclude(check, NATIVE_DISAGREES, "a random input gives a wrong value");
    }
}

static void run_test_inputs(NativeCheck *check, ReplayedCode code, const TestInput *test_inputs,
                            size_t count) {
    Error error, *faults = calloc(count, sizeof *faults);
    State *states = calloc(count, sizeof *states);
    bool ran = (faults && states) || FAIL_OUT_OF_MEMORY(&error);
    for (size_t i = 0; i < count && ran; i++)
        ran = load_input(&states[i], &test_inputs[i], &error);
    if (ran && native_run(code.image, entry_of(code), states, faults, count, &error))
        judge_native_runs(check, test_inputs, states, faults, count);
    else
        skip_or_fail(check, &error);
    for (size_t i = 0; i < count && states; i++)
        state_free(&states[i]);
    free(states);
    free(faults);
}

void replay_natively(ReplayedCode code, ReplayedCode reference, Proof *proof) {
    const Counterexample *counterexample = proof->counterexample;
    NativeCheck *check = &proof->native;
    if (counterexample ? !counterexample->is_repeatable : proof->test_inputs.count == 0)
        conclude(check, NATIVE_SKIPPED, "there are no inputs to run it on");
    else if (counterexample)
        run_counterexample(check, code, counterexample);
    else
        run_test_inputs(check, code, proof->test_inputs.items, proof->test_inputs.count);
    if (counterexample && reference.image && check->outcome == NATIVE_AGREES)
        check_reference(check, reference, &counterexample->test_input);
    if (check->outcome == NATIVE_FAILED) {
        Error error;
        error_set(&error, ERROR_SYSTEM, "%s", check->detail);
        proof_give_up(proof, &error);
    }
}
