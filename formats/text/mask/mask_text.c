// Gives a spelled mask its type, checks it, and prints the canonical spelling.
#include "formats/text/mask/mask_text.h"

#include "formats/text/mask/mask_lanes.h"
#include "formats/text/scan.h"
#include "support/array.h"
#include "support/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// What the user says of the types, besides the mask. Those not given have no lanes.
typedef struct {
    VectorType operand, result;
    bool lanes_open; // as in "__m256i"
} StatedTypes;

bool shuffle_check_type(VectorType type, Error *error) {
    char name[TYPE_TEXT_SIZE];
    type_text(type, name);
    if (type.lanes == 0)
        return FAIL(error, ERROR_INPUT, "%s has no lanes", name);
    return (type.lanes <= SHUFFLE_MAX_LANES && type_bytes(type) <= SHUFFLE_MAX_BYTES) ||
           FAIL(error, ERROR_LIMIT, "%s is past a mask's limits of %d lanes and %d bits; split it",
                name, SHUFFLE_MAX_LANES, 8 * SHUFFLE_MAX_BYTES);
}

// A type, or the operands' and the result's with a colon between them.
static bool scan_types(const char **cursor, StatedTypes *types) {
    if (!scan_type(cursor, &types->operand, &types->lanes_open))
        return false;
    const char *after = *cursor + (**cursor == ':');
    bool result_open = false;
    if (after != *cursor && is_word_character(*after) &&
        scan_type(&after, &types->result, &result_open))
        *cursor = after;
    else
        types->result = types->operand;
    return true;
}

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

static bool guess_type(const SpelledMask *spelled, unsigned register_bytes, VectorType *type,
                       Error *error) {
    unsigned lanes = spelled->count;
    if (lanes < 2 || lanes > MASK_MAX_LANES || (lanes & (lanes - 1)) != 0)
        return FAIL(error, ERROR_INPUT,
                    "mask has %u lane%s, but a vector has 2, 4, 8, 16, 32 or 64; for any other, "
                    "give its type",
                    lanes, lanes == 1 ? "" : "s");
    *type = type_natural(lanes, 64);
    unsigned bits = spelled->register_bits / lanes;
    if (is_lane_width(bits))
        *type = (VectorType){bits >= 32 ? ELEMENT_FLOAT : ELEMENT_INTEGER, bits, lanes};
    if (register_bytes && type_bytes(*type) > register_bytes)
        *type = type_natural(lanes, register_bytes);
    return true;
}

static void fit_lanes(VectorType *type, unsigned lanes) {
    unsigned bits = 8 * type_bytes(*type);
    if (bits % lanes == 0 && is_lane_width(bits / lanes))
        *type = (VectorType){type->kind, bits / lanes, lanes};
}

static bool take_stated_types(const SpelledMask *spelled, StatedTypes types, Shuffle *shuffle,
                              Error *error) {
    bool states_result = memcmp(&types.operand, &types.result, sizeof types.result) != 0;
    if (types.lanes_open && !states_result) {
        fit_lanes(&types.operand, spelled->type.lanes ? spelled->type.lanes : spelled->count);
        types.result = types.operand;
    }
    if (spelled->type.lanes && !states_result)
        types.result.lanes = spelled->count;
    shuffle->operand = types.operand;
    shuffle->result = types.result;
    return shuffle_check_type(types.operand, error) &&
           ((types.operand.kind == types.result.kind &&
             types.operand.lane_bits == types.result.lane_bits) ||
            FAIL(error, ERROR_INPUT, "the operands and the result must have the same elements"));
}

static bool check_types(const SpelledMask *spelled, const Shuffle *shuffle, Error *error) {
    char name[TYPE_TEXT_SIZE];
    VectorType type = shuffle->operand;
    type_text(type, name);
    if (spelled->type.lanes &&
        (spelled->type.lanes != type.lanes || spelled->type.lane_bits != type.lane_bits)) {
        char stated[TYPE_TEXT_SIZE];
        type_text(spelled->type, stated);
        return FAIL(error, ERROR_INPUT, "the shufflevector is on %s, but the type given is %s",
                    stated, name);
    }
    unsigned roomy_bits = 8 * type_bytes(shuffle_roomy_type(shuffle));
    type_text(shuffle->result, name);
    if (spelled->count != shuffle->result.lanes)
        return FAIL(error, ERROR_INPUT, "mask has %u lane%s, but %s has %u", spelled->count,
                    spelled->count == 1 ? "" : "s", name, shuffle->result.lanes);
    if (spelled->register_bits > roomy_bits)
        return FAIL(error, ERROR_INPUT, "mask names %u-bit registers, but %s has %u bits",
                    spelled->register_bits, name, 8 * type_bytes(shuffle->result));
    return shuffle_check_type(shuffle->result, error);
}

static bool place_constant(const SpelledMask *spelled, unsigned position, Shuffle *shuffle,
                           Error *error) {
    const char *text = spelled->lane[position].constant;
    bool is_ir = spelled->type.lanes > 0;
    size_t size = shuffle->result.lane_bits / 8;
    uint64_t value;
    if (!mask_read_constant(text, is_ir ? spelled->type : shuffle->result, is_ir, &value)) {
        char name[TYPE_TEXT_SIZE];
        type_text(is_ir ? spelled->type : shuffle->result, name);
        return FAIL(error, ERROR_INPUT,
                    "mask lane %u is the constant '%s', which no lane of %s can hold", position,
                    text, name);
    }
    memcpy(shuffle->constant + position * size, &value, size);
    shuffle->lane[position] = memcmp(&value, &(uint64_t){0}, size) ? MASK_CONSTANT : MASK_ZERO;
    return true;
}

