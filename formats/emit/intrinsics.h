// The C intrinsic that stands for each data-movement instruction.
#ifndef VSHUF_FORMATS_EMIT_INTRINSICS_H
#define VSHUF_FORMATS_EMIT_INTRINSICS_H

#include "semantics/program/program.h"

enum { INTRINSIC_TEXT_SIZE = 96 };

// Writes the whole call, with holes for the caller to fill:
//
//     $0 to $3   a source, in the instruction's domain
//     @0 to @3   a source, as an integer vector
//     $m, $k     the merged value and the write mask
//
// False if there is none. Otherwise `*mask_lanes` is how many bits the call's write mask has.
bool intrinsic_call(const Step *step, char call[INTRINSIC_TEXT_SIZE], unsigned *mask_lanes);

// "_mm", "_mm256" or "_mm512".
const char *intrinsic_prefix(unsigned width);

#endif
