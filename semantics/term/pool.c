// Stores terms, each once.
#include "semantics/term/pool.h"

#include "support/random.h"

#include <string.h>

enum { FIRST_SLOT_COUNT = 1 << 11 };

static void add_built_in(Terms *terms, unsigned width, uint64_t value) {
    Term term = (Term)terms->nodes.count++;
    terms->nodes.items[term] =
        (TermNode){.kind = TERM_CONSTANT, .width = (uint8_t)width, .value = value, .folded = term};
}

Terms *terms_new(void) {
    Terms *terms = calloc(1, sizeof *terms);
    if (!terms)
        return NULL;
    terms->slot_count = FIRST_SLOT_COUNT;
    terms->slots = calloc(terms->slot_count, sizeof *terms->slots);
    if (!terms->slots || !ARRAY_RESERVE(&terms->nodes, FIRST_SLOT_COUNT)) {
        terms_free(terms);
        return NULL;
    }
    terms->folding = true;
    terms->nodes.items[terms->nodes.count++] = (TermNode){.kind = TERM_VARIABLE};
    for (unsigned value = 0; value < 256; value++)
        add_built_in(terms, 8, value);
    for (unsigned i = 0; i < 2 * 64; i++)
        add_built_in(terms, i / 2 + 1, i % 2);
    return terms;
}

void terms_free(Terms *terms) {
    if (!terms)
        return;
    free(terms->nodes.items);
    free(terms->slots);
    free(terms->postponed.items);
    linear_notes_free(&terms->linear);
    free(terms);
}

void terms_clear(Terms *terms) {
    // One large job must not make every later clearing slow.
    while (terms->slot_count > FIRST_SLOT_COUNT && terms->slot_count > 8 * terms->nodes.count)
        terms->slot_count /= 2;
    memset(terms->slots, 0, terms->slot_count * sizeof *terms->slots);
    terms->nodes.count = BUILT_IN_TERMS;
    linear_notes_clear(&terms->linear);
    terms->fresh_count = 0;
    terms->has_narrow_addresses = false;
    terms->failed = false;
    terms->cause = POOL_OUT_OF_MEMORY;
}

void terms_set_address_bits(Terms *terms, unsigned bits) {
    terms->has_narrow_addresses = bits == 32;
}

unsigned terms_address_bits(const Terms *terms) {
    return terms->has_narrow_addresses ? 32 : 64;
}

void terms_set_folding(Terms *terms, bool folding) {
    terms->folding = folding;
}

bool terms_failed(const Terms *terms) {
    return terms->failed;
}

bool terms_complete(const Terms *terms, Error *error) {
    if (!terms->failed)
        return true;
    if (terms->cause == POOL_TIMED_OUT)
        return FAIL(error, ERROR_TIMEOUT, "time ran out");
    if (terms->cause == POOL_FULL)
        return FAIL(error, ERROR_UNSUPPORTED, "the function is too large or too deeply nested");
    return FAIL_OUT_OF_MEMORY(error);
}

void terms_set_budget(Terms *terms, Budget *budget) {
    terms->budget = budget;
}

static void stop(Terms *terms, PoolFailure cause) {
    if (!terms->failed)
        terms->cause = cause;
    terms->failed = true;
}

bool terms_spend(const Terms *terms, uint64_t units) {
    if (terms->budget && !budget_spend(terms->budget, units))
        stop((Terms *)terms, POOL_TIMED_OUT);
    return !terms->failed;
}

void terms_lack_memory(const Terms *terms) {
    stop((Terms *)terms, POOL_OUT_OF_MEMORY);
}

size_t terms_count(const Terms *terms) {
    return terms->nodes.count;
}

static bool same_node(const TermNode *a, const TermNode *b) {
    return a->value == b->value && a->kind == b->kind && a->width == b->width &&
           memcmp(a->argument, b->argument, sizeof a->argument) == 0;
}

// The node's slot, or the empty one where it belongs.
static size_t find_slot(const Terms *terms, const TermNode *node) {
    uint64_t arguments =
        node->argument[0] ^ (uint64_t)node->argument[1] << 20 ^ (uint64_t)node->argument[2] << 40;
    size_t slot = scramble(node->value + 0x9E3779B97F4A7C15U * arguments +
                           ((uint64_t)(node->kind << 8 | node->width) << 48));
    for (;; slot++) {
        slot &= terms->slot_count - 1;
        Term term = terms->slots[slot];
        if (term == NO_TERM || same_node(&terms->nodes.items[term], node))
            return slot;
    }
}

static bool grow_slots(Terms *terms) {
    Term *slots = calloc(4 * terms->slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(terms->slots);
    terms->slots = slots;
    terms->slot_count *= 4;
    for (Term term = BUILT_IN_TERMS; term < terms->nodes.count; term++)
        slots[find_slot(terms, &terms->nodes.items[term])] = term;
    return true;
}

Term pool_find(const Terms *terms, TermNode node) {
    return terms->slots[find_slot(terms, &node)];
}

static Term give_up(Terms *terms, unsigned width, PoolFailure cause) {
    stop(terms, cause);
    return width == 8 ? FIRST_BYTE : FIRST_SMALL + 2 * (width - 1);
}

static void measure(const Terms *terms, TermNode *node) {
    node->depth = node->arithmetic = 0;
    for (unsigned i = 0; i < 3 && node->argument[i] != NO_TERM; i++) {
        const TermNode *argument = &terms->nodes.items[node->argument[i]];
        node->depth = MAXIMUM(node->depth, argument->depth + 1);
        if (node->kind != TERM_APPLY)
            node->arithmetic = MAXIMUM(node->arithmetic, argument->arithmetic);
    }
    if ((node->kind >= TERM_ADD && node->kind <= TERM_MUL) || node->kind > TERM_EQ)
        node->arithmetic += node->arithmetic < UINT8_MAX;
}

Term pool_intern(Terms *terms, TermNode node) {
    if (terms_spend(terms, 1) && 2 * terms->nodes.count > terms->slot_count && !grow_slots(terms))
        stop(terms, POOL_OUT_OF_MEMORY);
    size_t slot = find_slot(terms, &node);
    if (terms->slots[slot] != NO_TERM)
        return terms->slots[slot];

    Term term = (Term)terms->nodes.count;
    measure(terms, &node);
    if (node.folded == NO_TERM)
        node.folded = term;
    if (terms->failed || term >= TERM_MAX_COUNT)
        return give_up(terms, node.width, POOL_FULL);
    if (!ARRAY_PUSH(&terms->nodes, node))
        return give_up(terms, node.width, POOL_OUT_OF_MEMORY);
    terms->slots[slot] = term;
    return term;
}
