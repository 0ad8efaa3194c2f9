/* Builds the maps of a summary from lists of keys and values. */
#pragma once

#include <muster/alloc.h>
#include <muster/value.h>

typedef struct {
    const char *key;
    value_t value;
} pair_t;

static inline value_t map_of(arena_t *arena, const pair_t *pairs, size_t count)
{
    value_t *items = ARENA_NEW(arena, value_t, 2 * count);
    for (size_t i = 0; i < count; i++) {
        items[2 * i] = value_string(pairs[i].key);
        items[2 * i + 1] = pairs[i].value;
    }
    return value_map(items, count);
}

#define MAP_OF(arena, ...) map_of((arena), (pair_t[]){__VA_ARGS__}, COUNT_OF(((pair_t[]){__VA_ARGS__})))

static inline value_t count_of(size_t count)
{
    return value_int((int64_t)count);
}
