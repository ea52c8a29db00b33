// Pairs each way to cut the outputs with the views that suit it.
#include "solver/kernel/candidate.h"

#include "solver/kernel/access.h"

#include <string.h>

typedef struct {
    KernelCutting *cutting;
    Planner *planner;
    VectorType type;
    KernelCandidates *candidates;
} CandidateLister;

static void candidate_free(KernelCandidate *candidate) {
    viewing_free(&candidate->viewing);
    free(candidate->stores.items);
    program_free(&candidate->loads);
    free(candidate->view_step);
}

void candidates_free(KernelCandidates *candidates) {
    for (size_t i = 0; i < candidates->count; i++)
        candidate_free(&candidates->items[i]);
    free(candidates->items);
}

#define SAME_ITEMS(a, b)                                                                           \
    ((a).count == (b).count &&                                                                     \
     ((a).count == 0 || memcmp((a).items, (b).items, (a).count * sizeof *(a).items) == 0))

static bool is_listed(const KernelCandidates *candidates, const Tiling *tiling,
                      const Viewing *viewing) {
    for (const KernelCandidate *old = candidates->items;
         old < candidates->items + candidates->count; old++)
        if (SAME_ITEMS(old->stores, tiling->slices) &&
            SAME_ITEMS(old->viewing.views, viewing->views) &&
            SAME_ITEMS(old->viewing.picks, viewing->picks))
            return true;
    return false;
}

// A view need hold only what is picked from it. With no views, zeros stand in for any value.
static bool trim_views(KernelCutting *cutting, Viewing *viewing) {
    if (viewing->views.count == 0)
        return CUTTING_PUSH(cutting, &viewing->views, content_blank());
    Content *trimmed = malloc(viewing->views.capacity * sizeof *trimmed);
    cutting->out_of_memory |= !trimmed;
    if (!trimmed)
        return false;
    unsigned width = cutting->width;
    for (size_t i = 0; i < viewing->views.count; i++)
        trimmed[i] = content_blank();
    for (size_t i = 0; i < viewing->picks.count * width; i++) {
        int pick = viewing->picks.items[i / width].label[i % width];
        if (pick >= 0)
            trimmed[pick / width].label[pick % width] =
                viewing->views.items[pick / width].label[pick % width];
    }
    free(viewing->views.items);
    viewing->views.items = trimmed;
    return true;
}

static bool add_loads(const CandidateLister *lister, KernelCandidate *candidate) {
    KernelCutting *cutting = lister->cutting;
    const Contents *views = &candidate->viewing.views;
    Program *loads = &candidate->loads;
    candidate->view_step = calloc(views->count, sizeof(int));
    if (!candidate->view_step || !program_init(loads, lister->type, cutting->isa,
                                               planes_in_registers(&cutting->kernel->inputs)))
        return planner_out_of_memory(lister->planner);
    loads->loads_first = cutting->kernel->loads_first;
    loads->stores_in_order = cutting->kernel->stores_in_order;
    StepBuilder builder = planner_builder(lister->planner, loads);
    for (size_t i = 0; i < views->count; i++)
        if ((candidate->view_step[i] =
                 load_view(cutting, &builder, &views->items[i], &candidate->floor)) == NO_STEP)
            return false;
    return true;
}

static void add_floor(const CandidateLister *lister, KernelCandidate *candidate) {
    const KernelCutting *cutting = lister->cutting;
    const Planes *outputs = &cutting->kernel->outputs;
    for (size_t i = planes_in_registers(outputs); i < candidate->stores.count; i++)
        candidate->floor += !is_free_access(cutting, outputs, candidate->stores.items[i].position,
                                            candidate->stores.items[i].size);
    Routing routing;
    int inputs[NETWORK_MAX_VECTORS];
    candidate_routing(cutting, candidate, lister->planner->type.lanes, 0, &routing, inputs);
    candidate->floor += routing_lower_bound(&routing, TWO_VECTORS);
}

