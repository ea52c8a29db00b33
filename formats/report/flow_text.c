// Prints where lanes come from, and the equivalent mask and shufflevector.
#include "formats/report/flow_text.h"

#include "formats/text/escape.h"
#include "formats/text/mask/mask_text.h"

#include <inttypes.h>
#include <string.h>

enum { SHUFFLE_TEXT_SIZE = 2 * (128 + 12 * MASK_MAX_LANES), WIDEST_ALIGNED_TEXT = 44 };

// "a", "b", and after "y", "aa". There is no input "u" or "z".
static void flow_input_letters(unsigned input, char letters[FLOW_LABEL_SIZE]) {
    static const char ALPHABET[] = "abcdefghijklmnopqrstvwxy";
    const unsigned count = sizeof ALPHABET - 1;
    letters[0] = '\0';
    if (input >= count)
        flow_input_letters(input / count - 1, letters);
    strncat(letters, &ALPHABET[input % count], 1);
}

void flow_label(Origin lane, char label[FLOW_LABEL_SIZE]) {
    if (lane.kind == ORIGIN_INPUT) {
        flow_input_letters(lane.input, label);
        size_t length = strlen(label);
        (void)snprintf(label + length, FLOW_LABEL_SIZE - length, "%" PRIu64, lane.value);
    } else if (lane.kind == ORIGIN_CONSTANT) {
        (void)snprintf(label, FLOW_LABEL_SIZE, lane.value ? "0x%" PRIx64 : "z", lane.value);
    } else {
        label[0] = (char)(lane.kind == ORIGIN_UNDEFINED ? 'u'
                          : lane.kind == ORIGIN_MIXED   ? '*'
                                                        : '?');
        label[1] = '\0';
    }
}

static const char *element_name(VectorType type) {
    static const char *const INTEGERS[] = {"i8", "i16", "i32", "i64"};
    static const char *const FLOATS[] = {"i8", "half", "float", "double"};
    unsigned index = (unsigned)__builtin_ctz(type.lane_bits / 8);
    return type.kind == ELEMENT_BFLOAT ? "bfloat"
                                       : (type.kind == ELEMENT_FLOAT ? FLOATS : INTEGERS)[index];
}

// A zero lane is taken from the second operand.
static void print_shuffle(FILE *out, const Mask *mask, const char *first, const char *second) {
    unsigned lanes = mask->type.lanes;
    const char *element = element_name(mask->type);
    (void)fprintf(out, "shufflevector <%u x %s> %s, <%u x %s> %s, <%u x i32> <", lanes, element,
                  first, lanes, element, second, lanes);
    for (unsigned i = 0; i < lanes; i++) {
        if (mask->lane[i] == MASK_ANY)
            (void)fputs("i32 poison", out);
        else
            (void)fprintf(out, "i32 %d", mask->lane[i] == MASK_ZERO ? (int)lanes : mask->lane[i]);
        (void)fputs(i + 1 < lanes ? ", " : ">", out);
    }
}

// Zeros are an operand, so with two inputs they take a second shuffle.
static void print_shuffles(FILE *out, const Mask *mask, unsigned input_count) {
    Mask gather = *mask, clear = *mask;
    bool has_zeros = false;
    for (unsigned i = 0; i < mask->type.lanes; i++) {
        has_zeros |= mask->lane[i] == MASK_ZERO;
        if (mask->lane[i] == MASK_ZERO)
            gather.lane[i] = MASK_ANY;
        else
            clear.lane[i] = (int16_t)i;
    }
    if (has_zeros && input_count == 2) {
        (void)fputs("%t = ", out);
        print_shuffle(out, &gather, "%a", "%b");
        (void)fputs("\n  ", out);
        print_shuffle(out, &clear, "%t", "zeroinitializer");
    } else {
        print_shuffle(out, mask, "%a",
                      has_zeros          ? "zeroinitializer"
                      : input_count == 2 ? "%b"
                                         : "poison");
    }
}

// Each text is empty where the result has no such form.
typedef struct {
    char type[TYPE_TEXT_SIZE], mask[MASK_TEXT_SIZE], shuffle[SHUFFLE_TEXT_SIZE];
    char rest[MASK_TEXT_SIZE]; // without a mask, that of the lanes that are copies
    unsigned input_count;
} Equivalent;

static Equivalent equivalent_of(const Flow *flow, const FlowValue *value) {
    Equivalent equivalent = {0};
    Mask mask;
    if (!flow_mask(flow, value, &mask, &equivalent.input_count)) {
        for (unsigned i = 0; i < mask.type.lanes && !*equivalent.rest; i++)
            if (mask.lane[i] >= 0)
                mask_text(&mask, equivalent.rest);
    } else {
        type_text(mask.type, equivalent.type);
        mask_text(&mask, equivalent.mask);
        FILE *out = equivalent.input_count <= 2
                        ? fmemopen(equivalent.shuffle, sizeof equivalent.shuffle, "w")
                        : NULL;
        if (out) {
            print_shuffles(out, &mask, equivalent.input_count);
            (void)fclose(out);
        }
    }
    return equivalent;
}

typedef struct {
    int text, name, label;
    unsigned kinds_seen; // a bit for each OriginKind
} Columns;

