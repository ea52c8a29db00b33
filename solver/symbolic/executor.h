// Runs a function on symbolic arguments, and collects what must hold for it to be right.
//
// This header is for the prover's own files: executor.c executes, boundary/ applies the
// calling convention, and the three kinds of memory have a file each.
#ifndef VSHUF_SOLVER_SYMBOLIC_EXECUTOR_H
#define VSHUF_SOLVER_SYMBOLIC_EXECUTOR_H

#include "semantics/code/code_graph.h"
#include "semantics/spec/exploration.h"
#include "semantics/spec/placement.h"
#include "semantics/spec/stores.h"
#include "semantics/term/rewrite.h"
#include "semantics/x86/machine.h"
#include "solver/symbolic/image/facts.h"
#include "solver/symbolic/volatile.h"
#include "support/budget.h"

enum {
    PAGE_BYTES = 4096,
    DETAILED_MAX_ACCESSES = 64, // beyond this, what is seldom needed is not told to Z3
};

typedef enum {
    // Faults, where `actual` is the condition under which they happen.
    MUST_BE_ALIGNED,
    MUST_BE_READABLE,
    MUST_BE_WRITABLE,
    MUST_NOT_TRAP,
    MUST_STAY_IN_ISA,
    MUST_MATCH_VOLATILE, // may also compare a stored byte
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
    Term enabled;
    bool writable;
    uint64_t reach; // how far past `start` this or an earlier sorted range of its kind goes
} Range;

// The address of `aligned` is a multiple of `alignment`.
typedef struct {
    Location aligned;
    uint64_t alignment;
    Term guard;
} KnownAlignment;

typedef struct {
    uint64_t instruction;
    Term address, guard;
    unsigned size;
} Write;

typedef struct {
    uint64_t instruction;
    Term guard;
} Executed;

typedef struct {
    uint64_t site, resume;
} PendingCall;

// Where a path is.
typedef struct {
    uint64_t pc, from; // the next instruction, and the one that led there
    PendingCall calls[EXPLORATION_MAX_CALLS];
    unsigned depth;
    bool has_returned;
} Position;

// From the top of the stack downwards. NO_TERM is the byte as it was at entry.
typedef ARRAY(Term) StackBytes;

typedef struct {
    Position position;
    Term guard;
    Machine machine;
    StackBytes frame;
} Path;

