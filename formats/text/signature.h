// Reads a function's signature, as in "v4f32(v4f32, ptr)" or "__m128 f(__m128 a, float *p)".
#ifndef VSHUF_FORMATS_TEXT_SIGNATURE_H
#define VSHUF_FORMATS_TEXT_SIGNATURE_H

#include "semantics/spec/spec.h"

// Adds the parameters to a spec fresh from spec_init, and a result of zeros unless it is void.
bool signature_parse(const char *text, Spec *spec, Error *error);

#endif
