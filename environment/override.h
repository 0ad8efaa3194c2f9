/* Edits a scenario by dotted path, for `--set`, `muster set` and events. */
#pragma once

#include <muster/type.h>

/* `root` with `item` at `path`. Keys match in any letter case, missing ones are made, and a number indexes a list. */
bool override_apply(arena_t *arena, value_t *root, const char *path, value_t item, problem_t *problem);

/* Applies a map from paths to items, whatever its order: a path before those that lie within it. */
bool override_apply_all(arena_t *arena, value_t *root, const value_t *changes, problem_t *problem);

/* Reads `PATH=VALUE`, with the value in YAML. Errors name `flag`, which is also the value's origin. */
bool override_parse(arena_t *arena, const char *text, const char *flag, const char **path, value_t *item,
                    problem_t *problem);

/* Checks that two canonical values of `type` differ only in live fields. A part of type `any` counts as live, if its
 * field is, and is the caller's to check against its real type. */
bool override_check_live(arena_t *arena, const type_t *type, const value_t *before, const value_t *after,
                         const char *place, problem_t *problem);

/* The key as `map` spells it, in whatever letter case, or as given if `map` lacks it. */
const char *override_spelling(const value_t *map, const char *key);
