// Finds the cheapest sequence for a shuffle, with a proven lower bound.
#ifndef VSHUF_SOLVER_SEARCH_SEARCH_H
#define VSHUF_SOLVER_SEARCH_SEARCH_H

#include "solver/request.h"

// Holds tables and memos between masks, which never change an answer. For one thread at a time.
typedef struct Search Search;

Search *search_new(const SearchRules *rules, Error *error);
void search_free(Search *search);

// A mask over two inputs. `effort` may be NULL. The answer has not been proved yet.
bool search_mask(Search *search, const Mask *mask, const SearchEffort *effort, Answer *answer,
                 Error *error);

#endif
