#include "environment/flock.h"

/* A walker that makes no more than this share of a full step is standing. */
static const double least_step = 0.01;

static vec2_t direction(double degrees)
{
    return vec2_polar(to_radians(degrees), 1);
}

static void face(flock_t *self, size_t walker)
{
    double turn = self->state.turns.items[walker];
    self->headings[walker] = turn == 0 ? self->bearings[walker] : direction(self->state.bearings.items[walker] + turn);
}

void flock_orient(flock_t *self, size_t walker)
{
    self->bearings[walker] = direction(self->state.bearings.items[walker]);
    face(self, walker);
}

void flock_steer(flock_t *self, size_t walker, flock_steering_t steering)
{
    self->state.turns.items[walker] = steering.turn;
    self->state.paces.items[walker] = steering.pace;
    face(self, walker);
}

typedef struct {
    double progress; /* along the bearings */
    bool may_overlap;
} tally_t;

/* Moves a walker, and leaves the length of its step in place of its speed. */
static void take_step(flock_t *self, size_t walker, tally_t *tally)
{
    flock_state_t *state = &self->state;
    vec2_t heading = self->headings[walker];
    double wanted = state->paces.items[walker] * self->settings->speed / self->tick_rate;
    sweep_t sweep = floor_sweep(self, walker, heading, wanted);
    if (sweep.length > 0) {
        floor_put(self, walker, vec2_step(state->places.items[walker], heading, sweep.length));
    }
    state->speeds.items[walker] = sweep.length;
    tally->progress += sweep.length * vec2_dot(heading, self->bearings[walker]);
    tally->may_overlap |= sweep.may_overlap;
}

/* The order is random, so in a large flock all that a step reads would otherwise be missing from the cache. */
static void prefetch_steps(const flock_t *self, const size_t *coming, const int64_t *slots)
{
    const flock_state_t *state = &self->state;
    size_t walker = coming[2 * (size_t)LOOK_AHEAD];
    __builtin_prefetch(&state->places.items[walker]);
    __builtin_prefetch(&state->radii.items[walker]);
    __builtin_prefetch(&self->headings[walker]);
    __builtin_prefetch(&state->paces.items[walker]);
    __builtin_prefetch(&state->speeds.items[walker]);
    __builtin_prefetch(&self->bearings[walker]);
    __builtin_prefetch(&slots[walker]);
    floor_prefetch(self, coming[LOOK_AHEAD], self->settings->speed / self->tick_rate);
}

static tally_t take_steps(flock_t *self, random_t *random)
{
    size_t *order = self->order;
    random_order(random, order, self->count);
    const int64_t *slots = plane_save(self->plane).slots.items;
    tally_t tally = {0};
    for (size_t i = 0; i < self->count; i++) {
        if (self->count > CACHED_WALKERS && i + 2 * (size_t)LOOK_AHEAD < self->count) {
            prefetch_steps(self, &order[i], slots);
        }
        take_step(self, order[i], &tally);
    }
    return tally;
}

/* Turns the length of a walker's step into its speed. Returns whether the step was cut short. */
static bool note_speed(flock_t *self, size_t walker)
{
    flock_state_t *state = &self->state;
    double length = state->speeds.items[walker];
    double speed = state->paces.items[walker] * self->settings->speed;
    double wanted = speed / self->tick_rate;
    if (length < wanted) {
        speed *= length / wanted;
    }
    state->speeds.items[walker] = speed;
    state->standing.items[walker] = speed > least_step * self->settings->speed ? 0 : state->standing.items[walker] + 1;
    return state->blocked.items[walker] = length < wanted;
}

void flock_step(flock_t *self, world_call_t *call)
{
    flock_state_t *state = &self->state;
    tally_t tally = take_steps(self, &call->random);
    int64_t cut_short = 0;
    for (size_t walker = 0; walker < self->count; walker++) {
        cut_short += note_speed(self, walker);
    }
    /* Of two that overlap now, the one that stepped later has noticed. */
    if (tally.may_overlap) {
        state->overlaps += (int64_t)floor_count_overlaps(self);
    }
    if ((double)call->tick / self->tick_rate >= self->settings->warm_up_s) {
        state->measured_ticks++;
        state->progress += tally.progress;
        state->cut_short += cut_short;
    }
}
