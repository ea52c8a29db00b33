// The machine and system that code is built for, as far as they decide its calling convention.
#ifndef VSHUF_SEMANTICS_CONVENTION_TARGET_H
#define VSHUF_SEMANTICS_CONVENTION_TARGET_H

#include "support/error.h"

// The family of systems that an object format belongs to.
typedef enum { SYSTEM_UNSTATED, SYSTEM_ELF, SYSTEM_DARWIN, SYSTEM_WINDOWS } TargetSystem;

// Zero where the input does not tell, as raw bytes do not. What nothing tells is as on x86-64
// Linux.
typedef struct {
    unsigned bits; // 32 or 64
    TargetSystem system;
    bool has_loose_stack; // i386 ELF other than Linux, whose stack is aligned to 4 bytes only
} Target;

// Reads an LLVM triple. One that is not x86, or not modelled, is ERROR_UNSUPPORTED.
bool target_parse(const char *triple, Target *target, Error *error);

// `first`, with what it leaves open taken from `second`.
Target target_completed(Target first, Target second);

// False if both tell, and code for one would be called otherwise than code for the other.
bool targets_agree(Target a, Target b);

// "x86-64 Windows".
const char *target_name(Target target);

#endif
