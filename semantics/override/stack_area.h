// What is left of a convention's argument area once overrides have moved values out of it.
#ifndef VSHUF_SEMANTICS_OVERRIDE_STACK_AREA_H
#define VSHUF_SEMANTICS_OVERRIDE_STACK_AREA_H

#include "semantics/spec/placement.h"

// `is_placed` tells for each parameter whether the user chose its place.
unsigned stack_area_alignment(const Spec *spec, const bool *is_placed, const Placement *usual);

// Sets the bytes that the callee still owns, and those that it pops.
void stack_area_settle(const Spec *spec, const bool *is_placed, const Placement *usual,
                       Placement *placement);

#endif
