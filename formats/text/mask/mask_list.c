// Reads a list of lanes: indices, named lanes such as b1, or llc's xmm1[0,1].
#include "formats/text/mask/mask_lanes.h"

#include "formats/text/scan.h"
#include "support/array.h"
#include "support/bits.h"

#include <string.h>

// Until the whole list is read, a register's lanes have the input FIRST_REGISTER plus its number.
enum { FIRST_REGISTER = 32, MEMORY_OPERAND = 32, LARGEST_INDEX = 9999 };

typedef struct {
    const char *at;
    SpelledMask *mask;
    uint64_t registers; // a bit for each that is named
    Error *error;
} ListReader;

static bool unexpected(ListReader *reader) {
    if (scan_end(&reader->at))
        return FAIL(reader->error, ERROR_INPUT, "mask ends before its closing bracket");
    size_t length = MINIMUM(strcspn(reader->at + 1, ", \t\n") + 1, 40);
    return FAIL(
        reader->error, ERROR_INPUT,
        "mask lane %u is '%.*s'; write an index, u for any value, z for zero, or a constant "
        "such as =0xff",
        reader->mask->count, (int)length, reader->at);
}

static bool add_lane(ListReader *reader, int input, int index) {
    if (reader->mask->count == SHUFFLE_MAX_LANES)
        return FAIL(reader->error, ERROR_LIMIT, "mask has more than the limit of %d lanes",
                    SHUFFLE_MAX_LANES);
    reader->mask->lane[reader->mask->count++] = (SpelledLane){input, .index = index};
    return true;
}

static bool scan_index(const char **cursor, int *index) {
    static const char *const any[] = {"u", "undef", "poison", "-1", "\u22121", "_"};
    for (size_t i = 0; i < LENGTH(any); i++) {
        if (scan_word(cursor, any[i])) {
            *index = MASK_ANY;
            return true;
        }
    }
    if (scan_word(cursor, "z") || scan_word(cursor, "zero")) {
        *index = MASK_ZERO;
        return true;
    }
    const char *after = *cursor;
    uint64_t number = 0;
    if (!scan_number(&after, &number) || is_word_character(*after) || *after == '.' ||
        *after == '-' || number > LARGEST_INDEX)
        return false;
    *index = (int)number;
    *cursor = after;
    return true;
}

static bool scan_register(const char **cursor, unsigned *number, unsigned *bits) {
    const char *at = *cursor;
    uint64_t value = MEMORY_OPERAND;
    scan_text(&at, "%");
    *bits = scan_text(&at, "xmm") ? 128 : scan_text(&at, "ymm") ? 256 : 0;
    *bits = *bits == 0 && scan_text(&at, "zmm") ? 512 : *bits;
    if (*bits ? !scan_digits(&at, 10, &value) || value >= MEMORY_OPERAND : !scan_word(&at, "mem"))
        return false;
    *number = (unsigned)value;
    *cursor = at;
    return true;
}

// The "[0,1,u]" after an input's name.
static bool read_subscripts(ListReader *reader, int input) {
    if (!scan_text(&reader->at, "["))
        return unexpected(reader);
    do {
        int index = 0;
        if (!scan_index(&reader->at, &index))
            return unexpected(reader);
        if (!add_lane(reader, input, index))
            return false;
    } while (scan_text(&reader->at, ","));
    return scan_text(&reader->at, "]") || unexpected(reader);
}

// Its meaning depends on the type, which may not be known yet.
static bool read_constant(ListReader *reader) {
    size_t length = strcspn(reader->at + 1, ",; \t\r\n>]})\"'`#");
    if (length >= CONSTANT_TEXT_SIZE)
        return unexpected(reader);
    if (!add_lane(reader, ALL_INPUTS, MASK_CONSTANT))
        return false;
    memcpy(reader->mask->lane[reader->mask->count - 1].constant, reader->at + 1, length);
    reader->at += 1 + length;
    return true;
}

