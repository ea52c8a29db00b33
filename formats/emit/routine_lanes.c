// Says what each step of a Routine holds, by running its instructions on labelled bytes.
#include "formats/emit/routine_parts.h"

#include "semantics/program/evaluate.h"
#include "semantics/program/step.h"
#include "semantics/term/origin.h"
#include "support/buffer.h"

#include <inttypes.h>

// Beyond this many pieces, runs are shortened to "a0..a7".
enum { SPELLED_PIECES = 16, FORMULA_DEPTH = 5, FORMULA_LENGTH = 72 };

// Byte i of the inputs laid end to end is variable i.
typedef struct {
    const Program *program;
    const char *const *inputs;
    Terms *terms;
    Vector *values; // of each step
} RoutineTracer;

static void trace(RoutineTracer *tracer) {
    const Program *program = tracer->program;
    for (unsigned i = 0; i < program->steps.count; i++)
        tracer->values[i] =
            i < program->input_count
                ? vector_variables(tracer->terms,
                                   program_buffer_offset(program, i, program->input_count),
                                   type_bytes(program->type))
                : step_run(tracer->terms, &program->steps.items[i], tracer->values);
}

static Origin leaf_origin(void *terms, Term leaf, unsigned byte) {
    TermNode node = term_node(terms, leaf);
    bool is_input = node.kind == TERM_VARIABLE && node.value < TERM_FRESH_NAMES;
    return (Origin){is_input ? ORIGIN_INPUT : ORIGIN_COMPUTED, 0, node.value + byte};
}

static Origin trace_bytes(Terms *terms, const Term *bytes, unsigned size) {
    Origin origins[sizeof(uint64_t)];
    for (unsigned i = 0; i < size; i++)
        origins[i] = origin_trace(&(OriginTracer){terms, terms, leaf_origin, NULL}, bytes[i], 0, 8);
    return origin_of_lane(origins, size, size);
}

// A value, cut into pieces of `grain` bytes: the type's lanes, or parts of them.
typedef struct {
    const RoutineTracer *tracer;
    const Vector *value;
    unsigned grain, pieces;
} RoutineView;

static Origin piece_origin(const RoutineView *view, size_t piece) {
    return trace_bytes(view->tracer->terms, &view->value->byte[piece * view->grain], view->grain);
}

// The piece of the inputs that a piece of the value is, or -1.
static int input_piece(const RoutineView *view, unsigned piece) {
    Origin origin = piece_origin(view, piece);
    return origin.kind == ORIGIN_INPUT ? (int)origin.value : -1;
}

static bool name_piece(const RoutineView *view, unsigned index, Buffer *text) {
    const Program *program = view->tracer->program;
    unsigned parts = program->type.lane_bits / 8 / view->grain, lane = index / parts;
    unsigned input = (unsigned)program->steps.items[lane / program->type.lanes].value;
    bool ok = program->input_count > 'z' - 'a' ? buffer_print(text, "%u:", input)
                                               : buffer_print(text, "%c", 'a' + input);
    return ok && buffer_print(text, "%u", lane % program->type.lanes) &&
           (parts == 1 || buffer_print(text, ".%u", index % parts));
}

// Describes the piece, or a run that starts with it, and steps past that.
static bool describe_run(const RoutineView *view, unsigned *piece, Buffer *text) {
    unsigned start = (*piece)++, per_input = type_bytes(view->tracer->program->type) / view->grain;
    Origin origin = piece_origin(view, start);
    if (origin.kind == ORIGIN_CONSTANT)
        return buffer_print(text, origin.value ? "0x%" PRIx64 : "z", origin.value);
    if (origin.kind != ORIGIN_INPUT)
        return buffer_print(text, "?");
    int first = (int)origin.value;
    unsigned run = 1;
    while (view->pieces > SPELLED_PIECES && start + run < view->pieces &&
           (first + run) % per_input && input_piece(view, start + run) == first + (int)run)
        run++;
    if (run >= 3)
        *piece = start + run;
    return name_piece(view, (unsigned)first, text) &&
           (run < 3 || (buffer_print(text, "..") && name_piece(view, first + run - 1, text)));
}

// The coarsest view that shows any input, as whole lanes do unless the value is between grains.
static RoutineView best_view(const RoutineTracer *tracer, const Vector *value) {
    VectorType type = tracer->program->type;
    for (unsigned grain = type.lane_bits / 8; grain > 0; grain /= 2) {
        RoutineView view = {tracer, value, grain, value->size / grain};
        // A wider register than the type often has nothing of interest above.
        while (view.pieces * grain > type_bytes(type) && input_piece(&view, view.pieces - 1) < 0)
            view.pieces--;
        for (unsigned piece = 0; piece < view.pieces; piece++)
            if (input_piece(&view, piece) >= 0)
                return view;
    }
    return (RoutineView){tracer, value, type.lane_bits / 8,
                         8 * MINIMUM(value->size, type_bytes(type)) / type.lane_bits};
}

static bool describe_lanes(const RoutineTracer *tracer, const Vector *value, Buffer *text) {
    RoutineView view = best_view(tracer, value);
    bool ok = true;
    for (unsigned piece = 0; ok && piece < view.pieces;)
        ok = (piece == 0 || buffer_print(text, " ")) && describe_run(&view, &piece, text);
    return ok;
}

// For bitwise programs, from a value's lowest byte. False if that is no short formula.
static bool describe_formula(const RoutineTracer *tracer, Term term, unsigned depth, Buffer *text) {
    TermNode node = term_node(tracer->terms, term);
    Origin byte = trace_bytes(tracer->terms, &term, 1);
    unsigned width = type_bytes(tracer->program->type);
    if (byte.kind == ORIGIN_INPUT)
        return byte.value % width == 0 &&
               buffer_print(text, "%s", tracer->inputs[byte.value / width]);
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

static bool describe(const RoutineTracer *tracer, size_t index, Buffer *text) {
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
    if (program_count(tracer->program, STEP_CONSTANT) ||
        !describe_formula(tracer, value->byte[0], 0, text))
        buffer_free(text);
    return true;
}

bool lane_notes_make(const Routine *routine, const char *const *inputs, LaneNotes *notes,
                     Error *error) {
    size_t count = routine->program.steps.count;
    RoutineTracer tracer = {&routine->program, inputs, terms_new(), calloc(count, sizeof(Vector))};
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
