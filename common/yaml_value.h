/* What YAML's scalars and mappings mean as values. */
#pragma once

#include "common/value.h"

/* Makes `out` nil, a boolean or a number if an unquoted `text` spells one, and else leaves it. */
void yaml_type_plain_scalar(const char *text, value_t *out);

/* Makes strings of the keys, refuses one that is repeated, and merges what `<<` gives. `items` are the map's own. */
bool yaml_finish_map(arena_t *arena, value_t *items, value_t *map, problem_t *problem);
