// Growable arrays.
#ifndef VSHUF_SUPPORT_ARRAY_H
#define VSHUF_SUPPORT_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))

// Empty when zeroed; released with free(array.items).
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Both are false when memory runs out, and leave the array as it was.
#define ARRAY_RESERVE(array, wanted)                                                               \
    ((wanted) <= (array)->capacity ||                                                              \
     ((array)->items =                                                                             \
          array_grow((array)->items, &(array)->capacity, (wanted), sizeof *(array)->items),        \
      (wanted) <= (array)->capacity))
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array)->count + 1) &&                                                   \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

static inline void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = MAXIMUM(wanted, 2 * *capacity + 8);
    void *moved = reallocarray(items, grown, item_size);
    if (!moved)
        return items;
    *capacity = grown;
    return moved;
}

#endif
