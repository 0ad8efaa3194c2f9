/* A scenario that has been checked against its world's types, with its defaults filled in and its files read. */
#pragma once

#include "broker/core/plan.h"

typedef struct {
    const world_t *world;
    const scenario_t *scenario;
    world_setup_t setup; /* `setup.source` is the scenario in canonical form; the engine sets `setup.cast` */
} loaded_scenario_t;

/* Checks what is the same for all worlds, and puts that in canonical form. */
bool scenario_conform(arena_t *arena, value_t *source, problem_t *problem);

/* The world that a conformed scenario names. `worlds` ends with NULL, and an error lists them. */
const world_t *scenario_find_world(const value_t *source, const world_t *const *worlds, problem_t *problem);

/* The result lies in `arena`, and borrows from `written`.
 *
 * The maps of what a person wrote (a value with an origin) are sorted by key. Those of a run's own scenario, as in a
 * snapshot, keep their order, since the world's state may know an entry by its index. */
loaded_scenario_t *scenario_load(arena_t *arena, const world_t *world, const value_t *written, problem_t *problem);

/* Checks the addresses of the radio's partitions. */
bool scenario_check_radio(arena_t *arena, const loaded_scenario_t *self, const cast_t *roster, problem_t *problem);

/* The scenario with `changes` made, which map dotted paths to values and may touch only what is live. A map's old
 * keys keep their order, and new ones follow, sorted. It borrows from neither. */
loaded_scenario_t *scenario_with_changes(arena_t *arena, const loaded_scenario_t *self, const value_t *changes,
                                         problem_t *problem);

/* The scenario with the entries of an `add` after its own, marked as added at `tick`. It borrows from neither. The
 * world has yet to admit them. */
loaded_scenario_t *scenario_with_agents(arena_t *arena, const loaded_scenario_t *before, const cast_t *roster,
                                        const event_t *event, int64_t tick, problem_t *problem);

/* Checks that the sides of its `match`, if it has one, are two of its entries. */
bool scenario_check_match(const loaded_scenario_t *self, const cast_t *roster, problem_t *problem);

/* Checks that each of its `programs` is for an agent that the run has, or has had. */
bool scenario_check_programs(arena_t *arena, const loaded_scenario_t *self, const cast_t *roster, problem_t *problem);

/* `cast` has only the initial agents, so that the world is the same whoever came later. Its setup lies in `arena`. */
void *scenario_create_world(arena_t *arena, const loaded_scenario_t *loaded, const cast_t *cast, bool resumes,
                            problem_t *problem);
