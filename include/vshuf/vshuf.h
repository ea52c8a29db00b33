/* vshuf: synthesize, verify and emulate x86-64 vector shuffles.
 *
 * A context, and a machine, serve one thread at a time; any number may be in use at once. Masks and
 * sequences never change, so threads may share them, and they may outlive their context. The
 * library never prints or exits. A call that fails sets its results to NULL, and every _free
 * function accepts NULL.
 */
#ifndef VSHUF_VSHUF_H
#define VSHUF_VSHUF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vshuf_context vshuf_context;
typedef struct vshuf_mask vshuf_mask;
typedef struct vshuf_options vshuf_options;
typedef struct vshuf_sequence vshuf_sequence;
typedef struct vshuf_machine vshuf_machine;

/* After any status but VSHUF_OK, vshuf_message says why. Later releases may add statuses. */
typedef enum vshuf_status {
    VSHUF_OK = 0,          /* done; from vshuf_verify, proved */
    VSHUF_REFUTED = 1,     /* the code is wrong */
    VSHUF_BAD_INPUT = 2,   /* an argument is malformed, or past a stated limit */
    VSHUF_UNSUPPORTED = 3, /* outside the model, so nothing is known */
    VSHUF_TIMEOUT = 4,
    VSHUF_FAULT = 5,  /* emulated code raised an exception */
    VSHUF_FAILURE = 6 /* memory ran out, or an answer failed its own check */
} vshuf_status;

/* Such as "0.1.0". */
const char *vshuf_version(void);

/* NULL if memory runs out. Keep a context for many calls: it holds the solver and its caches. */
vshuf_context *vshuf_context_new(void);
void vshuf_context_free(vshuf_context *context);

/* The reason for the last call's status, or "". Valid until the next call on the context. */
const char *vshuf_message(const vshuf_context *context);

/* Bounds each later proof and search. With 0, the default, a proof has no limit, and a search has a
 * fixed budget that gives the same answer on every machine. */
void vshuf_set_timeout(vshuf_context *context, double seconds);

/* Masks. A lane is an index into the inputs a and b laid end to end, or one of these. */
enum { VSHUF_LANE_ANY = -1, VSHUF_LANE_ZERO = -2 };

/* Takes every spelling that the tools take, such as "v4f32" and "0,5,u,=1.0", or "v4f32:v8f32" for
 * a longer result. If `type` is NULL, it is the one that the text states, or else the natural one.
 */
vshuf_status vshuf_mask_parse(vshuf_context *context, const char *type, const char *text,
                              vshuf_mask **mask);
vshuf_status vshuf_mask_from_lanes(vshuf_context *context, const char *type, const int *lanes,
                                   size_t count, vshuf_mask **mask);
void vshuf_mask_free(vshuf_mask *mask);

/* The canonical spellings, which live as long as the mask. */
const char *vshuf_mask_type(const vshuf_mask *mask);
const char *vshuf_mask_text(const vshuf_mask *mask);

/* Options, for vshuf_synthesize_with and vshuf_verify_with. Threads may share them while none sets
 * one. NULL if memory runs out. */
vshuf_options *vshuf_options_new(void);
void vshuf_options_free(vshuf_options *options);

/* Names and values are those of the tools' options, and a flag has the value NULL. A call that
 * fails changes nothing. Those marked + add to their earlier values.
 *
 *   For both     isa, target, convention, place+, scratch+, fragment
 *   To verify    assume+
 *   To search    cost, cpu, exclude+, no-constants, free-constants */
vshuf_status vshuf_options_set(vshuf_context *context, vshuf_options *options, const char *name,
                               const char *value);

/* Synthesis. `isa` is a level such as "sse4.1", "avx2" or "native". The sequence is the function
 * T f(T a, T b) under the SysV ABI, and has been proved. */
vshuf_status vshuf_synthesize(vshuf_context *context, const vshuf_mask *mask, const char *isa,
                              vshuf_sequence **sequence);
/* Likewise, and proved under the options. Too few scratch registers are VSHUF_UNSUPPORTED. */
vshuf_status vshuf_synthesize_with(vshuf_context *context, const vshuf_mask *mask,
                                   const vshuf_options *options, vshuf_sequence **sequence);
