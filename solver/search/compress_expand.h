// Compress and expand. A lane's source depends on all the mask bits below it, so they are no moves;
// they are tried as the whole answer instead.
#ifndef VSHUF_SOLVER_SEARCH_COMPRESS_EXPAND_H
#define VSHUF_SOLVER_SEARCH_COMPRESS_EXPAND_H

#include "solver/request.h"

// False if neither makes the mask, or memory runs out.
bool packing_program(const Mask *mask, const SearchRules *rules, Program *program);

#endif
