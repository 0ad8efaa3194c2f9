/* The state machine of a player. Its files share a situation: what it knows in one tick. */
#pragma once

#include "common/ballistics/ballistics.h"
#include "common/rules.h"
#include "concepts/player-memory.h"

#include <muster/agent.h>
#include <muster/maths.h>

/* A forecast is this many places, the first of them now, and the last two seconds ahead. */
enum { FORECAST_STEPS = 20, FORECAST_PLACES = FORECAST_STEPS + 1 };
#define FORECAST_STEP_S 0.1

typedef struct {
    vec2_t at[FORECAST_PLACES];
} forecast_t;

typedef struct {
    muster_turn_t *turn;
    player_intention_t *intention;
    const gbots_chassis_t *chassis;
    const gravity_t *field;
    ballistics_t ballistics;
    const gbots_sky_t *sky;
    const gbots_bot_t *me;
} situation_t;

/* situation.c: what follows from a situation, and how things are expected to move. */

/* The ballistics' path until the body meets a planet, and from there a roll along the ground. */
forecast_t situation_forecast(const situation_t *self, flight_t body);

/* The planet that a circle at `place` would touch after `seconds`, or NULL. */
const planet_t *situation_planet_touched(const situation_t *self, vec2_t place, double radius, double seconds);

/* Whether it stands where wheels and legs are of use. */
bool situation_has_footing(const situation_t *self);

/* Whether planets pull, and its forecasts allow for that. Only then does it plan by where a flying bot will be. */
bool situation_knows_gravity(const situation_t *self);

/* The longest flight of a rock that a flying bot's thrusters cannot take it away from. */
double situation_sure_shot_s(const situation_t *self, double rock_radius);

/* True a few times a second. Aiming is too costly to try in every tick. */
bool situation_may_aim(const situation_t *self);

/* A new value for `intention->beat`, which says in which ticks that is. */
int64_t situation_draw_aim_phase(const situation_t *self);

/* Whether the rock is one that this bot holds or threw, and whether it can score a hit on this bot. */
bool situation_owns(const situation_t *self, const gbots_rock_t *rock);
bool situation_fears(const situation_t *self, const gbots_rock_t *rock);

/* The rock that a bot holds, or NULL. */
const gbots_rock_t *situation_rock_held(const situation_t *self, const gbots_bot_t *bot);

/* The time since `intention->since`. */
double situation_waited_s(const situation_t *self);

static inline flight_t situation_own_flight(const situation_t *self)
{
    return (flight_t){self->me->at, self->me->velocity, self->chassis->radius};
}

static inline flight_t rock_flight(const gbots_rock_t *rock)
{
    return (flight_t){rock->at, rock->velocity, rock->radius};
}

/* Points the arm, and sets the power for `speed` of a greatest `max_speed`. */
static inline void steering_aim(gbots_steering_t *self, double angle, double speed, double max_speed)
{
    self->has_aim_deg = true;
    self->aim_deg = remainder(to_degrees(angle), 360);
    self->power = maths_max(0, maths_min(1, speed / max_speed));
}

/* fsm.c: the paper's state machine: find a rock, get to it, pick it up, aim and throw. Evasion overrides them all. */
gbots_steering_t fsm_steer(const situation_t *situation, bool evades);

/* fetching.c: the states in which a bot gets hold of a rock. Each steers for one tick, and returns the next state. */

/* Chooses the rock that it can have soonest. */
player_state_t find_rock(const situation_t *situation, gbots_steering_t *steering);

/* Travels to a rock that lies still, intercepts one that moves, and picks it up once it is within reach. */
player_state_t fetch_rock(const situation_t *situation, gbots_steering_t *steering);

/* throwing.c: the state in which a bot holds a rock. */

/* Closes in on the nearest enemy with its arm drawn back, and throws once it sees a good shot. Returns the state that
 * it is then in. */
player_state_t aim_at_enemy(const situation_t *situation, gbots_steering_t *steering);

/* evasion.c: getting out of the way of the rocks that others have thrown. */

/* If `steering` would lead into such a rock within the forecast, or too near an armed enemy, puts the safest manoeuvre
 * in its place and returns true. A manoeuvre starts from `resting`. */
bool evade(const situation_t *situation, const gbots_steering_t *resting, gbots_steering_t *steering);

/* Whether a launch would take it where an enemy who holds a rock has a sure shot. */
bool launch_is_exposed(const situation_t *situation, const aim_t *launch);

/* travel.c: getting somewhere: by wheel on one planet, by a launch to another, and by thrusters in flight. */

/* About how many seconds the way to a place takes. */
double travel_time(const situation_t *situation, vec2_t place);

/* Steers for a place that moves at `drift`. */
void travel_towards(const situation_t *situation, vec2_t place, vec2_t drift, gbots_steering_t *steering);
