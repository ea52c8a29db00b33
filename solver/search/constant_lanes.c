// Fills lanes with constants other than zero: by an OR at the end, by a blend at the end, or by
// letting a vector of them stand for an input that the mask does not read.
#include "solver/search/composed.h"

#include "semantics/program/step.h"

#include <string.h>

// The searches that only try to improve on an answer are exact, up to this cost, and brief.
enum { HIGHEST_CEILING = 4 };
static const double brief_effort = 0.1;

// Where a vector of constants has those of each 128-bit block. These suit blends, unpacks and
// alignments.
typedef enum { IN_PLACE, AT_BOTTOM, AT_TOP, LAYOUTS } Layout;

typedef struct {
    Search *search;
    const Mask *mask;
    SearchEffort effort;
    Budget budget;
    bool are_ones, uses_ones; // the constants; and whether a register of ones gives them
    uint64_t fixed;           // the lanes that a vector of constants fills, zeros among them
    Answer best;
    double rating;
} Filler;

static Mask with_lanes(const Mask *mask, uint64_t lanes, int16_t value) {
    Mask changed = *mask;
    memset(changed.constant, 0, sizeof changed.constant);
    FOR_EACH_BIT(lane, lanes) {
        changed.lane[lane] = value;
    }
    return changed;
}

// Takes the program.
static void offer(Filler *filler, Program *program, int output) {
    program->output_count = 1;
    program->output[0] = output;
    if (output != NO_STEP && (program_prune(program) || budget_out_of_memory(&filler->budget))) {
        const SearchEffort *effort = &filler->effort;
        Answer *best = &filler->best;
        unsigned cost = program_cost(program, filler->search->rules.free_constants);
        double rating = effort->rate ? effort->rate(program, effort->context) : 0;
        if (!best->program.output_count || cost < best->cost ||
            (cost == best->cost && rating < filler->rating)) {
            Program worse = best->program;
            best->program = *program;
            best->cost = cost;
            filler->rating = rating;
            *program = worse;
        }
    }
    program_free(program);
}

static int add_step(Filler *filler, Program *program, const Step *step) {
    int index = program_add(program, step);
    if (index == NO_STEP)
        budget_out_of_memory(&filler->budget);
    return index;
}

static int add_vector(Filler *filler, Program *program, const uint8_t *bytes, bool as_ones) {
    Step step = step_of_kind(as_ones ? STEP_ONES : STEP_CONSTANT, type_bytes(program->type));
    memcpy(step.bytes, bytes, as_ones ? 0 : step.width);
    return add_step(filler, program, &step);
}

// An OR of the type's width, in its domain if there is one. NULL if the rules leave none.
static const CatalogForm *find_or(const SearchRules *rules, VectorType type) {
    const CatalogForm *found = NULL;
    Geometry geometry = {1, type_bytes(type), type_bytes(type)};
    for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count; form++)
        if (form->control == CONTROL_ZEROS && form->width == geometry.width &&
            form->slot_count == 2 && form->memory_slot == NO_SLOT &&
            form_is_allowed(form, rules, geometry) &&
            (!found || (form->domain == type_domain(type) && found->domain != form->domain)))
            found = form;
    return found;
}

// Ones come out right whatever the lane held, and other constants need it clear.
static void try_or(Filler *filler, const Mask *open, const Answer *opened) {
    const Mask *mask = filler->mask;
    const CatalogForm *form = find_or(&filler->search->rules, mask->type);
    Mask cleared = with_lanes(mask, mask_lanes_with(mask, MASK_CONSTANT),
                              filler->are_ones ? MASK_ANY : MASK_ZERO);
    if (!form || filler->search->rules.no_constants)
        return;
    Answer answer = {0};
    Error error = {.kind = ERROR_SYSTEM};
    bool found = memcmp(cleared.lane, open->lane, sizeof cleared.lane) == 0
                     ? program_copy(&answer.program, &opened->program)
                     : search_mask(filler->search, &cleared, &filler->effort, &answer, &error);
    filler->budget.spent += answer.work;
    if (!found) {
        if (error.kind == ERROR_SYSTEM)
            budget_out_of_memory(&filler->budget);
        return;
    }
    Step step = step_of_kind(STEP_INSTRUCTION, form->width);
    int constant = add_vector(filler, &answer.program, mask->constant, false);
    step.mnemonic = form->mnemonic;
    step.encoding = form->encoding;
    step.overwrites_first = form->overwrites_first;
    step.source[step.source_count++] = (StepSource){answer.program.output[0], .width = form->width};
    step.source[step.source_count++] = (StepSource){constant, form->width, .in_memory = true};
    offer(filler, &answer.program,
          constant == NO_STEP ? NO_STEP : add_step(filler, &answer.program, &step));
}

