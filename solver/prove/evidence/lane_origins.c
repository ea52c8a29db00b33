// Traces a wrong value's lanes back to the inputs that they copy.
#include "solver/prove/evidence/lane_origins.h"

#include "semantics/normal/sums.h"
#include "semantics/term/origin.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN_STORED_LANES = 16, MAX_SHOWN_OFFSET = 1 << 30 };

// An input is a parameter's number, or this plus the term that is the base of some memory.
// In a grid, it has IN_GRID too, and the position of a bit holds its row from ROW_SHIFT up.
enum { MEMORY_INPUTS = SPEC_MAX_PARAMETERS, IN_GRID = 1 << 30, ROW_SHIFT = 34 };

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

static uint64_t offset_of(Valuation *valuation, Location at) {
    return at.offset + (at.index == NO_TERM ? 0 : valuation_or_zero(valuation, at.index));
}

static Origin leaf_origin(void *context, Term leaf, unsigned bit) {
    const Naming *naming = context;
    const SymbolicRun *run = naming->valuation->run;
    TermNode node = term_node(run->terms, leaf);
    unsigned number, byte;
    if (spec_is_argument_byte(run->spec, leaf, &number, &byte))
        return (Origin){ORIGIN_INPUT, number, 8 * byte + bit};
    if (node.kind == TERM_APPLY && node.value == SPEC_MEMORY) {
        Location at = location_of(run->terms, node.argument[0]);
        GridPlace place;
        if (grids_locate(&naming->grids, run->terms, node.argument[0], &place))
            return (Origin){ORIGIN_INPUT, MEMORY_INPUTS + at.base + IN_GRID,
                            ((uint64_t)place.row << ROW_SHIFT) + 8 * (uint64_t)place.byte + bit};
        if (shown_base_name(run, at.base))
            return (Origin){ORIGIN_INPUT, MEMORY_INPUTS + at.base,
                            8 * offset_of(naming->valuation, at) + bit};
    }
    bool is_junk = node.kind == TERM_VARIABLE && role_of(run->terms, leaf, NULL) < ROLE_POINTER;
    return (Origin){.kind = is_junk ? ORIGIN_UNDEFINED : ORIGIN_COMPUTED};
}

// Follows the choices that this counterexample makes, such as its write masks.
static bool decide(void *naming, Term condition, uint64_t *value) {
    return valuation_value(((const Naming *)naming)->valuation, condition, value);
}

