// A small function's loads are all listed. Of a large one's, only those that the fault rests on.
#include "solver/prove/evidence/shown_inputs.h"

#include "semantics/normal/sums.h"
#include "solver/prove/evidence/sizes.h"

enum { SHOWN_LOADS = 8, RUNS_PER_BUFFER = 4, RUN_LANES = 16, RUN_GAP_LANES = 4 };

static bool show_arguments(Counterexample *counterexample, Valuation *valuation) {
    const Spec *spec = valuation->run->spec;
    Sizes sizes = sizes_of(spec);
    for (unsigned i = 0; i < spec->parameters.count; i++) {
        ValueType type = spec->parameters.items[i].type;
        ShownInput input = {.lane_bits = MINIMUM(type.lane_bits, 64),
                            .is_size = sizes.parameter[i]};
        input.lanes = MINIMUM(type.lanes * type.lane_bits / input.lane_bits, SHOWN_MAX_LANES);
        snprintf(input.name, LABEL_SIZE, "%.*s", SHOWN_NAME_LENGTH, spec->parameters.items[i].name);
        for (unsigned lane = 0; lane < input.lanes; lane++)
            input.lane[lane] = valuation_or_zero(
                valuation, spec_argument(spec, i, lane * input.lane_bits, input.lane_bits));
        if (!ARRAY_PUSH(&counterexample->inputs, input))
            return false;
    }
    return true;
}

static bool show_memory(Counterexample *counterexample, const Naming *naming, Term address,
                        unsigned size, unsigned lane_bytes) {
    ShownInput input = {.lane_bits = 8 * lane_bytes,
                        .lanes = MINIMUM(size / lane_bytes, SHOWN_MAX_LANES)};
    char place[LABEL_SIZE];
    name_address(place, naming, address);
    snprintf(input.name, LABEL_SIZE, "[%.60s]", place);
    uint64_t start = valuation_or_zero(naming->valuation, address);
    for (unsigned byte = 0; byte < input.lanes * lane_bytes; byte++)
        input.lane[byte / lane_bytes] |= (uint64_t)valuation_memory(naming->valuation, start + byte)
                                         << 8 * (byte % lane_bytes);
    return ARRAY_PUSH(&counterexample->inputs, input);
}

static bool show_every_load(Counterexample *counterexample, const Naming *naming) {
    const Spec *spec = naming->valuation->run->spec;
    unsigned lane_bytes = MAXIMUM(counterexample->lane_bits / 8, 1);
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        if (!access->is_store && !show_memory(counterexample, naming, access->address, access->size,
                                              access->size % lane_bytes ? 1 : lane_bytes))
            return false;
    }
    return true;
}

typedef struct {
    uint64_t address;
    Location location;
} UsedByte;

typedef struct {
    Valuation *valuation;
    ARRAY(UsedByte) bytes;
    bool out_of_memory;
} UsedMemory;

static void note_used_byte(void *context, Term term, TermNode node) {
    UsedMemory *used = context;
    Valuation *valuation = used->valuation;
    // What lies behind a choice that the counterexample does not take was never evaluated.
    if (node.kind == TERM_APPLY && node.value == SPEC_MEMORY &&
        term_map_get(&valuation->done, term))
        used->out_of_memory |= !ARRAY_PUSH(
            &used->bytes, (UsedByte){valuation_or_zero(valuation, node.argument[0]),
                                     location_of(valuation->run->terms, node.argument[0])});
}

static int compare_used_bytes(const void *a, const void *b) {
    const UsedByte *left = a, *right = b;
    if (left->location.base != right->location.base)
        return left->location.base < right->location.base ? -1 : 1;
    if (left->address != right->address)
        return left->address < right->address ? -1 : 1;
    return (left->location.index > right->location.index) -
           (left->location.index < right->location.index);
}

// That of the narrowest loads from a buffer. Those of vectors say nothing.
static unsigned element_bytes(const Spec *spec, Term base, unsigned otherwise) {
    uint64_t size = 0;
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        if (!access->is_store && location_of(spec->terms, access->address).base == base)
            size = common_divisor(size, access->size);
    }
    return (unsigned)common_divisor(size, size && size < 8 ? 4 : otherwise);
}

// Shows the bytes of one buffer, neighbours together. Rows are shown apart.
static bool show_runs(Counterexample *counterexample, const Naming *naming, const UsedByte *bytes,
                      size_t count) {
    const SymbolicRun *run = naming->valuation->run;
    uint64_t lane =
        element_bytes(run->spec, bytes->location.base, MAXIMUM(counterexample->lane_bits / 8, 1));
    for (size_t first = 0, end, runs = 0; first < count; first = end, runs++) {
        uint64_t slack = bytes[first].location.offset % lane, start = bytes[first].address - slack;
        for (end = first + 1; end < count && bytes[end].address - start < RUN_LANES * lane &&
                              bytes[end].address - bytes[end - 1].address <= RUN_GAP_LANES * lane &&
                              (naming->grids.count == 0 ||
                               bytes[end].location.index == bytes[first].location.index);)
            end++;
        uint64_t size = ((bytes[end - 1].address - start) / lane + 1) * lane;
        if (runs >= RUNS_PER_BUFFER)
            counterexample->bytes_left_out += size;
        else if (!show_memory(counterexample, naming,
                              location_address(run->terms, bytes[first].location, -slack),
                              (unsigned)size, (unsigned)lane))
            return false;
    }
    return true;
}

static bool show_used_memory(Counterexample *counterexample, const Naming *naming,
                             const Obligation *failed) {
    const Terms *terms = naming->valuation->run->terms;
    UsedMemory used = {.valuation = naming->valuation};
    TermMap seen = {0};
    term_visit(terms, term_folded(terms, failed->wanted), &seen, note_used_byte, &used);
    term_visit(terms, term_folded(terms, failed->actual), &seen, note_used_byte, &used);
    bool shown = !seen.failed && !used.out_of_memory;
    const UsedByte *bytes = used.bytes.items;
    if (used.bytes.count)
        qsort(used.bytes.items, used.bytes.count, sizeof *bytes, compare_used_bytes);
    for (size_t first = 0, end = 0; first < used.bytes.count && shown; first = end) {
        while (end < used.bytes.count && bytes[end].location.base == bytes[first].location.base)
            end++;
        shown = show_runs(counterexample, naming, bytes + first, end - first);
    }
    term_map_free(&seen);
    free(used.bytes.items);
    return shown;
}

bool inputs_show(Counterexample *counterexample, const Naming *naming, const Obligation *failed) {
    const Spec *spec = naming->valuation->run->spec;
    size_t loads = 0;
    for (size_t i = 0; i < spec->accesses.count; i++)
        loads += !spec->accesses.items[i].is_store;
    return show_arguments(counterexample, naming->valuation) &&
           (loads <= SHOWN_LOADS ? show_every_load(counterexample, naming)
                                 : show_used_memory(counterexample, naming, failed));
}
