/* Sorts the keys of maps, so that a run does not depend on the order in which its scenario lists them. */
#pragma once

#include <muster/value.h>

/* The keys of `map` in strcmp() order; the sort is stable. The caller frees the array. */
const value_t **value_keys_by_text(const value_t *map);

/* Whether two maps have the same keys in the same order. */
bool value_has_same_keys(const value_t *a, const value_t *b);

/* `self` with the keys of every map in strcmp() order. It keeps the origins, and borrows the scalars. */
value_t value_sorted(arena_t *arena, const value_t *self);

/* Likewise, except that the keys which `model` has at the same place come first, in its order. */
value_t value_sorted_like(arena_t *arena, const value_t *self, const value_t *model);
