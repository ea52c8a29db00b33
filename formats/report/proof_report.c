// Writes a proof's verdict for a person, for an editor, and as a JSON record.
#include "formats/report/proof_report.h"

#include "formats/text/escape.h"
#include "semantics/term/interval.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_COLUMNS = 88, NUMBER_SIZE = 24 };

static const struct {
    Assumption assumption;
    const char *text;
} assumptions[] = {
    {ASSUMED_DISJOINT, "noalias: the buffers are disjoint"},
    {ASSUMED_STRICT_ALIASING, "strict aliasing: accesses of different types do not overlap"},
    {ASSUMED_PLACES_APART, "the memory behind each register of --place overlaps no other"},
    {ASSUMED_NO_ABORT, "the input is none on which the source aborts or is undefined"},
    {ASSUMED_CONSTANT_DATA, "the listing's data is aligned and read-only"},
    {ASSUMED_NO_INTERPOSING, "no other module interposes the symbols that the code uses"},
    {ASSUMED_EQUAL_COPIES, "all copies of an inline function or constant are alike"},
    {ASSUMED_LINKED_DUMP, "the dump is of linked code, so its zeros await no relocation"},
    {ASSUMED_KEPT_DENORMALS, "no denormal is flushed"},
    {ASSUMED_STEADY_VOLATILE, "volatile memory changes only when the function stores to it"},
    {ASSUMED_NO_ALIGNMENT, "the source's alignments, which no input meets, are not meant"},
    {ASSUMED_ANY_NAN, "the sign and payload of a computed NaN do not matter"},
    {ASSUMED_IDLE_REFERENCE,
     "the signature is right, though by it the reference never writes a result"},
    {ASSUMED_NO_WRAP, "addresses near a buffer do not wrap around"},
};

enum { PLACEMENT_TEXT_SIZE = OVERRIDE_TEXT_SIZE + 64 };

// The i-th thing that the proof assumed of the placement: the places, the scratch registers and
// the convention. False if that one does not apply.
static bool placement_text(const Proof *proof, size_t i, char text[PLACEMENT_TEXT_SIZE]) {
    const Overrides *overrides = &proof->overrides;
    if (i > overrides->places.count) {
        snprintf(text, PLACEMENT_TEXT_SIZE, "convention %s", call_kind_name(overrides->call));
        return overrides->call;
    }
    if (i == overrides->places.count) {
        snprintf(text, PLACEMENT_TEXT_SIZE, "scratch %s", overrides->scratch_text);
        return *overrides->scratch_text;
    }
    snprintf(text, PLACEMENT_TEXT_SIZE, "place %s", overrides->places.items[i].text);
    return proof->places_used >> i & 1;
}

static bool has_picture(const Proof *proof) {
    return proof->counterexample && proof->counterexample->lanes > 0;
}

void proof_reason(const Proof *proof, const Image *image, char reason[PROOF_REASON_SIZE]) {
    char place[IMAGE_PLACE_SIZE] = "";
    if (proof->address && !has_picture(proof))
        image_place(image, proof->address, place);
    snprintf(reason, PROOF_REASON_SIZE, "%s%s%s", place, *place ? ": " : "", proof->reason);
}

static const char *number_text(char text[NUMBER_SIZE], uint64_t value, unsigned bits) {
    snprintf(text, NUMBER_SIZE, "0x%0*" PRIx64, (int)MINIMUM((bits + 3) / 4, 16), value);
    return text;
}

static json_t *inputs_json(const Counterexample *counterexample) {
    json_t *inputs = json_object();
    for (size_t i = 0; i < counterexample->inputs.count; i++) {
        const ShownInput *input = &counterexample->inputs.items[i];
        json_t *lanes = json_array(), *name = escape_json(input->name);
        char number[NUMBER_SIZE];
        for (unsigned lane = 0; lane < input->lanes; lane++)
            json_array_append_new(
                lanes, json_string(number_text(number, input->lane[lane], input->lane_bits)));
        json_object_set_new(inputs, json_string_value(name), lanes);
        json_decref(name);
    }
    return inputs;
}

// NULL if there are none.
static json_t *grids_json(const Counterexample *counterexample) {
    json_t *grids = counterexample->grids.count ? json_array() : NULL;
    for (size_t i = 0; i < counterexample->grids.count; i++) {
        const ShownGrid *grid = &counterexample->grids.items[i];
        json_array_append_new(grids, json_pack("{so so}", "buffer", escape_json(grid->name),
                                               "pitch", escape_json(grid->pitch)));
    }
    return grids;
}

