// Sets of x86 extensions, their names, and what an instruction needs.
#ifndef VSHUF_SEMANTICS_X86_ISA_H
#define VSHUF_SEMANTICS_X86_ISA_H

#include "support/error.h"

#include <Zydis/Zydis.h>
#include <stdint.h>

typedef uint64_t Isa;

// The base integer instructions of x86-64 need no feature.
typedef enum {
    ISA_SSE = 1 << 0,
    ISA_SSE2 = 1 << 1,
    ISA_SSE3 = 1 << 2,
    ISA_SSSE3 = 1 << 3,
    ISA_SSE41 = 1 << 4,
    ISA_SSE42 = 1 << 5,
    ISA_SSE4A = 1 << 6,
    ISA_AVX = 1 << 7,
    ISA_AVX2 = 1 << 8,
    ISA_FMA = 1 << 9,
    ISA_FMA4 = 1 << 10,
    ISA_F16C = 1 << 11,
    ISA_XOP = 1 << 12,
    ISA_AVX512F = 1 << 13,
    ISA_AVX512VL = 1 << 14,
    ISA_AVX512BW = 1 << 15,
    ISA_AVX512DQ = 1 << 16,
    ISA_AVX512CD = 1 << 17,
    ISA_AVX512VBMI = 1 << 18,
    ISA_AVX512VBMI2 = 1 << 19,
    ISA_AVX512BITALG = 1 << 20,
    ISA_AVX512VPOPCNTDQ = 1 << 21,
    ISA_AVX512FP16 = 1 << 22,
    ISA_GFNI = 1 << 23,
    ISA_POPCNT = 1 << 24,
    ISA_LZCNT = 1 << 25,
    ISA_BMI = 1 << 26,
    ISA_BMI2 = 1 << 27,
    ISA_MOVBE = 1 << 28,
    ISA_OTHER = 1 << 29, // any extension not named above; no level has it
} IsaFeature;

enum { ISA_NAME_SIZE = 320 };

// Reads a level ("avx2"), "native" or any CPU or feature of llc's, with any "+feature" suffixes.
bool isa_parse(const char *text, Isa *isa, Error *error);

// Also takes a CPU without SSE, which has ISA_OTHER so that it is not the empty set.
bool isa_parse_limit(const char *text, Isa *isa, Error *error);

Isa isa_with_implied(Isa isa);

// Also drops the features that imply a removed one.
Isa isa_without(Isa isa, Isa removed);

// The IsaFeature that llc spells so, or 0.
Isa isa_feature_named(const char *name, size_t length);

// The shortest spelling that isa_parse reads back: a level, then "+feature" for the rest.
void isa_name(Isa isa, char name[ISA_NAME_SIZE]);

// The features in llc's -mattr spelling.
void isa_attributes(Isa isa, char attributes[ISA_NAME_SIZE]);

// As llc's -mattr and the compilers' -m flags spell it.
const char *isa_feature_name(IsaFeature feature);

// What this CPU and operating system can run.
Isa isa_of_host(void);

Isa isa_required(const ZydisDecodedInstruction *instruction);

// The widest vector register: 16, 32 or 64.
unsigned isa_vector_bytes(Isa isa);

static inline bool isa_includes(Isa isa, Isa required) {
    return (required & ~isa) == 0;
}

#endif
