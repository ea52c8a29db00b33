// Reads and prints vector types.
#include "formats/text/type_text.h"

#include "formats/text/scan.h"
#include "support/array.h"

#include <stdio.h>

bool scan_element(const char **cursor, VectorType *type) {
    static const struct {
        const char *names[6];
        ElementKind kind;
        unsigned bits;
    } elements[] = {
        {{"f16", "half", "_Float16"}, ELEMENT_FLOAT, 16},
        {{"f32", "float"}, ELEMENT_FLOAT, 32},
        {{"f64", "double"}, ELEMENT_FLOAT, 64},
        {{"bf16", "bfloat"}, ELEMENT_BFLOAT, 16},
        {{"i8", "u8", "int8_t", "uint8_t"}, ELEMENT_INTEGER, 8},
        {{"i16", "u16", "int16_t", "uint16_t"}, ELEMENT_INTEGER, 16},
        {{"i32", "u32", "int32_t", "uint32_t"}, ELEMENT_INTEGER, 32},
        {{"i64", "u64", "int64_t", "uint64_t", "ptr"}, ELEMENT_INTEGER, 64},
    };
    for (size_t i = 0; i < LENGTH(elements); i++) {
        for (const char *const *name = elements[i].names; *name; name++) {
            if (scan_text(cursor, *name)) {
                type->kind = elements[i].kind;
                type->lane_bits = elements[i].bits;
                return true;
            }
        }
    }
    return false;
}

static bool scan_lanes(const char **cursor, VectorType *type) {
    uint64_t lanes = 0;
    scan_space(cursor);
    if (!scan_digits(cursor, 10, &lanes) || lanes > UINT16_MAX)
        return false;
    type->lanes = (unsigned)lanes;
    return true;
}

// What follows "__m".
static bool scan_intrinsic_type(const char **cursor, VectorType *type, bool *lanes_open) {
    static const struct {
        const char *suffix;
        ElementKind kind;
        unsigned bits;
    } suffixes[] = {{"d", ELEMENT_FLOAT, 64},
                    {"i", ELEMENT_INTEGER, 64},
                    {"h", ELEMENT_FLOAT, 16},
                    {"bh", ELEMENT_BFLOAT, 16},
                    {"", ELEMENT_FLOAT, 32}};
    if (!scan_lanes(cursor, type) || type->lanes % 64 != 0)
        return false;
    size_t i = is_word_character(**cursor) ? 0 : LENGTH(suffixes) - 1;
    while (i + 1 < LENGTH(suffixes) && !scan_text(cursor, suffixes[i].suffix))
        i++;
    *type = (VectorType){suffixes[i].kind, suffixes[i].bits, type->lanes / suffixes[i].bits};
    *lanes_open = type->kind == ELEMENT_INTEGER;
    return true;
}

bool scan_type(const char **cursor, VectorType *type, bool *lanes_open) {
    const char *at = *cursor;
    bool bracketed = scan_text(&at, "<");
    bool found = false;
    *lanes_open = false;
    if (scan_lanes(&at, type))
        found = scan_text(&at, "x") && scan_element(&at, type);
    else if (scan_text(&at, "__m"))
        found = scan_intrinsic_type(&at, type, lanes_open);
    else if (scan_text(&at, "v"))
        found = scan_lanes(&at, type) && scan_element(&at, type);
    else
        found = scan_element(&at, type) && scan_text(&at, "x") && scan_lanes(&at, type);
    if (!found || is_word_character(*at) || (bracketed && !scan_text(&at, ">")))
        return false;
    *cursor = at;
    return true;
}

bool type_check(VectorType type, Error *error) {
    unsigned bits = type.lanes * type.lane_bits;
    if (bits == 128 || bits == 256 || bits == 512)
        return true;
    char name[TYPE_TEXT_SIZE];
    type_text(type, name);
    return FAIL(error, bits > 512 ? ERROR_LIMIT : ERROR_INPUT,
                "%s has %u bits, but a vector has 128, 256 or 512; %s", name, bits,
                bits > 512 ? "split it into registers" : "widen it, with u for the added lanes");
}

bool type_refuse(const char *text, Error *error) {
    return FAIL(error, ERROR_INPUT,
                "unknown type '%.60s'; write it like v8f32, <8 x float>, f32x8 or __m256", text);
}

bool type_parse(const char *text, VectorType *type, Error *error) {
    const char *cursor = text;
    bool lanes_open = false;
    if (!scan_type(&cursor, type, &lanes_open) || !scan_end(&cursor))
        return type_refuse(text, error);
    return type_check(*type, error);
}

bool element_parse(const char *text, VectorType *type, Error *error) {
    const char *cursor = text;
    type->lanes = 1;
    if (scan_element(&cursor, type) && scan_end(&cursor))
        return true;
    return FAIL(error, ERROR_INPUT,
                "unknown element type '%.60s'; use i8, i16, i32, i64, f16, bf16, f32 or f64", text);
}

VectorType type_natural(unsigned lanes, unsigned register_bytes) {
    unsigned bits = lanes == 2 ? 64 : lanes <= 8 ? 32 : 8;
    if (lanes == 8 && register_bytes < 32)
        bits = 16;
    return (VectorType){bits >= 32 ? ELEMENT_FLOAT : ELEMENT_INTEGER, bits, lanes};
}

void type_text(VectorType type, char text[TYPE_TEXT_SIZE]) {
    static const char *const prefixes[] = {
        [ELEMENT_INTEGER] = "i", [ELEMENT_FLOAT] = "f", [ELEMENT_BFLOAT] = "bf"};
    snprintf(text, TYPE_TEXT_SIZE, "v%u%s%u", type.lanes, prefixes[type.kind], type.lane_bits);
}
