// Open addressing. A slot has the key's hash in its upper half, and its number plus one below.
#include "support/key_table.h"

#include "support/random.h"

#include <string.h>

enum { FEWEST_SLOTS = 256 };

static uint64_t hash_of(const uint8_t *key, size_t size) {
    uint64_t hash = size, word;
    for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = scramble(hash ^ word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | key[size - 1];
    return (word ? scramble(hash ^ word) : hash) >> 32;
}

static uint64_t *find_slot(const KeyTable *table, const void *key, size_t size, uint64_t hash) {
    for (uint64_t i = hash;; i++) {
        uint64_t *slot = &table->slots[i & (table->slot_count - 1)];
        if (!*slot)
            return slot;
        const uint32_t *start = &table->starts.items[(uint32_t)*slot - 1];
        if (*slot >> 32 == hash && start[1] - start[0] == size &&
            memcmp(table->bytes.items + *start, key, size) == 0)
            return slot;
    }
}

static bool grow(KeyTable *table) {
    size_t count = MAXIMUM(2 * table->slot_count, FEWEST_SLOTS);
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

bool key_table_add(KeyTable *table, const void *key, size_t size, uint32_t *number) {
    size_t end = table->bytes.count + size;
    if (end >= UINT32_MAX || (2 * table->count >= table->slot_count && !grow(table)) ||
        !ARRAY_RESERVE(&table->bytes, end + 1) || !ARRAY_RESERVE(&table->starts, table->count + 2))
        return false;
    uint64_t hash = hash_of(key, size), *slot = find_slot(table, key, size, hash);
    if (!*slot) {
        memcpy(table->bytes.items + table->bytes.count, key, size);
        table->starts.items[table->count] = (uint32_t)table->bytes.count;
        table->starts.items[++table->count] = (uint32_t)end;
        table->bytes.count = end;
        *slot = hash << 32 | table->count;
    }
    *number = (uint32_t)*slot - 1;
    return true;
}

bool key_table_find(const KeyTable *table, const void *key, size_t size, uint32_t *number) {
    uint64_t slot = table->count ? *find_slot(table, key, size, hash_of(key, size)) : 0;
    if (slot && number)
        *number = (uint32_t)slot - 1;
    return slot != 0;
}

void key_table_clear(KeyTable *table) {
    if (table->slot_count > MAXIMUM(16 * table->count, FEWEST_SLOTS))
        key_table_free(table);
    else if (table->slots)
        memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->count = table->bytes.count = 0;
}

void key_table_free(KeyTable *table) {
    free(table->bytes.items);
    free(table->starts.items);
    free(table->slots);
    *table = (KeyTable){0};
}
