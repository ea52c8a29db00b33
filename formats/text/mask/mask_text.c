// Gives a spelled mask its type, checks it, and prints the canonical spelling.
#include "formats/text/mask/mask_text.h"

#include "formats/text/mask/mask_lanes.h"
#include "formats/text/scan.h"
#include "support/array.h"
#include "support/file.h"

#include <stdio.h>
#include <string.h>

static bool read_plain(const char *text, SpelledMask *mask, Error *error) {
    for (const char *at = text; (at = strcasestr(at, "shufflevector"));) {
        at += strlen("shufflevector");
        if (scan_text(&(const char *){at}, "<"))
            return mask_read_shufflevector(at, mask, error);
    }
    // In "<4 x i32> <i32 0, ...>" the type is that of the indices, and says nothing of the data.
    VectorType indices;
    bool lanes_open = false;
    const char *after = text;
    if (scan_type(&after, &indices, &lanes_open) && indices.kind == ELEMENT_INTEGER &&
        indices.lane_bits == 32 && scan_text(&(const char *){after}, "<"))
        text = after;
    return mask_read_list(text, mask, error);
}

static bool read_spelled(const char *text, SpelledMask *mask, Error *error) {
    *mask = (SpelledMask){0};
    Buffer plain = {0};
    bool done = (buffer_append(&plain, text, strlen(text)) || FAIL_OUT_OF_MEMORY(error)) &&
                text_normalize(&plain, "mask", error) && read_plain(plain.data, mask, error);
    buffer_free(&plain);
    return done &&
           (mask->count > 0 || FAIL(error, ERROR_INPUT, "mask is empty; write it like 0,5,u,3"));
}

