/* Points and directions in a plane. Angles are in radians, anticlockwise from the x axis. */
#pragma once

#include <muster/maths.h>
#include <muster/vec3.h>

typedef struct {
    double x, y;
} vec2_t;

static inline vec2_t vec2_add(vec2_t a, vec2_t b)
{
    return (vec2_t){a.x + b.x, a.y + b.y};
}

static inline vec2_t vec2_sub(vec2_t a, vec2_t b)
{
    return (vec2_t){a.x - b.x, a.y - b.y};
}

static inline vec2_t vec2_scale(vec2_t a, double factor)
{
    return (vec2_t){a.x * factor, a.y * factor};
}

/* `from` plus `factor` times `along`. */
static inline vec2_t vec2_step(vec2_t from, vec2_t along, double factor)
{
    return vec2_add(from, vec2_scale(along, factor));
}

static inline double vec2_dot(vec2_t a, vec2_t b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive when `b` points to the left of `a`. */
static inline double vec2_cross(vec2_t a, vec2_t b)
{
    return a.x * b.y - a.y * b.x;
}

/* `a` after a quarter turn. */
static inline vec2_t vec2_left(vec2_t a)
{
    return (vec2_t){-a.y, a.x};
}

static inline double vec2_length(vec2_t a)
{
    return sqrt(vec2_dot(a, a));
}

static inline double vec2_distance(vec2_t a, vec2_t b)
{
    return vec2_length(vec2_sub(a, b));
}

/* Of length 1; zero stays zero. */
static inline vec2_t vec2_unit(vec2_t a)
{
    double length = vec2_length(a);
    return length > 0 ? (vec2_t){a.x / length, a.y / length} : a;
}

/* `a`, shortened to `most` if it is longer. */
static inline vec2_t vec2_limit(vec2_t a, double most)
{
    double length = vec2_length(a);
    return length > most ? vec2_scale(a, most / length) : a;
}

static inline vec2_t vec2_polar(double angle, double length)
{
    vec2_t unit;
    maths_sincos(angle, &unit.y, &unit.x);
    return vec2_scale(unit, length);
}

static inline double vec2_angle(vec2_t a)
{
    return maths_atan2(a.y, a.x);
}

/* Where it lies in a scene whose z axis points up. */
static inline vec3_t vec2_raise(vec2_t a, double z)
{
    return (vec3_t){a.x, a.y, z};
}

static inline double to_radians(double degrees)
{
    return degrees * (M_PI / 180);
}

static inline double to_degrees(double radians)
{
    return radians * (180 / M_PI);
}
