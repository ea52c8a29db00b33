// What a proof's variables stand for, and addresses in a form that can be compared.
//
// An address is a term of 64 bits on every target. Where the pool's addresses are narrower, only
// its low bits count, and all that this header gives has zeros above them.
#ifndef VSHUF_SEMANTICS_SPEC_ADDRESS_H
#define VSHUF_SEMANTICS_SPEC_ADDRESS_H

#include "semantics/term/linear.h"

typedef enum {
    ROLE_NONE,
    ROLE_ARGUMENT,   // one byte; numbered parameter * 65536 + byte
    ROLE_BOUNDED,    // stands for a parameter that has a set of values
    ROLE_CHOICE,     // see spec_choice
    ROLE_STACK_JUNK, // one byte; numbered by its offset from the stack pointer at entry
    ROLE_CLOBBERED,  // a byte that was below the red zone, where a signal handler may write
    // The rest are addresses.
    ROLE_POINTER, // a parameter
    ROLE_OBJECT,  // a global or local of the source
    ROLE_BUFFER,  // of the placement, for results or an argument
    ROLE_SECTION, // of the image
    ROLE_STACK,   // the stack pointer at entry
} Role;

Term role_variable(Terms *terms, unsigned width, Role role, uint32_t number);

// ROLE_NONE for any other term, NO_TERM included. `number` may be NULL.
Role role_of(const Terms *terms, Term term, uint32_t *number);

// The bits of an address that count, and those with zeros above. Either width may be given.
Term address_low(Terms *terms, Term address);
Term address_wrap(Terms *terms, Term address);

// Removes the one pointer that an address adds, and gives it; NO_TERM if there is none, or several.
Term address_take_base(Terms *terms, Linear *address);

// base + index + offset. Locations with the same base and index are a known distance apart.
typedef struct {
    Term base;  // a variable whose role is an address, or NO_TERM
    Term index; // or NO_TERM
    uint64_t offset;
} Location;

// Addresses with equal linear forms get equal locations. An address that adds two pointers has no
// base.
Location location_of(Terms *terms, Term address);

// Bounds on a - b. False if the bases differ, or the distance may not fit.
bool location_distance(Terms *terms, Location a, Location b, int64_t *low, int64_t *high);

// The address `distance` bytes further on. Equal locations give equal terms.
Term location_address(Terms *terms, Location location, uint64_t distance);

static inline bool location_comparable(Location a, Location b) {
    return a.base == b.base && a.index == b.index;
}

enum { INDEX_MAX_BITS = 12 };

// The values that an index can take, if they are few: the i-th is index_value(values, i), and
// `selector` tells which one it has.
typedef struct {
    uint64_t bits;
    unsigned count;
    Term selector;
} IndexValues;

// NO_TERM is an index that is always 0. False if more than INDEX_MAX_BITS bits may be set.
bool index_values(Terms *terms, Term index, IndexValues *values);
uint64_t index_value(const IndexValues *values, unsigned i);

#endif
