// The strategy for outputs that take one narrow lane out of each wide one: clear the rest of each
// source, pack the sources in rounds, and put the result in order.
#include "solver/network/planner.h"

#include "semantics/term/vector.h"

#include <string.h>

#define M(name) ZYDIS_MNEMONIC_##name

enum { MOST_SOURCES = 8 };

// A register, with the element of the routing that each of its lanes holds.
typedef struct {
    int step;
    int16_t label[MASK_MAX_LANES];
} PackedValue;

typedef struct {
    Attempt *attempt;
    Program *program;
    unsigned lane_bytes, lanes;
    int16_t label[MASK_MAX_LANES];   // of the output
    unsigned group;                  // the lanes in a wide one
    int offset[NETWORK_MAX_VECTORS]; // the one that is taken from each source
} Packing;

static bool find_offsets(Packing *packing) {
    memset(packing->offset, -1, sizeof packing->offset);
    for (unsigned i = 0; i < packing->lanes; i++) {
        int label = packing->label[i];
        if (label < 0)
            continue;
        int *offset = &packing->offset[(unsigned)label / packing->lanes];
        if (*offset >= 0 && *offset != label % (int)packing->group)
            return false;
        *offset = label % (int)packing->group;
    }
    return true;
}

static int add_mask(const Packing *packing, const int16_t *labels, int source) {
    Routing mask;
    mask.lanes = (uint8_t)packing->lanes;
    mask.repeat = mask.inputs = mask.outputs = 1;
    memcpy(mask.label, labels, packing->lanes * sizeof *labels);
    routing_simplify(&mask);
    int output;
    return source != NO_STEP && planner_add_mask(packing->attempt->planner, &mask, USUAL_CEILING,
                                                 true, &source, &output, packing->program)
               ? output
               : NO_STEP;
}

static PackedValue isolate(const Packing *packing, unsigned source) {
    PackedValue value;
    int16_t mask[MASK_MAX_LANES];
    for (unsigned i = 0; i < packing->lanes; i++) {
        int lane = (int)i + packing->offset[source];
        mask[i] = (int16_t)(i % packing->group ? MASK_ZERO : lane);
        value.label[i] = (int16_t)(mask[i] < 0 ? MASK_ZERO : (int)(source * packing->lanes) + lane);
    }
    static const ZydisMnemonic shifts[] = {[2] = M(PSRLW), [4] = M(PSRLD), [8] = M(PSRLQ)};
    StepBuilder builder = planner_builder(packing->attempt->planner, packing->program);
    unsigned width = packing->lanes * packing->lane_bytes,
             wide = packing->group * packing->lane_bytes;
    uint8_t kept[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < width; i++)
        kept[i] = i % wide < packing->lane_bytes ? UINT8_MAX : 0;
    if (packing->offset[source] == (int)packing->group - 1)
        value.step = build_single(&builder, shifts[wide], width, (int)source,
                                  8 * (int)(wide - packing->lane_bytes));
    else if (packing->offset[source] == 0)
        value.step = build_pair(&builder, M(PAND), width, (int)source,
                                build_constant(&builder, kept, UINT64_MAX, width), NO_IMMEDIATE);
    else
        value.step = add_mask(packing, mask, (int)source);
    return value;
}

// Any pack keeps the even lanes here, as the odd ones are zero. Bytes never saturate a signed one.
static PackedValue pack(const Packing *packing, const PackedValue *first, const PackedValue *second,
                        bool is_last) {
    bool is_unsigned = packing->lane_bytes == 2 || packing->program->isa & ISA_SSE41;
    ZydisMnemonic name = is_last && packing->lane_bytes == 1 ? M(PACKUSWB)
                         : is_unsigned                       ? M(PACKUSDW)
                                                             : M(PACKSSDW);
    StepBuilder builder = planner_builder(packing->attempt->planner, packing->program);
    PackedValue packed = {.step = build_pair(&builder, name, packing->lanes * packing->lane_bytes,
                                             first->step, second->step, NO_IMMEDIATE)};
    unsigned block = 16 / packing->lane_bytes;
    for (unsigned i = 0; i < packing->lanes; i++)
        packed.label[i] =
            (i % block < block / 2 ? first : second)->label[i - i % block + 2 * i % block];
    return packed;
}

static int add_output(Packing *packing, unsigned output) {
    const Routing *routing = packing->attempt->routing;
    VectorSet sources = routing_sources(routing, output);
    VectorType narrow = {ELEMENT_INTEGER, 8 * packing->lane_bytes, packing->lanes};
    Mask mask = routing_mask(routing, output, narrow);
    memcpy(packing->label, mask.lane, sizeof packing->label);
    for (packing->group = 2; packing->group < count_bits(sources);)
        packing->group *= 2;
    if (!sources || packing->group * packing->lane_bytes > MOST_SOURCES || !find_offsets(packing))
        return NO_STEP;

    PackedValue values[MOST_SOURCES];
    unsigned count = 0;
    FOR_EACH_BIT(source, sources) {
        values[count++] = isolate(packing, source);
    }
    for (unsigned group = packing->group; group > 1; group /= 2, count = (count + 1) / 2)
        for (unsigned i = 0; i < count; i += 2)
            values[i / 2] =
                pack(packing, &values[i], &values[MINIMUM(i + 1, count - 1)], group == 2);

    for (unsigned i = 0; i < packing->lanes; i++) {
        int16_t place = 0;
        while (mask.lane[i] >= 0 && values[0].label[place] != mask.lane[i])
            place++;
        if (mask.lane[i] >= 0)
            mask.lane[i] = place;
    }
    return add_mask(packing, mask.lane, values[0].step);
}

void try_packing(Attempt *attempt) {
    const Routing *routing = attempt->routing;
    unsigned width = type_bytes(attempt->planner->type);
    unsigned lane_bytes = routing_lane_bytes(routing, width);
    if (lane_bytes > 2 || routing->inputs < 2 || !attempt_is_open(attempt))
        return;
    Program program;
    Packing packing = {attempt, &program, lane_bytes, .lanes = width / lane_bytes};
    bool ok = planner_start(attempt->planner, routing->inputs, &program);
    for (; ok && program.output_count < routing->outputs; program.output_count++) {
        program.output[program.output_count] = add_output(&packing, program.output_count);
        ok = program.output[program.output_count] != NO_STEP;
    }
    attempt_offer(attempt, &program, ok);
}
