// Runs a function on symbolic arguments, and collects what must hold for it to be right.
//
// This header is for the prover's own files: executor.c executes, entry_exit.c applies the calling
// convention, and the three kinds of memory have a file each.
#ifndef VSHUF_SOLVER_SYMBOLIC_EXECUTOR_H
#define VSHUF_SOLVER_SYMBOLIC_EXECUTOR_H

#include "semantics/code/stepper.h"
#include "semantics/spec/placement.h"
#include "semantics/spec/stores.h"
#include "semantics/term/rewrite.h"
#include "semantics/x86/machine.h"
#include "solver/symbolic/image_facts.h"
#include "support/budget.h"

enum { PAGE_BYTES = 4096 };

typedef enum {
    // Faults, where `actual` is the condition under which they happen.
    MUST_BE_ALIGNED,
    MUST_BE_READABLE,
    MUST_BE_WRITABLE,
    // Values at the return.
    MUST_RETURN,
    MUST_STORE,
    MUST_KEEP, // the calling convention's other demands
} ObligationKind;

// Holds if `wanted` and `actual` agree in the bits of `care`.
typedef struct {
    ObligationKind kind;
    Term wanted, actual, care;
    Term undecided; // bits in which a difference proves nothing; may be NO_TERM
    Term suspected; // of a fault: a simpler condition without which it cannot happen, or NO_TERM

    // Where `actual` is, or which byte is accessed.
    ZydisRegister name;
    unsigned byte;
    Term address; // if there is no register

    unsigned value; // the result's number, or the store group's
    int64_t low;    // the first bit in that

    const char *complaint; // for a fault or MUST_KEEP
    uint64_t instruction;  // that faults
    unsigned size, alignment;
} Obligation;

typedef ARRAY(Obligation) Obligations;

// Memory that the source makes dereferenceable.
typedef struct {
    Location start;
    uint64_t size;
    const Term *enabled; // NULL if always
    bool writable;
} Range;

// The address of `aligned` is a multiple of `alignment`.
typedef struct {
    Location aligned;
    uint64_t alignment;
} KnownAlignment;

typedef struct {
    uint64_t instruction;
    Term address;
    unsigned size;
} Write;

// What one run is about.
typedef struct {
    const Spec *spec;
    const Image *image;
    uint64_t entry;
    const Placement *placement;
    unsigned stack_residue; // the stack pointer at entry, modulo `stack_modulus`
    Budget *budget;
    // May be NULL. True only if the two folded terms are proved equal.
    bool (*are_equal)(void *context, Term a, Term b);
    void *context;
    bool record_shortcuts;
    Spec *lifted; // if set, this is `spec`, and the code's accesses to buffers are added to it
} RunCase;

typedef struct {
    RunCase given;
    const Spec *spec;
    Terms *terms;
    Machine entry, machine;
    const Convention *convention;
    Stepper stepper;
    const Instruction *instruction; // being executed
    bool out_of_memory;

    Obligations obligations;
    // Conditions that were found false without asking Z3, for another solver to recheck.
    ARRAY(Term) shortcuts;
    Term assumed;           // where the source is defined, and how things are aligned
    unsigned stack_modulus; // the largest alignment of the stack that made a difference
    ARRAY(Write) writes;
    ARRAY(uint64_t) executed; // the instructions' addresses, in order

    // The stack, from `stack_top` bytes above the entry's stack pointer downwards.
    ARRAY(Term) frame;
    ARRAY(Term) stack_arguments; // as they were at entry
    int64_t stack_top, lowest_stack_pointer;
    uint32_t bytes_clobbered;

    Stores stores;
    ARRAY(Range) ranges;
    ARRAY(KnownAlignment) alignments;
    bool knows_disjoint;
    TermMap plain_terms; // those known to mention no stack or section address
    ARRAY(uint32_t) sections_used;
    bool read_constants;
    ImageFacts image_facts;

    ARRAY(Term) witnesses; // one for each of the source's choices, once they are made
    bool fails_by_choice;  // the failed obligation could be met alone, but not with the others
} SymbolicRun;

// The caller frees the run, whatever the result. On failure, `instruction` may be the one to blame.
bool run_function(SymbolicRun *run, const RunCase *given, Error *error);
void run_free(SymbolicRun *run);

// Where an obligation fails. With `firmly`, undecided bits do not count.
Term obligation_violation(Terms *terms, const Obligation *obligation, bool firmly);

// The rest is for the files that make up a run.

void run_oblige(SymbolicRun *run, Obligation obligation);
void run_assume(SymbolicRun *run, Term condition);
void run_note_shortcut(SymbolicRun *run, Term impossible);

// The current instruction must not reach this byte of its access while `happens` holds.
void run_forbid(SymbolicRun *run, const Access *access, unsigned byte, bool writing, Term happens,
                Term suspected, const char *complaint);

Term access_enabled(Terms *terms, const Access *access, unsigned byte);

// Where an indexed access into bytes [low, high) of its base may start: origin + index_value(i).
typedef struct {
    IndexValues values;
    int64_t origin;
} Starts;

// Also obliges the access to stay inside.
bool run_confine(SymbolicRun *run, const Access *access, Location location, int64_t low,
                 int64_t high, bool writing, const char *complaint, Starts *starts, Error *error);

void run_enter(SymbolicRun *run);
void run_leave(SymbolicRun *run);

void stack_memory_open(SymbolicRun *run);
Term stack_memory_initial_byte(const SymbolicRun *run, int64_t offset);
Term stack_memory_byte(SymbolicRun *run, int64_t offset);
bool stack_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                       Error *error);
bool stack_memory_store(SymbolicRun *run, const Access *access, Location location,
                        const Term *bytes, Error *error);
// What the current instruction will leave in its register if it realigns a stack address, or ORs
// an index into one; else NO_TERM.
Term stack_memory_address_result(SymbolicRun *run);
// Called when the stack pointer has changed.
bool stack_memory_moved(SymbolicRun *run, Term old_stack_pointer, Error *error);

// Where the image has one of the source's globals, or 0.
uint64_t image_memory_find_object(const Image *image, const SpecObject *object);
// Whether the base is the image's own data, or a global that the image made read-only.
bool image_memory_forbid_writing(const SymbolicRun *run, Term base);
bool image_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                       Error *error);

void caller_memory_open(SymbolicRun *run);
void caller_memory_assume_aligned(SymbolicRun *run, Term address, uint64_t alignment);
// The largest alignment that is known for the base and index, and the location modulo that.
uint64_t caller_memory_alignment(const SymbolicRun *run, Location location, uint64_t *residue);
// Rewrites a computed location as the source has it, if the two are provably the same.
void caller_memory_match_source(SymbolicRun *run, Location *location);
bool caller_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                        Error *error);
bool caller_memory_store(SymbolicRun *run, const Access *access, Location location,
                         const Term *bytes, Error *error);

// Simplifies the obligations by what `assumed` says of alignment. Folding must be on.
void aliases_prune(SymbolicRun *run);

Term term_is_misaligned(Terms *terms, Term address, uint64_t alignment);

#endif
