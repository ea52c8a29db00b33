// A hash table that stores whole keys, so that a collision can never prune a search.
#include "solver/engine/engine.h"

#include "support/random.h"

#include <string.h>

// A slot has the key's hash in its upper half, and its number plus one in the lower.

static uint64_t hash_of(const KeyTable *table, const uint8_t *key) {
    uint64_t hash = 0;
    for (size_t i = 0; i < table->key_size; i += sizeof hash) {
        uint64_t word;
        memcpy(&word, key + i, sizeof word);
        hash = scramble(hash ^ word);
    }
    return hash >> 32;
}

static uint64_t *find_slot(const KeyTable *table, const void *key, uint64_t hash) {
    for (uint64_t i = hash;; i++) {
        uint64_t *slot = &table->slots[i & (table->slot_count - 1)];
        if (!*slot || (*slot >> 32 == hash &&
                       memcmp(table->keys.items + ((uint32_t)*slot - 1) * table->key_size, key,
                              table->key_size) == 0))
            return slot;
    }
}

static bool grow(KeyTable *table) {
    size_t count = MAXIMUM(2 * table->slot_count, 256);
    uint64_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < table->slot_count; i++) {
        uint64_t position = table->slots[i] >> 32;
        while (table->slots[i] && slots[position & (count - 1)])
            position++;
        slots[position & (count - 1)] |= table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
    return true;
}

bool keys_add(KeyTable *table, const void *key, uint32_t *id) {
    if ((2 * table->count >= table->slot_count && !grow(table)) ||
        !ARRAY_RESERVE(&table->keys, (table->count + 1) * table->key_size))
        return false;
    uint64_t hash = hash_of(table, key), *slot = find_slot(table, key, hash);
    if (!*slot) {
        memcpy(table->keys.items + table->count * table->key_size, key, table->key_size);
        *slot = hash << 32 | ++table->count;
    }
    *id = (uint32_t)*slot - 1;
    return true;
}

bool keys_has(const KeyTable *table, const void *key) {
    return table->count > 0 && *find_slot(table, key, hash_of(table, key));
}

void keys_clear(KeyTable *table) {
    free(table->slots);
    table->slots = NULL;
    table->count = table->slot_count = 0;
}

void keys_free(KeyTable *table) {
    keys_clear(table);
    free(table->keys.items);
}
