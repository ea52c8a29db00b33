// Covers each tile with a few windows onto the inputs, by branch and bound. A window starts
// anywhere, and may be repeated or joined with others, 128 bits at a time.
#include "solver/kernel/cutting.h"

#include "support/bits.h"

#include <limits.h>
#include <string.h>

enum { BLOCKS = VECTOR_MAX_BYTES / BLOCK_BYTES, MOST_WINDOWS = 8, BRANCHES = 5, NODES = 120 };

// In `ops`: what it takes to shuffle a window and join it to the others.
enum { USE_PRICE = 3 };

// Where each of its blocks starts in the inputs, or -1.
typedef struct {
    int start[BLOCKS];
} InputWindow;

typedef struct {
    InputWindow window;
    uint64_t covered;
    unsigned price;
} WindowChoice;

typedef struct {
    KernelCutting *cutting;
    Nearness nearness;
    bool prefers_own_places;
    unsigned blocks;
    ARRAY(InputWindow) loaded; // for earlier tiles

    const Content *tile;
    WindowChoice path[MOST_WINDOWS], best[MOST_WINDOWS];
    unsigned best_count, best_price, nodes;
} Cover;

typedef struct {
    WindowChoice choice[BRANCHES];
    unsigned count;
    uint64_t left;
    unsigned byte; // of the tile, which each choice covers
} WindowChoices;

// The window's byte that supplies a byte of the tile, or -1.
static int supplier(const Cover *cover, const InputWindow *window, unsigned byte,
                    Nearness nearness) {
    unsigned block = nearness == NEAR_ANYWHERE ? 0 : byte / BLOCK_BYTES;
    int offset = cover->tile->label[byte] - window->start[block];
    bool is_near =
        nearness == NEAR_IN_PLACE
            ? offset == (int)(byte % BLOCK_BYTES)
            : (unsigned)offset < (nearness == NEAR_ANYWHERE ? cover->cutting->width : BLOCK_BYTES);
    return window->start[block] >= 0 && is_near ? (int)block * BLOCK_BYTES + offset : -1;
}

static unsigned load_price(const Cover *cover, const InputWindow *window) {
    bool is_whole = true, is_repeated = true;
    for (unsigned block = 1; block < cover->blocks; block++) {
        is_whole &= window->start[block] == window->start[0] + (int)block * BLOCK_BYTES;
        is_repeated &= window->start[block] == window->start[0];
    }
    unsigned price = is_whole || is_repeated ? 1 : cover->blocks;
    if (!cover->prefers_own_places)
        return price;
    for (size_t i = 0; i < cover->loaded.count; i++)
        if (memcmp(&cover->loaded.items[i], window, sizeof *window) == 0)
            return 0;
    const KernelCutting *cutting = cover->cutting;
    return price - (window->start[0] >= 0 && (is_whole || !is_repeated) &&
                    is_free_access(cutting, &cutting->kernel->inputs, (unsigned)window->start[0],
                                   cutting->width));
}

static bool is_better(const WindowChoice *a, const WindowChoice *b) {
    return count_bits(a->covered) * b->price > count_bits(b->covered) * a->price;
}

// Keeps the best few that no other beats on both counts. The earlier wins a tie.
static void offer(const Cover *cover, WindowChoices *choices, InputWindow window,
                  Nearness nearness) {
    if (supplier(cover, &window, choices->byte, nearness) < 0)
        return;
    WindowChoice choice = {window, 0, USE_PRICE + load_price(cover, &window)};
    FOR_EACH_BIT(byte, choices->left) {
        choice.covered |= (uint64_t)(supplier(cover, &window, byte, nearness) >= 0) << byte;
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < choices->count; i++)
        if (!(choice.covered & ~choices->choice[i].covered) &&
            choices->choice[i].price <= choice.price)
            return;
    for (unsigned i = 0; i < choices->count; i++)
        if (choices->choice[i].covered & ~choice.covered || choices->choice[i].price < choice.price)
            choices->choice[kept++] = choices->choice[i];
    choices->count = MINIMUM(kept + 1, (unsigned)BRANCHES);
    for (; kept > 0 && is_better(&choice, &choices->choice[kept - 1]); kept--)
        if (kept < BRANCHES)
            choices->choice[kept] = choices->choice[kept - 1];
    if (kept < BRANCHES)
        choices->choice[kept] = choice;
}

