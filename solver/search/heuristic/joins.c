// Reads the ways to join pieces off the moves' lane maps.
#include "solver/search/heuristic/joins.h"

#include <string.h>

static void add_choice(Choices *choices, size_t number) {
    if (choices->count < LENGTH(choices->number))
        choices->number[choices->count++] = (uint16_t)number;
}

static void index_trips(Joins *joins, unsigned number) {
    const Move *move = joins->move[number];
    for (unsigned lane = 0; lane < JOIN_LANES; lane++) {
        for (unsigned i = move->first_option[lane]; i < move->first_option[lane + 1]; i++) {
            Source source = move->options[i].source;
            if (source >= SOURCE_LITERAL)
                continue;
            joins->option[number][lane][source / 64][source % 64] =
                (uint8_t)(i - move->first_option[lane]);
            add_choice(&joins->carriers[lane][source % 64], 2 * number + source / 64);
        }
    }
}

// False unless the lanes from `map` on take two pieces that were not yet joined in place.
static bool read_way(const Source *map, JoinKind kind, JoinWay *way) {
    unsigned size = kind == JOIN_BYTES ? 1 : 2, stride = kind == JOIN_ALTERNATELY ? 2 : 1;
    Source start[2] = {map[0], map[kind == JOIN_WORDS ? 2 : 1]};
    for (unsigned k = 0; k < 2; k++) {
        const Source *piece = &map[k * (kind == JOIN_WORDS ? 2 : 1)];
        if (start[k] >= SOURCE_LITERAL || (size == 2 && piece[stride] != start[k] + 1))
            return false;
        way->operand[k] = (uint8_t)(start[k] / 64);
        way->lane[k] = start[k] % 64;
    }
    return stride == 2 || start[1] != start[0] + size || (size == 2 && start[0] % 4 != 0);
}

static bool list_ways(Joins *joins, JoinKind kind, unsigned number) {
    const Move *move = joins->move[number];
    for (unsigned lane = 0; lane < JOIN_LANES; lane += kind == JOIN_BYTES ? 2 : 4) {
        size_t first = joins->ways[kind].count;
        for (unsigned variant = 0; variant < move->variant_count; variant++) {
            JoinWay way = {.move = (uint8_t)number};
            if (!read_way(&move->maps[variant * JOIN_LANES + lane], kind, &way))
                continue;
            size_t i = first;
            while (i < joins->ways[kind].count &&
                   (memcmp(joins->ways[kind].items[i].operand, way.operand, 2) != 0 ||
                    memcmp(joins->ways[kind].items[i].lane, way.lane, 2) != 0))
                i++;
            if (i == joins->ways[kind].count && !ARRAY_PUSH(&joins->ways[kind], way))
                return false;
            variants_add(&joins->ways[kind].items[i].variants, variant);
        }
    }
    joins->first_way[kind][number + 1] = (uint16_t)joins->ways[kind].count;
    return true;
}

// Unpacks get more chances, as they can make many joins at once.
static void index_ways(Joins *joins, JoinKind kind) {
    enum { UNPACK_WEIGHT = 8 };
    for (size_t i = 0; i < joins->ways[kind].count; i++) {
        const JoinWay *way = &joins->ways[kind].items[i];
        const Move *move = joins->move[way->move];
        unsigned weight = move->operand_count == 2 && move->variant_count == 1 ? UNPACK_WEIGHT : 1;
        if (way->operand[0] == way->operand[1] && way->lane[0] == way->lane[1])
            continue;
        for (unsigned k = 0; k < 2 * weight; k++)
            add_choice(&joins->ways_from[kind][k % 2][way->lane[k % 2]], i);
    }
}

Joins *joins_new(const MoveSet *set) {
    Joins *joins = calloc(1, sizeof *joins);
    bool ok = joins != NULL;
    for (size_t i = 0; ok && i < set->moves.count && joins->move_count < JOIN_MAX_MOVES; i++) {
        const Move *move = &set->moves.items[i];
        if (move->control != CONTROL_IMMEDIATE || move_is_guarded(move) || move->cost > 1 ||
            !move->operand_count)
            continue;
        unsigned number = joins->move_count++;
        joins->move[number] = move;
        index_trips(joins, number);
        for (JoinKind kind = 0; ok && kind < JOIN_KINDS; kind++)
            ok = list_ways(joins, kind, number);
    }
    for (JoinKind kind = 0; ok && kind < JOIN_KINDS; kind++)
        index_ways(joins, kind);
    if (ok)
        return joins;
    joins_free(joins);
    return NULL;
}

void joins_free(Joins *joins) {
    for (JoinKind kind = 0; joins && kind < JOIN_KINDS; kind++)
        free(joins->ways[kind].items);
    free(joins);
}
