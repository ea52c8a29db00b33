// Assembles sixteen scattered bytes where no instruction permutes them: bytes into pairs and pairs
// into doublewords, each wherever it happens to fit, and the doublewords into place at the end.
//
// The search runs forwards and keeps a beam of the most promising sequences of each length. It
// extends one by a join of two pieces, after at most one move of each to line them up, and spends
// what freedom the immediates have left on joining other pieces in the same stroke.
#include "solver/search/heuristic/builder.h"
#include "solver/search/heuristic/pieces.h"

#include <string.h>

enum {
    MAX_NODES = 32,
    UNBOUND = 0xFF,
    HELD = 0xFF,
    // Each round's beam is so many times as wide as the last one's.
    FIRST_WIDTH = 12,
    WIDENING = 5,
    MAX_WIDTH = 8000,
    TRIES = 80, // to extend each sequence
    WORK_OF_TRY = 45,
    BOTH_MOVE_ONE_IN = 5,
    COMPLETIONS = 8,  // of each length
    PLACING_COST = 3, // of four doublewords, at most
};

typedef struct {
    uint8_t move, variant, operand[2];
} Stroke;

typedef struct {
    uint64_t rank; // the guess of what is left to pay, above a hash of the pieces made
    Stroke stroke[MAX_NODES];
} Sequence;

typedef struct {
    Sequence *items;
    unsigned count;
    uint64_t worst; // a rank that is not kept
} Beam;

// An operand of a join: a node, or a move whose variant and perhaps one operand are still open.
typedef struct {
    uint8_t move, operand[2]; // HELD, for the node in operand[0]
    VariantSet variants;
} Feed;

typedef struct {
    uint8_t node, lane;
} Spot;

typedef struct {
    Builder builder;
    const Goal *whole, *goal; // the second may leave the zeros to a last instruction
    Finder finder;
    Joins *joins;
    unsigned width, best_cost;
    Beam beam[MAX_NODES + 1]; // by the count of nodes

    // Of the sequence being extended.
    Sequence sequence;
    unsigned count, guess;
    Label value[MAX_NODES][JOIN_LANES];
    uint16_t lanes[MAX_NODES][PIECES]; // at which each piece starts
    Stock stock;
    Spot spot[FIRST_DWORD][MAX_NODES];
    unsigned spot_count[FIRST_DWORD];
    Join join[MAX_JOINS];
    unsigned join_count;
} Assembler;

static unsigned pick(Assembler *assembler, unsigned count) {
    return (unsigned)((random_next(&assembler->builder.random) >> 32) * count >> 32);
}

static void find_pieces(Assembler *assembler, unsigned node, Stock *stock) {
    stock_add(stock, assembler->goal, node, assembler->value[node], assembler->lanes[node]);
}

static void run_stroke(Assembler *assembler, unsigned node, Stock *stock) {
    Stroke stroke = assembler->sequence.stroke[node];
    const Source *map =
        &assembler->joins->move[stroke.move]->maps[(size_t)stroke.variant * JOIN_LANES];
    Label label[2 * SOURCE_LITERAL];
    memcpy(label, assembler->value[stroke.operand[0]], JOIN_LANES);
    memcpy(label + 64, assembler->value[stroke.operand[1]], JOIN_LANES);
    label[SOURCE_ZERO] = LABEL_ZERO;
    label[SOURCE_JUNK] = LABEL_ANY;
    for (unsigned lane = 0; lane < JOIN_LANES; lane++)
        assembler->value[node][lane] = label[map[lane]];
    find_pieces(assembler, node, stock);
}

static int by_rank(const void *left, const void *right) {
    uint64_t a = ((const Sequence *)left)->rank, b = ((const Sequence *)right)->rank;
    return a != b ? (a > b) - (a < b) : memcmp(left, right, sizeof(Sequence));
}

// Keeps the best, and one of those that have made the same pieces.
static void narrow_beam(Beam *beam, unsigned width) {
    qsort(beam->items, beam->count, sizeof *beam->items, by_rank);
    unsigned kept = 0;
    for (unsigned i = 0; i < beam->count && kept < width; i++)
        if (kept == 0 || beam->items[i].rank != beam->items[kept - 1].rank)
            beam->items[kept++] = beam->items[i];
    beam->count = kept;
    beam->worst = kept == width ? beam->items[kept - 1].rank : UINT64_MAX;
}

