/* Each sub-step is a leapfrog: drift for half of it, take all of its acceleration, and drift again. That keeps an
 * orbit's energy. Impacts happen during the drifts, and lasting contacts answer the acceleration. */
#include "common/bodies/space.h"

#include "common/bodies/support.h"
#include "common/bodies/sweep.h"

#include <stdlib.h>

static const double substeps_per_second = 120;

vec2_t space_acceleration(const space_t *self, const body_t *body)
{
    if (!body_moves(body)) {
        return (vec2_t){0};
    }
    return vec2_step(vec2_add(gravity_at(self->field, body->at), body->thrust), body->velocity, -self->field->drag);
}

void space_report(const space_t *self, const body_t *a, const body_t *b)
{
    if (self->touched) {
        self->touched(self->context, (size_t)(a - self->bodies), (size_t)(b - self->bodies));
    }
}

static void accelerate(space_t *self, double seconds)
{
    size_t contact_count = support_find(self);
    for (size_t i = 0; self->field->moves && i < self->field->planet_count; i++) {
        planet_t later = planet_after(&self->field->planets[i], seconds / 2);
        self->bodies[i].velocity = planet_velocity(&later);
    }
    double span = seconds / (1 + self->field->drag * seconds / 2); /* so that the air acts on the mean velocity */
    for (body_t *body = self->bodies; body < self->bodies + self->count; body++) {
        body->velocity = vec2_step(body->velocity, space_acceleration(self, body), span);
    }
    support_solve(self, contact_count, seconds);
}

void space_orient(const space_t *self, body_t *body)
{
    if (body->mount == MOUNT_FREE) {
        body->angle = remainder(body->angle, 2 * M_PI);
        return;
    }
    vec2_t pull = gravity_at(self->field, body->at);
    if (pull.x != 0 || pull.y != 0) {
        body->angle = vec2_angle(vec2_scale(pull, -1));
    }
}

void space_step(space_t *self, double seconds)
{
    int substeps = (int)ceil(seconds * substeps_per_second * (1 - 1e-12));
    const gravity_t *at_start = self->field;
    gravity_t now = *at_start;
    self->field = &now;
    for (int i = 0; i < substeps; i++) {
        double half = seconds / substeps / 2;
        if (now.moves) {
            now = gravity_after(at_start, (2 * i + 1) * half);
        }
        sweep_drift(self, half, 0);
        accelerate(self, 2 * half);
        sweep_drift(self, half, -half);
    }
    now = gravity_after(at_start, seconds);
    for (body_t *body = self->bodies; body < self->bodies + self->count; body++) {
        if (body_moves(body)) {
            body->velocity = vec2_limit(body->velocity, SPACE_MAX_SPEED);
            space_orient(self, body);
        }
    }
    self->field = at_start;
}

void space_release(space_t *self)
{
    free(self->contacts);
    self->contacts = NULL;
    self->contact_capacity = 0;
}
