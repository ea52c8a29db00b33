// Pairs a mangled name with the demangled label that a listing has for it.
#ifndef VSHUF_FORMATS_CODE_LISTINGS_MANGLED_H
#define VSHUF_FORMATS_CODE_LISTINGS_MANGLED_H

#include "semantics/code/image.h"

// Whether the symbol is `name`, or is the mangling of a function with those scopes and that name.
bool mangled_is_called(const char *symbol, const char *name);

// The one function whose label has the scopes and name of a C++ or Rust symbol, or that mangles a
// plain name; else NULL. Tools spell types in many ways, so parameters are not compared: overloads
// all get the same answer.
const Symbol *mangled_counterpart(const Image *image, const char *wanted);

// Whether two symbols are such overloads.
bool mangled_share_name(const char *first, const char *second);

#endif
