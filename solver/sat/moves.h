// The catalog as the Z3 engine sees it: for each cell of a result, the route by which it is filled.
#ifndef VSHUF_SOLVER_SAT_MOVES_H
#define VSHUF_SOLVER_SAT_MOVES_H

#include "solver/catalog/catalog.h"
#include "solver/request.h"

// A route is kind * 128 + operand * 64 + cell, or one of the last three. Some kinds copy the cell
// only while others are zero.
enum {
    ROUTE_COPY = 0,
    ROUTE_OR = 128,         // the same cell of the other operand
    ROUTE_PACK_WORD = 256,  // the top half of the cell's word
    ROUTE_PACK_DWORD = 384, // the top half of its doubleword
    ROUTE_ZERO = 512,
    ROUTE_JUNK,
    ROUTES
};

// One way to fill a group of cells. The groups of a move are set independently of each other.
typedef struct {
    uint64_t cells;
    uint16_t route[64];
    uint16_t control[64]; // for a constant, a pattern's number; for a write mask, the bit
} CellOption;

typedef struct {
    uint16_t immediates;
    uint16_t route[64];
} CellVariant;

// A form, or a form's prelude.
typedef struct {
    const CatalogForm *form;
    bool is_prelude; // passes its operand on, for that form alone to use
    uint8_t prelude; // which one it is or needs, from 1 up; 0 for none
    uint8_t prelude_immediate;
    uint8_t offset;    // into an input in memory
    uint8_t mask_size; // bytes under each bit of a write mask; 0 if it may have none
    uint8_t masked_bytes;
    unsigned first_option, option_count;
    unsigned first_variant, variant_count; // for CONTROL_IMMEDIATE, every choice of options
} CellMove;

typedef struct {
    unsigned grain, cells; // bytes in a cell, and cells in a register
    ARRAY(CellMove) moves;
    ARRAY(CellOption) options;
    ARRAY(CellVariant) variants;
    ARRAY(uint32_t) patterns; // the distinct cells of control constants
    unsigned preludes;
} CellMoves;

// False when memory runs out.
bool cell_moves_list(const Mask *mask, const SearchRules *rules, CellMoves *moves);
void cell_moves_free(CellMoves *moves);

// The move's instruction, with every source's step still 0.
Step cell_move_step(const CellMove *move, unsigned immediates);

// Whether a move may take its operands and write mask wherever another may.
bool cell_move_is_as_able(const CellMove *move, const CellMove *other);

// Whether a listed move fills every cell that this variant of another does, and alike.
bool cell_moves_cover(const CellMoves *moves, const CellMove *move, const CellVariant *variant);

// Whether variants fall into independent groups that together have fewer options.
bool cell_variants_factor(const CellMoves *moves, const CellVariant *variants, unsigned count);

// Turns the move's variants into options, in as many independent groups as they allow.
bool cell_move_factor(CellMoves *moves, CellMove *move);

#endif
