// The pieces from which sixteen bytes are assembled, which values hold them, and what is left to
// do.
#ifndef VSHUF_SOLVER_SEARCH_HEURISTIC_PIECES_H
#define VSHUF_SOLVER_SEARCH_HEURISTIC_PIECES_H

#include "solver/search/heuristic/joins.h"

// The goal's bytes; for each doubleword, its pairs of bytes 01, 23, 02 and 13; its doublewords.
enum {
    DWORDS = 4,
    FIRST_PAIR = JOIN_LANES,
    FIRST_DWORD = FIRST_PAIR + 4 * DWORDS,
    PIECES = FIRST_DWORD + DWORDS,
    MAX_JOINS = 6 * DWORDS,
};

// The pairs and doublewords in a set of up to 32 nodes. Empty when zeroed.
typedef struct {
    uint16_t lanes[PIECES]; // at which each starts
    uint32_t nodes[PIECES];
    uint32_t hash; // whatever the order of the nodes
} Stock;

typedef struct {
    uint8_t kind, piece[2];
} Join;

// Also gives the lanes at which each piece starts in the node's value.
void stock_add(Stock *stock, const Goal *goal, unsigned node, const Label value[JOIN_LANES],
               uint16_t lanes[PIECES]);

// Lower where fewer instructions are likely to finish the goal.
unsigned stock_guess(const Stock *stock);

// The joins that would bring the goal closer. There are none once every doubleword is made.
unsigned stock_joins(const Stock *stock, Join joins[MAX_JOINS]);

#endif
