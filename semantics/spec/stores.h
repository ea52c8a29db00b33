// Memory as a history of stores over unknown contents. Source and code each have one.
//
// Stores are grouped and sorted, so the same bytes give the same terms however they were split
// into instructions.
#ifndef VSHUF_SEMANTICS_SPEC_STORES_H
#define VSHUF_SEMANTICS_SPEC_STORES_H

#include "semantics/spec/spec.h"

void stores_free(Stores *stores);

// Whether nothing that is reached from another base can overlap what this one points to.
bool base_is_exclusive(const Spec *spec, Term base);

// The object that a base names, or NULL.
const SpecObject *base_object(const Spec *spec, Term base);

// Whether what is reached from two bases may overlap.
bool bases_may_alias(const Spec *spec, Term a, Term b);

// False when memory runs out. `spec` says which pointers may alias.
bool stores_write(Stores *stores, const Spec *spec, Location location, Term enabled, SpecByte byte);

// The byte at a location after all the stores, given the one that was there before them. It is
// right only where the guard holds.
SpecByte stores_read(const Stores *stores, const Spec *spec, Location location, Term guard,
                     SpecByte initial);

// What the caller left at a location.
SpecByte initial_memory(Terms *terms, Location location);

#endif
