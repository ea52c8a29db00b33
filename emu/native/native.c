// Sends states to a child process, which runs the code from each, and takes the results back.
#include "emu/native/native.h"

#include "emu/native/supervisor.h"

#include <string.h>

typedef struct {
    const NativeCode *code;
    Isa host;
    const State *states;
    size_t count;
    Mappings fixed, *varying; // the latter for each state
} NativeJob;

typedef struct {
    Registers registers;
    X87Stack x87;
    Error fault;
    uint64_t blamed;
} Result;

// Followed by the final bytes of every state's regions.
typedef struct {
    bool cannot_map;
    size_t finished;
    Result result[];
} NativeReport;

static bool plan(NativeJob *job) {
    const Image *image = job->code->image;
    bool planned = mappings_of_image(&job->fixed, image) &&
                   (job->varying = calloc(job->count + 1, sizeof *job->varying));
    for (size_t i = 0; i < job->count && planned; i++)
        planned = mappings_of_state(&job->varying[i], image, &job->states[i]);
    return planned;
}

static void run_states(Host *host, void *shared, const void *context) {
    const NativeJob *job = context;
    NativeReport *report = shared;
    uint8_t *memory = (uint8_t *)&report->result[job->count];
    CodeGate gate;
    report->cannot_map = true;
    if (!mappings_map(&job->fixed) || !gate_open(&gate, job->code->image, job->host))
        return;
    for (size_t i = 0; i < job->count; i++) {
        const State *state = &job->states[i];
        Result *result = &report->result[report->finished++];
        if (!mappings_map(&job->varying[i]))
            return;
        result->registers = state->registers;
        Supervisor supervisor = {.host = host,
                                 .gate = &gate,
                                 .fixed = &job->fixed,
                                 .varying = &job->varying[i],
                                 .registers = &result->registers,
                                 .ends_at_hlt = job->code->ends_at_hlt};
        host_set_x87(&(X87Stack){0}, &result->registers);
        host_allow(host, job->code->seconds);
        bool ended = supervise(&supervisor, job->code->entry, &result->fault);
        result->x87 = host_take_x87(&result->registers);
        result->blamed = supervisor.blamed;
        for (size_t j = 0; j < state->regions.count; j++) {
            const Region *region = &state->regions.items[j];
            memcpy(memory, host_pointer(region->address), region->size);
            memory += region->size;
        }
        mappings_unmap(&job->varying[i]);
        if (!ended && result->fault.kind != ERROR_FAULT)
            break;
    }
    report->cannot_map = false;
}

static bool take_results(const NativeJob *job, const NativeReport *report, State *states,
                         Error *faults, Error *error) {
    if (report->cannot_map)
        return FAIL(error, ERROR_UNSUPPORTED, "the addresses of this run cannot be mapped here");
    const uint8_t *memory = (const uint8_t *)&report->result[job->count];
    for (size_t i = 0; i < report->finished; i++) {
        states[i].registers = report->result[i].registers;
        states[i].x87 = report->result[i].x87;
        for (size_t j = 0; j < states[i].regions.count; j++) {
            Region *region = &states[i].regions.items[j];
            memcpy(region->bytes, memory, region->size);
            memory += region->size;
        }
        faults[i] = report->result[i].fault;
        if (faults[i].kind == ERROR_TIMEOUT)
            error_set(&faults[i], ERROR_TIMEOUT, "the run takes over %g s", job->code->seconds);
        else if (faults[i].kind != ERROR_NONE)
            error_locate_code(&faults[i], job->code->image, report->result[i].blamed);
        if (faults[i].kind != ERROR_NONE && faults[i].kind != ERROR_FAULT &&
            faults[i].kind != ERROR_TIMEOUT)
            return FAIL(error, ERROR_UNSUPPORTED, "%s", faults[i].message);
    }
    for (size_t i = report->finished; i < job->count; i++)
        faults[i] = faults[i - 1];
    return true;
}

bool native_run_code(const NativeCode *code, State *states, Error *faults, size_t count,
                     Error *error) {
    if (code->image->target.bits == 32 && !host_runs_32_bit_code())
        return FAIL(error, ERROR_UNSUPPORTED, "this system does not run 32-bit code");
    NativeJob job = {.code = code, .host = isa_of_host(), .states = states, .count = count};
    size_t size = sizeof(NativeReport) + count * sizeof(Result);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < states[i].regions.count; j++)
            size += states[i].regions.items[j].size;
    NativeReport *report = host_share(size);
    bool ran = ((report && plan(&job)) || FAIL_OUT_OF_MEMORY(error)) &&
               host_fork(run_states, report, &job, error) &&
               take_results(&job, report, states, faults, error);
    host_unshare(report, size);
    for (size_t i = 0; i < count && job.varying; i++)
        free(job.varying[i].items);
    free(job.varying);
    free(job.fixed.items);
    return ran;
}

bool native_run(const Image *image, uint64_t entry, State *states, Error *faults, size_t count,
                Error *error) {
    return native_run_code(&(NativeCode){image, entry, NATIVE_DEFAULT_SECONDS, false}, states,
                           faults, count, error);
}
