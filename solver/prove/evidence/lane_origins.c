// Traces a wrong value's lanes back to the inputs that they copy.
#include "solver/prove/evidence/lane_origins.h"

#include "semantics/term/origin.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN_STORED_LANES = 16 };

// An input is a parameter's number, or this plus the term that is the base of some memory.
enum { MEMORY_INPUTS = SPEC_MAX_PARAMETERS };

// One side of a lane, gathered bit by bit.
typedef struct {
    Origin origin; // of its lowest bit, if the others follow on
    uint64_t value;
    bool rests_on_float;
} Side;

typedef struct {
    Side wanted, actual;
    uint64_t care;
} TracedLane;

const char *shown_base_name(const SymbolicRun *run, Term base) {
    uint32_t number;
    Role role = role_of(run->terms, base, &number);
    if (role == ROLE_BUFFER) {
        const PlacedBuffer *buffer = &run->given.placement->buffers.items[number];
        return buffer->holds_results ? "result"
                                     : run->spec->parameters.items[buffer->pointer.value].name;
    }
    return role == ROLE_POINTER  ? run->spec->parameters.items[number].name
           : role == ROLE_OBJECT ? run->spec->objects.items[number].name
                                 : NULL;
}

static Origin leaf_origin(void *valuation, Term leaf, unsigned bit) {
    const SymbolicRun *run = ((Valuation *)valuation)->run;
    TermNode node = term_node(run->terms, leaf);
    unsigned number, byte;
    if (spec_is_argument_byte(run->spec, leaf, &number, &byte))
        return (Origin){ORIGIN_INPUT, number, 8 * byte + bit};
    if (node.kind == TERM_APPLY && node.value == SPEC_MEMORY) {
        Location at = location_of(run->terms, node.argument[0]);
        if (at.index == NO_TERM && shown_base_name(run, at.base))
            return (Origin){ORIGIN_INPUT, MEMORY_INPUTS + at.base, 8 * at.offset + bit};
    }
    bool is_junk = node.kind == TERM_VARIABLE && role_of(run->terms, leaf, NULL) < ROLE_POINTER;
    return (Origin){.kind = is_junk ? ORIGIN_UNDEFINED : ORIGIN_COMPUTED};
}

// Follows the choices that this counterexample makes, such as its write masks.
static bool decide(void *valuation, Term condition, uint64_t *value) {
    return valuation_value(valuation, condition, value);
}

static void add_bit(Side *side, Valuation *valuation, Term term, unsigned bit, unsigned position) {
    OriginTracer tracer = {valuation->run->terms, valuation, leaf_origin, decide};
    uint64_t value;
    side->rests_on_float |= !valuation_value(valuation, term, &value);
    side->value |= (value >> bit & 1) << position;
    origin_join(&side->origin, origin_trace(&tracer, term, bit, 1), position, 1);
}

static void label(char text[LABEL_SIZE], const SymbolicRun *run, const Side *side,
                  unsigned lane_bits, bool in_full) {
    Origin origin = side->origin;
    int64_t bit = (int64_t)origin.value;
    const SpecParameter *parameter = origin.kind == ORIGIN_INPUT && origin.input < MEMORY_INPUTS
                                         ? &run->spec->parameters.items[origin.input]
                                         : NULL;
    if (origin.kind == ORIGIN_INPUT && bit % lane_bits == 0 &&
        (!parameter || parameter->type.lane_bits == lane_bits)) {
        const char *name =
            parameter ? parameter->name : shown_base_name(run, origin.input - MEMORY_INPUTS);
        size_t length = strlen(name);
        bool brackets =
            in_full || bit < 0 || length == 0 || isdigit((unsigned char)name[length - 1]);
        if (parameter && !parameter->type.is_vector)
            snprintf(text, LABEL_SIZE, "%.*s", SHOWN_NAME_LENGTH, name);
        else
            snprintf(text, LABEL_SIZE, "%.*s%s%" PRId64 "%s", SHOWN_NAME_LENGTH, name,
                     brackets ? "[" : "", bit / lane_bits, brackets ? "]" : "");
    } else if (origin.kind == ORIGIN_UNDEFINED || side->rests_on_float) {
        snprintf(text, LABEL_SIZE, "%s", side->rests_on_float ? "float" : "junk");
    } else if (lane_bits == 1 || (origin.kind == ORIGIN_CONSTANT && side->value == 0)) {
        snprintf(text, LABEL_SIZE, "%" PRIu64, side->value);
    } else {
        snprintf(text, LABEL_SIZE, "0x%0*" PRIx64, (int)(lane_bits + 3) / 4, side->value);
    }
}

