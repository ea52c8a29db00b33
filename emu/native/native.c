// Lays an image and a state out in a child process, and runs the code there.
#include "emu/native/native.h"

#include "emu/native/host.h"
#include "emu/native/layout.h"
#include "semantics/code/stepper.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

// Memory to map: a section or a region.
typedef struct {
    uint64_t address, size;
    const uint8_t *bytes; // NULL for zeros
    int protection;
} Mapping;

typedef ARRAY(Mapping) Mappings;

typedef struct {
    uint64_t entry, end;
    const State *states;
    size_t count;
    Mappings fixed;   // the sections that no run can change, sorted
    Mappings varying; // for each run in turn, its regions and the writable sections, sorted
    size_t writable_sections;
} NativeJob;

typedef struct {
    Registers registers;
    Stop stop;
} Result;

// Followed by the final bytes of every state's regions.
typedef struct {
    bool cannot_map;
    Result result[];
} NativeReport;

static bool require_instruction(void *context, const Instruction *instruction, Error *error) {
    const Isa *host = context;
    if (!instruction->definition)
        return FAIL(error, ERROR_UNSUPPORTED, "%s is not modelled", instruction_name(instruction));
    Isa missing = isa_required(&instruction->decoded) & ~*host;
    return !missing ||
           FAIL(error, ERROR_UNSUPPORTED, "this CPU lacks %s, which %s needs",
                isa_feature_name((IsaFeature)(missing & -missing)), instruction_name(instruction));
}

static int compare_mappings(const void *a, const void *b) {
    const Mapping *left = a, *right = b;
    return (left->address > right->address) - (left->address < right->address);
}

static void sort_mappings(Mappings *mappings, size_t first) {
    if (mappings->count > first)
        qsort(mappings->items + first, mappings->count - first, sizeof(Mapping), compare_mappings);
}

static bool add_sections(Mappings *mappings, const Image *image, bool writable) {
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section->kind == SECTION_EXTERNAL || (section->kind == SECTION_WRITABLE) != writable)
            continue;
        int protection = PROT_READ | (writable ? PROT_WRITE : 0) |
                         (section->kind == SECTION_CODE ? PROT_EXEC : 0);
        if (!ARRAY_PUSH(mappings,
                        (Mapping){section->address, section->size, section->bytes, protection}))
            return false;
    }
    return true;
}

static bool plan(NativeJob *job, const Image *image) {
    // Code without a `ret` is stopped in the byte after it.
    if (!add_sections(&job->fixed, image, false) ||
        !ARRAY_PUSH(&job->fixed, (Mapping){job->end, 1, NULL, PROT_READ | PROT_EXEC}))
        return false;
    sort_mappings(&job->fixed, 0);
    for (size_t i = 0; i < job->count; i++) {
        size_t first = job->varying.count;
        if (!add_sections(&job->varying, image, true))
            return false;
        job->writable_sections = job->varying.count - first;
        for (size_t j = 0; j < job->states[i].regions.count; j++) {
            const Region *region = &job->states[i].regions.items[j];
            if (!ARRAY_PUSH(&job->varying, (Mapping){region->address, region->size, region->bytes,
                                                     PROT_READ | PROT_WRITE}))
                return false;
        }
        sort_mappings(&job->varying, first);
    }
    return true;
}

