/* A scenario brought to life: its ontology, its world, and a broker at rest that runs them. */
#pragma once

#include "broker/core/snapshot.h"
#include "environment/script.h"

typedef struct {
    plan_t plan; /* first, so that plan.revise can find the rest */
    const script_t *script;
    broker_t *broker;
    arena_t script_arena; /* replaced by each revision */
    arena_t lent_arena;   /* an earlier one, while the world still has its setup from there */
    arena_t arena;
} production_t;

/* At tick 0. `written` must outlive it. `worlds` ends with NULL. */
production_t *production_new(const world_t *const *worlds, const value_t *written, const char *folder,
                             problem_t *problem);

/* Where the snapshot left off, or not at all. `snapshot` must outlive it. */
production_t *production_resume(const world_t *const *worlds, const saved_snapshot_t *snapshot, problem_t *problem);

void production_destroy(production_t **self);
