// Says what each step of a Routine holds, by running its instructions on labelled bytes.
#include "formats/routine_parts.h"

#include "semantics/program_run.h"
#include "semantics/step.h"
#include "support/buffer.h"

#include <inttypes.h>
#include <string.h>

// Beyond this many lanes, runs are shortened to "a0..a7".
enum { SPELLED_LANES = 16, LANE_TEXT_SIZE = 48, FORMULA_DEPTH = 5, FORMULA_LENGTH = 72 };

// Byte i of the inputs laid end to end is variable i.
typedef struct {
    const Program *program;
    const char *const *inputs;
    Terms *terms;
    Vector *values; // of each step
} Tracer;

static void trace(Tracer *tracer) {
    const Program *program = tracer->program;
    for (unsigned i = 0; i < program->steps.count; i++)
        tracer->values[i] =
            i < program->input_count
                ? vector_variables(tracer->terms,
                                   program_buffer_offset(program, i, program->input_count),
                                   type_bytes(program->type))
                : step_run(tracer->terms, &program->steps.items[i], tracer->values);
}

// The input byte that a term is, or -1.
static int input_byte(const Tracer *tracer, Term term) {
    TermNode node = term_node(tracer->terms, term);
    return node.kind == TERM_VARIABLE && node.value < TERM_FRESH_NAMES ? (int)node.value : -1;
}

// The input lane that a lane of the value is, or -1.
static int input_lane(const Tracer *tracer, const Vector *value, unsigned lane) {
    int size = (int)tracer->program->type.lane_bits / 8;
    const Term *bytes = &value->byte[(size_t)lane * size];
    int first = input_byte(tracer, bytes[0]);
    for (int i = 0; i < size; i++)
        if (first < 0 || first % size || input_byte(tracer, bytes[i]) != first + i)
            return -1;
    return first / size;
}

static void name_lane(const Tracer *tracer, unsigned index, char text[LANE_TEXT_SIZE]) {
    unsigned input = index / tracer->program->type.lanes,
             lane = index % tracer->program->type.lanes;
    if (tracer->program->input_count > 'z' - 'a')
        snprintf(text, LANE_TEXT_SIZE, "%u:%u", input, lane);
    else
        snprintf(text, LANE_TEXT_SIZE, "%c%u", 'a' + input, lane);
}

// Describes lanes from `lane` on, and returns how many.
static unsigned describe_run(const Tracer *tracer, const Vector *value, unsigned lane,
                             unsigned lanes, char text[2 * LANE_TEXT_SIZE + 2]) {
    VectorType type = tracer->program->type;
    int first = input_lane(tracer, value, lane);
    uint64_t number;
    if (first < 0) {
        if (!term_value(tracer->terms, vector_lane(tracer->terms, value, type.lane_bits, lane),
                        &number))
            snprintf(text, LANE_TEXT_SIZE, "?");
        else
            snprintf(text, LANE_TEXT_SIZE, number ? "0x%" PRIx64 : "z", number);
        return 1;
    }
    unsigned run = 1;
    while (lanes > SPELLED_LANES && lane + run < lanes && (first + run) % type.lanes &&
           input_lane(tracer, value, lane + run) == first + (int)run)
        run++;
    name_lane(tracer, (unsigned)first, text);
    if (run < 3)
        return 1;
    name_lane(tracer, first + run - 1, stpcpy(text + strlen(text), ".."));
    return run;
}

static bool describe_lanes(const Tracer *tracer, const Vector *value, Buffer *text) {
    VectorType type = tracer->program->type;
    unsigned lanes = 8 * value->size / type.lane_bits;
    // A wider register than the type often has nothing of interest above.
    while (lanes > type.lanes && input_lane(tracer, value, lanes - 1) < 0)
        lanes--;
    bool ok = true;
    for (unsigned lane = 0; ok && lane < lanes;) {
        char run[2 * LANE_TEXT_SIZE + 2];
        const char *space = lane ? " " : "";
        lane += describe_run(tracer, value, lane, lanes, run);
        ok = buffer_print(text, "%s%s", space, run);
    }
    return ok;
}

// For bitwise programs, from a value's lowest byte. False if that is no short formula.
static bool describe_formula(const Tracer *tracer, Term term, unsigned depth, Buffer *text) {
    TermNode node = term_node(tracer->terms, term);
    int byte = input_byte(tracer, term), width = (int)type_bytes(tracer->program->type);
    if (byte >= 0)
        return byte % width == 0 && buffer_print(text, "%s", tracer->inputs[byte / width]);
    if (node.kind == TERM_NOT)
        return buffer_print(text, "~") &&
               describe_formula(tracer, node.argument[0], depth + 1, text);
    const char *sign = node.kind == TERM_AND ? "&" : node.kind == TERM_OR ? "|" : "^";
    return node.kind >= TERM_AND && node.kind <= TERM_XOR && depth < FORMULA_DEPTH &&
           buffer_print(text, "%s", depth ? "(" : "") &&
           describe_formula(tracer, node.argument[0], depth + 1, text) &&
           buffer_print(text, " %s ", sign) &&
           describe_formula(tracer, node.argument[1], depth + 1, text) &&
           buffer_print(text, "%s", depth ? ")" : "") && text->size <= FORMULA_LENGTH;
}

static bool has_constant(const Program *program) {
    for (size_t i = 0; i < program->steps.count; i++)
        if (program->steps.items[i].kind == STEP_CONSTANT)
            return true;
    return false;
}

static bool describe(const Tracer *tracer, size_t index, Buffer *text) {
    const Step *step = &tracer->program->steps.items[index];
    const Vector *value = &tracer->values[index];
    if (step->kind == STEP_WRITE_MASK) {
        bool ok = buffer_print(text, "0b");
        for (int bit = step->value ? 63 - __builtin_clzll(step->value) : 0; ok && bit >= 0; bit--)
            ok = buffer_print(text, step->value >> bit & 1 ? "1" : "0");
        return ok;
    }
    if (step->kind == STEP_ZERO || step->kind == STEP_ONES)
        return buffer_print(text, step->kind == STEP_ZERO ? "zeros" : "ones");
    if (step->kind == STEP_CONSTANT)
        return true;
    if (!tracer->inputs)
        return describe_lanes(tracer, value, text);
    // One byte cannot speak for a lane once a constant has been folded into it.
    if (has_constant(tracer->program) || !describe_formula(tracer, value->byte[0], 0, text))
        buffer_free(text);
    return true;
}

bool lane_notes_make(const Routine *routine, const char *const *inputs, LaneNotes *notes,
                     Error *error) {
    size_t count = routine->program.steps.count;
    Tracer tracer = {&routine->program, inputs, terms_new(), calloc(count, sizeof(Vector))};
    *notes = (LaneNotes){.text = calloc(count, sizeof(char *))};
    bool ok = tracer.terms && tracer.values && notes->text;
    if (ok)
        trace(&tracer);
    for (; ok && notes->count < count; notes->count++) {
        Buffer text = {0};
        ok = describe(&tracer, notes->count, &text) && !terms_failed(tracer.terms);
        notes->text[notes->count] = text.data;
    }
    terms_free(tracer.terms);
    free(tracer.values);
    return ok || FAIL_OUT_OF_MEMORY(error);
}

void lane_notes_free(LaneNotes *notes) {
    for (size_t i = 0; i < notes->count; i++)
        free(notes->text[i]);
    free(notes->text);
}
