// The CPUs and features that llc knows, and what its -mcpu and -mattr make of them.
#ifndef VSHUF_SEMANTICS_X86_SUBTARGET_SUBTARGET_H
#define VSHUF_SEMANTICS_X86_SUBTARGET_SUBTARGET_H

#include "semantics/x86/isa.h"

enum { PREFERS_256_BIT = 1 << 0, PREFERS_128_BIT = 1 << 1 };

typedef struct {
    Isa isa;              // of a CPU, perhaps without what it implies
    unsigned preferences; // with any, llc avoids 512-bit registers where the function lets it
    bool is_32_bit;
} Subtarget;

// What llc's command line says of every function that it compiles.
typedef struct {
    char *cpu, *features; // empty if not given
    bool relaxes_floats, flushes_denormals;
} LlcSettings;

// False if llc has no CPU of that name.
bool subtarget_of_cpu(const char *name, size_t length, Subtarget *subtarget);

// For a feature that is no IsaFeature: the ones that it implies. Fails with ERROR_UNSUPPORTED if
// llc does not know it, or if it changes what code means.
bool subtarget_other_feature(const char *name, size_t length, Isa *implied, Error *error);

// Whether llc knows the feature, but it changes what code means.
bool subtarget_refuses_feature(const char *name);

// These fail with ERROR_UNSUPPORTED too, and take the names exactly as llc does.

// A CPU, tuned for itself unless `tuning` names another. Either may be empty. Unless `bits` is 32,
// it has SSE2.
bool subtarget_start(Subtarget *subtarget, unsigned bits, const char *cpu, const char *tuning,
                     Error *error);

// Applies a list such as "+avx2,-fma".
bool subtarget_apply(Subtarget *subtarget, const char *features, Error *error);

#endif
