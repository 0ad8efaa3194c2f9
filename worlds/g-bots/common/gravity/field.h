/* A gravity field in a plane, as plain data. Lengths are in metres and times in seconds. A planet's mass is in the
 * unit that makes the gravitational constant 1: it is the planet's surface gravity times its radius squared. */
#pragma once

#include <muster/vec2.h>
#include <stddef.h>

enum { GRAVITY_MAX_PLANETS = 16 };

typedef struct {
    vec2_t position;
    double mass, radius;
} planet_t;

/* Planets are solid under every law, and pull only under the first. */
typedef enum { GRAVITY_INVERSE_SQUARE, GRAVITY_UNIFORM, GRAVITY_NONE } gravity_law_t;

typedef struct {
    gravity_law_t law;
    vec2_t uniform; /* the acceleration under GRAVITY_UNIFORM */
    double drag;    /* air slows every body by this times its velocity, in 1/s */
    size_t planet_count;
    planet_t planets[GRAVITY_MAX_PLANETS];
} gravity_t;

/* The acceleration of a body at rest. It is finite everywhere: inside a planet the pull fades towards the centre. */
vec2_t gravity_at(const gravity_t *self, vec2_t point);

/* The planet whose surface is nearest; NULL when there are no planets. */
const planet_t *gravity_nearest_planet(const gravity_t *self, vec2_t point);

/* How far `point` is above the surface. */
static inline double planet_altitude(const planet_t *self, vec2_t point)
{
    return vec2_distance(point, self->position) - self->radius;
}

/* The point `altitude` above the surface, in the direction `angle` from the centre. */
static inline vec2_t planet_point(const planet_t *self, double angle, double altitude)
{
    return vec2_add(self->position, vec2_polar(angle, self->radius + altitude));
}
