// Looks at a move lane by lane.
#include "solver/search/moves/move_index.h"

#include <string.h>

static int by_source(const void *a, const void *b) {
    return ((const LaneOption *)a)->source - ((const LaneOption *)b)->source;
}

// Returns how many options the lane has.
static unsigned index_lane(Move *move, unsigned lanes, unsigned lane, LaneOption *options) {
    uint16_t number[2 * SOURCE_LITERAL] = {0};
    unsigned count = 0;
    for (unsigned variant = 0; variant < move->variant_count; variant++) {
        Source source = move->maps[variant * lanes + lane];
        if (source == SOURCE_JUNK)
            continue;
        if (!number[source]) {
            options[count] = (LaneOption){.source = source};
            number[source] = (uint16_t)++count;
        }
        variants_add(&options[number[source] - 1].variants, variant);
    }
    if (count > 1)
        qsort(options, count, sizeof *options, by_source);
    for (unsigned i = 0; i < count; i++) {
        Source source = options[i].source;
        if (source < SOURCE_LITERAL) {
            move->from[source / 64][lane] |= (uint64_t)1 << source % 64;
            move->to[source / 64][source % 64] |= (uint64_t)1 << lane;
        }
        move->zero_lanes |= (uint64_t)(source == SOURCE_ZERO) << lane;
    }
    return count;
}

bool move_index(Move *move, unsigned lanes) {
    ARRAY(LaneOption) options = {0};
    for (unsigned lane = 0; lane < lanes; lane++) {
        LaneOption found[256];
        unsigned count = index_lane(move, lanes, lane, found);
        if (!ARRAY_RESERVE(&options, options.count + count + 1)) {
            free(options.items);
            return false;
        }
        memcpy(options.items + options.count, found, count * sizeof *found);
        options.count += count;
        move->first_option[lane + 1] = (uint16_t)options.count;
    }
    move->options = options.items;
    for (unsigned variant = 0; variant < move->variant_count; variant++)
        variants_add(&move->all, variant);
    move->plain = move->all;
    move->symmetric = move->operand_count == 2 && move->control != CONTROL_WRITE_MASK &&
                      move->control != CONTROL_IMMEDIATE &&
                      memcmp(move->from[0], move->from[1], sizeof move->from[0]) == 0;
    return true;
}

void move_free(Move *move) {
    free(move->maps);
    free(move->options);
}

VariantSet move_variants_for(const Move *move, unsigned lane, Source source) {
    if (source >= SOURCE_LITERAL || move->from[source / 64][lane] >> source % 64 & 1)
        for (unsigned i = move->first_option[lane]; i < move->first_option[lane + 1]; i++)
            if (move->options[i].source == source)
                return move->options[i].variants;
    return (VariantSet){{0}};
}

bool moves_share_constant(const Move *a, const Move *b) {
    return a->control == CONTROL_CONSTANT && b->control == CONTROL_CONSTANT &&
           (a == b || (a->selects && b->selects && a->group_lanes == b->group_lanes &&
                       a->wiring.form->width == b->wiring.form->width));
}
