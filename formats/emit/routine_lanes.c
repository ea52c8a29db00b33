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
    Vector *values;             // of each step
    const Prototype *prototype; // if it is not NULL, letters name its planes and not vectors
    unsigned vectors;           // that have letters
} RoutineTracer;

static Vector trace_input(const RoutineTracer *tracer, unsigned input) {
    unsigned width = type_bytes(tracer->program->type);
    if (!tracer->prototype)
        return vector_variables(tracer->terms, (uint64_t)input * width, width);
    const Plane *plane = &tracer->prototype->kernel.inputs.plane[input];
    Vector value = vector_variables(tracer->terms, plane->first, width);
    for (unsigned i = plane->size; i < width; i++)
        value.byte[i] = term_variable(tracer->terms, 8, TERM_FRESH_NAMES + i);
    return value;
}

static void trace(RoutineTracer *tracer) {
    const Program *program = tracer->program;
    tracer->vectors = program->input_count;
    for (unsigned i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        tracer->values[i] = i < program->input_count
                                ? trace_input(tracer, i)
                                : step_run(tracer->terms, step, tracer->values);
        if (step->kind == STEP_LOAD)
            tracer->vectors =
                MAXIMUM(tracer->vectors,
                        (unsigned)(step->value + step->width - 1) / type_bytes(program->type) + 1);
    }
    if (tracer->prototype)
        tracer->vectors = tracer->prototype->kernel.inputs.count;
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

static bool name_vector(const RoutineTracer *tracer, unsigned vector, Buffer *text) {
    return tracer->vectors > 'z' - 'a' ? buffer_print(text, "%u:", vector)
                                       : buffer_print(text, "%c", 'a' + vector);
}

// Gives the vector or plane that holds a byte of the inputs, and the byte's place in that.
static unsigned locate(const RoutineTracer *tracer, unsigned position, unsigned *byte) {
    const Program *program = tracer->program;
    if (tracer->prototype) {
        const Planes *planes = &tracer->prototype->kernel.inputs;
        const Plane *plane = planes_find(planes, position);
        *byte = position - plane->first;
        return (unsigned)(plane - planes->plane);
    }
    unsigned vector = position / type_bytes(program->type);
    *byte = position % type_bytes(program->type);
    return vector < program->input_count ? (unsigned)program->steps.items[vector].value : vector;
}

static bool name_piece(const RoutineView *view, unsigned index, Buffer *text) {
    unsigned size = view->tracer->program->type.lane_bits / 8, byte;
    return name_vector(view->tracer, locate(view->tracer, index * view->grain, &byte), text) &&
           buffer_print(text, "%u", byte / size) &&
           (size == view->grain || buffer_print(text, ".%u", byte % size / view->grain));
}

static bool starts_vector(const RoutineView *view, unsigned index) {
    unsigned byte;
    locate(view->tracer, index * view->grain, &byte);
    return byte == 0;
}

// Describes the piece, or a run that starts with it, and steps past that.
static bool describe_run(const RoutineView *view, unsigned *piece, Buffer *text) {
    unsigned start = (*piece)++;
    Origin origin = piece_origin(view, start);
    if (origin.kind == ORIGIN_CONSTANT)
        return buffer_print(text, origin.value ? "0x%" PRIx64 : "z", origin.value);
    if (origin.kind != ORIGIN_INPUT)
        return buffer_print(text, "?");
    int first = (int)origin.value;
    unsigned run = 1;
    while (view->pieces > SPELLED_PIECES && start + run < view->pieces &&
           !starts_vector(view, first + run) && input_piece(view, start + run) == first + (int)run)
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

static bool append(const RoutineTracer *tracer, Buffer *text, const char *part) {
    bool appended = buffer_print(text, "%s", part);
    if (!appended)
        terms_lack_memory(tracer->terms);
    return appended;
}

// For bitwise programs, from a value's lowest byte. False if that is no short formula.
static bool describe_formula(const RoutineTracer *tracer, Term term, unsigned depth, Buffer *text) {
    TermNode node = term_node(tracer->terms, term);
    Origin byte = trace_bytes(tracer->terms, &term, 1);
    unsigned width = type_bytes(tracer->program->type);
    if (byte.kind == ORIGIN_INPUT)
        return byte.value % width == 0 && append(tracer, text, tracer->inputs[byte.value / width]);
    if (node.kind == TERM_NOT)
        return append(tracer, text, "~") &&
               describe_formula(tracer, node.argument[0], depth + 1, text);
    const char *sign = node.kind == TERM_AND ? " & " : node.kind == TERM_OR ? " | " : " ^ ";
    return node.kind >= TERM_AND && node.kind <= TERM_XOR && depth < FORMULA_DEPTH &&
           append(tracer, text, depth ? "(" : "") &&
           describe_formula(tracer, node.argument[0], depth + 1, text) &&
           append(tracer, text, sign) &&
           describe_formula(tracer, node.argument[1], depth + 1, text) &&
           append(tracer, text, depth ? ")" : "") && text->size <= FORMULA_LENGTH;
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

static bool describe_plane(const Prototype *prototype, const Plane *plane, Buffer *text) {
    BufferPlace start = plane->start;
    bool is_pointer = prototype->parameter[start.parameter].type.kind == VALUE_POINTER;
    return buffer_print(text, " %s %s", is_pointer ? "at" : "is",
                        prototype->parameter[start.parameter].name) &&
           (!start.rows ||
            buffer_print(text, "%+d*%s", start.rows, prototype->parameter[start.stride].name)) &&
           (!start.offset ||
            buffer_print(text, is_pointer ? "%+d" : " from byte %d", start.offset));
}

static bool write_legend(const RoutineTracer *tracer, char **legend) {
    enum { PER_LINE = 4 };
    const Planes *planes = &tracer->prototype->kernel.inputs;
    Buffer text = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < planes->count; i++)
        ok = buffer_print(&text, i == 0         ? "lanes: "
                                 : i % PER_LINE ? ", "
                                                : ",\n       ") &&
             name_vector(tracer, i, &text) &&
             describe_plane(tracer->prototype, &planes->plane[i], &text);
    *legend = text.data;
    return ok;
}

bool lane_notes_make(const Routine *routine, const char *const *inputs, LaneNotes *notes,
                     Error *error) {
    size_t count = routine->program.steps.count;
    RoutineTracer tracer = {&routine->program, inputs, terms_new(), calloc(count, sizeof(Vector)),
                            .prototype = routine->prototype};
    *notes = (LaneNotes){.text = calloc(count, sizeof(char *))};
    bool ok = tracer.terms && tracer.values && notes->text;
    if (ok)
        trace(&tracer);
    ok = ok && (!tracer.prototype || write_legend(&tracer, &notes->legend));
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
    free(notes->legend);
}