static void take_up(Assembler *assembler, const Sequence *sequence, unsigned count) {
    assembler->sequence = *sequence;
    assembler->count = count;
    assembler->stock = (Stock){0};
    memset(assembler->spot_count, 0, sizeof assembler->spot_count);
    for (unsigned node = 0; node < count; node++) {
        (node < FIRST_NODE ? find_pieces : run_stroke)(assembler, node, &assembler->stock);
        for (unsigned piece = 0; piece < FIRST_DWORD; piece++) {
            assembler->stock.nodes[piece] |= (uint32_t)(assembler->lanes[node][piece] != 0) << node;
            FOR_EACH_BIT(lane, assembler->lanes[node][piece]) {
                if (assembler->spot_count[piece] < MAX_NODES)
                    assembler->spot[piece][assembler->spot_count[piece]++] = (Spot){node, lane};
            }
        }
    }
    assembler->guess = stock_guess(&assembler->stock);
    assembler->join_count = stock_joins(&assembler->stock, assembler->join);
}

// Narrows a move's variants to those that bring a piece from one lane to another.
static bool carry(const Assembler *assembler, Feed *feed, unsigned k, unsigned piece, unsigned from,
                  unsigned lane) {
    const Joins *joins = assembler->joins;
    VariantSet variants =
        variants_both(&feed->variants, joins_variants(joins, feed->move, lane, k, from));
    if (piece >= FIRST_PAIR) {
        if (lane + 1 == JOIN_LANES || !(joins->move[feed->move]->from[k][lane + 1] >> from & 2))
            return false;
        variants =
            variants_both(&variants, joins_variants(joins, feed->move, lane + 1, k, from + 1));
    }
    if (!variants_any(&variants))
        return false;
    feed->variants = variants;
    return true;
}

static bool feed_piece(const Assembler *assembler, Feed *feed, unsigned piece, unsigned lane) {
    if (feed->move == HELD)
        return assembler->lanes[feed->operand[0]][piece] >> lane & 1;
    const Move *move = assembler->joins->move[feed->move];
    for (unsigned k = 0; k < move->operand_count; k++) {
        uint32_t nodes = !move->from[k][lane]          ? 0
                         : feed->operand[k] == UNBOUND ? assembler->stock.nodes[piece]
                                                       : 1U << feed->operand[k];
        FOR_EACH_BIT(node, nodes) {
            FOR_EACH_BIT(from, move->from[k][lane] & assembler->lanes[node][piece]) {
                if (carry(assembler, feed, k, piece, from, lane)) {
                    feed->operand[k] = (uint8_t)node;
                    return true;
                }
            }
        }
    }
    return false;
}

static Spot pick_spot(Assembler *assembler, unsigned piece) {
    return assembler->spot[piece][pick(assembler, assembler->spot_count[piece])];
}

// A node that has the piece in the lane, if that is allowed and there is one; else some move.
static bool start_feed(Assembler *assembler, Feed *feed, unsigned piece, unsigned lane,
                       bool may_hold) {
    unsigned count = assembler->spot_count[piece], first = pick(assembler, count);
    for (unsigned i = 0; may_hold && i < count; i++) {
        Spot spot = assembler->spot[piece][first + i - (first + i >= count ? count : 0)];
        if (spot.lane == lane) {
            *feed = (Feed){.move = HELD, .operand = {spot.node}};
            return true;
        }
    }
    Spot spot = assembler->spot[piece][first];
    const Choices *carriers = &assembler->joins->carriers[lane][spot.lane];
    if (!carriers->count)
        return false;
    unsigned carrier = carriers->number[pick(assembler, carriers->count)];
    *feed = (Feed){carrier / 2, {UNBOUND, UNBOUND}, assembler->joins->move[carrier / 2]->all};
    feed->operand[carrier % 2] = spot.node;
    return carry(assembler, feed, carrier % 2, piece, spot.lane, lane);
}

// The lanes to which a feed might bring a piece.
static unsigned reach_of(const Assembler *assembler, const Feed *feed, unsigned piece) {
    return feed->move == HELD ? assembler->lanes[feed->operand[0]][piece] : UINT16_MAX;
}

