/* The inside of <muster/engine.h>: a scenario with its ontology, its world and the broker that runs them. The library
 * plays the agents itself (players.h). The environment program hands `broker` to the server instead. */
#pragma once

#include "broker/core/snapshot.h"
#include "environment/calls.h"
#include "environment/players.h"
#include "environment/scenario.h"

#include <muster/engine.h>

struct muster_engine {
    plan_t plan; /* first, so that its callbacks can find the rest */
    const world_t *world;
    const loaded_scenario_t *loaded;
    broker_t *broker;
    arena_t scenario_arena;    /* holds `loaded`, and is replaced with it */
    arena_t world_setup_arena; /* an earlier one, while the world's setup still points into it */
    arena_t source_arena;      /* may hold the scenario or the snapshot that it was opened from */
    arena_t arena;
    value_t written;          /* the scenario as it was given; nil in one that was resumed */
    value_t events_source;    /* from the first change on: a scenario with nothing but the events, */
    const scenario_t *events; /* and the same as a struct */

    players_t players;
    engine_calls_t calls;
    bool checks_invariants;
    muster_engine_watcher_t *watcher;
    void *watcher_context;
    void (*on_removal)(void *context, size_t agent); /* or NULL; the agent's index is about to be freed */
    void *removal_context;
    struct recording *recording; /* or NULL */
    struct replayer *replayer;   /* NULL, unless the library follows a trace */
    buffer_t encoded, annotated; /* a message for those two */
    const char *obstacle;        /* why it can be neither changed nor saved now, or NULL */
};

/* The obstacles during a call, and after a wait that was interrupted. Any other is for good. */
extern const char engine_is_busy[];
extern const char engine_is_interrupted[];

/* At tick 0. `written` must outlive it. */
muster_engine_t *engine_new(const world_t *world, const value_t *written, const char *folder, problem_t *problem);

/* Where the snapshot left off. `snapshot` must outlive it, except for its contents. */
muster_engine_t *engine_resume(const world_t *world, const saved_snapshot_t *snapshot, problem_t *problem);

static inline bool engine_is_ready(const muster_engine_t *self, problem_t *problem)
{
    return !self->obstacle || problem_set(problem, "%s", self->obstacle);
}
