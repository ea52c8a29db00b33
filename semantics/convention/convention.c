// The calling conventions that are modelled.
#include "semantics/convention/convention.h"

#include <stddef.h>

#define RESULT_REGISTERS                                                                           \
    .result_generals = {3, {RAX, RDX, RCX}}, .result_vectors = {4, {0, 1, 2, 3}}
#define VECTORS(count) .argument_vectors = {count, {0, 1, 2, 3, 4, 5, 6, 7}}
#define X86_64                                                                                     \
    .pointer_bytes = 8, .marked_result_floats = 3, .double_alignment = 8, .stack_alignment = 16,   \
    RESULT_REGISTERS
#define SAVED_ON_X86_64 (1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15)

#define SYSTEM_V                                                                                   \
    X86_64, .argument_generals = {6, {RDI, RSI, RDX, RCX, R8, R9}}, VECTORS(8),                    \
            .argument_floats = 8, .argument_extension = 32,                                        \
            .saved = {.generals = SAVED_ON_X86_64}, .red_zone = 128

#define WIN64                                                                                      \
    X86_64, .argument_generals = {4, {RCX, RDX, R8, R9}}, .is_positional = true,                   \
            .vector_overflow = VECTORS_BY_REFERENCE, .argument_extension = 8,                      \
            .saved = {.generals = SAVED_ON_X86_64 | 1 << RSI | 1 << RDI, .xmm = 0xFFC0},           \
            .shadow_bytes = 32

#define MS_ABI WIN64, VECTORS(4), .argument_floats = 4, .floats_only = true

const Convention CONVENTION_SYSV = {"System V", SYSTEM_V, .result_floats = 2,
                                    .result_extension = 8};
static const Convention sysv_fast = {"fastcc", SYSTEM_V, .result_floats = 3, .result_extension = 8};
static const Convention darwin = {"System V", SYSTEM_V, .result_floats = 2, .result_extension = 32};
static const Convention darwin_fast = {"fastcc", SYSTEM_V, .result_floats = 3,
                                       .result_extension = 32};
static const Convention ms_abi = {"ms_abi", MS_ABI, .result_floats = 2, .result_extension = 8};
static const Convention darwin_ms_abi = {"ms_abi", MS_ABI, .result_floats = 2,
                                         .result_extension = 32};
static const Convention win64 = {"Win64", MS_ABI, .result_floats = 2, .probes_stack = true,
                                 .result_extension = 8};
static const Convention windows_sysv = {"System V", SYSTEM_V, .result_floats = 2,
                                        .probes_stack = true, .result_extension = 8};
static const Convention win64_fast = {"fastcc", MS_ABI, .result_floats = 3, .probes_stack = true,
                                      .result_extension = 8};
static const Convention win64_vectorcall = {"vectorcall",         WIN64,
                                            VECTORS(6),           .argument_floats = 6,
                                            .result_floats = 4,   .probes_stack = true,
                                            .result_extension = 8};

// Here the conventions that only i386 tells apart are the C convention.
static const Convention *const on_x86_64[][CALL_KIND_COUNT] = {
    [SYSTEM_ELF] = {&CONVENTION_SYSV, &sysv_fast, &CONVENTION_SYSV, &CONVENTION_SYSV, NULL, &ms_abi,
                    &CONVENTION_SYSV},
    [SYSTEM_DARWIN] = {&darwin, &darwin_fast, &darwin, &darwin, NULL, &darwin_ms_abi, &darwin},
    [SYSTEM_WINDOWS] = {&win64, &win64_fast, &win64, &win64, &win64_vectorcall, &win64,
                        &windows_sysv},
};

#define I386                                                                                       \
    .pointer_bytes = 4, RESULT_REGISTERS,                                                          \
    .saved = {.generals = 1 << RBX | 1 << RBP | 1 << RSI | 1 << RDI}
#define CDECL                                                                                      \
    .marked_generals = {3, {RAX, RDX, RCX}}, .marked_floats = 3, .marked_result_floats = 3,        \
    .double_alignment = 4, .argument_extension = 32
#define FASTCALL                                                                                   \
    .marked_generals = {2, {RCX, RDX}}, .marks_words = true, .popping = POPS_ARGUMENTS,            \
    .double_alignment = 4, .argument_extension = 8

// The systems differ in the vector registers for arguments, in who pops a hidden pointer, and in
// the fields that follow.
#define I386_CONVENTIONS(vectors, pops, ...)                                                       \
    {                                                                                              \
        [CALL_C] = {"cdecl", I386, CDECL, VECTORS(vectors), .popping = (pops), __VA_ARGS__},       \
        [CALL_STDCALL] = {"stdcall",  I386, CDECL, VECTORS(vectors), .popping = POPS_ARGUMENTS,    \
                          __VA_ARGS__},                                                            \
        [CALL_FAST] = {"fastcc",                                                                   \
                       I386,                                                                       \
                       .argument_generals = {2, {RCX, RDX}},                                       \
                       VECTORS(vectors),                                                           \
                       .argument_floats = 3,                                                       \
                       .marked_floats = 3,                                                         \
                       .halves_need_mark = true,                                                   \
                       .result_floats = 3,                                                         \
                       .double_alignment = 8,                                                      \
                       .argument_extension = 32,                                                   \
                       __VA_ARGS__},                                                               \
        [CALL_FASTCALL] = {"fastcall",         I386,                                               \
                           FASTCALL,           VECTORS(vectors),                                   \
                           .marked_floats = 3, .marked_result_floats = 3,                          \
                           __VA_ARGS__},                                                           \
        [CALL_VECTORCALL] = {"vectorcall",                                                         \
                             I386,                                                                 \
                             FASTCALL,                                                             \
                             VECTORS(6),                                                           \
                             .argument_floats = 6,                                                 \
                             .vector_overflow = INTEGER_VECTORS_BY_REFERENCE,                      \
                             .result_floats = 4,                                                   \
                             __VA_ARGS__},                                                         \
    }

static const Convention on_i386[][CALL_KIND_COUNT] = {
    [SYSTEM_ELF] =
        I386_CONVENTIONS(3, POPS_HIDDEN_POINTER, .stack_alignment = 16, .result_extension = 8),
    [SYSTEM_DARWIN] =
        I386_CONVENTIONS(4, POPS_HIDDEN_POINTER, .stack_alignment = 16, .result_extension = 32),
    [SYSTEM_WINDOWS] = I386_CONVENTIONS(3, POPS_NOTHING, .stack_alignment = 4,
                                        .result_extension = 8, .probes_stack = true),
};

static const Convention on_loose_i386[CALL_KIND_COUNT] =
    I386_CONVENTIONS(3, POPS_HIDDEN_POINTER, .stack_alignment = 4, .result_extension = 8);

const char *call_kind_name(CallKind kind) {
    static const char *const names[CALL_KIND_COUNT] = {
        [CALL_C] = "cdecl",           [CALL_FAST] = "fastcc",           [CALL_STDCALL] = "stdcall",
        [CALL_FASTCALL] = "fastcall", [CALL_VECTORCALL] = "vectorcall", [CALL_MS_ABI] = "ms_abi",
        [CALL_SYSV_ABI] = "sysv_abi"};
    return names[kind];
}

const Convention *convention_of(Target target, CallKind kind) {
    TargetSystem system = target.system ? target.system : SYSTEM_ELF;
    if (target.bits != 32)
        return on_x86_64[system][kind];
    const Convention *found =
        target.has_loose_stack ? &on_loose_i386[kind] : &on_i386[system][kind];
    return found->name ? found : NULL;
}