// Narrows the last move and its feeds so that they make this join too, if they can.
static void join_as_well(const Assembler *assembler, const Join *join, Feed *last, Feed feed[2]) {
    const Joins *joins = assembler->joins;
    const JoinWay *ways = joins->ways[join->kind].items;
    const uint16_t *first = &joins->first_way[join->kind][last->move];
    unsigned reach[2][2];
    for (unsigned i = 0; i < 4; i++)
        reach[i / 2][i % 2] = reach_of(assembler, &feed[i / 2], join->piece[i % 2]);
    for (const JoinWay *way = ways + first[0]; way < ways + first[1]; way++) {
        if (!(reach[way->operand[0]][0] >> way->lane[0] &
              reach[way->operand[1]][1] >> way->lane[1] & 1))
            continue;
        VariantSet variants = variants_both(&last->variants, &way->variants);
        Feed tried[2] = {feed[0], feed[1]};
        if (variants_any(&variants) &&
            feed_piece(assembler, &tried[way->operand[0]], join->piece[0], way->lane[0]) &&
            feed_piece(assembler, &tried[way->operand[1]], join->piece[1], way->lane[1])) {
            memcpy(feed, tried, sizeof tried);
            last->variants = variants;
            return;
        }
    }
}

static uint8_t pick_variant(Assembler *assembler, const VariantSet *variants) {
    unsigned start = pick(assembler, 256), word = start / 64;
    while (!variants->word[word])
        word = (word + 1) % LENGTH(variants->word);
    uint64_t later = variants->word[word] & ~low_bits(start % 64);
    return (uint8_t)(64 * word + (unsigned)__builtin_ctzll(later ? later : variants->word[word]));
}

// Settles what is still open by chance, and gives the node.
static uint8_t add_feed(Assembler *assembler, const Feed *feed, unsigned *count, Stock *stock) {
    if (feed->move == HELD)
        return feed->operand[0];
    Stroke *stroke = &assembler->sequence.stroke[*count];
    *stroke = (Stroke){feed->move, pick_variant(assembler, &feed->variants), {0, 0}};
    for (unsigned k = 0; k < assembler->joins->move[feed->move]->operand_count; k++)
        stroke->operand[k] =
            feed->operand[k] != UNBOUND ? feed->operand[k] : (uint8_t)pick(assembler, NODE_ZERO);
    run_stroke(assembler, *count, stock);
    return (uint8_t)(*count)++;
}

// Picks by chance a move that makes the join, and what feeds it.
static bool start_join(Assembler *assembler, const Join *join, Feed *last, Feed feed[2]) {
    if (!assembler->spot_count[join->piece[0]] || !assembler->spot_count[join->piece[1]])
        return false;
    unsigned k = pick(assembler, 2), size = join->kind == JOIN_BYTES ? 1 : 2;
    Spot spot = pick_spot(assembler, join->piece[k]);
    bool moves_both = pick(assembler, BOTH_MOVE_ONE_IN) == 0;
    unsigned lane = moves_both ? size * pick(assembler, JOIN_LANES / size) : spot.lane;
    const Choices *choices = &assembler->joins->ways_from[join->kind][k][lane];
    if (!choices->count)
        return false;
    const JoinWay *way =
        &assembler->joins->ways[join->kind].items[choices->number[pick(assembler, choices->count)]];
    *last = (Feed){way->move, .variants = way->variants};
    feed[0] = feed[1] = (Feed){.move = HELD, .operand = {spot.node}};
    if (moves_both && !start_feed(assembler, &feed[way->operand[k]], join->piece[k], lane, false))
        return false;
    Feed *other = &feed[way->operand[1 - k]];
    return way->operand[0] == way->operand[1]
               ? feed_piece(assembler, other, join->piece[1 - k], way->lane[1 - k])
               : start_feed(assembler, other, join->piece[1 - k], way->lane[1 - k], true);
}

static void try_a_join(Assembler *assembler) {
    const Join *joins = assembler->join, *seed = &joins[pick(assembler, assembler->join_count)];
    Feed last, feed[2];
    if (!start_join(assembler, seed, &last, feed))
        return;
    for (const Join *join = joins; join < joins + assembler->join_count; join++)
        if (join != seed && join->kind == seed->kind)
            join_as_well(assembler, join, &last, feed);
    Stock stock = assembler->stock;
    unsigned count = assembler->count;
    for (unsigned i = 0; i < 2; i++)
        last.operand[i] = add_feed(assembler, &feed[i], &count, &stock);
    add_feed(assembler, &last, &count, &stock);
    Beam *beam = &assembler->beam[count];
    unsigned guess = stock_guess(&stock);
    assembler->sequence.rank = (uint64_t)guess << 32 | stock.hash;
    if (guess >= assembler->guess || assembler->sequence.rank >= beam->worst)
        return;
    beam->items[beam->count++] = assembler->sequence;
    if (beam->count == 2 * assembler->width)
        narrow_beam(beam, assembler->width);
}

