/* A rigid disc in a plane, as plain data. Units are those of common/gravity/field.h, and a density is by
 * area. */
#pragma once

#include <muster/vec2.h>
#include <stdbool.h>
#include <stddef.h>

/* Where two materials meet, each coefficient is the geometric mean of theirs. */
typedef struct {
    double density;
    double elasticity;
    double static_friction;
    double kinetic_friction;
    double rolling_friction; /* the lever of the resisting torque, as a share of the radius */
} material_t;

typedef enum {
    MOUNT_FREE,
    MOUNT_UPRIGHT, /* a wheel whose motor holds `spin`, under a frame whose `angle` follows gravity */
    MOUNT_FIXED,   /* no force changes its motion */
} mount_t;

typedef struct {
    double radius;
    material_t material;
    mount_t mount;

    vec2_t at;
    vec2_t velocity;
    double angle; /* from -pi to pi; an upright body's points away from the pull */
    double spin;

    vec2_t thrust; /* an acceleration of its own */
    size_t group;  /* bodies of one group pass through each other; 0 is none */
    bool absent;   /* it neither moves nor meets anything */
} body_t;

static inline double disc_mass(double density, double radius)
{
    return density * M_PI * radius * radius;
}

static inline double body_mass(const body_t *self)
{
    return disc_mass(self->material.density, self->radius);
}

static inline double body_inertia(const body_t *self)
{
    return body_mass(self) * self->radius * self->radius / 2;
}

/* Negative when they overlap. */
static inline double body_gap(const body_t *a, const body_t *b)
{
    return vec2_distance(a->at, b->at) - a->radius - b->radius;
}

static inline bool body_moves(const body_t *self)
{
    return self->mount != MOUNT_FIXED && !self->absent;
}

static inline bool body_is_still(const body_t *self)
{
    return self->velocity.x == 0 && self->velocity.y == 0 && self->spin == 0;
}

static inline bool bodies_can_meet(const body_t *a, const body_t *b)
{
    return !a->absent && !b->absent && (a->mount != MOUNT_FIXED || b->mount != MOUNT_FIXED) &&
           (a->group == 0 || a->group != b->group);
}
