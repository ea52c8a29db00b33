// Runs each form's trials on an oracle and on the model, and compares the results.
#include "emu/check/check.h"

#include "emu/check/errata.h"
#include "emu/model/emulator.h"
#include "emu/native/host.h"
#include "support/threads/parallel.h"

#include <stdio.h>
#include <string.h>

// A batch is one child process. Most fit in one ROM.
enum { BATCH_TRIALS = 4096, BATCH_BYTES = BATCH_TRIALS * sizeof(FormTrial), BATCH_FORMS = 40 };

typedef struct {
    Oracle oracle;
    size_t form_count, trial_count;
    const Form *forms[BATCH_FORMS];
} CheckBatch;

typedef struct {
    const CheckOptions *options;
    ARRAY(CheckBatch) batches;
} Check;

typedef struct {
    FormTrial *trials, *results;
    Terms *terms;
    Emulator emulator;
    State model, actual; // each has one region, the window
} CheckWorker;

typedef struct {
    Error error;
    FormReport reports[BATCH_FORMS];
} BatchResult;

static void print_value(FILE *out, const char *name, const uint8_t *bytes, size_t size) {
    (void)fprintf(out, "\n%s = x8:", name);
    for (size_t i = 0; i < size; i++)
        (void)fprintf(out, "%s%02x", i ? "," : "", bytes[i]);
}

static void describe(FormReport *report, const Instruction *instruction, FormTrial trial,
                     const char *difference) {
    FILE *out = fmemopen(report->first_mismatch, sizeof report->first_mismatch - 1, "w");
    if (!out)
        return;
    char text[INSTRUCTION_TEXT_SIZE];
    instruction_text(instruction, text);
    (void)fprintf(out, "%s  #", text);
    for (unsigned i = 0; i < instruction->decoded.length; i++)
        (void)fprintf(out, " %02x", trial.code[i]);
    (void)fprintf(out, "\n%s", difference);
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        unsigned size;
        const uint8_t *bytes = operand->type == ZYDIS_OPERAND_TYPE_REGISTER
                                   ? registers_find(&trial.registers, operand->reg.value, &size)
                                   : NULL;
        if (bytes && (operand->encoding != ZYDIS_OPERAND_ENCODING_MASK ||
                      operand->reg.value != ZYDIS_REGISTER_K0))
            print_value(out, ZydisRegisterGetString(operand->reg.value), bytes, size);
    }
    if (report->form->has_memory) {
        (void)snprintf(text, sizeof text, "[%#x]", (unsigned)trial.window);
        print_value(out, text, trial.memory, sizeof trial.memory);
    }
    (void)fclose(out);
}

static void set_state(State *state, const FormTrial *trial) {
    Region *window = &state->regions.items[0];
    state->registers = trial->registers;
    state->x87 = trial->x87;
    state->undefined = (Registers){0};
    state->undefined_x87 = (X87Stack){0};
    memset(state->undefined.mmx, trial->x87.depth ? UINT8_MAX : 0, sizeof state->undefined.mmx);
    window->address = trial->window;
    memcpy(window->bytes, trial->memory, WINDOW_BYTES);
    memset(window->undefined, 0, WINDOW_BYTES);
}

static bool has_undefined_bytes(const State *state) {
    static const Registers NONE;
    return memcmp(&state->undefined, &NONE, offsetof(Registers, flags)) != 0 ||
           memchr(state->regions.items[0].undefined, UINT8_MAX, WINDOW_BYTES);
}

static bool compare_trial(const CheckOptions *options, CheckWorker *worker, Isa isa,
                          const FormTrial *trial, const FormTrial *result, FormReport *report,
                          Error *error) {
    if (trial_is_empty(trial)) {
        report->excluded++;
        return true;
    }
    Instruction instruction;
    if (!instruction_decode_in(trial->bits, &instruction, trial->code, sizeof trial->code,
                               TRIAL_CODE_PAGE, error))
        return false;
    set_state(&worker->model, trial);
    emulator_resume(&worker->emulator, &worker->model);
    Error refusal;
    bool executed = options->execute(&worker->emulator.machine, &instruction, &refusal);
    if (!executed && refusal.kind != ERROR_FAULT) {
        report->declined++;
        return true;
    }
    report->cases++;
    const char *oracle = report->oracle == ORACLE_NATIVE ? "this CPU" : "Bochs";
    char difference[STATE_DIFFERENCE_SIZE];
    if (!executed && trial_faulted(result)) {
        report->faults++;
        return true;
    }
    if (!executed) {
        (void)snprintf(difference, sizeof difference, "only the model faults: %.400s",
                       refusal.message);
    } else if (result->stop != TRIAL_CODE_PAGE + (uint64_t)instruction.decoded.length) {
        (void)snprintf(difference, sizeof difference, "only %s faults", oracle);
    } else {
        emulator_save(&worker->emulator);
        report->undefined += has_undefined_bytes(&worker->model);
        set_state(&worker->actual, result);
        if (!state_differs(&worker->model, &worker->actual, isa, oracle, difference))
            return true;
    }
    if (report->mismatches++ == 0)
        describe(report, &instruction, *trial, difference);
    return true;
}

