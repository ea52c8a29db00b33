// Runs a spec on numbered bytes to guess where each output comes from, and on others to test that.
#include "solver/prove/recognize.h"

#include "semantics/spec/stores.h"
#include "semantics/term/rewrite.h"
#include "solver/prove/recognize_planes.h"
#include "support/random.h"

#include <stdio.h>
#include <string.h>

// Two runs spell each input's position, and two give all the same extreme value.
enum { NUMBERING_RUNS = 2, EXTREME_RUNS = 4, RUNS = 10 };

// What an output byte may still be.
typedef struct {
    unsigned position;
    uint8_t constant;
    bool is_any, may_copy, may_be_constant, is_unknown;
} ByteGuess;

static uint8_t value_in_run(unsigned position, unsigned run) {
    if (run < NUMBERING_RUNS)
        return (uint8_t)(position >> 8 * run);
    if (run < EXTREME_RUNS)
        return run % 2 ? UINT8_MAX : 0;
    return (uint8_t)scramble((uint64_t)run * KERNEL_MAX_INPUT_BYTES + position);
}

static void test_byte(const SourceProbe *probe, SpecByte byte, unsigned run, TermMap *done,
                      ByteGuess *guess) {
    Terms *terms = probe->spec->terms;
    Term is_free = term_or(terms, byte.undef, byte.poison);
    uint64_t value, free_bits;
    guess->is_any = term_is(terms, is_free, UINT8_MAX);
    if (guess->is_any || guess->is_unknown)
        return;
    guess->is_unknown =
        !term_value(terms, term_rewrite(terms, byte.value, done, NULL, NULL), &value);
    // A byte that is poison on some inputs only, as behind a variable index, may look constant.
    uint64_t free_here = 0;
    if (!term_value(terms, is_free, &free_bits)) {
        free_bits = 0;
        term_value(terms, term_rewrite(terms, is_free, done, NULL, NULL), &free_here);
    }
    if (guess->is_unknown)
        return;
    if (run == 0)
        *guess = (ByteGuess){.constant = (uint8_t)value, .may_copy = true, .may_be_constant = true};
    if (run < NUMBERING_RUNS)
        guess->position |= (unsigned)value << 8 * run;
    guess->may_be_constant &= !((value ^ guess->constant) & ~free_bits) && !free_here;
    guess->may_copy &= guess->position < probe->kernel->inputs.size &&
                       !((value ^ value_in_run(guess->position, run)) & ~free_bits);
}

static bool run_all(const SourceProbe *probe, ByteGuess *guesses) {
    Terms *terms = probe->spec->terms;
    TermMap done = {0};
    for (unsigned run = 0; run < RUNS; run++) {
        term_map_clear(&done);
        for (unsigned i = 0; i < probe->kernel->inputs.size; i++)
            if (!term_value(terms, probe->input[i], &(uint64_t){0}))
                term_map_set(&done, probe->input[i], term_constant(terms, 8, value_in_run(i, run)));
        for (unsigned i = 0; i < probe->kernel->outputs.size; i++)
            test_byte(probe, probe->output[i], run, &done, &guesses[i]);
    }
    bool ok = !done.failed;
    term_map_free(&done);
    return ok;
}

static bool may_overlap(const Spec *spec, const Plane *a, Location a_start, const Plane *b,
                        Location b_start) {
    int64_t low, high;
    if (a_start.base == NO_TERM || b_start.base == NO_TERM ||
        places_share_row(a->start, b->start) || !bases_may_alias(spec, a_start.base, b_start.base))
        return false;
    return !location_distance(spec->terms, a_start, b_start, &low, &high) ||
           (low < (int64_t)b->size && high > -(int64_t)a->size);
}

// Gives a plane of that side that an output may overlap, and that output; NULL if there is none.
static const Plane *find_overlap(const SourceProbe *probe, bool with_inputs, const Plane **output) {
    const Planes *outputs = &probe->kernel->outputs,
                 *others = with_inputs ? &probe->kernel->inputs : outputs;
    for (unsigned i = 0; i < outputs->count; i++) {
        *output = &outputs->plane[i];
        for (unsigned k = 0; k < others->count; k++)
            if (may_overlap(probe->spec, *output, probe->output_start[i], &others->plane[k],
                            (with_inputs ? probe->input_start : probe->output_start)[k]))
                return &others->plane[k];
    }
    return NULL;
}

static const char *name_of(const Spec *spec, unsigned parameter) {
    return parameter == KERNEL_RESULT ? "the result" : spec->parameters.items[parameter].name;
}

