/* A gravity field in a plane, as plain data. Lengths are in metres and times in seconds. A planet's mass is in the
 * unit that makes the gravitational constant 1: it is the planet's surface gravity times its radius squared. */
#pragma once

#include <muster/vec2.h>
#include <stdbool.h>
#include <stddef.h>

enum { GRAVITY_MAX_PLANETS = 16 };

/* It goes round `hub` at `rate`, in radians a second anticlockwise, and does not spin. At a rate of 0 it is fixed. */
typedef struct {
    vec2_t position;
    double mass, radius;
    vec2_t hub;
    double rate;
} planet_t;

/* Planets are solid under every law, and pull only under the first. */
typedef enum { GRAVITY_INVERSE_SQUARE, GRAVITY_UNIFORM, GRAVITY_NONE } gravity_law_t;

typedef struct {
    gravity_law_t law;
    vec2_t uniform; /* the acceleration under GRAVITY_UNIFORM */
    double drag;    /* air slows every body by this times its velocity, in 1/s */
    bool moves;     /* whether any planet does */
    size_t planet_count;
    planet_t planets[GRAVITY_MAX_PLANETS];
} gravity_t;

/* The acceleration of a body at rest. It is finite everywhere: inside a planet the pull fades towards the centre. */
vec2_t gravity_at(const gravity_t *self, vec2_t point);

/* The planet whose surface is nearest; NULL when there are no planets. */
const planet_t *gravity_nearest_planet(const gravity_t *self, vec2_t point);

/* The field when its planets have moved on for `seconds`. */
gravity_t gravity_after(const gravity_t *self, double seconds);

/* The velocity of the nearest planet; zero when there is none. */
vec2_t gravity_ground_velocity(const gravity_t *self, vec2_t point);

planet_t planet_after(const planet_t *self, double seconds);

/* The least that the gap between two planets can become. Planets of different rates may meet at any two angles. */
double planet_least_gap(const planet_t *a, const planet_t *b);

static inline vec2_t planet_velocity(const planet_t *self)
{
    return self->rate == 0 ? (vec2_t){0, 0} : vec2_scale(vec2_left(vec2_sub(self->position, self->hub)), self->rate);
}

/* Where a point that the planet carries will be, between two times. */
static inline vec2_t planet_carry(const planet_t *self, vec2_t point, double from_s, double to_s)
{
    return vec2_add(point, vec2_sub(planet_after(self, to_s).position, planet_after(self, from_s).position));
}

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
