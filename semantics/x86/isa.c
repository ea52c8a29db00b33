// The features, what implies what, and the named sets of them.
#include "semantics/x86/isa.h"

#include "semantics/x86/subtarget/subtarget.h"
#include "support/array.h"
#include "support/text.h"

#include <cpuid.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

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
    LEVEL_COUNT = 10,
    WORD_SIZE = 65,
};

// The levels come first. Names that mean the same share a row.
static const struct {
    const char *names;
    Isa isa;
} sets[] = {
    {"sse", ISA_SSE},           {"sse2", ISA_SSE2},       {"ssse3", ISA_SSSE3},
    {"sse4.1", ISA_SSE41},      {"avx", ISA_AVX},         {"avx2", ISA_AVX2},
    {"xop", ISA_XOP},           {"avx512f", ISA_AVX512F}, {"avx512", AVX512},
    {"avx512vbmi", AVX512VBMI}, {"x86-64-v1", ISA_SSE2},  {"sse41 sse4_1", ISA_SSE41},
};

static Isa feature_bit(size_t index) {
    return (Isa)1 << index;
}

// A feature implies only earlier ones.
Isa isa_with_implied(Isa isa) {
    for (size_t i = LENGTH(features); i-- > 0;)
        if (isa & feature_bit(i))
            isa |= features[i].implies;
    return isa;
}

Isa isa_without(Isa isa, Isa removed) {
    for (size_t i = 0; i < LENGTH(features); i++)
        if (isa_with_implied(feature_bit(i)) & removed)
            isa &= ~feature_bit(i);
    return isa;
}

Isa isa_feature_named(const char *name, size_t length) {
    for (size_t i = 0; i < LENGTH(features); i++)
        if (names_include(features[i].name, name, length))
            return feature_bit(i);
    return 0;
}

static bool find_feature(const char *name, Isa *isa, Error *error) {
    *isa = isa_feature_named(name, strlen(name));
    return *isa || subtarget_other_feature(name, strlen(name), isa, error);
}

static bool find_set(const char *name, Isa *isa) {
    Subtarget cpu;
    for (size_t i = 0; i < LENGTH(sets); i++)
        if (names_include(sets[i].names, name, strlen(name))) {
            *isa = sets[i].isa;
            return true;
        }
    if (strcmp(name, "native") == 0)
        *isa = isa_of_host();
    else if (subtarget_of_cpu(name, strlen(name), &cpu))
        *isa = cpu.isa;
    else
        return false;
    return true;
}

// Up to the next separator, in lower case. A word that does not fit is no name.
static const char *take_word(const char *text, char word[WORD_SIZE]) {
    size_t length = strcspn(text, "+,");
    memset(word, 0, WORD_SIZE);
    for (size_t i = 0; i < MINIMUM(length, WORD_SIZE - 1); i++)
        word[i] = (char)tolower((unsigned char)text[i]);
    return text + length;
}

bool isa_parse_limit(const char *text, Isa *isa, Error *error) {
    char word[WORD_SIZE];
    const char *rest = take_word(text, word);
    Isa found = ISA_SSE2, feature;
    Error cause;
    if ((*word || !*text) && !find_set(word, &found)) {
        if (!find_feature(word, &feature, &cause))
            return subtarget_refuses_feature(word)
                       ? FAIL(error, ERROR_INPUT, "%s", cause.message)
                       : FAIL(error, ERROR_INPUT,
                              "unknown ISA '%s'; use sse, sse2, ssse3, sse4.1, avx, avx2, xop, "
                              "avx512f, "
                              "avx512, avx512vbmi, native, x86-64-v1 to v4 or a CPU name",
                              word);
        found |= feature;
    }
    while (*rest) {
        rest = take_word(rest + strspn(rest, "+,"), word);
        if (!find_feature(word, &feature, &cause))
            return FAIL(error, ERROR_INPUT,
                        "%s; name features as llc's -mattr does, as in avx2+gfni", cause.message);
        found |= feature;
    }
    *isa = isa_with_implied(found);
    *isa |= *isa & ISA_SSE ? 0 : ISA_OTHER;
    return true;
}

bool isa_parse(const char *text, Isa *isa, Error *error) {
    return isa_parse_limit(text, isa, error) &&
           (*isa & ISA_SSE ||
            FAIL(error, ERROR_INPUT, "'%.64s' has no SSE, the least that this needs; add +sse",
                 text));
}

static void append(char text[ISA_NAME_SIZE], const char *prefix, const char *word) {
    size_t used = strlen(text);
    snprintf(text + used, ISA_NAME_SIZE - used, "%s%s", prefix, word);
}

void isa_name(Isa isa, char name[ISA_NAME_SIZE]) {
    size_t level = LEVEL_COUNT - 1;
    while (level > 0 && !isa_includes(isa, isa_with_implied(sets[level].isa)))
        level--;
    snprintf(name, ISA_NAME_SIZE, "%s",
             (isa & (ISA_SSE | ISA_OTHER)) == ISA_OTHER ? "i686" : sets[level].names);
    Isa named = isa_with_implied(sets[level].isa);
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
        isa = isa_without(isa, ISA_AVX);
    if ((saved & 0xE0) != 0xE0)
        isa = isa_without(isa, ISA_AVX512F);
    return isa;
}

unsigned isa_vector_bytes(Isa isa) {
    return isa & ISA_AVX512F ? 64 : isa & ISA_AVX ? 32 : 16;
}