static json_t *counterexample_json(const Counterexample *counterexample) {
    json_t *left_out = counterexample->bytes_left_out
                           ? json_integer((json_int_t)counterexample->bytes_left_out)
                           : NULL;
    if (counterexample->lanes == 0)
        return json_pack("{so so*}", "inputs", inputs_json(counterexample), "bytes_left_out",
                         left_out);
    json_t *source = json_array(), *code = json_array(), *expected = json_array();
    json_t *actual = json_array(), *wrong = json_array();
    for (unsigned i = 0; i < counterexample->lanes; i++) {
        const ShownLane *lane = &counterexample->lane[i];
        char number[NUMBER_SIZE];
        json_array_append_new(source, escape_json(lane->source));
        json_array_append_new(code, escape_json(lane->code));
        number_text(number, lane->wanted, counterexample->lane_bits);
        json_array_append_new(expected, lane->is_free ? json_null() : json_string(number));
        json_array_append_new(
            actual, json_string(number_text(number, lane->actual, counterexample->lane_bits)));
        if (lane->differs)
            json_array_append_new(wrong, json_integer(counterexample->first_lane + i));
    }
    return json_pack("{so so sI so so so so so so* so*}", "inputs", inputs_json(counterexample),
                     "output", escape_json(counterexample->output), "first_lane",
                     (json_int_t)counterexample->first_lane, "wrong_lanes", wrong, "source", source,
                     "code", code, "expected", expected, "actual", actual, "rows",
                     grids_json(counterexample), "bytes_left_out", left_out);
}

json_t *proof_json(const char *function, const Proof *proof, const Image *image) {
    char reason[PROOF_REASON_SIZE], place[IMAGE_PLACE_SIZE];
    proof_reason(proof, image, reason);
    const SourceLine *line = proof->address ? image_line_at(image, proof->address) : NULL;
    if (proof->address)
        image_place(image, proof->address, place);
    json_t *assumed = proof->assumptions || proof->facts_used || proof->places_used ||
                              *proof->overrides.scratch_text || proof->overrides.call
                          ? json_array()
                          : NULL;
    char placed[PLACEMENT_TEXT_SIZE];
    for (size_t i = 0; i < proof->overrides.places.count + 2; i++)
        if (placement_text(proof, i, placed))
            json_array_append_new(assumed, escape_json(placed));
    FOR_EACH_BIT(fact, proof->facts_used) {
        json_array_append_new(assumed, escape_json(proof->facts[fact].text));
    }
    for (size_t i = 0; i < LENGTH(assumptions); i++)
        if (proof->assumptions & assumptions[i].assumption)
            json_array_append_new(assumed, json_string(assumptions[i].text));
    return json_pack("{so ss so* so* so* so* so*}", "function", escape_json(function), "verdict",
                     verdict_name(proof->verdict), "reason", *reason ? escape_json(reason) : NULL,
                     "place", proof->address ? escape_json(place) : NULL, "instruction",
                     line ? escape_json(line->text) : NULL, "counterexample",
                     proof->counterexample ? counterexample_json(proof->counterexample) : NULL,
                     "assumptions", assumed);
}

json_t *native_json(const NativeCheck *check) {
    if (check->outcome == NATIVE_NOT_ASKED)
        return NULL;
    return json_pack("{ss so}", "outcome", native_outcome_name(check->outcome), "detail",
                     escape_json(check->detail));
}

