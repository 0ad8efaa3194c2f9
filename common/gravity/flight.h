/* The free flight of a circle through a gravity field, until it meets a planet. */
#pragma once

#include "common/gravity/field.h"

#include <stdbool.h>

typedef struct {
    vec2_t position, velocity;
    double radius;
} flight_t;

/* One leapfrog step, whose error falls with the square of `seconds`. A body that runs into a planet stops where it
 * touches, and that planet is returned; otherwise NULL. A body that touches a planet and moves away from it flies. */
const planet_t *flight_step(flight_t *self, const gravity_t *field, double seconds);

/* Flies for `seconds`, in equal steps of at most `step`, or until it meets the planet that is returned. */
const planet_t *flight_advance(flight_t *self, const gravity_t *field, double seconds, double step);

/* The share of the straight way from `from` to `to` at which it is nearest the origin. */
static inline double flight_nearest_share(vec2_t from, vec2_t to)
{
    vec2_t way = vec2_sub(to, from);
    double ahead = -vec2_dot(from, way), whole = vec2_dot(way, way);
    return ahead <= 0 ? 0 : ahead >= whole ? 1 : ahead / whole;
}
