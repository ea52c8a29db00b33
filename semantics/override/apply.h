// Applies the user's overrides to what a calling convention says.
#ifndef VSHUF_SEMANTICS_OVERRIDE_APPLY_H
#define VSHUF_SEMANTICS_OVERRIDE_APPLY_H

#include "semantics/spec/overrides.h"

// The kind and number of a general, vector or mask register, whichever part of it is named.
PlaceKind register_place(ZydisRegister name, unsigned *number);

// A bit for each place that names one of the spec's parameters or results.
uint64_t overrides_used(const Overrides *overrides, const Spec *spec);

// Fails on the first place that is not among `used`.
bool overrides_all_named(const Overrides *overrides, uint64_t used, Error *error);

// Memory behind a register that a place names is taken to overlap no other. Whether there is any.
bool overrides_assume_disjoint(const Overrides *overrides, const Spec *spec);

// Rewrites what the convention gave. A parameter that the source ignores gives way to a value that
// is put in its place, unless the spec is only a signature so far. Any other clash is ERROR_INPUT.
bool overrides_apply(const Overrides *overrides, const Spec *spec, bool has_meaning,
                     Placement *placement, Error *error);

// After the source is read. Fails if that has asked for a third convention, neither C nor the
// user's.
bool overrides_choose_call(const Overrides *overrides, Spec *spec, Error *error);

#endif
