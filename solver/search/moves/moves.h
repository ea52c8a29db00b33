// The instruction set of one search: the catalog as seen at one lane size and register width, under
// the user's rules, without the forms that others make needless.
#ifndef VSHUF_SOLVER_SEARCH_MOVES_MOVES_H
#define VSHUF_SOLVER_SEARCH_MOVES_MOVES_H

#include "solver/catalog/catalog.h"
#include "solver/request.h"
#include "support/bits.h"

// What a lane holds: a lane of the inputs laid end to end, or one of these.
typedef uint8_t Label;
enum { LABEL_ZERO = 0xFE, LABEL_ANY = 0xFF };

// Where a result lane comes from: 64 * operand + lane, or SOURCE_LITERAL + a label. The literals
// are zero, junk, and lanes of an input that the instruction reads from memory.
typedef uint16_t Source;
enum {
    SOURCE_LITERAL = 0x100,
    SOURCE_ZERO = SOURCE_LITERAL + LABEL_ZERO,
    SOURCE_JUNK = SOURCE_LITERAL + LABEL_ANY,
};

typedef struct {
    uint64_t word[4];
} VariantSet;

typedef struct {
    VariantSet variants;
    Source source;
} LaneOption;

enum { FROM_MEMORY = 2 };

// How a form's operands are supplied.
typedef struct {
    const CatalogForm *form; // NULL clears a register
    uint8_t operand[2];      // the move's operand 0 or 1, or FROM_MEMORY
    uint8_t memory_input, memory_offset;
} Wiring;

// A form with its wiring. The operands of a two-operand move are different values: using one value
// for both is a move of its own.
typedef struct Move {
    Wiring wiring;
    Control control;
    unsigned operand_count;
    unsigned cost; // with a constant of its own; one that shares an earlier constant costs 1
    // Each run of this many lanes picks its own variant. All lanes, for CONTROL_IMMEDIATE.
    unsigned group_lanes;
    bool symmetric;  // swapping the operands gives nothing new
    bool selects;    // has two variants, for a control of zero and of all ones
    bool share_only; // needless unless it shares a constant

    unsigned variant_count;
    Source *maps; // a row of lanes for each variant
    VariantSet all;
    VariantSet plain; // the variants that matter when no zeros are wanted
    // The variants that can take a write mask with a bit for each 1, 2, 4 or 8 bytes.
    VariantSet maskable[4];

    // Lane i has options[first_option[i]] up to options[first_option[i + 1]], sorted by source.
    LaneOption *options;
    uint16_t first_option[65];
    uint64_t from[2][64]; // the operand's lanes that can reach a result lane
    uint64_t to[2][64];   // the result lanes that an operand's lane can reach
    uint64_t zero_lanes;  // result lanes that can be a literal zero
    // An unsigned pack needs zeros in the top half of each run of this many operand lanes that it
    // reads. CONTROL_ZEROS needs a zero in the same lane of the other operand.
    unsigned guard_lanes;
} Move;

typedef struct {
    unsigned grain;       // bytes in a lane: 1, 2 or 4
    unsigned width;       // bytes in the widest register used
    unsigned input_bytes; // the type's; above that, an input is given zeros
} Geometry;

// A CONTROL_WRITE_MASK move is there only when masks are free. It costs 0 and stands for the mask
// of the instruction that makes its last operand, which must be maskable and have no other user.
// Otherwise a mask does what a constant AND or select does at the same cost, and those stand for
// it.
typedef struct {
    SearchRules rules;
    Geometry geometry;
    unsigned lanes, input_lanes;
    ARRAY(Move) moves;
} MoveSet;

bool move_set_init(MoveSet *set, const SearchRules *rules, Geometry geometry);
void move_set_free(MoveSet *set);

bool form_is_allowed(const CatalogForm *form, const SearchRules *rules, Geometry geometry);

// Calls `visit` with each way to wire a form, until it returns false.
bool form_wirings(const CatalogForm *form, const SearchRules *rules, Geometry geometry,
                  bool (*visit)(void *context, const Wiring *wiring), void *context);

unsigned wiring_operand_count(const Wiring *wiring);
unsigned wiring_cost(const Wiring *wiring, bool free_constants);

// Where a byte of a catalog map comes from, as a Source at a grain of one byte.
Source wiring_source(const Wiring *wiring, uint8_t byte, unsigned input_bytes);

// Whether two moves can read one constant: they then pick variants of the same number.
bool moves_share_constant(const Move *a, const Move *b);

// The variants that take a result lane from a source.
VariantSet move_variants_for(const Move *move, unsigned lane, Source source);

// The lanes that must be zero for a result lane to come from `source`, and of which operand.
static inline uint64_t move_guard(const Move *move, Source source, unsigned *operand) {
    *operand = source / 64 ^ (move->control == CONTROL_ZEROS);
    if (move->control == CONTROL_ZEROS)
        return (uint64_t)1 << source % 64;
    unsigned half = move->guard_lanes / 2;
    return half ? (((uint64_t)1 << half) - 1) << ((source % 64 & ~(2 * half - 1)) + half) : 0;
}

static inline bool move_is_guarded(const Move *move) {
    return move->guard_lanes || move->control == CONTROL_ZEROS;
}

static inline VariantSet variants_both(const VariantSet *a, const VariantSet *b) {
    return (VariantSet){{a->word[0] & b->word[0], a->word[1] & b->word[1], a->word[2] & b->word[2],
                         a->word[3] & b->word[3]}};
}

static inline bool variants_any(const VariantSet *set) {
    return (set->word[0] | set->word[1] | set->word[2] | set->word[3]) != 0;
}

static inline bool variants_has(const VariantSet *set, unsigned variant) {
    return set->word[variant / 64] >> variant % 64 & 1;
}

static inline void variants_add(VariantSet *set, unsigned variant) {
    set->word[variant / 64] |= (uint64_t)1 << variant % 64;
}

// The set is not empty.
static inline unsigned variants_first(const VariantSet *set) {
    unsigned word = 0;
    while (word < 3 && !set->word[word])
        word++;
    return 64 * word + (unsigned)__builtin_ctzll(set->word[word]);
}

#endif
