/* Converts YAML's scalars, tags and mappings to values. */
#pragma once

#include <muster/value.h>

/* Makes `out` nil, a boolean or a number if an unquoted `text` spells one, and else leaves it. */
void yaml_type_plain_scalar(const char *text, value_t *out);

/* Likewise for `NaN` and `Infinity`, which Python writes into JSON. In YAML they are text. */
void yaml_type_json_word(const char *text, value_t *out);

/* Gives a value that has been read the kind that a standard tag names. Refuses other tags, and a value that cannot
 * be of that kind. */
bool yaml_apply_tag(const char *tag, value_t *value, problem_t *problem);

/* Makes strings of the keys, refuses one that is repeated, and merges what `<<` gives. `items` are the map's own. */
bool yaml_finish_map(arena_t *arena, value_t *items, value_t *map, problem_t *problem);
