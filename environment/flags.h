/* What `--set` and `--seed` do to a scenario before its run begins. A file that they name is found from the working
 * directory. `overrides` are pairs of a flag, for errors, and its PATH=VALUE; NULL ends them. */
#pragma once

#include <muster/value.h>

/* `changes` is NULL for a scenario file, in which anything may change. For a snapshot or a trace, only the seed and how
 * the run is deployed go into `scenario`. All else must be a live change, and is added to the map `changes`. */
bool flags_apply(arena_t *arena, char *const *overrides, value_t *scenario, value_t *changes, problem_t *problem);

/* Whether a path says only where and how something runs, which no digest depends on. */
bool flags_is_deployment(const char *path);