// Takes the viewing, whether it `is_made` or not.
static void offer(const CandidateLister *lister, const Tiling *tiling, Viewing *viewing,
                  bool is_made, unsigned depth) {
    KernelCutting *cutting = lister->cutting;
    is_made =
        is_made && trim_views(cutting, viewing) && !is_listed(lister->candidates, tiling, viewing);
    KernelCandidate candidate = {*viewing, .depth = depth};
    *viewing = (Viewing){0};
    for (size_t i = 0; is_made && i < tiling->slices.count; i++)
        is_made = CUTTING_PUSH(cutting, &candidate.stores, tiling->slices.items[i]);
    is_made = is_made && add_loads(lister, &candidate);
    if (is_made)
        add_floor(lister, &candidate);
    if (!is_made || !CUTTING_PUSH(cutting, lister->candidates, candidate))
        candidate_free(&candidate);
}

// Constants are ORed in, or have views in one of two ways.
static void offer_shared_views(const CandidateLister *lister, const Tiling *tiling,
                               SliceStyle style, bool by_blocks, unsigned depth) {
    KernelCutting *cutting = lister->cutting;
    for (int constants = 0; constants < 3; constants++) {
        Viewing viewing = {0};
        bool is_made = (by_blocks ? view_by_blocks(cutting, tiling, &viewing)
                                  : view_in_place(cutting, tiling, style, &viewing)) &&
                       (!constants || view_constants(cutting, constants == 2, &viewing));
        offer(lister, tiling, &viewing, is_made, depth);
    }
}

static void offer_windows(const CandidateLister *lister, const Tiling *tiling, Nearness nearest) {
    Viewing viewing = {0};
    for (Nearness nearness = nearest; nearness < NEAR_COUNT; nearness++)
        for (int own = 0; own < 2; own++)
            offer(lister, tiling, &viewing,
                  view_by_windows(lister->cutting, tiling, nearness, own, &viewing), 1);
}

static void offer_in_place(const CandidateLister *lister, const Tiling *tiling) {
    for (Sharing sharing = 0; sharing < SHARE_COUNT; sharing++)
        offer_shared_views(lister, tiling, (SliceStyle){sharing, false}, false, MAX_PLAN_DEPTH);
    offer_shared_views(lister, tiling, (SliceStyle){SHARE_ADJACENT, true}, false, MAX_PLAN_DEPTH);
    offer_shared_views(lister, tiling, (SliceStyle){0}, true, MAX_PLAN_DEPTH);
    offer_windows(lister, tiling, NEAR_IN_PLACE);
    Viewing viewing = {0};
    offer(lister, tiling, &viewing, view_as_tiles(lister->cutting, tiling, &viewing), 1);
    for (unsigned factor = 2; factor <= 8; factor *= 2)
        offer(lister, tiling, &viewing,
              view_by_extension(lister->cutting, tiling, factor, &viewing), 1);
}

void candidates_list(KernelCutting *cutting, Planner *planner, VectorType type,
                     KernelCandidates *candidates) {
    CandidateLister lister = {cutting, planner, type, candidates};
    Tiling plain = {0}, tiling = {0};
    if (tile_in_place(cutting, SHARE_ADJACENT, &plain))
        offer_in_place(&lister, &plain);
    for (Sharing sharing = SHARE_NONE; sharing < SHARE_COUNT; sharing++) {
        if (tile_in_place(cutting, sharing, &tiling) && !SAME_ITEMS(tiling.slices, plain.slices))
            offer_in_place(&lister, &tiling);
        tiling_free(&tiling);
    }
    if (tile_by_blocks(cutting, &tiling))
        offer_shared_views(&lister, &tiling, (SliceStyle){0}, false, MAX_PLAN_DEPTH);
    tiling_free(&tiling);
    for (unsigned way = 0; way < 2 * TAIL_COUNT; way++) {
        bool from_own_places = way < TAIL_COUNT;
        if (tile_overlapping(cutting, from_own_places, way % TAIL_COUNT, &tiling) &&
            !SAME_ITEMS(tiling.slices, plain.slices)) {
            if (from_own_places)
                offer_shared_views(&lister, &tiling, (SliceStyle){0}, false, 1);
            else
                offer_windows(&lister, &tiling, NEAR_IN_BLOCK);
        }
        tiling_free(&tiling);
    }
    tiling_free(&plain);
    if (cutting->out_of_memory)
        planner_out_of_memory(planner);
}
