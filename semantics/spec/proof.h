// The options and the outcome of verifying one function.
#ifndef VSHUF_SEMANTICS_SPEC_PROOF_H
#define VSHUF_SEMANTICS_SPEC_PROOF_H

#include "semantics/spec/overrides.h"
#include "semantics/x86/machine.h"
#include "support/array.h"

#include <stdio.h>

// All zeros is the default.
typedef struct {
    Isa isa;              // 0 if not given: any instruction is allowed
    bool isa_from_source; // in its place, each function is held to Spec.features
    Abi abi;
    Target target; // overrides what the source and the code say
    Overrides overrides;
    Facts facts;
    double seconds;   // for all work on the function; 0 for no limit
    bool native;      // also runs the code on this processor
    FILE *obligation; // may be NULL; gets the obligation, unfolded, in SMT-LIB
} ProofOptions;

typedef enum {
    VERDICT_UNSUPPORTED,
    VERDICT_PROVED,
    VERDICT_REFUTED,
    VERDICT_TIMEOUT,
    VERDICT_COUNT
} Verdict;

typedef enum {
    ASSUMED_DISJOINT = 1 << 0,      // buffers do not overlap
    ASSUMED_CONSTANT_DATA = 1 << 1, // a stripped listing's data is aligned and read-only
    ASSUMED_NO_WRAP = 1 << 2, // no buffer is so near an end of memory that addresses in it wrap
    ASSUMED_NO_INTERPOSING = 1 << 3,   // of a symbol that the code reaches through the GOT or PLT
    ASSUMED_EQUAL_COPIES = 1 << 4,     // of a COMDAT function or constant
    ASSUMED_LINKED_DUMP = 1 << 5,      // so that its fields of zeros are numbers
    ASSUMED_KEPT_DENORMALS = 1 << 12,  // though the source says that they may be flushed
    ASSUMED_STEADY_VOLATILE = 1 << 13, // two reads of it give the same
    ASSUMED_NO_ALIGNMENT = 1 << 14,    // as no input meets the source's
    ASSUMED_STRICT_ALIASING = 1 << 15, // by the source's !tbaa
    ASSUMED_ANY_NAN = 1 << 21,         // will do, between two pieces of machine code
    ASSUMED_IDLE_REFERENCE = 1 << 22,  // is meant to write no result
    ASSUMED_NO_ABORT = 1 << 23,        // of the source, though the facts do not plainly rule it out
    ASSUMED_PLACES_APART = 1 << 24,    // memory that --place names overlaps no other
} Assumption;

typedef struct {
    uint64_t address, size;
    uint8_t *bytes;
} Span;

// One byte that must hold at the return, in the bits of `care`.
typedef struct {
    ZydisRegister name; // ZYDIS_REGISTER_NONE for memory
    uint64_t position;  // the byte's number in the register, or its address
    uint8_t value, care;
} Expectation;

// Concrete inputs on which the source is defined, and what it demands of the code on them.
typedef struct {
    uint8_t vector[VECTOR_REGISTERS][VECTOR_MAX_BYTES];
    uint64_t general[GENERAL_REGISTERS], mask[MASK_REGISTERS], mmx[MMX_REGISTERS];
    bool flag[FLAG_COUNT];
    // Sorted and apart. Besides the image's code and constants, this is all that may be touched.
    ARRAY(Span) memory;
    ARRAY(Expectation) expected;
} TestInput;

enum { LABEL_SIZE = 64, SHOWN_MAX_LANES = 64 };

// An argument, a range of memory, or a register whose junk matters.
typedef struct {
    char name[LABEL_SIZE];
    unsigned lane_bits, lanes;
    uint64_t lane[SHOWN_MAX_LANES];
    bool is_size; // a count, offset or stride
} ShownInput;

// A buffer that is shown as name[row][column].
typedef struct {
    char name[LABEL_SIZE], pitch[LABEL_SIZE]; // the bytes from row to row, as "2*stride"
} ShownGrid;

typedef struct {
    char source[LABEL_SIZE], code[LABEL_SIZE]; // where it comes from, as "b2", or else its value
    uint64_t wanted, actual;
    bool is_free, differs;
} ShownLane;

typedef struct {
    ARRAY(ShownInput) inputs;
    uint64_t bytes_left_out; // of the memory that the fault rests on
    ARRAY(ShownGrid) grids;
    // The wrong value and its neighbours. There are none if the fault is of another kind.
    char output[LABEL_SIZE]; // "result", or the pointer that was stored through
    int64_t first_lane;
    unsigned lane_bits, lanes;
    ShownLane lane[SHOWN_MAX_LANES];

    TestInput test_input;
    bool faults;          // the trial ends in a fault, rather than with a wrong value
    uint64_t stray_write; // the byte that the fault is a store to, or 0
    // False if it also takes a signal, another link address or a write to the program's data.
    bool is_repeatable;
} Counterexample;

typedef enum {
    NATIVE_NOT_ASKED,
    NATIVE_SKIPPED,
    NATIVE_AGREES,
    NATIVE_INCONCLUSIVE, // the stray access did not reach an unmapped page
    NATIVE_DISAGREES,
    NATIVE_FAILED, // the system did, so this is in no verdict
} NativeOutcome;

typedef struct {
    NativeOutcome outcome;
    char detail[1024];
} NativeCheck;

typedef struct {
    Verdict verdict;
    char reason[1024];    // one line; empty if proved
    uint64_t address;     // of the instruction to blame, or 0
    unsigned assumptions; // Assumption
    ErrorKind cause;      // of giving up; ERROR_LIMIT is for the function's length
    const Fact *facts;    // the options'
    uint64_t facts_used;  // a bit for each of those
    Overrides overrides;  // the options', with a bit for each place that applied
    uint64_t places_used;
    bool is_vacuous;                // unsupported, as no input is in the source's domain
    Counterexample *counterexample; // NULL unless refuted by inputs
    ARRAY(TestInput) test_inputs;   // if proved, for the native check
    NativeCheck native;
} Proof;

void proof_free(Proof *proof);

// Replaces the proof with `timeout` or `unsupported`, for the error's reason.
void proof_give_up(Proof *proof, const Error *error);

// Whether it was given up because memory, Z3 or the system failed, which is no verdict.
static inline bool proof_failed(const Proof *proof) {
    return proof->cause == ERROR_SYSTEM || proof->cause == ERROR_INTERNAL;
}

// Whether it was given up because a fact or a place does not suit the function.
static inline bool proof_blames_options(const Proof *proof) {
    return proof->cause == ERROR_INPUT && (proof->facts_used || proof->places_used);
}

// "proved", "refuted", "unsupported" or "timeout".
const char *verdict_name(Verdict verdict);

// "skipped", "agrees", "inconclusive" or "disagrees".
const char *native_outcome_name(NativeOutcome outcome);

#endif