// Neighbours may share a page.
static bool map_range(const Mappings *mappings, size_t first, size_t count) {
    uint64_t mapped_end = 0;
    for (size_t i = first; i < first + count; i++) {
        const Mapping *mapping = &mappings->items[i];
        uint64_t start = MAXIMUM(mapping->address, mapped_end),
                 end = mapping->address + mapping->size;
        if (end < mapping->address)
            return false;
        if (start < end) {
            if (!host_map(start, end - start))
                return false;
            mapped_end = (end + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
        }
        if (mapping->bytes && mapping->size)
            memcpy(host_pointer(mapping->address), mapping->bytes, mapping->size);
    }
    return true;
}

// Code is never writable, so only the instructions that were decoded can run.
static bool map_code(const NativeJob *job) {
    if (!map_range(&job->fixed, 0, job->fixed.count))
        return false;
    *host_pointer(job->end) = STOP_OPCODE;
    for (int executable = 0; executable <= 1; executable++)
        for (size_t i = 0; i < job->fixed.count; i++) {
            const Mapping *mapping = &job->fixed.items[i];
            if (mapping->size && ((mapping->protection & PROT_EXEC) != 0) == executable &&
                !host_protect(mapping->address, mapping->size, mapping->protection))
                return false;
        }
    return true;
}

static void run_states(Host *host, void *shared, const void *context) {
    const NativeJob *job = context;
    NativeReport *report = shared;
    uint8_t *memory = (uint8_t *)&report->result[job->count];
    report->cannot_map = true;
    if (!map_code(job))
        return;
    for (size_t i = 0, first = 0; i < job->count; i++) {
        const State *state = &job->states[i];
        size_t count = job->writable_sections + state->regions.count;
        if (!map_range(&job->varying, first, count))
            return;
        Result *result = &report->result[i];
        result->registers = state->registers;
        result->stop = host_execute(host, &result->registers, job->entry);
        for (size_t j = 0; j < state->regions.count; j++) {
            const Region *region = &state->regions.items[j];
            memcpy(memory, host_pointer(region->address), region->size);
            memory += region->size;
        }
        for (; count > 0; count--, first++)
            if (job->varying.items[first].size)
                host_unmap(job->varying.items[first].address, job->varying.items[first].size);
    }
    report->cannot_map = false;
}

static void describe_fault(const Image *image, Stop stop, Error *fault) {
    if (stop.unmapped)
        error_set(fault, ERROR_FAULT, "page fault at 0x%" PRIx64, stop.accessed);
    else if (stop.signal == SIGILL)
        error_set(fault, ERROR_FAULT, "invalid instruction");
    else if (stop.signal == SIGFPE)
        error_set(fault, ERROR_FAULT, "arithmetic exception");
    else
        error_set(fault, ERROR_FAULT, "general protection fault (a misaligned or invalid address)");
    error_locate_code(fault, image, stop.address);
}

static bool run_job(const NativeJob *job, const Image *image, State *states, Error *faults,
                    Error *error) {
    size_t size = sizeof(NativeReport) + job->count * sizeof(Result);
    for (size_t i = 0; i < job->count; i++)
        for (size_t j = 0; j < states[i].regions.count; j++)
            size += states[i].regions.items[j].size;
    NativeReport *report = host_share(size);
    if (!report)
        return FAIL_OUT_OF_MEMORY(error);
    bool ran = host_fork(run_states, report, job, error) &&
               (!report->cannot_map ||
                FAIL(error, ERROR_UNSUPPORTED, "the addresses of this run cannot be mapped here"));
    const uint8_t *memory = (const uint8_t *)&report->result[job->count];
    for (size_t i = 0; i < job->count && ran; i++) {
        states[i].registers = report->result[i].registers;
        for (size_t j = 0; j < states[i].regions.count; j++) {
            Region *region = &states[i].regions.items[j];
            memcpy(region->bytes, memory, region->size);
            memory += region->size;
        }
        faults[i] = (Error){ERROR_NONE, ""};
        if (report->result[i].stop.address != job->end)
            describe_fault(image, report->result[i].stop, &faults[i]);
    }
    host_unshare(report, size);
    return ran;
}

bool native_run(const Image *image, uint64_t entry, State *states, Error *faults, size_t count,
                Error *error) {
    NativeJob job = {.entry = entry, .states = states, .count = count};
    Isa host = isa_of_host();
    Stepper stepper = {.image = image, .pc = entry};
    bool ran = stepper_walk(&stepper, require_instruction, &host, error);
    job.end = stepper.transfer == TRANSFER_RETURN ? stepper.instruction.address : stepper.pc;
    ran = ran && (plan(&job, image) || FAIL_OUT_OF_MEMORY(error)) &&
          run_job(&job, image, states, faults, error);
    free(job.fixed.items);
    free(job.varying.items);
    return ran;
}
