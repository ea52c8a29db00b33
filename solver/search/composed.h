// Answers that are put together from those for simpler masks.
#ifndef VSHUF_SOLVER_SEARCH_COMPOSED_H
#define VSHUF_SOLVER_SEARCH_COMPOSED_H

#include "semantics/goal/shuffle.h"
#include "solver/search/mask_search.h"

// Adds the answer for a mask over two steps of a program, and gives its step. The work is charged
// to `budget`. NO_STEP if either input is that, or if there is no answer.
int compose_part(Search *search, const Mask *mask, const SearchEffort *effort, const int inputs[2],
                 Program *program, Budget *budget);

// Reads of memory multiply the moves, so hard masks do better by loading their inputs first.
void compose_after_loads(MaskSearch *run);

// Where no instruction permutes bytes, but each keeps its half of a word: two shuffles of words,
// and a blend of their bytes.
void compose_from_words(MaskSearch *run);

// In constant_lanes.c. As search_mask, for a mask that has such lanes.
bool compose_with_constants(Search *search, const Mask *mask, const SearchEffort *effort,
                            Answer *answer, Error *error);

#endif