// What one run is about.
typedef struct {
    const Spec *spec;
    const Image *image;
    uint64_t entry;
    CodeGraph *graph;
    Isa isa; // 0 if any instruction is allowed
    const Placement *placement;
    unsigned stack_residue; // the stack pointer at entry, modulo `stack_modulus`
    Budget *budget;         // the exploration's
    // May be NULL. True only if the two folded terms are proved equal.
    bool (*are_equal)(void *context, Term a, Term b);
    void *context;
    bool record_shortcuts;
    bool ignores_alignment; // of the source's accesses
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
    bool is_in_library;             // so its accesses are not those that its operands name
    bool out_of_memory;

    // The path being run has these, `machine` and `frame`. Its guard is 0 once it has ended.
    Position position;
    Term guard;
    ARRAY(Path) waiting;
    size_t next_path; // the one whose turn comes first

    Obligations obligations;
    // Conditions that were found false without asking Z3, for another solver to recheck.
    ARRAY(Term) shortcuts;
    Term assumed;           // where the source is defined, and how things are aligned
    Term doubt;             // where any of the source's doubts holds
    bool lacks_variable;    // an internal one is gone or read-only in the code, so all is in doubt
    unsigned stack_modulus; // the largest alignment of the stack that made a difference
    ARRAY(Write) writes;
    ARRAY(Executed) executed;

    // The stack, from `stack_top` bytes above the entry's stack pointer downwards.
    StackBytes frame;
    ARRAY(Term) stack_arguments; // as they were at entry
    int64_t stack_top, lowest_stack_pointer;
    uint32_t bytes_clobbered;
    char wrong_popping[96]; // a complaint, if some `ret` pops other than the convention says

    Stores stores, passed; // by the code, and the arguments in buffers
    ARRAY(Range) ranges;   // whole objects, then the source's accesses, sorted
    size_t object_ranges;
    ARRAY(Range) borrowed; // the code's accesses through pointers that the facts give a span
    ARRAY(KnownAlignment) alignments;
    bool knows_disjoint, knows_provenance;
    bool has_disputed_fault; // the manual and processors differ on some forbidden access
    TermMap scratch;         // a new map costs as much as the pool is large
    TermMap plain_terms;     // those known to mention no stack or section address
    ARRAY(uint32_t) sections_used;
    bool read_constants;
    ImageFacts image_facts;
    VolatileTrace volatiles;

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
void run_note_equal(SymbolicRun *run, Term a, Term b);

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

// Carries out the current instruction, which is a transfer.
bool control_transfer(SymbolicRun *run, Error *error);
void control_leave_isa(SymbolicRun *run);
// For Machine.on_trap.
void control_divide_error(void *context, Term condition);

// Sets a copy of the path aside.
bool paths_park(SymbolicRun *run, Error *error);
// Makes the path whose turn it is the current one. That has ended or returned only if all have.
bool paths_schedule(SymbolicRun *run, Error *error);
void paths_free(SymbolicRun *run);

void run_enter(SymbolicRun *run);
// For each `ret` that ends the function, and once after them all.
bool run_return(SymbolicRun *run, Error *error);
void run_leave(SymbolicRun *run);
void run_demand_convention(SymbolicRun *run);
// As wide as the target has it.
ZydisRegister run_general_register(const SymbolicRun *run, unsigned number);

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
// Gives another path's frame the bytes of the current one where the condition holds.
void stack_memory_merge(SymbolicRun *run, StackBytes *frame, Term condition);
void stack_memory_lose_red_zone(SymbolicRun *run);
// Called when the stack pointer has changed.
bool stack_memory_moved(SymbolicRun *run, Term old_stack_pointer, Error *error);

// Where the image has one of the source's globals, or 0.
uint64_t image_memory_find_object(const Image *image, const SpecObject *object);
// Whether the base is the image's own data, or a global that the image made read-only.
bool image_memory_forbid_writing(const SymbolicRun *run, Term base);
// Why a failure may be due to the model and not the code, or NULL. A fault has a base and an
// offset.
const char *image_memory_doubt(const SymbolicRun *run, Term base, uint64_t offset);
bool image_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                       Error *error);

// Call when an address has no base.
void provenance_assume(SymbolicRun *run);

// All objects come before the accesses.
void footprint_add_object(SymbolicRun *run, Term address, uint64_t size, bool writable);
void footprint_add_accesses(SymbolicRun *run);
bool footprint_has_index(const SymbolicRun *run, Location location);
bool footprint_has_span(const SymbolicRun *run, Term base);
// Where the source stores to the byte through the same base and index.
Term footprint_stores(const SymbolicRun *run, Location at);
// Where it loads or stores it.
Term footprint_accesses(const SymbolicRun *run, Location at);
// A condition that permits an enabled access, found without comparing unrelated addresses.
Term footprint_plainly_permits(const SymbolicRun *run, Location at, bool writing, Term enabled);
// Stores through one base are not seen through another that is taken as apart from it, even where
// the code has found the two equal. `*unseen` is the condition under which it reaches such a
// buffer.
Term footprint_permits(const SymbolicRun *run, Location at, bool writing, Term *unseen);

void caller_memory_open(SymbolicRun *run);
Term caller_memory_byte(const SymbolicRun *run, Location location);
void caller_memory_assume_aligned(SymbolicRun *run, Term address, uint64_t alignment);
// The largest alignment that is known for the base and index, and the location modulo that,
// under a guard. NO_TERM stands for any.
uint64_t caller_memory_alignment(const SymbolicRun *run, Location location, Term guard,
                                 uint64_t *residue);
// Rewrites a computed location as the source has it, if the two are provably the same.
void caller_memory_match_source(SymbolicRun *run, Location *location);
bool caller_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                        Error *error);
bool caller_memory_store(SymbolicRun *run, const Access *access, Location location,
                         const Term *bytes, Error *error);

bool volatile_open(SymbolicRun *run, Error *error);
// For each access to the caller's memory. `stored` is NULL for a load.
void volatile_note(SymbolicRun *run, const Access *access, Location at, const Term *stored);
void volatile_leave(SymbolicRun *run);

// Simplifies the obligations by what `assumed` says of alignment. Folding must be on.
void aliases_prune(SymbolicRun *run);

Term term_is_misaligned(Terms *terms, Term address, uint64_t alignment);

#endif
