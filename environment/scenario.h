/* A scenario that has been checked against its world's types, with its defaults filled in and its files read. */
#pragma once

#include "environment/world.h"

typedef struct {
    const world_t *world;
    const scenario_t *scenario;
    cast_t roster;
    cast_t initial;      /* without the added agents; all that a world without admit() is shown */
    world_setup_t setup; /* `setup.source` is the scenario in canonical form */
} loaded_scenario_t;

/* `worlds` ends with NULL. The result lies in `arena`, and borrows from `written`.
 *
 * The maps of what a person wrote (a value with an origin) are sorted by key. Those of a run's own scenario, as in a
 * snapshot, keep their order, since the world's state may know an entry by its index. */
loaded_scenario_t *scenario_load(arena_t *arena, const world_t *const *worlds, const value_t *written,
                                 problem_t *problem);

/* The scenario with `changes` made, which map dotted paths to values and may touch only what is live. A map's old
 * keys keep their order, and new ones follow, sorted. It borrows from neither. */
const loaded_scenario_t *scenario_with_changes(arena_t *arena, const loaded_scenario_t *self, const value_t *changes,
                                               problem_t *problem);

/* `source` with each file's path in place of its content. */
value_t scenario_outline(arena_t *arena, const value_t *source);
