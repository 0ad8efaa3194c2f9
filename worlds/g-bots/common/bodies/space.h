/* Discs that fly, collide, slide, roll and rest in a gravity field. The solver remembers nothing from one step to the
 * next, so a copy of the bodies goes on bit for bit. */
#pragma once

#include "common/bodies/body.h"
#include "common/gravity/field.h"

/* No body moves faster, in m/s. */
#define SPACE_MAX_SPEED 1e4

typedef struct {
    /* A planet's surface is a fixed body. If the planets move, those are the first bodies, in the same order. */
    const gravity_t *field;
    body_t *bodies;
    size_t count;

    /* May hear of each impact and, again and again, of each contact that bears a load. `a` is below `b`. */
    void (*touched)(void *context, size_t a, size_t b);
    void *context;

    /* The solver's working memory. */
    struct contact *contacts;
    size_t contact_capacity;
} space_t;

/* The caller then moves the field on, and puts the planets' bodies exactly where it has them. */
void space_step(space_t *self, double seconds);

/* Brings a body's angle within its range, or an upright body's into line with the pull if there is any. */
void space_orient(const space_t *self, body_t *body);

/* Frees the solver's working memory. The bodies are the caller's. */
void space_release(space_t *self);

/* What gravity, the air and its own thrust do to a body. */
vec2_t space_acceleration(const space_t *self, const body_t *body);

/* Tells `touched` of two of the space's bodies. */
void space_report(const space_t *self, const body_t *a, const body_t *b);
