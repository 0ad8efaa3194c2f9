/* A scenario that has been checked against its world's types, with its defaults filled in and its files read. */
#pragma once

#include <muster/world.h>

typedef struct {
    const world_t *world;
    const scenario_t *scenario;
    cast_t cast;
    cast_t founders;     /* all that `setup` shows to a world which admits nobody */
    world_setup_t setup; /* `setup.source` is the scenario in canonical form */
} script_t;

/* `worlds` ends with NULL. The script lies in `arena`, and borrows from `written`.
 *
 * The maps of what a person wrote (a value with an origin) are sorted by key. Those of a run's own scenario, as in a
 * snapshot, keep their order, since the world's state may know an entry by its index. */
script_t *script_read(arena_t *arena, const world_t *const *worlds, const value_t *written, problem_t *problem);

/* The script with `changes` made, which map dotted paths to values and may touch only what is live. A map's old
 * keys keep their order, and new ones follow, sorted. It borrows from neither. */
const script_t *script_revise(arena_t *arena, const script_t *self, const value_t *changes, problem_t *problem);

/* NULL, with the cause, when there is none of that name. */
const world_t *script_find_world(const world_t *const *worlds, const char *name, problem_t *problem);

/* NULL when the world ships no such role. */
const world_role_t *script_find_role(const world_t *world, const char *name);

/* `source` with each file's path in place of its content. */
value_t script_outline(arena_t *arena, const value_t *source);
