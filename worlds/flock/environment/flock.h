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
