// The ways in which a 128-bit move puts two pieces of a doubleword side by side.
#ifndef VSHUF_SOLVER_SEARCH_HEURISTIC_JOINS_H
#define VSHUF_SOLVER_SEARCH_HEURISTIC_JOINS_H

#include "solver/search/moves/plan.h"

enum { JOIN_LANES = 16, JOIN_MAX_MOVES = 64 };

// Two bytes make a pair. Two pairs make a doubleword, end to end or interleaved.
typedef enum { JOIN_BYTES, JOIN_WORDS, JOIN_ALTERNATELY, JOIN_KINDS } JoinKind;

typedef struct {
    VariantSet variants;
    uint8_t move, operand[2], lane[2]; // where each piece starts
} JoinWay;

typedef struct {
    uint16_t count, number[2 * JOIN_MAX_MOVES];
} Choices;

// Moves are numbered by their place here, which only those of one plain instruction have.
typedef struct {
    const Move *move[JOIN_MAX_MOVES];
    unsigned move_count;
    ARRAY(JoinWay) ways[JOIN_KINDS];
    uint16_t first_way[JOIN_KINDS][JOIN_MAX_MOVES + 1]; // of each move
    Choices ways_from[JOIN_KINDS][2][JOIN_LANES];       // by a piece and its lane
    Choices carriers[JOIN_LANES][JOIN_LANES]; // to a lane from another: 2 * move + operand
    uint8_t option[JOIN_MAX_MOVES][JOIN_LANES][2][JOIN_LANES]; // among those of the move's lane
} Joins;

// NULL when memory runs out.
Joins *joins_new(const MoveSet *set);
void joins_free(Joins *joins);

// The variants that take a lane from one of an operand, of which there must be some.
static inline const VariantSet *joins_variants(const Joins *joins, unsigned number, unsigned lane,
                                               unsigned operand, unsigned from) {
    const Move *move = joins->move[number];
    return &move->options[move->first_option[lane] + joins->option[number][lane][operand][from]]
                .variants;
}

#endif
