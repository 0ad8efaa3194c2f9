/* Loads worlds and their roles. Each is a plug-in, which stays loaded until the process ends. NULL ends a list. */
#pragma once

#include "broker/core/plan.h"

#include <muster/agent.h>
#include <muster/world.h>

/* Every world that is installed under `prefix`, in the order of their names. */
const world_t *const *plugin_shipped(arena_t *arena, const char *prefix, problem_t *problem);

/* A scenario in the scenarios/ of a world's folder runs that folder's build/world.so, and not an installed world of the
 * same name. This gives it that `plugin`, unless it has one or this Muster's own world was built from the folder. */
bool plugin_default(arena_t *arena, value_t *scenario, const char *folder, problem_t *problem);

/* The world of the scenario's `plugin`, or else the shipped one that it names. If it names none, all the shipped ones,
 * for the error to list. `scenario` need not have been checked, and a relative path starts from `folder`. */
const world_t *const *plugin_worlds(arena_t *arena, const value_t *scenario, const char *folder, problem_t *problem);

/* Checks that a world has all its required members. */
bool plugin_check_table(const world_t *world, problem_t *problem);

/* Loads ROLE.so from beside the plug-in of the plan's world. */
bool plugin_role(const plan_t *plan, const char *role, muster_role_module_t *out, problem_t *problem);

/* A plug-in links nothing of ours, and finds our functions in the process. This lets it, even if libmuster was loaded
 * with RTLD_LOCAL, as Python loads libraries. */
void plugin_expose_library(void);