// The nearest start at which `size` bytes lie in the label's plane, or -1.
static int clamped(const Cover *cover, int label, int start, unsigned size) {
    const Plane *plane = planes_find(&cover->cutting->kernel->inputs, (unsigned)label);
    if (plane->size < size)
        return -1;
    return MINIMUM(MAXIMUM(start, (int)plane->first), (int)(plane->first + plane->size - size));
}

static InputWindow window_at(const Cover *cover, int start, int step) {
    InputWindow window = {{-1, -1, -1, -1}};
    for (unsigned block = 0; start >= 0 && block < cover->blocks; block++)
        window.start[block] = start + (int)block * step;
    return window;
}

static unsigned lowest_byte(const Cover *cover, uint64_t bytes) {
    unsigned lowest = (unsigned)__builtin_ctzll(bytes);
    FOR_EACH_BIT(byte, bytes) {
        lowest = cover->tile->label[byte] < cover->tile->label[lowest] ? byte : lowest;
    }
    return lowest;
}

// Each block starts at the lowest byte that it lacks, or where that block has its own place.
static InputWindow joined_window(const Cover *cover, uint64_t left, bool at_own_places) {
    InputWindow window = window_at(cover, -1, 0);
    for (unsigned block = 0; block < cover->blocks; block++) {
        uint64_t bytes = left & (uint64_t)UINT16_MAX << block * BLOCK_BYTES;
        if (!bytes)
            continue;
        int label = cover->tile->label[lowest_byte(cover, bytes)];
        const Plane *plane = planes_find(&cover->cutting->kernel->inputs, (unsigned)label);
        int start = at_own_places ? own_place(plane, (unsigned)label, BLOCK_BYTES) : label;
        window.start[block] = clamped(cover, label, start, BLOCK_BYTES);
    }
    return window;
}

static void list_choices(const Cover *cover, WindowChoices *choices) {
    const KernelCutting *cutting = cover->cutting;
    unsigned width = cutting->width;
    Nearness nearness = cover->nearness;
    int label = cover->tile->label[choices->byte];
    int block_start = (int)(choices->byte - choices->byte % BLOCK_BYTES);
    int start = label - (nearness == NEAR_IN_PLACE   ? (int)choices->byte
                         : nearness == NEAR_IN_BLOCK ? block_start
                                                     : 0);
    InputWindow nearest = window_at(cover, clamped(cover, label, start, width), BLOCK_BYTES);
    offer(cover, choices, nearest, nearness);
    if (nearness == NEAR_IN_PLACE && choices->count > 0)
        return;
    if (nearness == NEAR_IN_PLACE) {
        // At a plane's edge, what the missing window would have had is shifted into place.
        uint64_t alike = 0;
        FOR_EACH_BIT(byte, choices->left) {
            alike |= (uint64_t)(cover->tile->label[byte] - (int)byte == start) << byte;
        }
        choices->left = alike;
        nearness = NEAR_IN_BLOCK;
        offer(cover, choices, nearest, nearness);
    }
    if (cover->prefers_own_places) {
        int own = own_place(planes_find(&cutting->kernel->inputs, (unsigned)label), (unsigned)label,
                            width);
        offer(cover, choices, window_at(cover, clamped(cover, label, own, width), BLOCK_BYTES),
              nearness);
        for (size_t i = 0; i < cover->loaded.count; i++)
            offer(cover, choices, cover->loaded.items[i], nearness);
    }
    if (nearness == NEAR_ANYWHERE || cover->blocks == 1)
        return;
    for (int back = 0; back < BLOCK_BYTES; back += (int)cutting->grain) {
        int whole = clamped(cover, label, label - back - block_start, width);
        offer(cover, choices, window_at(cover, whole, BLOCK_BYTES), nearness);
        offer(cover, choices, window_at(cover, clamped(cover, label, label - back, BLOCK_BYTES), 0),
              nearness);
    }
    offer(cover, choices, joined_window(cover, choices->left, false), nearness);
    offer(cover, choices, joined_window(cover, choices->left, true), nearness);
}