static bool is_lane_width(unsigned bits) {
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static bool guess_type(const SpelledMask *spelled, VectorType *type, Error *error) {
    unsigned lanes = spelled->count;
    if (lanes < 2 || (lanes & (lanes - 1)) != 0)
        return FAIL(error, ERROR_INPUT,
                    "mask has %u lane%s, but a vector has 2, 4, 8, 16, 32 or 64", lanes,
                    lanes == 1 ? "" : "s");
    *type = type_natural(lanes, 64);
    unsigned bits = spelled->register_bits / lanes;
    if (is_lane_width(bits))
        *type = (VectorType){bits >= 32 ? ELEMENT_FLOAT : ELEMENT_INTEGER, bits, lanes};
    return true;
}

static bool check_type(const SpelledMask *spelled, VectorType type, Error *error) {
    char name[TYPE_TEXT_SIZE];
    type_text(type, name);
    if (spelled->type.lanes &&
        (spelled->type.lanes != type.lanes || spelled->type.lane_bits != type.lane_bits)) {
        char stated[TYPE_TEXT_SIZE];
        type_text(spelled->type, stated);
        return FAIL(error, ERROR_INPUT, "the shufflevector is on %s, but the type given is %s",
                    stated, name);
    }
    if (spelled->count != type.lanes)
        return FAIL(error, ERROR_INPUT, "mask has %u lane%s, but %s has %u", spelled->count,
                    spelled->count == 1 ? "" : "s", name, type.lanes);
    if (spelled->register_bits > 8 * type_bytes(type))
        return FAIL(error, ERROR_INPUT, "mask names %u-bit registers, but %s has %u bits",
                    spelled->register_bits, name, 8 * type_bytes(type));
    return true;
}

static bool place_lane(SpelledLane lane, unsigned position, unsigned input_count, Mask *mask,
                       Error *error) {
    int lanes = (int)mask->type.lanes;
    int inputs = (int)input_count;
    char name[TYPE_TEXT_SIZE];
    if (lane.input >= inputs)
        return FAIL(error, ERROR_INPUT, "mask lane %u reads input %c, but the last input is %c",
                    position, 'a' + lane.input, 'a' + inputs - 1);
    if (lane.input == ALL_INPUTS && lane.index >= inputs * lanes) {
        type_text(mask->type, name);
        return FAIL(error, ERROR_INPUT,
                    "mask lane %u is %d, but indices into %d %s input%s end at %d; z is zero",
                    position, lane.index, inputs, name, inputs == 1 ? "" : "s", inputs * lanes - 1);
    }
    if (lane.input != ALL_INPUTS && lane.index >= lanes) {
        type_text(mask->type, name);
        return FAIL(error, ERROR_INPUT, "mask lane %u is %c%d, but the lanes of %s end at %d",
                    position, 'a' + lane.input, lane.index, name, lanes - 1);
    }
    bool is_named = lane.input != ALL_INPUTS && lane.index >= 0;
    mask->lane[position] = (int16_t)(is_named ? lane.input * lanes + lane.index : lane.index);
    return true;
}

bool mask_parse_inputs(const char *text, const VectorType *type, unsigned input_count, Mask *mask,
                       bool *type_guessed, Error *error) {
    SpelledMask spelled;
    if (!read_spelled(text, &spelled, error))
        return false;
    Mask parsed = {.type = type ? *type : spelled.type};
    bool guessed = parsed.type.lanes == 0;
    if ((guessed && !guess_type(&spelled, &parsed.type, error)) ||
        !check_type(&spelled, parsed.type, error))
        return false;
    for (unsigned i = 0; i < spelled.count; i++)
        if (!place_lane(spelled.lane[i], i, input_count, &parsed, error))
            return false;
    *mask = parsed;
    if (type_guessed)
        *type_guessed = guessed;
    return true;
}

bool mask_parse(const char *text, const VectorType *type, Mask *mask, bool *type_guessed,
                Error *error) {
    return mask_parse_inputs(text, type, 2, mask, type_guessed, error);
}

// A bad mask leaves the type alone, and is reported when it is parsed.
static void fit_lanes(VectorType *type, const char *mask) {
    SpelledMask spelled;
    Error ignored;
    unsigned bits = 8 * type_bytes(*type);
    if (read_spelled(mask, &spelled, &ignored) && bits % spelled.count == 0 &&
        is_lane_width(bits / spelled.count))
        *type = (VectorType){type->kind, bits / spelled.count, spelled.count};
}

bool type_parse_for_mask(const char *text, const char *mask, VectorType *type, Error *error) {
    if (!type_parse(text, type, error))
        return false;
    bool lanes_open = false;
    if (mask && scan_type(&text, type, &lanes_open) && lanes_open)
        fit_lanes(type, mask);
    return true;
}

bool mask_parse_typed(const char *line, Mask *mask, Error *error) {
    VectorType type;
    bool lanes_open = false;
    if (!scan_type(&line, &type, &lanes_open)) {
        if (strcasestr(line, "shufflevector <"))
            return mask_parse(line, NULL, mask, NULL, error);
        scan_space(&line);
        return FAIL(error, ERROR_INPUT, "'%.*s' is not a type; write a line like v4f32 0,5,u,3",
                    (int)MINIMUM(strcspn(line, " \t\n"), 60), line);
    }
    if (!type_check(type, error))
        return false;
    if (!scan_text(&line, ",") && !scan_text(&line, ";"))
        scan_text(&line, ":");
    if (lanes_open)
        fit_lanes(&type, line);
    return mask_parse(line, &type, mask, NULL, error);
}

void mask_text(const Mask *mask, char text[MASK_TEXT_SIZE]) {
    size_t size = 0;
    text[0] = '\0';
    for (unsigned i = 0; i < mask->type.lanes && size < MASK_TEXT_SIZE; i++) {
        const char *comma = i > 0 ? "," : "";
        int lane = mask->lane[i];
        size +=
            (size_t)(lane < 0 ? snprintf(text + size, MASK_TEXT_SIZE - size, "%s%c", comma,
                                         lane == MASK_ZERO ? 'z' : 'u')
                              : snprintf(text + size, MASK_TEXT_SIZE - size, "%s%d", comma, lane));
    }
}
