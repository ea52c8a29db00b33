// The features, what implies what, and the named sets of them.
#include "semantics/x86/isa.h"

#include "support/array.h"

#include <cpuid.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { EBX = 1, ECX, EDX };
#define EXTENDED 0x80000001U

// In the order of the IsaFeature bits.
static const struct {
    const char *name;
    Isa implies; // as llc has it
    unsigned cpuid_leaf, cpuid_register, cpuid_bit;
} features[] = {
    {"sse", 0, 1, EDX, 25},
    {"sse2", ISA_SSE, 1, EDX, 26},
    {"sse3", ISA_SSE2, 1, ECX, 0},
    {"ssse3", ISA_SSE3, 1, ECX, 9},
    {"sse4.1", ISA_SSSE3, 1, ECX, 19},
    {"sse4.2", ISA_SSE41, 1, ECX, 20},
    {"sse4a", ISA_SSE3, EXTENDED, ECX, 6},
    {"avx", ISA_SSE42, 1, ECX, 28},
    {"avx2", ISA_AVX, 7, EBX, 5},
    {"fma", ISA_AVX, 1, ECX, 12},
    {"fma4", ISA_AVX | ISA_SSE4A, EXTENDED, ECX, 16},
    {"f16c", ISA_AVX, 1, ECX, 29},
    {"xop", ISA_FMA4, EXTENDED, ECX, 11},
    {"avx512f", ISA_AVX2 | ISA_FMA | ISA_F16C, 7, EBX, 16},
    {"avx512vl", ISA_AVX512F, 7, EBX, 31},
    {"avx512bw", ISA_AVX512F, 7, EBX, 30},
    {"avx512dq", ISA_AVX512F, 7, EBX, 17},
    {"avx512cd", ISA_AVX512F, 7, EBX, 28},
    {"avx512vbmi", ISA_AVX512BW, 7, ECX, 1},
    {"avx512vbmi2", ISA_AVX512BW, 7, ECX, 6},
    {"avx512bitalg", ISA_AVX512BW, 7, ECX, 12},
    {"avx512vpopcntdq", ISA_AVX512F, 7, ECX, 14},
    {"avx512fp16", ISA_AVX512BW, 7, EDX, 23},
    {"gfni", ISA_SSE2, 7, ECX, 8},
    {"popcnt", 0, 1, ECX, 23},
    {"lzcnt", 0, EXTENDED, ECX, 5},
    {"bmi", 0, 7, EBX, 3},
    {"bmi2", 0, 7, EBX, 8},
    {"movbe", 0, 1, ECX, 22},
};

enum {
    AVX512 = ISA_AVX512VL | ISA_AVX512BW | ISA_AVX512DQ,
    AVX512VBMI = AVX512 | ISA_AVX512VBMI | ISA_AVX512VBMI2,
    V2 = ISA_SSE42 | ISA_POPCNT,
    V3 = V2 | ISA_AVX2 | ISA_FMA | ISA_F16C | ISA_LZCNT | ISA_BMI | ISA_BMI2 | ISA_MOVBE,
    V4 = V3 | AVX512 | ISA_AVX512CD,
    ICELAKE = V4 | AVX512VBMI | ISA_AVX512BITALG | ISA_AVX512VPOPCNTDQ | ISA_GFNI,
    BULLDOZER = ISA_XOP | ISA_POPCNT | ISA_LZCNT,
    PILEDRIVER = BULLDOZER | ISA_FMA | ISA_F16C | ISA_BMI,
    LEVEL_COUNT = 10,
};

