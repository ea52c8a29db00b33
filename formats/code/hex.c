// Reads machine code written as hexadecimal bytes.
#include "formats/code/hex.h"

#include "formats/text/scan.h"
#include "semantics/x86/transfer.h"
#include "support/text.h"

#include <string.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define SEPARATORS " \t,;[]{}\"'"

typedef struct {
    Buffer *bytes; // NULL to look only
    size_t count;
    unsigned line;
    unsigned bad_line; // of the first group that is not whole bytes, or 0
    bool out_of_memory;
} HexReader;

static void add_group(HexReader *reader, const char *digits, size_t length, bool is_number) {
    // As a number, 0xf is a byte, but the order of the bytes in 0x1bc1c60f is in doubt.
    size_t step = is_number ? length : 2;
    if ((is_number ? length > 2 : length % 2 != 0)) {
        reader->bad_line = reader->bad_line ? reader->bad_line : reader->line;
        return;
    }
    for (size_t i = 0; i < length; i += step, reader->count++) {
        char pair[3] = {0};
        memcpy(pair, digits + i, step);
        uint64_t value = 0;
        scan_digits(&(const char *){pair}, 16, &value);
        if (reader->bytes && !buffer_append(reader->bytes, &(uint8_t){(uint8_t)value}, 1))
            reader->out_of_memory = true;
    }
}

// Narrows a dump's line to its bytes, leaving out the address and the column of characters.
static void trim_dump(const char **at, const char **end) {
    const char *after = skip_blanks(*at);
    bool is_number = starts_with(after, "0x");
    after += is_number ? 2 : 0;
    size_t digits = strspn(after, HEX_DIGITS);
    after += digits;
    const char *colon = memchr(after, ':', (size_t)(*end - after));
    const char *bar = memchr(after, '|', (size_t)(*end - after));
    if (digits == 8 && bar && starts_with(after, "  ")) { // hexdump -C
        *at = after;
        *end = bar;
    } else if (digits >= 4 && colon && (colon == after || (is_number && after[1] == '<'))) {
        *at = colon + 1;
        const char *gap = memmem(*at, (size_t)(*end - *at), "  ", 2);
        if (digits == 8 && !is_number && gap) // xxd
            *end = gap;
    }
}

static bool read_line(HexReader *reader, const char *at, const char *end) {
    trim_dump(&at, &end);
    while ((at += strspn(at, SEPARATORS)) < end && *at != '#' && !starts_with(at, "//")) {
        bool is_number = (at[0] == '0' || at[0] == '\\') && (at[1] == 'x' || at[1] == 'X');
        at += is_number ? 2 : 0;
        size_t length = strspn(at, HEX_DIGITS);
        if (length == 0 || is_word_character(at[length]))
            return false;
        add_group(reader, at, length, is_number);
        at += length;
    }
    return true;
}

static bool read_lines(HexReader *reader, const char *text) {
    bool after_bar = false;
    while (*text) {
        const char *end = strchrnul(text, '\n');
        reader->line++;
        // hexdump -C ends with the size, on a line of its own.
        bool is_size = after_bar && end - text == 8;
        if (!is_size && !starts_with(text, "```") && !read_line(reader, text, end))
            return false;
        after_bar = end > text && end[-1] == '|';
        text = end + (*end == '\n');
    }
    return true;
}

bool hex_is_text(const char *text) {
    HexReader reader = {0};
    return read_lines(&reader, text) &&
           (reader.count > 0 || (reader.bad_line && strpbrk(text, "0123456789")));
}

// A truncated instruction must not take the added byte for its own.
static bool lacks_only_return(const Buffer *bytes, unsigned bits) {
    Instruction instruction;
    Error ignored;
    for (size_t offset = 0; offset < bytes->size; offset += instruction.decoded.length)
        if (!instruction_decode_in(bits, &instruction, (const uint8_t *)bytes->data + offset,
                                   bytes->size - offset, 0, &ignored) ||
            instruction_transfer(&instruction) == TRANSFER_RETURN)
            return false;
    return true;
}

bool hex_read(const char *name, const char *text, unsigned bits, Buffer *bytes, Error *error) {
    HexReader reader = {.bytes = bytes};
    read_lines(&reader, text);
    if (reader.bad_line)
        return FAIL(error, ERROR_INPUT,
                    "%s:%u: these hex digits are not whole bytes; write them like 0f c6 c1 1b",
                    name, reader.bad_line);
    if (reader.out_of_memory ||
        (lacks_only_return(bytes, bits) && !buffer_append(bytes, "\xC3", 1)))
        return FAIL_OUT_OF_MEMORY(error);
    return true;
}
