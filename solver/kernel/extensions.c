// Views for tiles that are wider than what they draw on: one extension from memory spreads that
// over the blocks, each byte to the block that wants it.
#include "solver/kernel/cutting.h"

enum { QUADWORD = 8 };

// Where the load starts if each block takes `share` bytes of it, or -1 if none suits the tile.
static int find_start(const KernelCutting *cutting, const Content *tile, unsigned share) {
    int latest = INT16_MAX, earliest = 0, some = -1;
    for (unsigned i = 0; i < cutting->width; i++) {
        int start = tile->label[i] - (int)(i / BLOCK_BYTES * share);
        if (tile->label[i] < 0)
            continue;
        latest = MINIMUM(latest, start);
        earliest = MAXIMUM(earliest, start - (int)share + 1);
        some = tile->label[i];
    }
    for (int start = latest; some >= 0 && start >= earliest; start -= (int)cutting->grain)
        if (can_load(cutting, (unsigned)some, start, cutting->width / BLOCK_BYTES * share))
            return start;
    return -1;
}

bool view_by_extension(KernelCutting *cutting, const Tiling *tiling, unsigned factor,
                       Viewing *viewing) {
    unsigned width = cutting->width, unit = QUADWORD / factor;
    bool ok = width > BLOCK_BYTES && unit >= cutting->grain;
    for (size_t tile = 0; ok && tile < tiling->tiles.count; tile++) {
        Content picks = tiling->tiles.items[tile], view = content_blank();
        int start = find_start(cutting, &picks, BLOCK_BYTES / factor);
        for (unsigned i = 0; start >= 0 && i < width; i++) {
            if (picks.label[i] < 0)
                continue;
            unsigned byte = (unsigned)(picks.label[i] - start),
                     place = byte / unit * QUADWORD + byte % unit;
            view.label[place] = picks.label[i];
            picks.label[i] = (int16_t)(tile * width + place);
        }
        ok = start >= 0 && CUTTING_PUSH(cutting, &viewing->views, view) &&
             CUTTING_PUSH(cutting, &viewing->picks, picks);
    }
    return ok;
}
