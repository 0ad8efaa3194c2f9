/* Aiming as if nothing pulled: at full speed, leading the target, and only with a clear line to it. */
#include "common/ballistics/methods.h"

#include <muster/maths.h>

/* When a throw at `speed` meets a target at `offset` that moves at `drift`; not positive if it never does. */
static double meeting_time(vec2_t offset, vec2_t drift, double speed)
{
    double receding = vec2_dot(offset, drift), squared = vec2_dot(offset, offset);
    double discriminant = receding * receding + (speed * speed - vec2_dot(drift, drift)) * squared;
    return discriminant < 0 || sqrt(discriminant) <= receding ? 0 : squared / (sqrt(discriminant) - receding);
}

bool straight_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim)
{
    flight_t body = request->body;
    vec2_t offset = vec2_sub(request->target.position, body.position);
    vec2_t drift = vec2_sub(request->target.velocity, body.velocity);
    double seconds = meeting_time(offset, drift, request->max_speed);
    if (!(seconds > 0 && seconds <= BALLISTICS_HORIZON)) {
        return false;
    }
    vec2_t added = vec2_step(drift, offset, 1 / seconds);
    *aim = (aim_t){vec2_angle(added), request->max_speed, seconds};
    double share_until_touch = 1 - (body.radius + request->target.radius) / vec2_length(offset);
    vec2_t way = vec2_scale(vec2_add(body.velocity, added), seconds * maths_max(0, share_until_touch));
    return !flight_move(&body, self->field, way, seconds * maths_max(0, share_until_touch));
}

void straight_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path)
{
    (void)self;
    for (size_t i = 0; i < count; i++) {
        path[i] = vec2_step(body->position, body->velocity, (double)(i + 1) * interval);
    }
}