static bool refuse_byte(const SourceProbe *probe, unsigned position, bool is_unknown,
                        Error *error) {
    const Spec *spec = probe->spec;
    const Plane *plane = planes_find(&probe->kernel->outputs, position), *output, *input;
    char row[sizeof error->message / 2] = "";
    if (plane->start.rows)
        snprintf(row, sizeof row, " + %d * %s", plane->start.rows,
                 name_of(spec, plane->start.stride));
    error_set(error, ERROR_UNSUPPORTED, "byte %d of %s%s",
              plane->start.offset + (int)(position - plane->first),
              name_of(spec, plane->start.parameter), row);
    if (!is_unknown)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "%s is computed: it is neither a byte of an input nor a constant",
                    error->message);
    if (!(input = find_overlap(probe, true, &output)))
        return FAIL(
            error, ERROR_UNSUPPORTED,
            "%s depends on a global, an address, float arithmetic or a load at no fixed place",
            error->message);
    if (input->start.parameter == output->start.parameter)
        return FAIL(
            error, ERROR_UNSUPPORTED,
            "%s may depend on whether the rows of %s overlap; bound its stride with --assume",
            error->message, name_of(spec, input->start.parameter));
    return FAIL(error, ERROR_UNSUPPORTED,
                "%s may depend on whether %s and %s overlap; declare them restrict, or use "
                "--assume-noalias",
                error->message, name_of(spec, input->start.parameter),
                name_of(spec, output->start.parameter));
}

static bool find_labels(const SourceProbe *probe, Error *error) {
    Kernel *kernel = probe->kernel;
    ByteGuess *guesses = calloc(kernel->outputs.size + 1, sizeof *guesses);
    bool ok = (guesses && run_all(probe, guesses)) || FAIL_OUT_OF_MEMORY(error);
    ok = ok && terms_complete(probe->spec->terms, error);
    for (unsigned i = 0; ok && i < kernel->outputs.size; i++) {
        ByteGuess guess = guesses[i];
        if (!guess.is_any && (guess.is_unknown || !(guess.may_be_constant || guess.may_copy)))
            ok = refuse_byte(probe, i, guess.is_unknown, error);
        kernel->label[i] = (int16_t)(guess.is_any            ? MASK_ANY
                                     : guess.may_be_constant ? label_of_constant(guess.constant)
                                                             : (int)guess.position);
    }
    free(guesses);
    return ok;
}

static void drop_unused_inputs(SourceProbe *probe) {
    Kernel *kernel = probe->kernel;
    const Planes all = kernel->inputs;
    kernel->inputs.count = kernel->inputs.size = 0;
    for (unsigned i = 0; i < all.count; i++) {
        const Plane *plane = &all.plane[i];
        bool is_used = false;
        for (int16_t *label = kernel->label; label < kernel->label + kernel->outputs.size;
             label++) {
            if (*label >= (int)plane->first && *label < (int)(plane->first + plane->size)) {
                *label = (int16_t)(*label - (int)(plane->first - kernel->inputs.size));
                is_used = true;
            }
        }
        if (!is_used)
            continue;
        probe->input_start[kernel->inputs.count] = probe->input_start[i];
        planes_add(&kernel->inputs, plane->start, plane->in_register, plane->size);
    }
}

// The type of the first vector that it takes or gives, or one with no lanes.
static ValueType vector_hint(const Spec *spec) {
    if (spec->results.count && spec->results.items[0].type.is_vector)
        return spec->results.items[0].type;
    for (size_t i = 0; i < spec->parameters.count; i++)
        if (spec->parameters.items[i].type.is_vector)
            return spec->parameters.items[i].type;
    return (ValueType){.lane_bits = spec->stored_lane_bits};
}

static void choose_lanes(const Spec *spec, Isa isa, Kernel *kernel) {
    ValueType hint = vector_hint(spec);
    unsigned bits = 8 * kernel_grain(kernel);
    if (bits == 64 && (hint.lane_bits == 32 || !(isa & ISA_SSE2)))
        bits = 32;
    bool is_float = bits >= 32 && (hint.kind == VALUE_FLOAT || !(isa & ISA_SSE2));
    kernel->type = (VectorType){is_float ? ELEMENT_FLOAT : ELEMENT_INTEGER, bits, 1};
}

bool recognize_kernel(const Spec *spec, const Placement *placement, Isa isa, Kernel *kernel,
                      Error *error) {
    SourceProbe *probe = calloc(1, sizeof *probe);
    if (!probe)
        return FAIL_OUT_OF_MEMORY(error);
    memset(kernel, 0, sizeof *kernel);
    probe->spec = spec;
    probe->placement = placement;
    probe->kernel = kernel;
    bool ok = probe_planes(probe, error) &&
              (kernel->outputs.size > 0 ||
               FAIL(error, ERROR_UNSUPPORTED, "it returns and writes nothing")) &&
              find_labels(probe, error);
    if (ok) {
        const Plane *output;
        drop_unused_inputs(probe);
        kernel->loads_first = find_overlap(probe, true, &output);
        kernel->stores_in_order = find_overlap(probe, false, &output);
        choose_lanes(spec, isa, kernel);
    }
    free(probe);
    return ok;
}
