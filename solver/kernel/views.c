// Views that all tiles share: the inputs at their own places or block by block, and constants.
#include "solver/kernel/cutting.h"

#include <string.h>

enum { BLOCKS = VECTOR_MAX_BYTES / BLOCK_BYTES };

void viewing_free(Viewing *viewing) {
    free(viewing->views.items);
    free(viewing->picks.items);
    *viewing = (Viewing){0};
}

// For each position in the inputs, a pick that holds it.
typedef struct {
    int16_t pick[KERNEL_MAX_INPUT_BYTES];
} ViewHolders;

// Of the views that hold a position, the last wins if `backwards`, and else the first.
static void find_holders(const Contents *views, unsigned width, bool backwards,
                         ViewHolders *holders) {
    for (size_t k = 0; k < views->count * width; k++) {
        size_t i = backwards ? k : views->count * width - 1 - k;
        int label = views->items[i / width].label[i % width];
        if (label >= 0)
            holders->pick[label] = (int16_t)i;
    }
}

// Gives how many views it draws on.
static unsigned pick_from(const ViewHolders *holders, unsigned width, Content *tile) {
    unsigned sources = 0;
    for (unsigned i = 0; i < width; i++) {
        if (tile->label[i] < 0)
            continue;
        tile->label[i] = holders->pick[tile->label[i]];
        unsigned same = 0;
        while (tile->label[same] < 0 || tile->label[same] / width != tile->label[i] / width)
            same++;
        sources += same == i;
    }
    return sources;
}

static bool fits_labels(const KernelCutting *cutting, const Viewing *viewing) {
    return viewing->views.count * cutting->width <= INT16_MAX;
}

bool view_in_place(KernelCutting *cutting, const Tiling *tiling, SliceStyle style,
                   Viewing *viewing) {
    Slices slices = {0};
    ViewHolders *holders = malloc(2 * sizeof *holders);
    cutting->out_of_memory |= !holders;
    bool ok = holders && slice_inputs(cutting, cutting->width, style, &slices) &&
              slices_fill(cutting, &slices, NULL, &viewing->views) && fits_labels(cutting, viewing);
    for (int side = 0; ok && side < 2; side++)
        find_holders(&viewing->views, cutting->width, side, &holders[side]);
    for (size_t i = 0; ok && i < tiling->tiles.count; i++) {
        Content early = tiling->tiles.items[i], late = early;
        bool is_late = pick_from(&holders[1], cutting->width, &late) <
                       pick_from(&holders[0], cutting->width, &early);
        ok = CUTTING_PUSH(cutting, &viewing->picks, is_late ? late : early);
    }
    free(holders);
    free(slices.items);
    return ok;
}

// `place` is 1 where a block of the tiles wants an input block, and becomes its view's number.
static bool line_up(KernelCutting *cutting, const Contents *blocks, unsigned (*place)[BLOCKS],
                    Viewing *viewing) {
    for (unsigned block = 0; block < cutting->width / BLOCK_BYTES; block++) {
        for (size_t i = 0, view = 0; i < blocks->count; i++) {
            if (!place[i][block])
                continue;
            if (view == viewing->views.count &&
                !CUTTING_PUSH(cutting, &viewing->views, content_blank()))
                return false;
            memcpy(&viewing->views.items[view].label[(size_t)block * BLOCK_BYTES],
                   blocks->items[i].label, BLOCK_BYTES * sizeof(int16_t));
            place[i][block] = (unsigned)view++;
        }
    }
    // Otherwise most blocks are loaded twice, and windows do better.
    return 2 * viewing->views.count * cutting->width <= 3 * blocks->count * BLOCK_BYTES &&
           fits_labels(cutting, viewing);
}

static bool pick_blocks(KernelCutting *cutting, const Tiling *tiling, const Contents *blocks,
                        ViewHolders *holders, Viewing *viewing) {
    unsigned width = cutting->width, (*place)[BLOCKS] = calloc(blocks->count + 1, sizeof *place);
    cutting->out_of_memory |= !place;
    find_holders(blocks, BLOCK_BYTES, false, holders);
    for (size_t i = 0; place && i < tiling->tiles.count * width; i++) {
        int label = tiling->tiles.items[i / width].label[i % width];
        if (label >= 0)
            place[holders->pick[label] / BLOCK_BYTES][i % width / BLOCK_BYTES] = 1;
    }
    bool ok = place && line_up(cutting, blocks, place, viewing);
    for (size_t tile = 0; ok && tile < tiling->tiles.count; tile++) {
        Content picks = tiling->tiles.items[tile];
        for (unsigned i = 0; i < width; i++) {
            if (picks.label[i] < 0)
                continue;
            unsigned held = (unsigned)holders->pick[picks.label[i]], block = i / BLOCK_BYTES;
            picks.label[i] = (int16_t)(place[held / BLOCK_BYTES][block] * width +
                                       block * BLOCK_BYTES + held % BLOCK_BYTES);
        }
        ok = CUTTING_PUSH(cutting, &viewing->picks, picks);
    }
    free(place);
    return ok;
}

