// Runs trials on the host's processor, or hands them to Bochs.
#include "emu/check/oracle.h"

#include "emu/check/bochs.h"
#include "emu/native/host.h"

#include <string.h>
#include <sys/mman.h>

const char *oracle_name(Oracle oracle) {
    return oracle == ORACLE_NATIVE ? "native" : oracle == ORACLE_NONE ? "none" : "bochs";
}

Isa oracle_isa(Oracle oracle) {
    const Isa both = ISA_SSE | ISA_SSE2 | ISA_SSE3 | ISA_SSSE3 | ISA_SSE41 | ISA_SSE42 | ISA_AVX |
                     ISA_FMA | ISA_F16C | ISA_POPCNT | ISA_LZCNT | ISA_BMI;
    if (oracle == ORACLE_BOCHS_AMD)
        return both | ISA_SSE4A | ISA_FMA4 | ISA_XOP;
    if (oracle == ORACLE_BOCHS_INTEL)
        return both | ISA_AVX2 | ISA_BMI2 | ISA_MOVBE | ISA_GFNI | ISA_AVX512F | ISA_AVX512VL |
               ISA_AVX512BW | ISA_AVX512DQ | ISA_AVX512CD | ISA_AVX512VBMI | ISA_AVX512VBMI2 |
               ISA_AVX512BITALG | ISA_AVX512VPOPCNTDQ;
    return oracle == ORACLE_NATIVE ? isa_of_host() : 0;
}

typedef struct {
    const FormTrial *trials;
    size_t count;
} OracleBatch;

static void run_natively(Host *host, void *shared, const void *context) {
    const OracleBatch *batch = context;
    FormTrial *results = shared;
    uint64_t size = TRIAL_DATA_PAGE + 2 * PAGE_BYTES - TRIAL_CODE_PAGE;
    results[0].stop = 0;
    if (!host_map(TRIAL_CODE_PAGE, size) || !host_protect(TRIAL_CODE_PAGE, size, PROT_NONE) ||
        !host_protect(TRIAL_CODE_PAGE, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) ||
        !host_protect(TRIAL_DATA_PAGE, PAGE_BYTES, PROT_READ | PROT_WRITE))
        return;
    for (size_t i = 0; i < batch->count; i++) {
        FormTrial *trial = &results[i];
        *trial = batch->trials[i];
        memcpy(host_pointer(TRIAL_CODE_PAGE), trial->code, sizeof trial->code);
        memcpy(host_pointer(trial->window), trial->memory, sizeof trial->memory);
        host_set_x87(&trial->x87, &trial->registers);
        trial->stop = host_execute(host, trial->bits, &trial->registers, TRIAL_CODE_PAGE).address;
        trial->x87 = host_take_x87(&trial->registers);
        memcpy(trial->memory, host_pointer(trial->window), sizeof trial->memory);
    }
}

bool oracle_run(Oracle oracle, const FormTrial *trials, FormTrial *results, size_t count,
                Error *error) {
    if (oracle != ORACLE_NATIVE)
        return bochs_run(oracle == ORACLE_BOCHS_AMD ? "trinity_apu" : "tigerlake",
                         register_level(oracle_isa(oracle)), trials, results, count, error);
    return host_fork(run_natively, results, &(OracleBatch){trials, count}, error) &&
           (results[0].stop != 0 ||
            FAIL(error, ERROR_SYSTEM, "this system does not let the check map its code"));
}
