#include "environment/flock.h"

/* A walker that makes no more than this share of a full step is standing. */
static const double least_step = 0.01;

static vec2_t direction(double degrees)
{
    return vec2_polar(to_radians(degrees), 1);
}

void flock_orient(flock_t *self, size_t walker)
{
    double bearing = self->state.bearings.items[walker];
    self->walkers[walker].bearing = direction(bearing);
    self->walkers[walker].heading = direction(bearing + self->state.turns.items[walker]);
}

void flock_steer(flock_t *self, size_t walker, flock_steering_t steering)
{
    self->state.turns.items[walker] = steering.turn;
    self->state.paces.items[walker] = steering.pace;
    self->walkers[walker].heading = direction(self->state.bearings.items[walker] + steering.turn);
}

/* Returns its progress along its bearing. */
static double take_step(flock_t *self, size_t walker)
{
    flock_state_t *state = &self->state;
    vec2_t heading = self->walkers[walker].heading;
    double speed = state->paces.items[walker] * self->settings->speed;
    double wanted = speed / self->tick_rate;
    double length = wanted > 0 ? torus_sweep(self->torus, walker, heading, wanted) : 0;
    if (length > 0) {
        torus_put(self->torus, walker, vec2_step(state->places.items[walker], heading, length));
    }
    if (length < wanted) {
        speed *= length / wanted;
    }
    state->speeds.items[walker] = speed;
    state->blocked.items[walker] = length < wanted;
    state->standing.items[walker] = speed > least_step * self->settings->speed ? 0 : state->standing.items[walker] + 1;
    return length * vec2_dot(heading, self->walkers[walker].bearing);
}

void flock_step(flock_t *self, world_call_t *call)
{
    flock_state_t *state = &self->state;
    size_t *order = ARENA_NEW(call->scratch, size_t, self->count);
    random_order(&call->random, order, self->count);
    double progress = 0;
    int64_t cut_short = 0;
    for (size_t i = 0; i < self->count; i++) {
        progress += take_step(self, order[i]);
        cut_short += state->blocked.items[order[i]];
    }
    state->overlaps += (int64_t)torus_overlaps(self->torus);
    if ((double)call->tick / self->tick_rate >= self->settings->warm_up_s) {
        state->measured_ticks++;
        state->progress += progress;
        state->cut_short += cut_short;
    }
}
