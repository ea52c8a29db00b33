// The modelled features of each CPU that llc knows. A test compares them with clang's.
#include "semantics/x86/subtarget/subtarget.h"

#include "support/array.h"
#include "support/text.h"

enum {
    V2 = ISA_SSE42 | ISA_POPCNT,
    V3 = V2 | ISA_AVX2 | ISA_FMA | ISA_F16C | ISA_LZCNT | ISA_BMI | ISA_BMI2 | ISA_MOVBE,
    V4 = V3 | ISA_AVX512VL | ISA_AVX512BW | ISA_AVX512DQ | ISA_AVX512CD,
    ICELAKE =
        V4 | ISA_AVX512VBMI | ISA_AVX512VBMI2 | ISA_AVX512BITALG | ISA_AVX512VPOPCNTDQ | ISA_GFNI,
    BULLDOZER = ISA_XOP | ISA_POPCNT | ISA_LZCNT,
    PILEDRIVER = BULLDOZER | ISA_FMA | ISA_F16C | ISA_BMI,
};

static const struct {
    Isa isa;
    unsigned preferences;
    const char *names;
} cpus[] = {
    {ISA_SSE2, 0,
     "x86-64 generic k8 opteron athlon64 athlon-fx pentium-m pentium_m pentium4 pentium4m "
     "pentium_4"},
    {ISA_SSE3, 0, "nocona prescott yonah pentium_4_sse3 k8-sse3 opteron-sse3 athlon64-sse3"},
    {ISA_SSSE3, 0, "core2 core_2_duo_ssse3"},
    {ISA_SSSE3 | ISA_MOVBE, 0, "atom bonnell"},
    {ISA_SSE41, 0, "penryn core_2_duo_sse4_1"},
    {V2, 0, "x86-64-v2 nehalem corei7 westmere core_i7_sse4_2 core_aes_pclmulqdq"},
    {V2 | ISA_MOVBE, 0,
     "silvermont slm goldmont goldmont-plus goldmont_plus atom_sse4_2 atom_sse4_2_movbe"},
    {V2 | ISA_MOVBE | ISA_GFNI, 0, "tremont"},
    {V2 | ISA_AVX, 0, "sandybridge corei7-avx core_2nd_gen_avx"},
    {V2 | ISA_F16C, 0, "ivybridge core-avx-i core_3rd_gen_avx"},
    {V3, 0,
     "x86-64-v3 haswell core-avx2 broadwell skylake core_4th_gen_avx core_4th_gen_avx_tsx "
     "core_5th_gen_avx core_5th_gen_avx_tsx"},
    {V3 | ISA_GFNI, 0,
     "alderlake raptorlake meteorlake arrowlake arrowlake-s arrowlake_s lunarlake pantherlake "
     "wildcatlake gracemont sierraforest grandridge clearwaterforest"},
    {V3 | ISA_AVX512CD, 0, "knl mic_avx512"},
    {V3 | ISA_AVX512CD | ISA_AVX512VPOPCNTDQ, 0, "knm"},
    {V4, PREFERS_256_BIT, "x86-64-v4 skylake-avx512 skylake_avx512 skx cascadelake cooperlake"},
    {V4 | ISA_AVX512VBMI, PREFERS_256_BIT, "cannonlake"},
    {ICELAKE, PREFERS_256_BIT,
     "icelake-client icelake_client icelake-server icelake_server tigerlake rocketlake"},
    {ICELAKE | ISA_AVX512FP16, PREFERS_256_BIT,
     "sapphirerapids emeraldrapids graniterapids graniterapids-d graniterapids_d diamondrapids"},
    {ICELAKE | ISA_AVX512FP16, 0, "novalake"},
    {ISA_SSE4A | ISA_POPCNT | ISA_LZCNT, 0, "amdfam10 barcelona"},
    {ISA_SSSE3 | ISA_SSE4A | ISA_POPCNT | ISA_LZCNT, 0, "btver1"},
    {V2 | ISA_F16C | ISA_SSE4A | ISA_LZCNT | ISA_BMI | ISA_MOVBE, 0, "btver2"},
    {BULLDOZER, 0, "bdver1"},
    {PILEDRIVER, 0, "bdver2 bdver3"},
    {PILEDRIVER | V3, 0, "bdver4"},
    {V3 | ISA_SSE4A, 0, "znver1 znver2 znver3"},
    {ICELAKE | ISA_SSE4A, 0, "znver4 znver5"},
    {ISA_SSE, 0,
     "pentium3 pentium3m pentium_iii pentium_iii_no_xmm_regs athlon-4 athlon-mp athlon-xp c3-2"},
    {0, 0,
     "i386 i486 i586 i686 pentium pentium-mmx pentium_mmx pentiumpro pentium_pro pentium2 "
     "pentium_ii lakemont k6 k6-2 k6-3 athlon athlon-tbird geode c3 winchip-c6 winchip2"},
};

bool subtarget_of_cpu(const char *name, size_t length, Subtarget *subtarget) {
    for (size_t i = 0; i < LENGTH(cpus); i++)
        if (names_include(cpus[i].names, name, length)) {
            *subtarget = (Subtarget){.isa = cpus[i].isa, .preferences = cpus[i].preferences};
            return true;
        }
    return false;
}

static bool find_cpu(const char *name, Subtarget *subtarget, Error *error) {
    return !*name || subtarget_of_cpu(name, strlen(name), subtarget) ||
           FAIL(error, ERROR_UNSUPPORTED, "the CPU `%.64s` is not known", name);
}

bool subtarget_start(Subtarget *subtarget, unsigned bits, const char *cpu, const char *tuning,
                     Error *error) {
    *subtarget = (Subtarget){0};
    if (!find_cpu(cpu, subtarget, error))
        return false;
    Subtarget tuned = *subtarget;
    bool known = find_cpu(tuning, &tuned, error);
    Isa own = strcmp(cpu, "generic") == 0 ? 0 : subtarget->isa;
    *subtarget = (Subtarget){isa_with_implied(bits == 32 ? own : own | ISA_SSE2), tuned.preferences,
                             bits == 32};
    return known;
}