static bool check_batch(const CheckOptions *options, CheckWorker *worker, const CheckBatch *batch,
                        FormReport *reports, Error *error) {
    TrialFilter *avoid = batch->oracle == ORACLE_NATIVE ? fault_is_open : bochs_errs;
    FormTrial *trial = worker->trials;
    for (size_t i = 0; i < batch->form_count; trial += trials_count(batch->forms[i++]))
        if (!trials_make(batch->forms[i], options->seed, avoid, trial, error))
            return false;
    if (!oracle_run(batch->oracle, worker->trials, worker->results, batch->trial_count, error))
        return false;
    Isa isa = oracle_isa(batch->oracle);
    for (size_t i = 0, next = 0; i < batch->form_count; i++) {
        terms_clear(worker->terms);
        emulator_init(&worker->emulator, worker->terms, NULL);
        for (size_t end = next + trials_count(batch->forms[i]); next < end; next++)
            if (!compare_trial(options, worker, isa, &worker->trials[next], &worker->results[next],
                               &reports[i], error))
                return false;
        if (terms_failed(worker->terms))
            return FAIL_OUT_OF_MEMORY(error);
        if (reports[i].cases == 0)
            reports[i].oracle = ORACLE_NONE;
    }
    return true;
}

static void work(void *context, void *worker, size_t index, void *result) {
    const Check *check = context;
    const CheckBatch *batch = &check->batches.items[index];
    BatchResult *out = result;
    for (size_t i = 0; i < batch->form_count; i++) {
        out->reports[i].form = batch->forms[i];
        out->reports[i].oracle = batch->oracle;
    }
    if (batch->oracle != ORACLE_NONE &&
        check_batch(check->options, worker, batch, out->reports, &out->error))
        out->error.kind = ERROR_NONE;
}

static bool deliver(void *context, size_t index, void *result, Error *error) {
    const Check *check = context;
    const BatchResult *out = result;
    if (out->error.kind != ERROR_NONE) {
        *error = out->error;
        return false;
    }
    for (size_t i = 0; i < check->batches.items[index].form_count; i++)
        if (!check->options->report(check->options->context, &out->reports[i], error))
            return false;
    return true;
}

static void stop_worker(void *state) {
    CheckWorker *worker = state;
    host_unshare(worker->trials, BATCH_BYTES);
    host_unshare(worker->results, BATCH_BYTES);
    terms_free(worker->terms);
    state_free(&worker->model);
    state_free(&worker->actual);
    free(worker);
}

static void *start_worker(void *context, Error *error) {
    (void)context;
    CheckWorker *worker = calloc(1, sizeof *worker);
    if (worker) {
        worker->trials = host_share(BATCH_BYTES); // so that a fork need not copy its pages
        worker->results = host_share(BATCH_BYTES);
        worker->terms = terms_new();
        if (worker->trials && worker->results && worker->terms &&
            state_add_region(&worker->model, 0, WINDOW_BYTES) &&
            state_add_region(&worker->actual, 0, WINDOW_BYTES))
            return worker;
        stop_worker(worker);
    }
    error_set(error, ERROR_SYSTEM, "out of memory");
    return NULL;
}

static bool add_to_batch(Check *check, const Form *form, Oracle oracle) {
    CheckBatch *batch =
        check->batches.count ? &check->batches.items[check->batches.count - 1] : NULL;
    if (!batch || batch->oracle != oracle || batch->form_count == BATCH_FORMS ||
        batch->trial_count + trials_count(form) > BATCH_TRIALS) {
        if (!ARRAY_PUSH(&check->batches, (CheckBatch){.oracle = oracle}))
            return false;
        batch = &check->batches.items[check->batches.count - 1];
    }
    batch->forms[batch->form_count++] = form;
    batch->trial_count += trials_count(form);
    return true;
}

static bool can_judge(const CheckOptions *options, Oracle oracle, const Form *form) {
    return oracle == ORACLE_NATIVE
               ? options->use_host && (form->bits != 32 || host_runs_32_bit_code())
               : options->use_bochs && !form->uses_x87 && !form->uses_mmx;
}

static bool plan(Check *check, const Forms *forms) {
    Isa offered[ORACLE_NONE];
    for (Oracle oracle = 0; oracle < ORACLE_NONE; oracle++)
        offered[oracle] = oracle_isa(oracle);
    for (Oracle turn = 0; turn <= ORACLE_NONE; turn++)
        for (size_t i = 0; i < forms->count; i++) {
            Oracle first = ORACLE_NATIVE;
            while (first < ORACLE_NONE && !(isa_includes(offered[first], forms->items[i].isa) &&
                                            can_judge(check->options, first, &forms->items[i])))
                first++;
            if (first == turn && !add_to_batch(check, &forms->items[i], turn))
                return false;
        }
    return true;
}

bool check_forms(const Forms *forms, const CheckOptions *options, Error *error) {
    Check check = {.options = options};
    bool done = (plan(&check, forms) || FAIL_OUT_OF_MEMORY(error)) &&
                parallel_run(&(Parallel){.context = &check,
                                         .count = check.batches.count,
                                         .result_size = sizeof(BatchResult),
                                         .threads = options->threads,
                                         .start = start_worker,
                                         .stop = stop_worker,
                                         .work = work,
                                         .deliver = deliver},
                             error);
    free(check.batches.items);
    return done;
}
