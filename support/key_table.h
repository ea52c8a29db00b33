// The hash table. It numbers distinct keys from 0, so values go in an array beside it. Keys are
// stored whole, so that a collision can never prune a search or pass for a proof.
#ifndef VSHUF_SUPPORT_KEY_TABLE_H
#define VSHUF_SUPPORT_KEY_TABLE_H

#include "support/array.h"

#include <stdint.h>

// Empty when zeroed. Keys are compared as bytes, padding included.
typedef struct {
    size_t count, slot_count;
    ARRAY(uint8_t) bytes;
    ARRAY(uint32_t) starts; // of each key in `bytes`, and of the next one
    uint64_t *slots;
} KeyTable;

// A new key gets the number `count`. False when memory runs out.
bool key_table_add(KeyTable *table, const void *key, size_t size, uint32_t *number);

// `number` may be NULL.
bool key_table_find(const KeyTable *table, const void *key, size_t size, uint32_t *number);

// Valid until the next key is added.
static inline const void *key_table_key(const KeyTable *table, uint32_t number) {
    return table->bytes.items + table->starts.items[number];
}

// Forgets the keys, in time proportional to their number.
void key_table_clear(KeyTable *table);

// Leaves the table empty, and fit for use.
void key_table_free(KeyTable *table);

#endif