static int64_t floor_divide(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

static unsigned stored_lane_bits(const Spec *spec) {
    unsigned bits = spec->stored_lane_bits;
    for (size_t i = 0; i < spec->parameters.count && !bits; i++)
        if (spec->parameters.items[i].type.is_vector)
            bits = spec->parameters.items[i].type.lane_bits;
    for (size_t i = 0; i < spec->accesses.count && !bits; i++)
        if (spec->accesses.items[i].is_store)
            bits = 8 * MINIMUM(spec->accesses.items[i].size, 4);
    return bits == 16 || bits == 32 || bits == 64 ? bits : 8;
}

// Picks the lanes to show: the whole result, or the stored lanes around the wrong one.
static void choose_shown_lanes(Counterexample *picture, const SymbolicRun *run,
                               const Obligation *failed) {
    int64_t first = 0, end, most = SHOWN_MAX_LANES;
    const char *name = "result";
    if (failed->kind == MUST_RETURN) {
        ValueType type = run->spec->results.items[failed->value].type;
        picture->lane_bits = MINIMUM(type.lane_bits, 64);
        end = (type.lanes * type.lane_bits + picture->lane_bits - 1) / picture->lane_bits;
    } else {
        const StoreGroup *group = &run->spec->stores.items[failed->value];
        picture->lane_bits = stored_lane_bits(run->spec);
        int64_t lane_bytes = picture->lane_bits / 8;
        first = floor_divide((int64_t)group->bytes.items[0].offset, lane_bytes);
        end = floor_divide((int64_t)group->bytes.items[group->bytes.count - 1].offset, lane_bytes) +
              1;
        most = SHOWN_STORED_LANES;
        name = group->origin.index == NO_TERM ? shown_base_name(run, group->origin.base) : NULL;
    }
    first += (floor_divide(failed->low, picture->lane_bits) - first) / most * most;
    picture->first_lane = first;
    picture->lanes = (unsigned)MINIMUM(end - first, most);
    if (failed->kind == MUST_RETURN && run->spec->results.count > 1)
        snprintf(picture->output, LABEL_SIZE, "result.%u", failed->value);
    else
        snprintf(picture->output, LABEL_SIZE, "%.*s", SHOWN_NAME_LENGTH, name ? name : "memory");
}

static void gather(TracedLane *lanes, const Counterexample *picture, Valuation *valuation,
                   const Obligation *obligation) {
    Terms *terms = valuation->run->terms;
    uint64_t care = 0, undecided = 0;
    if (!valuation_value(valuation, obligation->care, &care) ||
        !valuation_value(valuation, obligation->undecided, &undecided))
        care = 0;
    for (unsigned bit = 0; bit < term_width(terms, obligation->wanted); bit++) {
        int64_t at = obligation->low + bit - picture->first_lane * picture->lane_bits;
        if (at < 0 || at / picture->lane_bits >= picture->lanes)
            continue;
        TracedLane *lane = &lanes[at / picture->lane_bits];
        unsigned position = (unsigned)(at % picture->lane_bits);
        add_bit(&lane->wanted, valuation, obligation->wanted, bit, position);
        add_bit(&lane->actual, valuation, obligation->actual, bit, position);
        lane->care |= ((care & ~undecided) >> bit & 1) << position;
    }
}

static void show_lane(ShownLane *shown, const SymbolicRun *run, const TracedLane *lane,
                      unsigned lane_bits) {
    *shown = (ShownLane){.source = "u",
                         .code = "-",
                         .wanted = lane->wanted.value,
                         .actual = lane->actual.value,
                         .is_free = lane->care == 0};
    shown->differs = !lane->wanted.rests_on_float && !lane->actual.rests_on_float &&
                     (shown->wanted ^ shown->actual) & lane->care;
    if (lane->wanted.origin.kind == ORIGIN_ANY) {
        strcpy(shown->source, "-");
        return;
    }
    if (!shown->is_free)
        label(shown->source, run, &lane->wanted, lane_bits, false);
    label(shown->code, run, &lane->actual, lane_bits, false);
}

void lane_origins_trace(Counterexample *counterexample, Valuation *valuation,
                        const Obligation *failed, char *reason, size_t reason_size) {
    const SymbolicRun *run = valuation->run;
    TracedLane lanes[SHOWN_MAX_LANES] = {0};
    choose_shown_lanes(counterexample, run, failed);
    unsigned lane_bits = counterexample->lane_bits;
    for (size_t i = 0; i < run->obligations.count; i++) {
        const Obligation *obligation = &run->obligations.items[i];
        if (obligation->kind == failed->kind && obligation->value == failed->value)
            gather(lanes, counterexample, valuation, obligation);
    }
    unsigned wrong = (unsigned)(floor_divide(failed->low, lane_bits) - counterexample->first_lane);
    for (unsigned i = counterexample->lanes; i-- > 0;) {
        show_lane(&counterexample->lane[i], run, &lanes[i], lane_bits);
        wrong = counterexample->lane[i].differs ? i : wrong;
    }

    char wanted[LABEL_SIZE], actual[LABEL_SIZE], place[2 * LABEL_SIZE];
    label(wanted, run, &lanes[wrong].wanted, lane_bits, true);
    label(actual, run, &lanes[wrong].actual, lane_bits, true);
    int64_t number = counterexample->first_lane + wrong;
    if (failed->kind == MUST_STORE || run->spec->results.count > 1)
        snprintf(place, sizeof place, "%s[%" PRId64 "]", counterexample->output, number);
    else if (run->spec->results.items[0].type.is_vector || counterexample->lanes > 1)
        snprintf(place, sizeof place, "lane %" PRId64, number);
    else
        snprintf(place, sizeof place, "the result");
    snprintf(reason, reason_size, "%s should be %s, but is %s", place, wanted, actual);
}