void vshuf_sequence_free(vshuf_sequence *sequence);

/* The sequence is minimal exactly when these two are equal. */
unsigned vshuf_sequence_cost(const vshuf_sequence *sequence);
unsigned vshuf_sequence_lower_bound(const vshuf_sequence *sequence);

/* Machine code followed by its constants, which lives as long as the sequence. It runs from any
 * address that is a multiple of VSHUF_CODE_ALIGNMENT. A fragment jumps over its constants. NULL
 * for 32-bit code with constants, which needs their addresses: use the instructions below. */
enum { VSHUF_CODE_ALIGNMENT = 64 };
const void *vshuf_sequence_code(const vshuf_sequence *sequence, size_t *size);

/* The instructions one by one, for an assembler of your own. What these return lives as long as the
 * sequence, and is NULL past the last instruction or operand. */
size_t vshuf_sequence_length(const vshuf_sequence *sequence);
const char *vshuf_sequence_mnemonic(const vshuf_sequence *sequence, size_t instruction);

/* In Intel's order and syntax: "xmm3", "zmm1{k1}{z}", "0x1b" or "xmmword ptr [rsp+24]". */
const char *vshuf_sequence_operand(const vshuf_sequence *sequence, size_t instruction,
                                   size_t operand);
const void *vshuf_sequence_bytes(const vshuf_sequence *sequence, size_t instruction, size_t *size);

/* The constant that the instruction reads, or NULL. Put it at a multiple of `*size`. Then add its
 * address, less that of the next instruction, to the int32_t at offset `*field` of the bytes. In
 * 32-bit code, add just its address. */
const void *vshuf_sequence_constant(const vshuf_sequence *sequence, size_t instruction,
                                    size_t *size, size_t *field);

typedef enum vshuf_format {
    VSHUF_FORMAT_ATT = 0,
    VSHUF_FORMAT_INTEL = 1,
    VSHUF_FORMAT_C = 2,
    VSHUF_FORMAT_C_ASM = 3
} vshuf_format;

/* A whole file that defines the function `name` ("f" if NULL), or a fragment. There is no C for a
 * target, places, scratch or a fragment. Release `*text` with free. */
vshuf_status vshuf_sequence_print(vshuf_context *context, const vshuf_sequence *sequence,
                                  vshuf_format format, const char *name, char **text);

/* Verification. Proves that the code is T f(T a, T b) for the mask, under the SysV ABI. The code
 * starts with the function, and any constants that it reads through %rip follow within `size`. It
 * will run from a multiple of `alignment`, a power of two. Unless `isa` is NULL, an instruction
 * outside that level refutes the code. The code is never executed. */
vshuf_status vshuf_verify(vshuf_context *context, const vshuf_mask *mask, const char *isa,
                          const void *code, size_t size, size_t alignment);

/* Likewise under the options, for code that starts at offset `start` of a buffer with constants
 * anywhere. A fragment must run on to offset `end`; a function ignores `end`. */
vshuf_status vshuf_verify_with(vshuf_context *context, const vshuf_mask *mask,
                               const vshuf_options *options, const void *buffer, size_t size,
                               size_t alignment, size_t start, size_t end);

/* Emulation. A machine has every register up to AVX-512, all zero but rsp, and a stack. */
vshuf_machine *vshuf_machine_new(void);
void vshuf_machine_free(vshuf_machine *machine);

/* The bytes of a register such as "ymm1", "rdi" or "k2", lowest first, to read and write as long as
 * the machine lives. NULL if there is no such register. `size` may be NULL. */
void *vshuf_machine_register(vshuf_machine *machine, const char *name, size_t *size);

/* Likewise for new memory, zeroed, which the code sees at `*address`, a multiple of 4096. NULL if
 * there is no room for it. */
void *vshuf_machine_add_memory(vshuf_machine *machine, size_t size, uint64_t *address);

/* Runs code, laid out as for vshuf_verify, up to its `ret` or its end. */
vshuf_status vshuf_emulate(vshuf_context *context, vshuf_machine *machine, const void *code,
                           size_t size, size_t alignment);

#ifdef __cplusplus
}
#endif

#endif
