// Steps in the making of a MoveSet. Not for other files.
#ifndef VSHUF_SOLVER_SEARCH_MOVES_MOVE_INDEX_H
#define VSHUF_SOLVER_SEARCH_MOVES_MOVE_INDEX_H

#include "solver/search/moves/moves.h"

// Derives the options and lane sets from the maps.
bool move_index(Move *move, unsigned lanes);

void move_free(Move *move);

// Narrows each move's `plain` set, and drops the moves that others make needless.
void move_set_prune(MoveSet *set);

static inline Source source_swapped(Source source) {
    return source < SOURCE_LITERAL ? source ^ 64 : source;
}

#endif
