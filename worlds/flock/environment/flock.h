/* The flock's world: the floor and the walkers' bodies. Walkers are numbered in the order of their names. */
#pragma once

#include "concepts/flock-state.h"
#include "concepts/flock.h"
#include "environment/torus.h"

#define WORLD_SELF struct flock
#define WORLD_STATE flock_state_t
#include <muster/world.h>

#define WALKER_ROLE "walker"

/* What is derived from the roster and the state. Directions have length 1. */
typedef struct {
    const char *name;
    const char *team;
    vec2_t bearing;
    vec2_t heading;
} walker_t;

typedef struct flock {
    const flock_settings_t *settings;
    double tick_rate;
    double edge_of_vision; /* the cosine of half the angle of vision */
    size_t count;
    walker_t *walkers;
    size_t *walker_of; /* by agent; NOBODY for one of another role */
    flock_state_t state;
    torus_t *torus; /* over the state's places and radii */
    arena_t arena;
} flock_t;

/* setup.c: builds the world at tick 0 from the settings. */

/* How many walkers cover the share of the floor that `utilisation` names: the nearest number, and at least one. */
bool flock_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem);

flock_t *flock_create(const world_setup_t *setup, random_t *random, problem_t *problem);
bool flock_configure(flock_t *self, const world_setup_t *setup, problem_t *problem);
void flock_destroy(flock_t *self);

/* placement.c: where the walkers start, and how large they are. */

/* Discs in no pattern jam at about 0.84, and take ever longer to place on the way there. */
#define PLACEMENT_MAX_UTILISATION 0.75

/* The floor that one walker covers, on average. */
double placement_footprint(const flock_settings_t *settings);

/* Sizes the walkers, and puts them on the floor clear of each other. It gives up after a fixed number of tries, which
 * happens only where a few large discs share a tiny floor. */
bool placement_scatter(flock_t *self, random_t *random);

/* walking.c: how the walkers move. */

/* Works out a walker's directions from the angles in the state. */
void flock_orient(flock_t *self, size_t walker);

void flock_steer(flock_t *self, size_t walker, flock_steering_t steering);

/* One tick. The walkers step one at a time, in an order drawn anew, and each stops where it would touch another. */
void flock_step(flock_t *self, world_call_t *call);

/* percepts.c: what a walker sees. */
flock_outlook_t *flock_sense(const flock_t *self, arena_t *scratch, size_t walker);

/* state.c: checking and loading the state. */

bool flock_audit(const flock_t *self, problem_t *problem);

/* After a failure the world can only be destroyed. */
bool flock_load(flock_t *self, const flock_state_t *state, problem_t *problem);

/* metrics.c: the flock's metrics. */

bool flock_is_stalled(const flock_t *self, size_t walker);

content_t flock_metrics(const flock_t *self, arena_t *scratch);

/* scene.c: the flock as the viewer shows it. */
scene_t flock_scene(const flock_t *self, arena_t *scratch);
scenery_t flock_scenery(const flock_t *self, arena_t *scratch);
