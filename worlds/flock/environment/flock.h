/* The flock's world: the floor and the walkers' bodies. Walkers are numbered in the order of their names. */
#pragma once

#include "concepts/flock-state.h"
#include "concepts/flock.h"

#define WORLD_SELF struct flock
#define WORLD_STATE flock_state_t
#include <muster/learning.h>
#include <muster/toolkit/plane.h>
#include <muster/world.h>

#define WALKER_ROLE "walker"

typedef struct flock {
    const flock_settings_t *settings;
    const cast_t *cast;
    double tick_rate;
    double edge_of_vision; /* the cosine of half the angle of vision */
    size_t count, agent_count;
    int32_t *walker_of; /* by agent; -1 for one of another role */
    vec2_t *bearings;   /* those of the state, as directions of length 1 */
    vec2_t *headings;   /* the directions in which they steer */
    size_t *order;      /* room for the walkers in a random order */

    /* The state's places are the plane's own positions. The plane itself is not saved, since once the walkers are
     * placed nothing depends on the order in which it finds them. */
    flock_state_t state;
    plane_t *plane;
    void *lists; /* holds those of the state, and the three above */
} flock_t;

/* NOBODY for an agent of another role. */
static inline size_t flock_walker_of(const flock_t *self, size_t agent)
{
    return agent == NOBODY || self->walker_of[agent] < 0 ? NOBODY : (size_t)self->walker_of[agent];
}

/* floor.c: the walkers as discs on a square whose opposite edges are joined. A reach is from rim to rim. */

/* In a large flock, a loop asks for memory this many walkers before it needs it. */
enum { LOOK_AHEAD = 8 };
enum { CACHED_WALKERS = 1 << 14 }; /* so few stay in the processor's cache, and gain nothing by it */

typedef struct {
    plane_neighbour_t *items;
    size_t count;
    plane_neighbour_t usual[32]; /* holds the items, unless there are more */
} nearby_t;

typedef struct {
    double length;
    bool may_overlap; /* false only if the walker is clear of all others at the end */
} sweep_t;

void floor_put(flock_t *self, size_t walker, vec2_t at);

/* The others that would be within reach if they had the largest radius. floor_is_within() tells which are. */
void floor_search(const flock_t *self, size_t walker, double reach, nearby_t *near);
void floor_prefetch(const flock_t *self, size_t walker, double reach);
void nearby_release(nearby_t *self);

static inline bool floor_is_within(const flock_t *self, size_t walker, plane_neighbour_t other, double reach)
{
    double limit = self->state.radii.items[walker] + reach + self->state.radii.items[other.occupant];
    return vec2_dot(other.offset, other.offset) < limit * limit;
}

/* All that a walker overlaps; one of them, or NOBODY; and the number of pairs that overlap. */
void floor_find_overlapping(const flock_t *self, size_t walker, nearby_t *near);
size_t floor_first_overlap(const flock_t *self, size_t walker);
size_t floor_count_overlaps(const flock_t *self);

/* How far a walker can go in a direction of length 1 before it meets another, up to `most`. */
sweep_t floor_sweep(const flock_t *self, size_t walker, vec2_t direction, double most);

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

/* Works out the direction of a walker's bearing from the angle in the state. */
void flock_orient(flock_t *self, size_t walker);

void flock_steer(flock_t *self, size_t walker, flock_steering_t steering);

/* One tick. The walkers step one at a time, in an order drawn anew, and each stops where it would touch another. */
void flock_step(flock_t *self, world_call_t *call);

/* percepts.c: what a walker sees. */
flock_outlook_t *flock_sense(const flock_t *self, arena_t *scratch, size_t walker);

/* learning.c: walkers as learners. */
extern const world_learning_t flock_learning;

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