static bool read_item(ListReader *reader) {
    int index = 0;
    unsigned number = 0;
    unsigned bits = 0;
    scan_word(&reader->at, "i32");
    if (scan_index(&reader->at, &index))
        return add_lane(reader, ALL_INPUTS, index);
    if (scan_register(&reader->at, &number, &bits)) {
        reader->registers |= UINT64_C(1) << number;
        reader->mask->register_bits = MAXIMUM(reader->mask->register_bits, bits);
        return read_subscripts(reader, FIRST_REGISTER + (int)number);
    }
    scan_space(&reader->at);
    if (*reader->at == '=')
        return read_constant(reader);
    int input = (*reader->at | ('a' ^ 'A')) - 'a';
    if (input < 0 || input >= 'u' - 'a')
        return unexpected(reader);
    const char *after = reader->at + 1;
    if (*after == '[') {
        reader->at = after;
        return read_subscripts(reader, input);
    }
    if (*after < '0' || *after > '9' || !scan_index(&after, &index))
        return unexpected(reader);
    reader->at = after;
    return add_lane(reader, input, index);
}

// Registers 0 and 1 are a and b, as the ABI has it. Others are taken in order, with memory last.
static void number_inputs(const ListReader *reader) {
    uint64_t named = reader->registers <= 3 ? 3 : reader->registers;
    for (unsigned i = 0; i < reader->mask->count; i++) {
        int *input = &reader->mask->lane[i].input;
        if (*input >= FIRST_REGISTER)
            *input = count_bits(named & low_bits(*input - FIRST_REGISTER));
    }
}

// The last "=" that starts no constant lane, or NULL.
static const char *find_assignment(const char *text) {
    const char *found = NULL;
    for (const char *at = text; (at = strchr(at, '=')); at++) {
        const char *value = at + 1;
        bool starts_value =
            strspn(value, "0123456789+-.") || scan_word(&value, "inf") || scan_word(&value, "nan");
        if (!starts_value || (at > text && is_word_character(at[-1])))
            found = at;
    }
    return found;
}

// Passes over "shufps ... # xmm0 = ", whose register gives the width.
static bool skip_destination(ListReader *reader) {
    const char *equals = find_assignment(reader->at);
    if (!equals) {
        scan_text(&reader->at, "#");
        return true;
    }
    const char *start = equals;
    while (start > reader->at && start[-1] != '#')
        start--;
    scan_text(&start, "+}}"); // the rest of FileCheck's {{.*#+}}
    unsigned number = 0;
    if (scan_register(&start, &number, &reader->mask->register_bits) && scan_text(&start, "{"))
        return FAIL(reader->error, ERROR_INPUT,
                    "mask depends on a write mask's value; give the lanes that result");
    reader->at = equals + 1;
    return true;
}

static bool is_at_end(ListReader *reader) {
    return scan_end(&reader->at) || strchr(">]})\"'`#", *reader->at);
}

bool mask_read_list(const char *text, SpelledMask *mask, Error *error) {
    static const char openers[] = "<[{(\"'`";
    static const char closers[] = ">]})\"'`";
    ListReader reader = {.at = text, .mask = mask, .error = error};
    if (!skip_destination(&reader))
        return false;
    char awaited[4];
    size_t depth = 0;
    while (depth < sizeof awaited && !scan_end(&reader.at) && strchr(openers, *reader.at))
        awaited[depth++] = closers[strchr(openers, *reader.at++) - openers];
    while (!is_at_end(&reader)) {
        if (!read_item(&reader))
            return false;
        if (!scan_text(&reader.at, ","))
            scan_text(&reader.at, ";");
    }
    for (; depth > 0; depth--)
        if (!scan_text(&reader.at, (char[]){awaited[depth - 1], '\0'}))
            return unexpected(&reader);
    if (!scan_text(&reader.at, ";"))
        scan_text(&reader.at, ",");
    if (!scan_end(&reader.at) && *reader.at != '#')
        return FAIL(error, ERROR_INPUT, "mask is followed by '%.40s'; remove that", reader.at);
    number_inputs(&reader);
    return true;
}