bool view_by_blocks(KernelCutting *cutting, const Tiling *tiling, Viewing *viewing) {
    if (cutting->width == BLOCK_BYTES || planes_in_registers(&cutting->kernel->inputs))
        return false;
    Slices slices = {0};
    Contents blocks = {0};
    ViewHolders *holders = malloc(sizeof *holders);
    cutting->out_of_memory |= !holders;
    bool ok = holders && slice_inputs(cutting, BLOCK_BYTES, (SliceStyle){0}, &slices) &&
              slices_fill(cutting, &slices, NULL, &blocks) &&
              pick_blocks(cutting, tiling, &blocks, holders, viewing);
    free(holders);
    free(blocks.items);
    free(slices.items);
    return ok;
}

// Zeros count as part of a view, as narrow loads and extensions supply them.
bool view_as_tiles(KernelCutting *cutting, const Tiling *tiling, Viewing *viewing) {
    bool ok = !planes_in_registers(&cutting->kernel->inputs);
    for (size_t tile = 0; ok && tile < tiling->tiles.count; tile++) {
        Content view = tiling->tiles.items[tile], picks = view;
        for (unsigned i = 0; i < cutting->width; i++) {
            if (view.label[i] < MASK_ZERO)
                view.label[i] = MASK_ANY;
            else if (view.label[i] != MASK_ANY)
                picks.label[i] = (int16_t)(tile * cutting->width + i);
        }
        for (unsigned i = 0; i < cutting->width; i++)
            if (picks.label[i] < MASK_ZERO)
                for (unsigned k = i - i % cutting->grain;
                     k < i - i % cutting->grain + cutting->grain; k++)
                    picks.label[k] = tiling->tiles.items[tile].label[k];
        ok = CUTTING_PUSH(cutting, &viewing->views, view) &&
             CUTTING_PUSH(cutting, &viewing->picks, picks);
    }
    return ok && fits_labels(cutting, viewing);
}

// What constants have in common if they share a view.
typedef struct {
    int anchor, distance;
} ConstantKin;

// The nearest lane before this one that comes from a view, or else after it; -1 if there is none.
static int neighbour(const Content *picks, unsigned width, unsigned grain, unsigned byte) {
    for (int i = (int)byte; i >= 0; i -= (int)grain)
        if (picks->label[i] >= 0)
            return i;
    for (unsigned i = byte; i < width; i += grain)
        if (picks->label[i] >= 0)
            return (int)i;
    return -1;
}

static bool is_free_for(const Content *view, unsigned place, const int16_t *lane, unsigned grain) {
    return view->label[place] == MASK_ANY ||
           memcmp(&view->label[place], lane, grain * sizeof *lane) == 0;
}

bool view_constants(KernelCutting *cutting, bool as_plane, Viewing *viewing) {
    enum { MOST_VIEWS = NETWORK_MAX_VECTORS };
    ConstantKin kin[MOST_VIEWS];
    unsigned width = cutting->width, grain = cutting->grain;
    size_t first = viewing->views.count, count = 0;
    for (Content *picks = viewing->picks.items; picks < viewing->picks.items + viewing->picks.count;
         picks++) {
        const Content before = *picks;
        for (unsigned i = 0; i < width; i += grain) {
            if (before.label[i] >= MASK_ANY)
                continue;
            int near = as_plane ? neighbour(&before, width, grain, i) : -1;
            ConstantKin own = {near < 0 ? -1 : before.label[near] / (int)width,
                               near < 0 ? 0 : (int)i - near};
            unsigned place = near < 0 ? i : (unsigned)before.label[near] % width;
            size_t view = 0;
            while (view < count && (memcmp(&kin[view], &own, sizeof own) != 0 ||
                                    !is_free_for(&viewing->views.items[first + view], place,
                                                 &before.label[i], grain)))
                view++;
            if (view == MOST_VIEWS ||
                (view == count && !CUTTING_PUSH(cutting, &viewing->views, content_blank())))
                return false;
            count = MAXIMUM(count, view + 1);
            kin[view] = own;
            for (unsigned k = 0; k < grain; k++) {
                viewing->views.items[first + view].label[place + k] = before.label[i + k];
                picks->label[i + k] = (int16_t)((first + view) * width + place + k);
            }
        }
    }
    return count > 0 && fits_labels(cutting, viewing);
}
