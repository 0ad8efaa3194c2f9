/* A hash table from a pair of strings to a place in a list. It lies in an arena and borrows its keys, so it suits one
 * turn. A zeroed lookup_table_t is empty and ready. */
#pragma once

#include <muster/arena.h>

typedef struct {
    const char *first;
    const char *second;
    size_t place;
    size_t count; /* of the items that have this key */
} lookup_slot_t;

typedef struct {
    lookup_slot_t *slots;
    size_t capacity;
    size_t used;
} lookup_table_t;

/* A new key has a count of 0. The slot lasts until the next call. */
lookup_slot_t *lookup_table_slot(lookup_table_t *self, arena_t *arena, const char *first, const char *second);

/* Counts one more item with that key. The slot keeps the lowest place. */
void lookup_table_add(lookup_table_t *self, arena_t *arena, const char *first, const char *second, size_t place);