// The levels come first. Names that mean the same share a row.
static const struct {
    const char *names;
    Isa isa;
} sets[] = {
    {"sse", ISA_SSE},
    {"sse2", ISA_SSE2},
    {"ssse3", ISA_SSSE3},
    {"sse4.1", ISA_SSE41},
    {"avx", ISA_AVX},
    {"avx2", ISA_AVX2},
    {"xop", ISA_XOP},
    {"avx512f", ISA_AVX512F},
    {"avx512", AVX512},
    {"avx512vbmi", AVX512VBMI},
    {"x86-64 x86-64-v1 generic k8 opteron athlon64", ISA_SSE2},
    {"nocona k8-sse3", ISA_SSE3},
    {"core2", ISA_SSSE3},
    {"atom bonnell", ISA_SSSE3 | ISA_MOVBE},
    {"penryn sse41 sse4_1", ISA_SSE41},
    {"x86-64-v2 nehalem corei7 westmere", V2},
    {"silvermont slm goldmont goldmont-plus", V2 | ISA_MOVBE},
    {"tremont", V2 | ISA_MOVBE | ISA_GFNI},
    {"sandybridge corei7-avx", V2 | ISA_AVX},
    {"ivybridge core-avx-i", V2 | ISA_F16C},
    {"x86-64-v3 haswell core-avx2 broadwell skylake", V3},
    {"alderlake raptorlake meteorlake arrowlake lunarlake sierraforest", V3 | ISA_GFNI},
    {"knl", V3 | ISA_AVX512CD},
    {"x86-64-v4 skylake-avx512 skx cascadelake cooperlake", V4},
    {"cannonlake", V4 | ISA_AVX512VBMI},
    {"icelake-client icelake-server tigerlake rocketlake", ICELAKE},
    {"sapphirerapids emeraldrapids graniterapids", ICELAKE | ISA_AVX512FP16},
    {"amdfam10 barcelona", ISA_SSE4A | ISA_POPCNT | ISA_LZCNT},
    {"btver1", ISA_SSSE3 | ISA_SSE4A | ISA_POPCNT | ISA_LZCNT},
    {"btver2", V2 | ISA_F16C | ISA_SSE4A | ISA_LZCNT | ISA_BMI | ISA_MOVBE},
    {"bdver1", BULLDOZER},
    {"bdver2 bdver3", PILEDRIVER},
    {"bdver4", PILEDRIVER | V3},
    {"znver1 znver2 znver3", V3 | ISA_SSE4A},
    {"znver4 znver5", ICELAKE | ISA_SSE4A},
};

static Isa feature_bit(size_t index) {
    return (Isa)1 << index;
}

// A feature implies only earlier ones.
static Isa with_implied(Isa isa) {
    for (size_t i = LENGTH(features); i-- > 0;)
        if (isa & feature_bit(i))
            isa |= features[i].implies;
    return isa;
}

static bool names_include(const char *names, const char *word, size_t length) {
    while (*names) {
        size_t size = strcspn(names, " ");
        if (size == length && strncasecmp(names, word, length) == 0)
            return true;
        names += size + (names[size] == ' ');
    }
    return false;
}

// These give 0 for an unknown name.

static Isa find_feature(const char *word, size_t length) {
    for (size_t i = 0; i < LENGTH(features); i++)
        if (names_include(features[i].name, word, length))
            return feature_bit(i);
    return 0;
}

static Isa find_set(const char *word, size_t length) {
    if (names_include("native", word, length))
        return isa_of_host();
    for (size_t i = 0; i < LENGTH(sets); i++)
        if (names_include(sets[i].names, word, length))
            return sets[i].isa;
    return find_feature(word, length);
}

bool isa_parse(const char *text, Isa *isa, Error *error) {
    size_t length = strcspn(text, "+,");
    Isa found = length == 0 && *text ? ISA_SSE2 : find_set(text, length);
    if (!found)
        return FAIL(error, ERROR_INPUT,
                    "unknown ISA '%.*s'; use sse, sse2, ssse3, sse4.1, avx, avx2, xop, avx512f, "
                    "avx512, avx512vbmi, native, x86-64-v1 to v4 or a CPU name",
                    (int)MINIMUM(length, 64), text);
    for (const char *word = text + length; *word; word += length) {
        word += strspn(word, "+,");
        length = strcspn(word, "+,");
        Isa feature = find_feature(word, length);
        if (!feature)
            return FAIL(error, ERROR_INPUT,
                        "unknown feature '%.*s'; spell it as llc's -mattr does, as in avx2+gfni",
                        (int)MINIMUM(length, 64), word);
        found |= feature;
    }
    *isa = with_implied(found);
    return true;
}

