/* A flock for tests, whose walkers stand and steer as the test says. */
#pragma once

#include "environment/flock.h"
#include "support/rehearsal.h"
#include "support/unit.h"

extern const world_t flock_world;

typedef struct {
    vec2_t at;
    double bearing;
    double pace;
} stance_t;

/* The shipped scenario with these overrides, and agents that do nothing. */
#define fixture_shipped(...) rehearsal_shipped(&flock_world, NULL, "flock", __VA_ARGS__, NULL)

/* Up to nine walkers of radius 0.25 on a floor of side 10, from walker-1 on. A full step is 0.1, and there is no
 * warm-up. `players` and `override` may be NULL. */
rehearsal_t *fixture_new(const muster_engine_player_t *players, const char *override, const stance_t *stances,
                         size_t count);

flock_t *fixture_flock(const rehearsal_t *self);

/* The least distance between two rims, negative for an overlap. It tries every pair of the scene and all nine ways
 * across the edges, and shares no code with the world. */
double fixture_least_gap(const rehearsal_t *self);
