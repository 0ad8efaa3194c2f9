/* Finds a world, and a role in it, by name. */
#pragma once

#include <muster/world.h>

/* `worlds` ends with NULL. Returns NULL, with the cause, when there is none of that name. */
const world_t *world_find(const world_t *const *worlds, const char *name, problem_t *problem);

/* NULL when the world ships no such role. */
const world_role_t *world_find_role(const world_t *world, const char *name);
