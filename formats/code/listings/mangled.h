// Pairs a mangled name with the demangled label that a listing has for it.
#ifndef VSHUF_FORMATS_CODE_LISTINGS_MANGLED_H
#define VSHUF_FORMATS_CODE_LISTINGS_MANGLED_H

#include "semantics/code/image.h"

// The one function whose label has the scopes and name of a C++ or Rust symbol, or NULL. Tools
// spell types in many ways, so parameters are not compared: overloads all get the same answer.
const Symbol *mangled_counterpart(const Image *image, const char *mangled);

// Whether two symbols are such overloads.
bool mangled_share_name(const char *first, const char *second);

#endif
