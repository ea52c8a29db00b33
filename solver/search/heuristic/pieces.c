// Finds a goal's pieces in values, and guesses what the missing ones will cost.
#include "solver/search/heuristic/pieces.h"

#include <emmintrin.h>

enum { WORD_STARTS = 0x5555, DWORD_STARTS = 0x1111 };

// In sixteenths of an instruction, fitted on random masks. One instruction often serves several
// joins, above all where their pairs share registers.
enum {
    MISSING_PAIR = 14,
    PAIR_AT_ODD_LANE = 6,
    PAIRS_IN_LINE = 16,
    PAIRS_APART = 22,
    DWORDS_APART = 12,
    SHARING_BOTH_SIDES = 6,
    SHARING_ONE_SIDE = 2,
    RIVAL_MARGIN = 12, // by which one way to split a doubleword may trail the other, and be pursued
};

static uint8_t pair_byte(unsigned pair, unsigned k) {
    static const uint8_t bytes[4][2] = {{0, 1}, {2, 3}, {0, 2}, {1, 3}};
    return (uint8_t)((pair - FIRST_PAIR) / 4 * 4 + bytes[pair % 4][k]);
}

void stock_add(Stock *stock, const Goal *goal, unsigned node, const Label value[JOIN_LANES],
               uint16_t lanes[PIECES]) {
    __m128i labels = _mm_loadu_si128((const __m128i *)value);
    for (unsigned i = 0; i < FIRST_PAIR; i++) {
        __m128i equal = _mm_cmpeq_epi8(labels, _mm_set1_epi8((char)goal->label[i]));
        lanes[i] = goal->label[i] == LABEL_ANY ? UINT16_MAX : (uint16_t)_mm_movemask_epi8(equal);
    }
    for (size_t i = 0; i < DWORDS; i++) {
        const uint16_t *byte = &lanes[4 * i];
        uint16_t *pair = &lanes[FIRST_PAIR + 4 * i];
        pair[0] = byte[0] & byte[1] >> 1;
        pair[1] = byte[2] & byte[3] >> 1;
        pair[2] = byte[0] & byte[2] >> 1;
        pair[3] = byte[1] & byte[3] >> 1;
        lanes[FIRST_DWORD + i] = pair[0] & pair[1] >> 2 & DWORD_STARTS;
    }
    uint32_t hash = 0;
    for (unsigned i = FIRST_PAIR; i < PIECES; i++) {
        stock->lanes[i] |= lanes[i];
        stock->nodes[i] |= (uint32_t)(lanes[i] != 0) << node;
        hash += lanes[i] * (0x9E3779B1U * (2 * i * i + 1));
    }
    stock->hash += (hash ^ hash >> 15) * 0x85EBCA6BU;
}

static unsigned guess_pair(unsigned lanes) {
    return lanes & WORD_STARTS ? 0 : lanes ? PAIR_AT_ODD_LANE : MISSING_PAIR;
}

// For a doubleword made of this pair and the next.
static unsigned guess_dword(const Stock *stock, unsigned pair) {
    unsigned first = stock->lanes[pair], second = stock->lanes[pair + 1];
    return first & second & WORD_STARTS ? PAIRS_IN_LINE
                                        : PAIRS_APART + guess_pair(first) + guess_pair(second);
}

static unsigned guess_sharing(const Stock *stock, unsigned pair, unsigned other) {
    if (!other || (pair ^ other) & 2)
        return 0;
    bool left = stock->nodes[pair] & stock->nodes[other];
    bool right = stock->nodes[pair + 1] & stock->nodes[other + 1];
    return left && right ? SHARING_BOTH_SIDES : left || right ? SHARING_ONE_SIDE : 0;
}

unsigned stock_guess(const Stock *stock) {
    unsigned guess = 0, chosen[DWORDS] = {0};
    for (unsigned i = 0; i < DWORDS; i++) {
        if (stock->lanes[FIRST_DWORD + i])
            continue;
        unsigned pair = FIRST_PAIR + 4 * i;
        chosen[i] = guess_dword(stock, pair + 2) < guess_dword(stock, pair) ? pair + 2 : pair;
        guess += guess_dword(stock, chosen[i]);
        for (unsigned k = 0; k < i; k++)
            guess -= guess_sharing(stock, chosen[i], chosen[k]);
    }
    for (unsigned i = FIRST_DWORD; i < PIECES; i += 2)
        guess += stock->nodes[i] & stock->nodes[i + 1] ? 0 : DWORDS_APART;
    return guess;
}

unsigned stock_joins(const Stock *stock, Join joins[MAX_JOINS]) {
    unsigned count = 0;
    for (unsigned pair = FIRST_PAIR; pair < FIRST_DWORD; pair += 2) {
        if (stock->lanes[FIRST_DWORD + (pair - FIRST_PAIR) / 4] ||
            guess_dword(stock, pair) > guess_dword(stock, pair ^ 2) + RIVAL_MARGIN)
            continue;
        if (stock->lanes[pair] && stock->lanes[pair + 1])
            joins[count++] = (Join){pair & 2 ? JOIN_ALTERNATELY : JOIN_WORDS, {pair, pair + 1}};
        for (unsigned i = pair; i < pair + 2; i++)
            if (!(stock->lanes[i] & WORD_STARTS))
                joins[count++] = (Join){JOIN_BYTES, {pair_byte(i, 0), pair_byte(i, 1)}};
    }
    return count;
}
