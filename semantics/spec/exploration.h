// Decides which ways a branch may go, by the same rules for the source and for the code.
//
// Both sides follow every path that the facts allow. A side that cannot finish may ask to be run
// again with a parameter pinned to each of its values; jobs/prove/cases.c does that.
#ifndef VSHUF_SEMANTICS_SPEC_EXPLORATION_H
#define VSHUF_SEMANTICS_SPEC_EXPLORATION_H

#include "semantics/spec/relations.h"
#include "support/budget.h"

enum {
    EXPLORATION_MAX_STEPS = 2000000, // instructions run on one side, over all its paths
    EXPLORATION_MAX_PATHS = 256,     // that have not met again
    EXPLORATION_MAX_CALLS = 32,      // nested
    EXPLORATION_MAX_OPEN = 160,      // undecided branches along one path
    EXPLORATION_MAX_CASES = 8192,    // combinations of pinned values
};

typedef struct {
    unsigned parameter;
    int64_t value;
    uint64_t modulus; // of a pointer, whose residue the value is
    ValueSet values;  // in the place of the value, unless the step is 0
} Pin;

typedef enum {
    REQUEST_NONE,
    REQUEST_SPLIT,     // control depends on the parameter, which has few values
    REQUEST_RESIDUE,   // it depends on the low bits of a pointer
    REQUEST_STRIDE,    // it depends on a stride, which may be 1
    REQUEST_RELATION,  // it depends on how pointers lie to each other
    REQUEST_NARROW,    // the source is defined only for some of the parameter's values
    REQUEST_UNBOUNDED, // a loop depends on it, and it has too many
} ExplorationRequest;

// Shared by both sides of one case. Starts zeroed but for the first two groups.
struct Exploration {
    Budget *budget;
    // False only if the condition is proved impossible.
    bool (*is_possible)(void *context, const Terms *terms, Term condition);
    void *context;

    const Facts *facts; // may be NULL
    const Pin *pins;
    size_t pin_count;
    bool has_inputs;                 // another case is known to, so this one need not
    const Relations *relations;      // NULL if there can be no other cases
    Isa code_lacks, reference_lacks; // see Stepper

    ExplorationRequest request;
    unsigned parameter;   // of the request
    uint64_t modulus;     // for REQUEST_RESIDUE
    ValueSet narrowed;    // for REQUEST_NARROW
    Term relation;        // for REQUEST_RELATION
    bool is_partial;      // a path was cut short, so nothing is proved
    bool assumed_no_wrap; // of addresses that were compared
    Isa open_extensions;  // outside --isa, and their presence made a difference
    unsigned assumptions; // of the proof, that were made in reading a reference
    TermMap seen, steering;
    CaseRelations related;
};

void exploration_free(Exploration *exploration);

// For spec_add_parameter. A fact that does not suit the parameter is the spec's failure.
void exploration_apply_facts(Spec *spec, unsigned number);

// What the facts say of the element that a byte of memory is in at entry, which the caller must
// assume. NO_TERM if there is nothing, and an error if the byte's place in its element is not
// known.
bool exploration_element_fact(const Spec *spec, Location at, Term *fact, Error *error);

// A bit for each fact that is about a register. A parameter of the same name comes first.
uint64_t facts_of_registers(const Facts *facts, const Spec *spec);

// Gives the guards of the paths on which the condition fails, then holds: 0 for one that is not to
// be followed. Fails to make a request. A path that is cut short is taken out of `*domain`.
bool explore_branch(const Spec *spec, Term guard, Term condition, Term guards[2], Term *domain,
                    Error *error);

// The value of a term that must be a constant, such as a length. `what` is for the message.
bool explore_constant(const Spec *spec, Term guard, Term term, const char *what, uint64_t *value,
                      Error *error);

// Whether a path that met something unsupported matters. False only if no input takes it.
bool explore_is_possible(const Spec *spec, Term guard);

// Fails past the limit on steps, or the budget. `steps` counts this one.
bool explore_step(const Spec *spec, uint64_t steps, Error *error);

#endif
