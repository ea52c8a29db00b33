// Joins a candidate's loads, the planner's routing of them, its constants and its stores.
#include "solver/kernel/candidate.h"

#include "solver/kernel/access.h"

#include <string.h>

// The views of one routing, in their order.
typedef struct {
    unsigned view[NETWORK_MAX_VECTORS + VECTOR_MAX_BYTES], count;
} ViewList;

static unsigned place_of(const ViewList *list, unsigned view) {
    unsigned place = 0;
    while (place < list->count && list->view[place] < view)
        place++;
    return place;
}

static void add_views(ViewList *list, const Content *picks, unsigned width) {
    for (unsigned i = 0; i < width; i++) {
        if (picks->label[i] < 0)
            continue;
        unsigned view = (unsigned)picks->label[i] / width, place = place_of(list, view);
        if (place < list->count && list->view[place] == view)
            continue;
        memmove(&list->view[place + 1], &list->view[place], (list->count++ - place) * sizeof view);
        list->view[place] = view;
    }
}

// A constant is ORed in afterwards, so its lane must be zero unless it is all ones.
static int16_t lane_label(const ViewList *list, const int16_t *picks, unsigned width,
                          unsigned lanes) {
    unsigned size = width / lanes;
    if (*picks >= 0)
        return (int16_t)(place_of(list, (unsigned)*picks / width) * lanes +
                         (unsigned)*picks % width / size);
    for (unsigned i = 0; i < size; i++)
        if (picks[i] != MASK_ANY && picks[i] != label_of_constant(UINT8_MAX))
            return MASK_ZERO;
    return MASK_ANY;
}

void candidate_routing(const KernelCutting *cutting, const KernelCandidate *candidate,
                       unsigned lanes, size_t first, Routing *routing,
                       int inputs[NETWORK_MAX_VECTORS]) {
    const Contents *picks = &candidate->viewing.picks;
    unsigned width = cutting->width, count = 0;
    ViewList list = {0};
    for (; first + count < picks->count && count < NETWORK_MAX_VECTORS; count++) {
        ViewList more = list;
        add_views(&more, &picks->items[first + count], width);
        if (more.count > NETWORK_MAX_VECTORS)
            break;
        list = more;
    }
    routing->lanes = (uint8_t)lanes;
    routing->repeat = 1;
    routing->inputs = (uint8_t)MAXIMUM(list.count, 1);
    routing->outputs = (uint8_t)count;
    for (unsigned i = 0; i < routing->inputs; i++)
        inputs[i] = candidate->view_step[list.view[i]];
    for (unsigned i = 0; i < routing_size(routing); i++)
        routing->label[i] = lane_label(
            &list, &picks->items[first + i / lanes].label[i % lanes * width / lanes], width, lanes);
}

static int add_constants(const StepBuilder *builder, const Content *picks, unsigned width,
                         int value) {
    uint8_t bytes[VECTOR_MAX_BYTES] = {0};
    uint64_t care = 0;
    bool has_any = false;
    for (unsigned i = 0; i < width; i++) {
        bytes[i] = picks->label[i] < MASK_ANY ? label_constant(picks->label[i]) : 0;
        care |= (uint64_t)(picks->label[i] != MASK_ANY) << i;
        has_any |= bytes[i] != 0;
    }
    return has_any ? build_or(builder, width, value, build_constant(builder, bytes, care, width))
                   : value;
}

bool candidate_complete(const KernelCutting *cutting, const KernelCandidate *candidate,
                        Planner *planner, Scope scope, Program *program) {
    const Contents *picks = &candidate->viewing.picks;
    int *values = calloc(picks->count + 1, sizeof *values);
    bool ok = program_copy(program, &candidate->loads) && values;
    if (!ok)
        planner_out_of_memory(planner);
    Routing routing;
    for (size_t first = 0; ok && first < picks->count; first += routing.outputs) {
        int inputs[NETWORK_MAX_VECTORS];
        candidate_routing(cutting, candidate, planner->type.lanes, first, &routing, inputs);
        ok = planner_add(planner, &routing, scope, inputs, values + first, program);
    }
    StepBuilder builder = planner_builder(planner, program);
    for (size_t i = 0; ok && i < picks->count; i++) {
        values[i] = add_constants(&builder, &picks->items[i], cutting->width, values[i]);
        ok = values[i] != NO_STEP;
    }
    for (size_t i = 0; ok && i < candidate->stores.count; i++)
        ok = store_slice(cutting, &builder, candidate->stores.items[i],
                         values[candidate->stores.items[i].vector]);
    free(values);
    if (!ok || !(program_prune(program) || planner_out_of_memory(planner)))
        return false;
    program_load_shared_constants(program);
    if (!rules_exclude(&planner->rules, write_mask_shift(program->isa)))
        program_derive_write_masks(program);
    fold_loads(&planner->rules, program);
    return true;
}
