/* A bird steers towards its neighbours, away from those that are too close, and the way that they fly. */
#include "concepts/boids.h"

#include <muster/agent.h>

static void fly(muster_turn_t *turn, const muster_message_t *percept)
{
    const boids_settings_t *settings = turn->config->settings;
    const boids_view_t *view = as_boids_view(percept);
    if (!message_is_from_environment(percept)) {
        return;
    }
    size_t count = view->offsets.count;
    vec2_t offsets = {0, 0}, close_offsets = {0, 0}, velocities = {0, 0};
    for (size_t i = 0; i < count; i++) {
        vec2_t offset = view->offsets.items[i];
        offsets = vec2_add(offsets, offset);
        velocities = vec2_add(velocities, view->velocities.items[i]);
        if (vec2_dot(offset, offset) < settings->too_close * settings->too_close) {
            close_offsets = vec2_add(close_offsets, offset);
        }
    }
    double share = count > 0 ? 1 / (double)count : 0;
    vec2_t velocity = vec2_step(view->velocity, offsets, settings->cohesion * share);
    velocity = vec2_step(velocity, close_offsets, -settings->separation * share);
    velocity = vec2_step(velocity, velocities, settings->alignment * share);
    boids_flight_t flight = {vec2_unit(velocity)};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, boids_flight_content(&flight));
}

static const muster_role_t bird = {
    .settings = BOIDS_SETTINGS_TYPE,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, BOIDS_VIEW_TYPE, fly}, {0}},
    .is_thread_safe = true,
};

MUSTER_ROLE(bird);
