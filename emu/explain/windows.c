// Covers the accesses behind each base from the lowest up.
#include "emu/explain/windows.h"

static int compare_ranges(const void *a, const void *b) {
    const LabelledAddress *left = &((const LabelledRange *)a)->start;
    const LabelledAddress *right = &((const LabelledRange *)b)->start;
    if (left->base != right->base)
        return left->base < right->base ? -1 : 1;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

static int64_t round_down(int64_t offset, unsigned width) {
    return offset - (int64_t)((uint64_t)offset % width);
}

static bool cover(LabelledRanges *windows, const LabelledRange *accesses, size_t count,
                  unsigned width) {
    bool is_aligned = true;
    for (size_t i = 0; i < count; i++)
        is_aligned &= (uint64_t)accesses[i].start.offset % width + accesses[i].size <= width;
    size_t first = windows->count;
    for (size_t i = 0; i < count; i++)
        for (unsigned byte = 0; byte < accesses[i].size; byte++) {
            int64_t at = accesses[i].start.offset + byte;
            if (windows->count == first ||
                at >= windows->items[windows->count - 1].start.offset + width) {
                LabelledAddress start = {accesses->start.base,
                                         is_aligned ? round_down(at, width) : at};
                if (!ARRAY_PUSH(windows, (LabelledRange){start, 0}))
                    return false;
            }
            LabelledRange *last = &windows->items[windows->count - 1];
            last->size = (unsigned)MAXIMUM(last->size, at - last->start.offset + 1);
        }
    return true;
}

bool windows_cut(LabelledRanges *ranges, unsigned width) {
    LabelledRanges windows = {0};
    const LabelledRange *items = ranges->items;
    bool covered = true;
    if (ranges->count)
        qsort(ranges->items, ranges->count, sizeof *items, compare_ranges);
    for (size_t first = 0, end = 0; first < ranges->count && covered; first = end) {
        while (end < ranges->count && items[end].start.base == items[first].start.base)
            end++;
        covered = cover(&windows, items + first, end - first, width);
    }
    free(ranges->items);
    *ranges = windows;
    return covered;
}

LabelledAddress window_start(const LabelledRanges *windows, LabelledAddress byte, unsigned width) {
    for (size_t i = 0; i < windows->count; i++) {
        LabelledAddress start = windows->items[i].start;
        if (start.base == byte.base && (uint64_t)byte.offset - (uint64_t)start.offset < width)
            return start;
    }
    return (LabelledAddress){byte.base, round_down(byte.offset, width)};
}
