/* Checks on any value that comes from a file or a peer. */
#pragma once

#include <muster/value.h>

/* Bounds a value's size. Subtracts from `budget` one for each value, counting a shared one at each use, and one for
 * each 64 bytes of text. Returns false as soon as the budget is spent, or lists and maps nest more than `depth`
 * deep. */
bool value_fits(const value_t *self, int depth, long *budget);

/* Whether it is a real that stands for exactly one integer, as 1e3 does. */
bool value_is_whole_real(const value_t *self);

/* The second occurrence of a key that `map` has twice, or NULL. */
const value_t *value_repeated_key(const value_t *map);

/* How many `items` it has: those of a list, or the keys and values of a map. */
static inline size_t value_child_count(const value_t *value)
{
    return value->kind == VALUE_MAP ? 2 * (size_t)value->count : value->kind == VALUE_LIST ? value->count : 0;
}
