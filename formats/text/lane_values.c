// Reads and prints the contents of a register as a list of numbers, lowest lane first.
#include "formats/text/lane_values.h"

#include "semantics/term/term.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SEPARATORS[] = ", \t\r\n";

static unsigned long read_count(const char **text) {
    if (!isdigit((unsigned char)**text))
        return 0;
    char *end;
    unsigned long count = strtoul(*text, &end, 10);
    *text = end;
    return count;
}

bool lane_format_parse(const char *text, LaneFormat *format, Error *error) {
    const char *next = text;
    unsigned long count = 0;
    bool counted = tolower((unsigned char)*next) == 'v';
    if (counted) {
        next++;
        count = read_count(&next);
    }
    int letter = *next ? tolower((unsigned char)*next++) : '?';
    unsigned long bits = read_count(&next);
    if (!counted && tolower((unsigned char)*next) == 'x') {
        counted = true;
        next++;
        count = read_count(&next);
    }
    bool known = bits == 32 || bits == 64 || (letter != LANES_FLOAT && (bits == 8 || bits == 16));
    if (*next || !known || !strchr("uixf", letter))
        return FAIL(error, ERROR_INPUT,
                    "'%s' is no lane type; use u8 to u64, i8 to i64, x8 to x64 (hex), f32 or f64",
                    text);
    if (counted && (count == 0 || count > LANE_MAX_COUNT))
        return FAIL(error, ERROR_INPUT, "'%s' must have from 1 to %d lanes", text, LANE_MAX_COUNT);
    *format = (LaneFormat){(LaneNotation)letter, (unsigned)bits, (unsigned)count};
    return true;
}

static bool parse_integer(const char *word, LaneFormat format, uint64_t *value) {
    bool negative = *word == '-';
    word += negative || *word == '+';
    int base = format.notation == LANES_HEX || starts_with_any_case(word, "0x") ? 16 : 10;
    if (base == 10 && starts_with_any_case(word, "0b")) {
        base = 2;
        word += 2;
    }
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(word, &end, base);
    *value = negative ? -magnitude : magnitude;
    return isxdigit((unsigned char)*word) && !*end && !errno &&
           magnitude <= (negative ? (uint64_t)1 << (format.bits - 1) : low_bits(format.bits));
}

static bool parse_lane(const char *word, LaneFormat format, uint64_t *value) {
    bool is_bit_pattern = starts_with_any_case(word, "0x") && !strpbrk(word, ".pP");
    if (format.notation != LANES_FLOAT || is_bit_pattern)
        return parse_integer(word, format, value);
    char *end;
    errno = 0;
    double wide = strtod(word, &end);
    float narrow = format.bits == 32 ? strtof(word, &end) : 0;
    memcpy(value, format.bits == 32 ? (void *)&narrow : &wide, format.bits / 8);
    return !*end && !(errno == ERANGE && (isinf(wide) || isinf(narrow)));
}

bool lanes_parse(const char *text, LaneFormat format, uint8_t *bytes, size_t capacity, size_t *size,
                 Error *error) {
    size_t lane_bytes = format.bits / 8;
    *size = 0;
    for (text += strspn(text, " \t"); *text; *size += lane_bytes) {
        char word[80];
        size_t length = strcspn(text, SEPARATORS);
        uint64_t value = 0;
        (void)snprintf(word, sizeof word, "%.*s", (int)length, text);
        if (length == 0 || length >= sizeof word || !parse_lane(word, format, &value))
            return FAIL(error, ERROR_INPUT, "lane %zu is '%s', which is no %c%u",
                        *size / lane_bytes, word, format.notation, format.bits);
        if (*size + lane_bytes > capacity)
            return FAIL(error, ERROR_INPUT, "there is room for only %zu lanes of %c%u",
                        capacity / lane_bytes, format.notation, format.bits);
        memcpy(bytes + *size, &value, lane_bytes);
        text += length + strspn(text + length, SEPARATORS + 1);
        text += *text == ',';
        text += strspn(text, SEPARATORS + 1);
    }
    return *size > 0 || FAIL(error, ERROR_INPUT, "no value is given");
}

// The shortest decimal that reads back, or else the bits, as for a NaN with a payload.
static void float_text(LaneFormat format, uint64_t value, char text[LANE_TEXT_SIZE]) {
    float narrow;
    double wide;
    memcpy(&narrow, &value, sizeof narrow);
    memcpy(&wide, &value, sizeof wide);
    double number = format.bits == 32 ? narrow : wide;
    // Fewer digits would turn 100 into 1e+02.
    for (int digits = isnormal(number) ? FLT_DIG : 1; digits <= DBL_DECIMAL_DIG; digits++) {
        uint64_t again = 0;
        (void)snprintf(text, LANE_TEXT_SIZE, "%.*g", digits, number);
        if (parse_lane(text, format, &again) && again == value)
            return;
    }
    (void)snprintf(text, LANE_TEXT_SIZE, "0x%" PRIx64, value);
}

void lane_text(LaneFormat format, const uint8_t *bytes, char text[LANE_TEXT_SIZE]) {
    uint64_t value = 0;
    memcpy(&value, bytes, format.bits / 8);
    if (format.notation == LANES_FLOAT)
        float_text(format, value, text);
    else if (format.notation == LANES_HEX)
        (void)snprintf(text, LANE_TEXT_SIZE, "%0*" PRIx64, (int)format.bits / 4, value);
    else if (format.notation == LANES_SIGNED && value >> (format.bits - 1))
        (void)snprintf(text, LANE_TEXT_SIZE, "-%" PRIu64, -value & low_bits(format.bits));
    else
        (void)snprintf(text, LANE_TEXT_SIZE, "%" PRIu64, value);
}