static bool place_lane(const SpelledLane *lane, unsigned position, unsigned input_count,
                       Shuffle *shuffle, Error *error) {
    int lanes = (int)shuffle->operand.lanes;
    int inputs = (int)input_count;
    char name[TYPE_TEXT_SIZE];
    if (lane->input >= inputs)
        return FAIL(error, ERROR_INPUT, "mask lane %u reads input %c, but the last input is %c",
                    position, 'a' + lane->input, 'a' + inputs - 1);
    if (lane->input == ALL_INPUTS && lane->index >= inputs * lanes) {
        type_text(shuffle->operand, name);
        return FAIL(error, ERROR_INPUT,
                    "mask lane %u is %d, but indices into %d %s input%s end at %d; z is zero",
                    position, lane->index, inputs, name, inputs == 1 ? "" : "s",
                    inputs * lanes - 1);
    }
    if (lane->input != ALL_INPUTS && lane->index >= lanes) {
        type_text(shuffle->operand, name);
        return FAIL(error, ERROR_INPUT, "mask lane %u is %c%d, but the lanes of %s end at %d",
                    position, 'a' + lane->input, lane->index, name, lanes - 1);
    }
    bool is_named = lane->input != ALL_INPUTS && lane->index >= 0;
    shuffle->lane[position] = (int16_t)(is_named ? lane->input * lanes + lane->index : lane->index);
    return true;
}

// `types` may be NULL.
static bool read_shuffle(const char *text, const StatedTypes *types, MaskReading *reading,
                         Shuffle *shuffle, Error *error) {
    SpelledMask spelled;
    if (!read_spelled(text, &spelled, error))
        return false;
    *shuffle = (Shuffle){0};
    StatedTypes own = {spelled.type, spelled.type, false};
    reading->type_guessed = !types && !spelled.type.lanes;
    if (reading->type_guessed &&
        !guess_type(&spelled, reading->register_bytes, &own.operand, error))
        return false;
    own.result = own.operand;
    bool ok = take_stated_types(&spelled, types ? *types : own, shuffle, error) &&
              check_types(&spelled, shuffle, error);
    unsigned inputs = reading->input_count ? reading->input_count : 2;
    for (unsigned i = 0; ok && i < spelled.count; i++)
        ok = spelled.lane[i].index == MASK_CONSTANT
                 ? place_constant(&spelled, i, shuffle, error)
                 : place_lane(&spelled.lane[i], i, inputs, shuffle, error);
    return ok;
}

bool shuffle_parse(const char *text, MaskReading *reading, Shuffle *shuffle, Error *error) {
    StatedTypes types = {0};
    const char *cursor = reading->type;
    if (cursor && (!scan_types(&cursor, &types) || !scan_end(&cursor)))
        return type_refuse(reading->type, error);
    return read_shuffle(text, cursor ? &types : NULL, reading, shuffle, error);
}

bool mask_parse(const char *text, MaskReading *reading, Mask *mask, Error *error) {
    Shuffle shuffle = {0};
    if (!shuffle_parse(text, reading, &shuffle, error) || !type_check(shuffle.operand, error))
        return false;
    if (!shuffle_is_plain(&shuffle))
        return FAIL(error, ERROR_INPUT, "mask has %u lanes, but its operands have %u",
                    shuffle.result.lanes, shuffle.operand.lanes);
    shuffle_as_mask(&shuffle, mask);
    return true;
}

bool shuffle_parse_typed(const char *line, Shuffle *shuffle, Error *error) {
    StatedTypes types;
    if (!scan_types(&line, &types)) {
        if (strcasestr(line, "shufflevector <"))
            return read_shuffle(line, NULL, &(MaskReading){0}, shuffle, error);
        scan_space(&line);
        return FAIL(error, ERROR_INPUT, "'%.*s' is not a type; write a line like v4f32 0,5,u,3",
                    (int)MINIMUM(strcspn(line, " \t\n"), 60), line);
    }
    if (!scan_text(&line, ",") && !scan_text(&line, ";"))
        scan_text(&line, ":");
    return read_shuffle(line, &types, &(MaskReading){0}, shuffle, error);
}

void shuffle_type_text(const Shuffle *shuffle, char text[SHUFFLE_TYPE_SIZE]) {
    type_text(shuffle->operand, text);
    if (shuffle->result.lanes == shuffle->operand.lanes)
        return;
    size_t length = strlen(text);
    text[length] = ':';
    type_text(shuffle->result, text + length + 1);
}

static void print_lanes(VectorType type, const int16_t *lanes, const uint8_t *constant, char *text,
                        size_t capacity) {
    size_t size = 0, lane_bytes = type.lane_bits / 8;
    text[0] = '\0';
    for (size_t i = 0; i < type.lanes && size < capacity; i++) {
        const char *comma = i > 0 ? "," : "";
        uint64_t value = 0;
        memcpy(&value, constant + i * lane_bytes, lane_bytes);
        int length = lanes[i] >= 0 ? snprintf(text + size, capacity - size, "%s%d", comma, lanes[i])
                     : lanes[i] == MASK_CONSTANT
                         ? snprintf(text + size, capacity - size, "%s=0x%" PRIx64, comma, value)
                         : snprintf(text + size, capacity - size, "%s%c", comma,
                                    lanes[i] == MASK_ZERO ? 'z' : 'u');
        size += (size_t)length;
    }
}

void shuffle_text(const Shuffle *shuffle, char text[SHUFFLE_LANES_SIZE]) {
    print_lanes(shuffle->result, shuffle->lane, shuffle->constant, text, SHUFFLE_LANES_SIZE);
}

void mask_text(const Mask *mask, char text[MASK_TEXT_SIZE]) {
    print_lanes(mask->type, mask->lane, mask->constant, text, MASK_TEXT_SIZE);
}