// Makes the fixed lanes read an input, and gives what that must hold.
static void lay_out(const Filler *filler, Layout layout, unsigned input, Mask *mask,
                    uint8_t bytes[64]) {
    size_t size = mask->type.lane_bits / 8, block = 16 / size;
    memset(bytes, 0, 64);
    FOR_EACH_BIT(lane, filler->fixed) {
        size_t first = lane - lane % block;
        uint64_t fellows = filler->fixed >> first & low_bits(block);
        size_t rank = count_bits(fellows & low_bits(lane - first));
        size_t from = layout == IN_PLACE    ? lane
                      : layout == AT_BOTTOM ? first + rank
                                            : first + block - count_bits(fellows) + rank;
        mask->lane[lane] = (int16_t)((size_t)input * mask->type.lanes + from);
        memcpy(bytes + from * size, filler->mask->constant + lane * size, size);
    }
}

// Shuffles a step of the program, which it takes, with constants as the mask's given input.
static void try_as_input(Filler *filler, Mask mask, Layout layout, unsigned input, int other,
                         Program *program) {
    uint8_t bytes[64];
    lay_out(filler, layout, input, &mask, bytes);
    int inputs[2] = {other, other};
    inputs[input] = add_vector(filler, program, bytes, filler->uses_ones);
    SearchEffort effort = filler->effort;
    effort.scale = brief_effort * (effort.scale > 0 ? effort.scale : 1);
    effort.seconds = 0;
    effort.ceiling = filler->best.program.output_count
                         ? MINIMUM(MAXIMUM(filler->best.cost, 2) - 1, HIGHEST_CEILING)
                         : 0;
    offer(filler, program,
          compose_part(filler->search, &mask, &effort, inputs, program, &filler->budget));
}

static void try_fillings(Filler *filler, const Mask *open, const Answer *opened) {
    Mask blend = *open;
    unsigned read = 0;
    for (unsigned lane = 0; lane < open->type.lanes; lane++) {
        read |= open->lane[lane] < 0 ? 0 : 1U << (unsigned)open->lane[lane] / open->type.lanes;
        blend.lane[lane] = (int16_t)(open->lane[lane] == MASK_ANY ? MASK_ANY : (int)lane);
    }
    if (read)
        try_or(filler, open, opened);
    for (Layout layout = 0; layout <= LAYOUTS; layout++) {
        bool blends_last = layout == LAYOUTS;
        Program program;
        if (!blends_last && read == 3)
            continue;
        if (!program_copy(&program, &opened->program))
            budget_out_of_memory(&filler->budget);
        else if (blends_last)
            try_as_input(filler, blend, IN_PLACE, 1, program.output[0], &program);
        else
            try_as_input(filler, *open, layout, read != 2, read == 2, &program);
    }
}

static bool constants_are_ones(const Mask *mask) {
    for (unsigned byte = 0; byte < type_bytes(mask->type); byte++)
        if (mask->lane[8 * byte / mask->type.lane_bits] == MASK_CONSTANT &&
            mask->constant[byte] != UINT8_MAX)
            return false;
    return true;
}

// Without its constants, any sequence for the mask is one for its other lanes, and no dearer. So
// their bound holds. Besides, it takes a constant, and an instruction if any lane moves.
static unsigned bound_of(const Filler *filler, const Mask *open, const Answer *opened) {
    bool moves = mask_lanes_with(open, MASK_ANY) != low_bits(open->type.lanes);
    return MAXIMUM(opened->lower_bound, (unsigned)moves + !filler->search->rules.free_constants);
}

bool compose_with_constants(Search *search, const Mask *mask, const SearchEffort *effort,
                            Answer *answer, Error *error) {
    uint64_t zeros = mask_lanes_with(mask, MASK_ZERO);
    Filler filler = {search, mask, .are_ones = constants_are_ones(mask)};
    filler.effort = effort ? *effort : filler.effort;
    filler.effort.seconds /= 2;
    filler.uses_ones = filler.are_ones && (!zeros || search->rules.no_constants);
    filler.fixed = mask_lanes_with(mask, MASK_CONSTANT) | (filler.uses_ones ? 0 : zeros);
    if (search->rules.no_constants && !filler.uses_ones)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "under --no-constants, a constant lane must be zero or all ones");
    Mask open = with_lanes(mask, filler.fixed, MASK_ANY);
    Answer opened;
    if (!search_mask(search, &open, &filler.effort, &opened, error)) {
        answer->work = opened.work;
        return false;
    }
    try_fillings(&filler, &open, &opened);
    program_free(&opened.program);
    *answer = filler.best;
    answer->lower_bound = MINIMUM(bound_of(&filler, &open, &opened), answer->cost);
    answer->work = opened.work + filler.budget.spent;
    bool fits = !filler.effort.ceiling || answer->cost <= filler.effort.ceiling;
    if (answer->program.output_count && fits && !filler.budget.out_of_memory)
        return true;
    program_free(&answer->program);
    return filler.budget.out_of_memory
               ? FAIL_OUT_OF_MEMORY(error)
               : FAIL(error, fits ? ERROR_UNSUPPORTED : ERROR_LIMIT,
                      "found no sequence for this mask with the instructions allowed");
}
