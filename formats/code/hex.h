// Reads machine code written as hexadecimal bytes.
#ifndef VSHUF_FORMATS_CODE_HEX_H
#define VSHUF_FORMATS_CODE_HEX_H

#include "support/buffer.h"
#include "support/error.h"

// Whether the text holds bytes and nothing else: "0f c6 c1 1b", "0fc6c11b", "{0x0f, 0xc6}",
// "\x0f\xc6", or the lines of xxd, hexdump -C or gdb's x/xb.
bool hex_is_text(const char *text);

// Appends the bytes of such a text, and a `ret` if they are whole instructions without one.
bool hex_read(const char *name, const char *text, unsigned bits, Buffer *bytes, Error *error);

#endif
