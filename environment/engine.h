/* A scenario brought to life: its ontology, its world, and a broker at rest that runs them. */
#pragma once

#include "broker/core/snapshot.h"
#include "environment/scenario.h"

typedef struct muster_engine {
    plan_t plan; /* first, so that plan.set can find the rest */
    const loaded_scenario_t *loaded;
    broker_t *broker;
    arena_t scenario_arena;    /* replaced by each revision */
    arena_t world_setup_arena; /* an earlier one, while the world still has its setup from there */
    arena_t arena;
} muster_engine_t;

/* At tick 0. `written` must outlive it. `worlds` ends with NULL. */
muster_engine_t *engine_new(const world_t *const *worlds, const value_t *written, const char *folder,
                            problem_t *problem);

/* Where the snapshot left off, or not at all. `snapshot` must outlive it. */
muster_engine_t *engine_resume(const world_t *const *worlds, const saved_snapshot_t *snapshot, problem_t *problem);

void muster_engine_close(muster_engine_t **self);
