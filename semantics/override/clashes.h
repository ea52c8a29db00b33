// Finds values that overrides have put in one place.
#ifndef VSHUF_SEMANTICS_OVERRIDE_CLASHES_H
#define VSHUF_SEMANTICS_OVERRIDE_CLASHES_H

#include "semantics/spec/placement.h"

// `is_placed` tells for each parameter whether the user chose its place. See overrides_apply.
bool clashes_resolve(const Spec *spec, const bool *is_placed, bool has_meaning,
                     Placement *placement, Error *error);

#endif
