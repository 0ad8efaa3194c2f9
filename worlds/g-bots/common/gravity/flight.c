#include "common/gravity/flight.h"

/* The share of `way` after which the body touches the planet; more than 1 if it does not. */
static double share_until_touch(const flight_t *self, vec2_t way, const planet_t *planet)
{
    vec2_t towards = vec2_sub(planet->position, self->position);
    double closing = vec2_dot(towards, way);
    if (closing <= 0) {
        return INFINITY;
    }
    double reach = planet->radius + self->radius;
    double clear = vec2_dot(towards, towards) - reach * reach;
    if (clear > 2 * closing) {
        return INFINITY;
    }
    if (clear <= 0) {
        return 0;
    }
    double discriminant = closing * closing - vec2_dot(way, way) * clear;
    return discriminant < 0 ? INFINITY : clear / (closing + sqrt(discriminant));
}

/* For so short a time, the planet too moves straight. */
static double share_until_meeting(const flight_t *self, vec2_t way, double seconds, const planet_t *planet)
{
    planet_t passing = planet_after(planet, self->age + seconds / 2);
    vec2_t its_way = vec2_scale(planet_velocity(&passing), seconds);
    passing.position = vec2_step(passing.position, its_way, -0.5);
    return share_until_touch(self, vec2_sub(way, its_way), &passing);
}

static vec2_t pull_later(const gravity_t *field, vec2_t point, double seconds)
{
    gravity_t later = gravity_after(field, seconds);
    return gravity_at(&later, point);
}

const planet_t *flight_move(flight_t *self, const gravity_t *field, vec2_t way, double seconds)
{
    const planet_t *met = NULL;
    double share = 1;
    for (size_t i = 0; i < field->planet_count; i++) {
        const planet_t *planet = &field->planets[i];
        double touch =
            field->moves ? share_until_meeting(self, way, seconds, planet) : share_until_touch(self, way, planet);
        if (touch <= share) {
            share = touch;
            met = planet;
        }
    }
    self->position = vec2_step(self->position, way, share);
    self->age += share * seconds;
    return met;
}

const planet_t *flight_step(flight_t *self, const gravity_t *field, double seconds)
{
    double half = seconds / 2;
    vec2_t middle = vec2_step(self->position, self->velocity, half);
    vec2_t pull = field->moves ? pull_later(field, middle, self->age + half) : gravity_at(field, middle);
    vec2_t velocity = vec2_step(self->velocity, pull, seconds);
    if (field->drag > 0) {
        velocity = vec2_scale(vec2_step(velocity, self->velocity, -field->drag * half), 1 / (1 + field->drag * half));
    }
    vec2_t way = vec2_scale(vec2_add(self->velocity, velocity), half);
    const planet_t *met = flight_move(self, field, way, seconds);
    self->velocity = met ? (vec2_t){0, 0} : velocity;
    return met;
}

const planet_t *flight_advance(flight_t *self, const gravity_t *field, double seconds, double step)
{
    const planet_t *met = NULL;
    size_t steps = seconds > 0 ? (size_t)ceil(seconds / step) : 0;
    for (size_t i = 0; i < steps && !met; i++) {
        met = flight_step(self, field, seconds / (double)steps);
    }
    return met;
}

bool flight_is_escaping(const flight_t *self, const gravity_t *field)
{
    double spare_energy = vec2_dot(self->velocity, self->velocity) / 2;
    for (size_t i = 0; i < field->planet_count; i++) {
        vec2_t away = vec2_sub(self->position, field->planets[i].position);
        if (vec2_dot(away, self->velocity) < 0) {
            return false;
        }
        spare_energy -= field->law == GRAVITY_NONE ? 0 : field->planets[i].mass / vec2_length(away);
    }
    return field->law != GRAVITY_UNIFORM && !field->moves && spare_energy > 0;
}
