/* What the world of G-Bots and its agents must work out alike from the settings. */
#pragma once

#include "common/gravity/field.h"
#include "concepts/g-bots.h"

#define GBOTS_PLAYER_ROLE "player"
#define GBOTS_REFEREE_ROLE "referee"

/* Takes any letter case. NULL when the settings have none of that name. */
const gbots_material_t *gbots_find_material(const gbots_settings_t *settings, const char *name);

/* With the planets where they start. One of an unknown material and no stated mass has none. A uniform gravity of zero
 * is no gravity. */
gravity_t gbots_field(const gbots_settings_t *settings);

/* Whether a body stands still, as seen from the nearest planet. */
bool gbots_keeps_pace_with_ground(const gravity_t *field, vec2_t at, vec2_t velocity);

static inline bool gbots_is_down(double button)
{
    return button > 0.5;
}

/* A larger rock is only an obstacle. */
static inline bool gbots_can_lift(const gbots_chassis_t *bot, double rock_radius)
{
    return rock_radius <= bot->radius;
}

/* The direction in which a bot drives and thrusts for positive values. */
static inline vec2_t gbots_right(vec2_t up)
{
    return (vec2_t){up.y, -up.x};
}

/* What the thrusters give together, in units of one thruster. */
static inline vec2_t gbots_thrust(const gbots_steering_t *steering, vec2_t up)
{
    return vec2_step(vec2_scale(up, steering->thrust_up), gbots_right(up), steering->thrust_right);
}