void isa_apply_attributes(Isa *isa, const char *attributes) {
    for (const char *word = attributes; *word; word += strspn(word, ", ")) {
        bool removes = *word == '-';
        word += removes || *word == '+';
        size_t length = strcspn(word, ", ");
        Isa feature = find_feature(word, length);
        word += length;
        if (!removes)
            *isa |= with_implied(feature);
        for (size_t i = 0; removes && i < LENGTH(features); i++)
            if (with_implied(feature_bit(i)) & feature)
                *isa &= ~feature_bit(i);
    }
}

static void append(char text[ISA_NAME_SIZE], const char *prefix, const char *word) {
    size_t used = strlen(text);
    snprintf(text + used, ISA_NAME_SIZE - used, "%s%s", prefix, word);
}

void isa_name(Isa isa, char name[ISA_NAME_SIZE]) {
    size_t level = LEVEL_COUNT - 1;
    while (level > 0 && !isa_includes(isa, with_implied(sets[level].isa)))
        level--;
    snprintf(name, ISA_NAME_SIZE, "%s", sets[level].names);
    Isa named = with_implied(sets[level].isa);
    for (size_t i = 0; i < LENGTH(features); i++)
        if (isa & feature_bit(i))
            named |= features[i].implies;
    for (size_t i = 0; i < LENGTH(features); i++)
        if (isa & ~named & feature_bit(i))
            append(name, "+", features[i].name);
}

void isa_attributes(Isa isa, char attributes[ISA_NAME_SIZE]) {
    attributes[0] = '\0';
    for (size_t i = 0; i < LENGTH(features); i++)
        if (isa & feature_bit(i))
            append(attributes, attributes[0] ? ",+" : "+", features[i].name);
    if (!(isa & ISA_SSE2))
        append(attributes, attributes[0] ? ",-" : "-", "sse2");
}

const char *isa_feature_name(IsaFeature feature) {
    for (size_t i = 0; i < LENGTH(features); i++)
        if (feature & feature_bit(i))
            return features[i].name;
    return "another extension";
}

Isa isa_of_host(void) {
    // CPUID traps under a hypervisor, so ask for each leaf once.
    unsigned basic[4] = {0}, structured[4] = {0}, extended[4] = {0};
    __get_cpuid(1, &basic[0], &basic[EBX], &basic[ECX], &basic[EDX]);
    __get_cpuid_count(7, 0, &structured[0], &structured[EBX], &structured[ECX], &structured[EDX]);
    __get_cpuid(EXTENDED, &extended[0], &extended[EBX], &extended[ECX], &extended[EDX]);
    Isa isa = 0;
    for (size_t i = 0; i < LENGTH(features); i++) {
        unsigned leaf = features[i].cpuid_leaf;
        const unsigned *registers = leaf == 1 ? basic : leaf == 7 ? structured : extended;
        if (registers[features[i].cpuid_register] >> features[i].cpuid_bit & 1)
            isa |= feature_bit(i);
    }
    // The operating system must also save the registers.
    unsigned saved = 0, high = 0;
    if (basic[ECX] & bit_OSXSAVE)
        __asm__("xgetbv" : "=a"(saved), "=d"(high) : "c"(0));
    if ((saved & 0x06) != 0x06)
        isa_apply_attributes(&isa, "-avx");
    if ((saved & 0xE0) != 0xE0)
        isa_apply_attributes(&isa, "-avx512f");
    return isa;
}

unsigned isa_vector_bytes(Isa isa) {
    return isa & ISA_AVX512F ? 64 : isa & ISA_AVX ? 32 : 16;
}