// The builder puts the doublewords in place. True if the finder has had enough.
static bool complete(Assembler *assembler) {
    Builder *builder = &assembler->builder;
    Plan *plan = &builder->plan, trimmed;
    builder_clear(builder);
    for (unsigned i = FIRST_NODE; i < assembler->count; i++) {
        Stroke stroke = assembler->sequence.stroke[i];
        PlanNode node = {assembler->joins->move[stroke.move],
                         {stroke.operand[0], stroke.operand[1]},
                         goal_blank(),
                         {stroke.variant}};
        node.value.demanded = 1; // the builder works out the rest from this lane's variant
        builder_append(builder, node);
    }
    builder->room = PLACING_COST;
    if (!builder_build(builder, assembler->goal, 0))
        return false;
    plan_copy(&trimmed, plan);
    if (!plan_add_cheapest(&trimmed, plan->result, plan->result, assembler->whole))
        return false;
    plan_trim(&trimmed, assembler->whole);
    unsigned cost = plan_price(&trimmed);
    if (cost >= assembler->best_cost)
        return false;
    assembler->best_cost = cost;
    return assembler->finder.accept(assembler->finder.context, &trimmed);
}

// True if the finder has had enough, or the budget is spent.
static bool assemble(Assembler *assembler, const Goal *goal, Sequence *room) {
    Budget *budget = assembler->builder.engine->budget;
    assembler->goal = goal;
    for (size_t i = 0; i <= MAX_NODES; i++)
        assembler->beam[i] = (Beam){room + i * 2 * assembler->width, .worst = UINT64_MAX};
    assembler->beam[FIRST_NODE].items[assembler->beam[FIRST_NODE].count++] = (Sequence){0};
    for (unsigned count = FIRST_NODE;
         count + 3 <= MAX_NODES && count - FIRST_NODE + 1 < assembler->best_cost; count++) {
        Beam *beam = &assembler->beam[count];
        narrow_beam(beam, assembler->width);
        for (unsigned i = 0, completed = 0; i < beam->count; i++) {
            take_up(assembler, &beam->items[i], count);
            if (!assembler->join_count && completed++ < COMPLETIONS && complete(assembler))
                return true;
            unsigned tries = assembler->join_count ? TRIES * assembler->width / beam->count : 0;
            if (!budget_spend(budget, (uint64_t)WORK_OF_TRY * (tries + count)))
                return true;
            while (tries--)
                try_a_join(assembler);
        }
    }
    return false;
}

// A round starts only if the budget is likely to see it through.
static void widen_in_turn(Assembler *assembler) {
    const Engine *engine = assembler->builder.engine;
    Budget *budget = engine->budget;
    uint64_t zeros = goal_lanes_with(assembler->whole, LABEL_ZERO), expected = 0;
    Goal nonzero = goal_part(assembler->whole, ~zeros);
    bool may_clear_last = count_bits(zeros) > 1 && !engine->set.rules.no_constants, done = false;
    for (assembler->width = FIRST_WIDTH;
         !done && assembler->width <= MAX_WIDTH && budget->spent + expected < budget->limit;
         assembler->width *= WIDENING) {
        uint64_t before = budget->spent;
        Sequence *room =
            reallocarray(NULL, (size_t)2 * assembler->width, (MAX_NODES + 1) * sizeof *room);
        done = room ? (may_clear_last && assemble(assembler, &nonzero, room)) ||
                          assemble(assembler, assembler->whole, room)
                    : !budget_out_of_memory(budget);
        free(room);
        expected = (budget->spent - before) * (WIDENING - 1);
    }
}

void assemble_search(Engine *engine, const Goal *goal, unsigned limit, Finder finder) {
    if (engine->set.geometry.grain != 1 || engine->set.lanes != JOIN_LANES ||
        engine->set.rules.memory_inputs)
        return;
    Assembler *assembler = calloc(1, sizeof *assembler);
    Joins *joins = joins_new(&engine->set);
    if (assembler && joins) {
        assembler->builder.engine = engine;
        assembler->whole = goal;
        assembler->finder = finder;
        assembler->joins = joins;
        assembler->best_cost = limit;
        for (unsigned node = 0; node < FIRST_NODE; node++)
            memcpy(assembler->value[node], engine->start.node[node].value.label, JOIN_LANES);
        widen_in_turn(assembler);
    } else {
        budget_out_of_memory(engine->budget);
    }
    joins_free(joins);
    free(assembler);
}
