/* Worlds from outside this build. */
#pragma once

#include "environment/world.h"

/* The worlds that a scenario can choose from: `shipped`, or only the one of the plug-in that it names. `scenario` need
 * not have been checked, and a relative path starts from `folder`. A plug-in stays loaded until the process ends. */
const world_t *const *plugin_worlds(arena_t *arena, const world_t *const *shipped, const value_t *scenario,
                                    const char *folder, problem_t *problem);
