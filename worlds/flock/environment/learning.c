#include "environment/flock.h"

enum { OWN_NUMBERS = 3, NEIGHBOUR_NUMBERS = 3, STATE_NUMBERS = 6, HALF_TURN = 180 };

static float share(double part, double whole)
{
    return (float)(whole > 0 ? part / whole : part);
}

static bool spaces(const flock_t *self, const char *role, learner_spaces_t *out)
{
    *out = (learner_spaces_t){OWN_NUMBERS + NEIGHBOUR_NUMBERS * (size_t)self->settings->max_neighbours, .bound = 1,
                              .action_size = 2};
    return strcmp(role, WALKER_ROLE) == 0;
}

static void observe(const flock_t *self, world_call_t *call, size_t agent, float *out)
{
    const flock_outlook_t *outlook = flock_sense(self, call->scratch, flock_walker_of(self, agent));
    *out++ = share(outlook->turn, HALF_TURN);
    *out++ = (float)outlook->pace;
    *out++ = share(outlook->speed, self->settings->speed);
    for (size_t i = 0; i < outlook->neighbours.count; i++) {
        *out++ = 1;
        *out++ = share(outlook->neighbours.items[i].distance, self->settings->sight);
        *out++ = share(outlook->neighbours.items[i].angle, HALF_TURN);
    }
}

static void act(flock_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    (void)call;
    flock_steer(self, flock_walker_of(self, agent),
                (flock_steering_t){.turn = move.values[0] * HALF_TURN, .pace = (move.values[1] + 1) / 2});
}

/* The metres gained along its bearing. */
static double reward(const flock_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    size_t walker = flock_walker_of(self, agent);
    return self->state.speeds.items[walker] * vec2_dot(self->headings[walker], self->bearings[walker]) /
           self->tick_rate;
}

static size_t state_size(const flock_t *self)
{
    return STATE_NUMBERS * self->count;
}

static void state(const flock_t *self, world_call_t *call, float *out)
{
    (void)call;
    double side = sqrt(self->settings->area);
    for (size_t i = 0; i < self->count; i++) {
        double speed = self->state.speeds.items[i];
        *out++ = share(self->state.places.items[i].x, side);
        *out++ = share(self->state.places.items[i].y, side);
        *out++ = (float)self->bearings[i].x;
        *out++ = (float)self->bearings[i].y;
        *out++ = share(speed * self->headings[i].x, self->settings->speed);
        *out++ = share(speed * self->headings[i].y, self->settings->speed);
    }
}

const world_learning_t flock_learning = {
    .spaces = spaces, .observe = observe, .act = act, .reward = reward, .state_size = state_size, .state = state};
