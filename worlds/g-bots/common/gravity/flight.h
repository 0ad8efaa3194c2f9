/* The free flight of a circle through a gravity field, until it meets a planet. */
#pragma once

#include "common/gravity/field.h"

#include <stdbool.h>

typedef struct {
    vec2_t position, velocity;
    double radius;
    double age; /* for how long it has flown since the planets were where the field has them */
} flight_t;

/* Moves the body straight along `way`, which takes it `seconds`. If it runs into a planet it stays where it touches,
 * and that planet is returned; otherwise NULL. A body that touches a planet is free to move away from it. */
const planet_t *flight_move(flight_t *self, const gravity_t *field, vec2_t way, double seconds);

/* One leapfrog step, whose error falls with the square of `seconds`. The planet that is returned stops the body. */
const planet_t *flight_step(flight_t *self, const gravity_t *field, double seconds);

/* Flies for `seconds`, in equal steps of at most `step`, or until it meets the planet that is returned. */
const planet_t *flight_advance(flight_t *self, const gravity_t *field, double seconds, double step);

/* Whether it moves away from every planet, too fast for gravity to bring it back. Never, if planets move. */
bool flight_is_escaping(const flight_t *self, const gravity_t *field);

/* What gravity and the air do to it now. */
static inline vec2_t flight_acceleration(const flight_t *self, const gravity_t *field)
{
    return vec2_step(gravity_at(field, self->position), self->velocity, -field->drag);
}

/* Where a constant acceleration would take the body. */
static inline vec2_t flight_extrapolate(const flight_t *self, vec2_t acceleration, double seconds)
{
    return vec2_step(self->position, vec2_step(self->velocity, acceleration, seconds / 2), seconds);
}

/* The share of the straight way from `from` to `to` at which it is nearest the origin. */
static inline double flight_nearest_share(vec2_t from, vec2_t to)
{
    vec2_t way = vec2_sub(to, from);
    double ahead = -vec2_dot(from, way), whole = vec2_dot(way, way);
    return ahead <= 0 ? 0 : ahead >= whole ? 1 : ahead / whole;
}

/* How near that way comes to the origin. */
static inline double flight_nearest_distance(vec2_t from, vec2_t to)
{
    return vec2_length(vec2_step(from, vec2_sub(to, from), flight_nearest_share(from, to)));
}
