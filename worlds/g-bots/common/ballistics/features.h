/* A network's input features: the planets as seen along a line, from a body at its start. The line lies on the x axis,
 * and the picture is mirrored if need be to put the nearest planet below it, so the networks need not learn either
 * symmetry. Shipped weights depend on every number here: a change needs a new NETWORKS_VERSION. */
#pragma once

#include "common/gravity/flight.h"

typedef struct {
    vec2_t along, aside; /* the x and y axes, in the world */
} axes_t;

/* Fills NETWORKS_INPUTS inputs. The field has 1 to SCALE_MAX_PLANETS planets. The air is taken relative to `speed`
 * and masses to its square, because only those ratios shape a path. A body larger than a rock sees planets that much
 * larger. */
axes_t features_encode(const gravity_t *field, const flight_t *body, vec2_t to, double speed, float *inputs);

/* These turn a direction, and move no point. */
static inline vec2_t axes_from_world(const axes_t *self, vec2_t direction)
{
    return (vec2_t){vec2_dot(direction, self->along), vec2_dot(direction, self->aside)};
}

static inline vec2_t axes_to_world(const axes_t *self, vec2_t direction)
{
    return vec2_step(vec2_scale(self->along, direction.x), self->aside, direction.y);
}