static void add_bit(Side *side, const Naming *naming, Term term, unsigned bit, unsigned position) {
    Valuation *valuation = naming->valuation;
    OriginTracer tracer = {valuation->run->terms, (void *)naming, leaf_origin, decide};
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
    if (origin.kind == ORIGIN_INPUT && bit % lane_bits == 0 && origin.input & IN_GRID) {
        int64_t column = signed_bits(origin.value, ROW_SHIFT);
        snprintf(text, LABEL_SIZE, "%.*s[%d][%d]", SHOWN_NAME_LENGTH,
                 shown_base_name(run, origin.input - MEMORY_INPUTS - IN_GRID),
                 (int)((bit - column) >> ROW_SHIFT), (int)(column / lane_bits));
    } else if (origin.kind == ORIGIN_INPUT && bit % lane_bits == 0 &&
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

static unsigned stored_lane_bits(const Spec *spec, Term base) {
    unsigned bits = spec->stored_lane_bits;
    for (size_t i = 0; i < spec->parameters.count && !bits; i++)
        if (spec->parameters.items[i].type.is_vector)
            bits = spec->parameters.items[i].type.lane_bits;
    uint64_t bytes = 4;
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        if (access->is_store && location_of(spec->terms, access->address).base == base)
            bytes = common_divisor(bytes, access->size);
    }
    bits = bits ? bits : 8 * (unsigned)bytes;
    return bits == 16 || bits == 32 || bits == 64 ? bits : 8;
}

// Numbers are of bits or lanes, as the picture counts them.
typedef struct {
    int64_t shift; // from an obligation's `low`
    int64_t first, end, most;
} LaneChoice;

static LaneChoice choose_result(Counterexample *picture, const Spec *spec, unsigned number) {
    ValueType type = spec->results.items[number].type;
    picture->lane_bits = MINIMUM(type.lane_bits, 64);
    if (spec->results.count > 1)
        snprintf(picture->output, LABEL_SIZE, "result.%u", number);
    else
        snprintf(picture->output, LABEL_SIZE, "result");
    return (LaneChoice){0, 0,
                        (type.lanes * type.lane_bits + picture->lane_bits - 1) / picture->lane_bits,
                        SHOWN_MAX_LANES};
}

// The lanes of a grid are counted along the wrong one's row, and others from their pointer.
static LaneChoice choose_stores(Counterexample *picture, const Naming *naming,
                                const Obligation *failed) {
    const SymbolicRun *run = naming->valuation->run;
    const StoreGroup *group = &run->spec->stores.items[failed->value];
    const char *name = shown_base_name(run, group->origin.base);
    int64_t wrong = floor_divide(failed->low, 8);
    int64_t shift = name ? (int64_t)offset_of(naming->valuation, group->origin) : 0;
    if (shift < -MAX_SHOWN_OFFSET || shift > MAX_SHOWN_OFFSET) {
        name = NULL;
        shift = 0;
    }
    GridPlace place;
    const Grid *grid =
        grids_locate(&naming->grids, run->terms,
                     location_address(run->terms, group->origin, (uint64_t)wrong), &place);
    if (grid) {
        shift = place.byte - wrong;
        snprintf(picture->output, LABEL_SIZE, "%.*s[%" PRId64 "]", SHOWN_NAME_LENGTH,
                 shown_base_name(run, grid->base), place.row);
    } else {
        snprintf(picture->output, LABEL_SIZE, "%.*s", SHOWN_NAME_LENGTH, name ? name : "memory");
    }
    int64_t low = (int64_t)group->bytes.items[0].offset + shift;
    int64_t high = (int64_t)group->bytes.items[group->bytes.count - 1].offset + shift;
    if (grid) {
        low = MAXIMUM(low, MINIMUM(grid->first, place.byte));
        high = MINIMUM(high, MAXIMUM(grid->end - 1, place.byte));
    }
    picture->lane_bits = stored_lane_bits(run->spec, group->origin.base);
    int64_t lane_bytes = picture->lane_bits / 8;
    return (LaneChoice){8 * shift, floor_divide(low, lane_bytes),
                        floor_divide(high, lane_bytes) + 1, SHOWN_STORED_LANES};
}

static void gather(TracedLane *lanes, const Counterexample *picture, const Naming *naming,
                   const Obligation *obligation, int64_t shift) {
    Valuation *valuation = naming->valuation;
    Terms *terms = valuation->run->terms;
    uint64_t care = 0, undecided = 0;
    if (!valuation_value(valuation, obligation->care, &care) ||
        !valuation_value(valuation, obligation->undecided, &undecided))
        care = 0;
    for (unsigned bit = 0; bit < term_width(terms, obligation->wanted); bit++) {
        int64_t at = obligation->low + shift + bit - picture->first_lane * picture->lane_bits;
        if (at < 0 || at / picture->lane_bits >= picture->lanes)
            continue;
        TracedLane *lane = &lanes[at / picture->lane_bits];
        unsigned position = (unsigned)(at % picture->lane_bits);
        add_bit(&lane->wanted, naming, obligation->wanted, bit, position);
        add_bit(&lane->actual, naming, obligation->actual, bit, position);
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

void lane_origins_trace(Counterexample *counterexample, const Naming *naming,
                        const Obligation *failed, char *reason, size_t reason_size) {
    const SymbolicRun *run = naming->valuation->run;
    TracedLane lanes[SHOWN_MAX_LANES] = {0};
    LaneChoice choice = failed->kind == MUST_RETURN
                            ? choose_result(counterexample, run->spec, failed->value)
                            : choose_stores(counterexample, naming, failed);
    unsigned lane_bits = counterexample->lane_bits;
    int64_t from_first = floor_divide(failed->low + choice.shift, lane_bits) - choice.first;
    counterexample->first_lane = choice.first + from_first / choice.most * choice.most;
    counterexample->lanes = (unsigned)MINIMUM(choice.end - counterexample->first_lane, choice.most);
    for (size_t i = 0; i < run->obligations.count; i++) {
        const Obligation *obligation = &run->obligations.items[i];
        if (obligation->kind == failed->kind && obligation->value == failed->value)
            gather(lanes, counterexample, naming, obligation, choice.shift);
    }
    unsigned wrong = (unsigned)(from_first % choice.most);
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
