// Reads registers, and the values of --convention, --place and --scratch.
#ifndef VSHUF_FORMATS_TEXT_PLACE_TEXT_H
#define VSHUF_FORMATS_TEXT_PLACE_TEXT_H

#include "semantics/spec/overrides.h"

// A general, vector or mask register, with or without its %. Ignores case.
bool scan_register(const char **cursor, ZydisRegister *name);

// "vectorcall" or "__vectorcall".
bool overrides_parse_convention(const char *text, Overrides *overrides, Error *error);

// "a=xmm3", "a=xmm0:xmm1", "b=[rsp+24]", "b=24(%rsp)" or "a=[rsi] align 16".
bool overrides_parse_place(const char *text, Overrides *overrides, Error *error);

// "xmm15,r10", "xmm8-xmm15", "[rsp+8..40]" or "none". Adds to those that were given before.
bool overrides_parse_scratch(const char *text, Overrides *overrides, Error *error);

#endif