static void measure(Columns *columns, const Flow *flow, const FlowValue *value) {
    columns->name = MAXIMUM(columns->name, (int)strlen(value->name));
    for (unsigned i = 0; i < flow_lane_count(value, flow->lane_bits); i++) {
        Origin lane = flow_lane(value, flow->lane_bits, i);
        char label[FLOW_LABEL_SIZE];
        flow_label(lane, label);
        columns->kinds_seen |= 1U << lane.kind;
        if (lane.kind != ORIGIN_CONSTANT)
            columns->label = MAXIMUM(columns->label, (int)strlen(label));
    }
}

static void print_row(FILE *out, const Flow *flow, Columns columns, const char *text,
                      const FlowValue *value) {
    (void)fprintf(out, "%-*s", value->size ? columns.text : 0, text);
    if (value->size)
        (void)fprintf(out, "   %-*s =", columns.name, value->name);
    unsigned count = flow_lane_count(value, flow->lane_bits);
    for (unsigned i = 0; i < count; i++) {
        char label[FLOW_LABEL_SIZE];
        flow_label(flow_lane(value, flow->lane_bits, i), label);
        bool starts_block = i > 0 && i * flow->lane_bits % 128 == 0;
        (void)fprintf(out, "%s %-*s", starts_block ? " |" : "", i + 1 < count ? columns.label : 0,
                      label);
    }
    (void)fputc('\n', out);
}

static void print_equivalent(FILE *out, const Flow *flow, const FlowValue *value) {
    Equivalent equivalent = equivalent_of(flow, value);
    if (!*equivalent.mask) {
        (void)fprintf(out, "%s is no shuffle of %u-bit lanes\n", value->name, flow->lane_bits);
        if (*equivalent.rest)
            (void)fprintf(out, "  the lanes that are copies follow the mask %s\n", equivalent.rest);
        return;
    }
    (void)fprintf(out, "%s is the %s mask %s", value->name, equivalent.type, equivalent.mask);
    (void)fprintf(out, equivalent.input_count > 2 ? " over %u inputs\n" : "\n",
                  equivalent.input_count);
    if (*equivalent.shuffle)
        (void)fprintf(out, "  %s\n", equivalent.shuffle);
    if (equivalent.input_count <= 2)
        (void)fprintf(out, "  vshuf-synth %s --type %s\n", equivalent.mask, equivalent.type);
}

void flow_print(FILE *out, const Flow *flow) {
    Columns columns = {0};
    for (size_t i = 0; i < flow->steps.count; i++) {
        int length = (int)strlen(flow->steps.items[i].text);
        columns.text = MAXIMUM(columns.text, MINIMUM(length, WIDEST_ALIGNED_TEXT));
        measure(&columns, flow, &flow->steps.items[i].result);
    }
    for (size_t i = 0; i < flow->results.count; i++)
        measure(&columns, flow, &flow->results.items[i]);
    (void)fprintf(out, "%u-bit lanes, lowest first", flow->lane_bits);
    for (unsigned i = 0; i < flow->inputs.count; i++) {
        char letters[FLOW_LABEL_SIZE];
        flow_input_letters(i, letters);
        (void)fprintf(out, "%s %s = %s", i ? "," : ";", letters, flow->inputs.items[i].name);
    }
    (void)fputs("\n\n", out);
    for (size_t i = 0; i < flow->steps.count; i++)
        print_row(out, flow, columns, flow->steps.items[i].text, &flow->steps.items[i].result);
    (void)fputs(flow->steps.count ? "\n" : "", out);
    if (columns.kinds_seen & 1U << ORIGIN_COMPUTED)
        (void)fputs("? is computed, or chosen by a register; --set gives a register a value\n",
                    out);
    if (columns.kinds_seen & 1U << ORIGIN_MIXED)
        (void)fputs("* has bytes of several lanes; --type i8 shows them\n", out);
    for (size_t i = 0; i < flow->results.count; i++)
        print_equivalent(out, flow, &flow->results.items[i]);
}

static json_t *append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *lanes_json(const Flow *flow, const FlowValue *value) {
    json_t *lanes = json_array();
    for (unsigned i = 0; i < flow_lane_count(value, flow->lane_bits); i++) {
        char label[FLOW_LABEL_SIZE];
        flow_label(flow_lane(value, flow->lane_bits, i), label);
        lanes = append(lanes, json_string(label));
    }
    return lanes;
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

json_t *flow_json(const Flow *flow) {
    json_t *inputs = json_array(), *steps = json_array(), *results = json_array();
    for (unsigned i = 0; i < flow->inputs.count; i++) {
        char letters[FLOW_LABEL_SIZE];
        flow_input_letters(i, letters);
        inputs = append(inputs,
                        json_pack("{ss ss}", "name", letters, "place", flow->inputs.items[i].name));
    }
    for (size_t i = 0; i < flow->steps.count; i++) {
        const FlowStep *step = &flow->steps.items[i];
        steps = append(steps, json_pack("{so ss? so}", "instruction", escape_json(step->text),
                                        "place", unless_empty(step->result.name), "lanes",
                                        lanes_json(flow, &step->result)));
    }
    for (size_t i = 0; i < flow->results.count; i++) {
        const FlowValue *value = &flow->results.items[i];
        Equivalent equivalent = equivalent_of(flow, value);
        results = append(results,
                         json_pack("{ss so ss? ss? ss?}", "place", value->name, "lanes",
                                   lanes_json(flow, value), "type", unless_empty(equivalent.type),
                                   "mask", unless_empty(equivalent.mask), "shufflevector",
                                   unless_empty(equivalent.shuffle)));
    }
    return json_pack("{si so so so}", "lane_bits", flow->lane_bits, "inputs", inputs, "steps",
                     steps, "results", results);
}
