/* What a reader checks in any value that comes from a file or a peer. */
#pragma once

#include "common/value.h"

/* Takes from `budget` one for each value, shared ones each time, and one for each 64 bytes of text. False, without
 * looking further, once the budget is spent or lists and maps nest more than `depth` deep. */
bool value_fits(const value_t *self, int depth, long *budget);

/* The second occurrence of a key that `map` has twice, or NULL. */
const value_t *value_repeated_key(const value_t *map);