static void print_instruction(FILE *out, const char *text) {
    char spaced[256];
    snprintf(spaced, sizeof spaced, "%s", text);
    for (char *tab = spaced; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    escape_controls(out, spaced);
}

static void print_writer(FILE *out, const Proof *proof, const Image *image) {
    if (!proof->address) {
        fputs("      never written", out);
        return;
    }
    char place[IMAGE_PLACE_SIZE];
    image_place(image, proof->address, place);
    fputs("      last written at ", out);
    escape_controls(out, place);
    const SourceLine *line = image_line_at(image, proof->address);
    if (line) {
        fputs(": ", out);
        print_instruction(out, line->text);
    }
}

typedef enum { ROW_SOURCE, ROW_CODE, ROW_MARKS } LaneRow;

static void print_row(FILE *out, const ShownLane *lanes, unsigned count, size_t width,
                      LaneRow row) {
    static const char *const heading[] = {"source", "code", ""};
    while (row == ROW_MARKS && !lanes[count - 1].differs)
        count--;
    fprintf(out, "  %-8s", heading[row]);
    for (unsigned i = 0; i < count; i++) {
        const char *text = row == ROW_SOURCE ? lanes[i].source
                           : row == ROW_CODE ? lanes[i].code
                                             : "";
        fputc(' ', out);
        escape_controls(out, text);
        for (size_t used = strlen(text); used < width && (i + 1 < count || row == ROW_MARKS);
             used++)
            fputc(row == ROW_MARKS && lanes[i].differs ? '^' : ' ', out);
    }
}

// A long vector is cut into rows, and only those with a wrong lane are shown.
static void print_picture(FILE *out, const Proof *proof, const Image *image) {
    const Counterexample *picture = proof->counterexample;
    size_t width = 1;
    for (unsigned i = 0; i < picture->lanes; i++)
        width =
            MAXIMUM(width, MAXIMUM(strlen(picture->lane[i].source), strlen(picture->lane[i].code)));
    unsigned step = SHOWN_MAX_LANES;
    while (step > 1 && step * (width + 1) > LINE_COLUMNS)
        step /= 2;
    bool blamed = false;
    for (unsigned first = 0; first < picture->lanes; first += step) {
        const ShownLane *lanes = &picture->lane[first];
        unsigned count = MINIMUM(step, picture->lanes - first), wrong = 0;
        for (unsigned i = 0; i < count; i++)
            wrong += lanes[i].differs;
        if (wrong == 0)
            continue;
        if (count < picture->lanes || picture->first_lane ||
            strcmp(picture->output, "result") != 0) {
            fputs("  ", out);
            escape_controls(out, picture->output);
            fprintf(out, "[%" PRId64 "..%" PRId64 "]\n", picture->first_lane + first,
                    picture->first_lane + first + count - 1);
        }
        for (LaneRow row = ROW_SOURCE; row <= ROW_MARKS; row++) {
            print_row(out, lanes, count, width, row);
            if (row == ROW_CODE && !blamed)
                print_writer(out, proof, image);
            fputc('\n', out);
        }
        blamed = true;
    }
}

static void print_inputs(FILE *out, const Counterexample *counterexample) {
    for (size_t i = 0; i < counterexample->inputs.count; i++) {
        const ShownInput *input = &counterexample->inputs.items[i];
        int digits = (int)(input->lane_bits + 3) / 4;
        unsigned step = LINE_COLUMNS / (digits + 1U) / 4 * 4;
        step = step >= 16 ? 16 : step >= 8 ? 8 : step;
        fprintf(out, "  %-8s ", i == 0 ? "inputs" : "");
        escape_controls(out, input->name);
        fputs(" =", out);
        if (input->is_size)
            fprintf(out, " %" PRId64, signed_bits(input->lane[0], input->lane_bits));
        for (unsigned lane = 0; lane < input->lanes && !input->is_size; lane++) {
            if (lane > 0 && lane % step == 0)
                fprintf(out, "\n%*s", (int)strlen(input->name) + 13, "");
            fprintf(out, " %0*" PRIx64, digits, input->lane[lane]);
        }
        fputc('\n', out);
    }
    if (counterexample->bytes_left_out)
        fprintf(out, "  %-8s and %" PRIu64 " more bytes\n", "", counterexample->bytes_left_out);
}

static void print_grids(FILE *out, const Counterexample *counterexample) {
    for (size_t i = 0; i < counterexample->grids.count; i++) {
        const ShownGrid *grid = &counterexample->grids.items[i];
        char text[4 * LABEL_SIZE];
        snprintf(text, sizeof text, "%s[r][c] is lane c at %s + r*%s", grid->name, grid->name,
                 grid->pitch);
        fprintf(out, "  %-8s ", i == 0 ? "rows" : "");
        escape_controls(out, text);
        fputc('\n', out);
    }
}

static void print_assumption(FILE *out, const char *text) {
    fputs("  assumes  ", out);
    escape_controls(out, text);
    fputc('\n', out);
}

void proof_print(FILE *out, const char *function, const Proof *proof, const Image *image,
                 const char *colour, const char *plain) {
    char reason[PROOF_REASON_SIZE];
    proof_reason(proof, image, reason);
    escape_controls(out, function);
    fprintf(out, ": %s%s%s%s", colour,
            proof->verdict == VERDICT_REFUTED ? "REFUTED" : verdict_name(proof->verdict), plain,
            *reason ? "   " : "");
    escape_controls(out, reason);
    fputc('\n', out);
    if (has_picture(proof))
        print_picture(out, proof, image);
    if (proof->counterexample) {
        print_grids(out, proof->counterexample);
        print_inputs(out, proof->counterexample);
    }
    for (size_t i = 0; i < LENGTH(assumptions); i++)
        if (proof->assumptions & assumptions[i].assumption)
            print_assumption(out, assumptions[i].text);
    char placed[PLACEMENT_TEXT_SIZE];
    for (size_t i = 0; i < proof->overrides.places.count + 2; i++)
        if (placement_text(proof, i, placed))
            print_assumption(out, placed);
    FOR_EACH_BIT(fact, proof->facts_used) {
        print_assumption(out, proof->facts[fact].text);
    }
}
