/* Loads worlds. Each is a plug-in, which stays loaded until the process ends. NULL ends a list of them. */
#pragma once

#include <muster/world.h>

/* Every world that is installed under `prefix`, in the order of their names. */
const world_t *const *plugin_shipped(arena_t *arena, const char *prefix, problem_t *problem);

/* A scenario in the scenarios/ of a world's folder runs that folder's build/world.so, and not an installed world of the
 * same name. This gives it that `plugin`, unless it has one or this Muster's own world was built from the folder. */
bool plugin_default(arena_t *arena, value_t *scenario, const char *folder, problem_t *problem);

/* The world of the scenario's `plugin`, or else the shipped one that it names. If it names none, all the shipped ones,
 * for the error to list. `scenario` need not have been checked, and a relative path starts from `folder`. */
const world_t *const *plugin_worlds(arena_t *arena, const value_t *scenario, const char *folder, problem_t *problem);