static void explore(Cover *cover, uint64_t left, unsigned depth, unsigned price) {
    if (!left && price < cover->best_price) {
        memcpy(cover->best, cover->path, sizeof cover->best);
        cover->best_count = depth;
        cover->best_price = price;
    }
    if (!left || depth == MOST_WINDOWS || price + USE_PRICE >= cover->best_price ||
        cover->nodes++ >= NODES)
        return;
    WindowChoices choices = {.left = left, .byte = lowest_byte(cover, left)};
    list_choices(cover, &choices);
    for (unsigned i = 0; i < choices.count; i++) {
        cover->path[depth] = choices.choice[i];
        explore(cover, left & ~choices.choice[i].covered, depth + 1,
                price + choices.choice[i].price);
    }
}

// Gives its number among the views, or -1.
static int add_view(Cover *cover, InputWindow window, Viewing *viewing) {
    for (size_t i = 0; i < cover->loaded.count; i++)
        if (memcmp(&cover->loaded.items[i], &window, sizeof window) == 0)
            return (int)i;
    Content view = content_blank();
    for (unsigned i = 0; i < cover->cutting->width; i++)
        if (window.start[i / BLOCK_BYTES] >= 0)
            view.label[i] = (int16_t)(window.start[i / BLOCK_BYTES] + (int)(i % BLOCK_BYTES));
    bool ok = (viewing->views.count + 1) * cover->cutting->width <= INT16_MAX &&
              CUTTING_PUSH(cover->cutting, &cover->loaded, window) &&
              CUTTING_PUSH(cover->cutting, &viewing->views, view);
    return ok ? (int)viewing->views.count - 1 : -1;
}

static bool cover_tile(Cover *cover, Viewing *viewing) {
    unsigned width = cover->cutting->width;
    uint64_t wanted = 0;
    for (unsigned i = 0; i < width; i++)
        wanted |= (uint64_t)(cover->tile->label[i] >= 0) << i;
    cover->best_price = UINT_MAX;
    cover->nodes = 0;
    explore(cover, wanted, 0, 0);
    if (cover->best_price == UINT_MAX)
        return false;
    Content picks = *cover->tile;
    for (const WindowChoice *choice = cover->best; choice < cover->best + cover->best_count;
         choice++) {
        int view = add_view(cover, choice->window, viewing);
        if (view < 0)
            return false;
        FOR_EACH_BIT(byte, choice->covered) {
            picks.label[byte] =
                (int16_t)(view * (int)width + supplier(cover, &choice->window, byte,
                                                       MAXIMUM(cover->nearness, NEAR_IN_BLOCK)));
        }
    }
    return CUTTING_PUSH(cover->cutting, &viewing->picks, picks);
}

bool view_by_windows(KernelCutting *cutting, const Tiling *tiling, Nearness nearness,
                     bool prefers_own_places, Viewing *viewing) {
    Cover cover = {cutting, nearness, prefers_own_places, .blocks = cutting->width / BLOCK_BYTES};
    bool ok = !planes_in_registers(&cutting->kernel->inputs);
    for (size_t i = 0; ok && i < tiling->tiles.count; i++) {
        cover.tile = &tiling->tiles.items[i];
        ok = cover_tile(&cover, viewing);
    }
    free(cover.loaded.items);
    return ok;
}
