#include "agents/player/fsm.h"

#include <muster/maths.h>
#include <string.h>

static const double aiming_interval_s = 0.2;

/* A guess at every material: the share of its speed that a body keeps on landing, and what it then loses in m/s². */
static const double kept_on_landing = 0.75;
static const double rolling_deceleration = 1.2;

static const double touching_gap = 0.02;

/* A bot counts as having escaped a throw once it has moved this share of the distance at which the two touch. */
static const double escape_share = 0.85;

/* Fills in the places from `first` on, for a body that is on the planet by then. */
static void roll(forecast_t *forecast, size_t first, const planet_t *planet, flight_t body, double kept)
{
    planet_t ground = planet_after(planet, (double)first * FORECAST_STEP_S);
    vec2_t outwards = vec2_unit(vec2_sub(body.position, ground.position));
    double angle = vec2_angle(outwards);
    double speed = kept * vec2_cross(outwards, vec2_sub(body.velocity, planet_velocity(&ground)));
    for (size_t i = first; i < FORECAST_PLACES; i++) {
        ground = planet_after(planet, (double)i * FORECAST_STEP_S);
        forecast->at[i] = planet_point(&ground, angle, body.radius);
        angle += speed * FORECAST_STEP_S / (planet->radius + body.radius);
        speed = copysign(maths_max(0, fabs(speed) - rolling_deceleration * FORECAST_STEP_S), speed);
    }
}

const planet_t *situation_planet_touched(const situation_t *self, vec2_t place, double radius, double seconds)
{
    const planet_t *touched = NULL;
    double lowest = INFINITY;
    for (size_t i = 0; i < self->field->planet_count; i++) {
        planet_t later = planet_after(&self->field->planets[i], seconds);
        double altitude = planet_altitude(&later, place);
        if (altitude <= radius + touching_gap && altitude < lowest) {
            touched = &self->field->planets[i];
            lowest = altitude;
        }
    }
    return touched;
}

forecast_t situation_forecast(const situation_t *self, flight_t body)
{
    forecast_t forecast = {{body.position}};
    ballistics_path(&self->ballistics, &body, FORECAST_STEP_S, FORECAST_STEPS, forecast.at + 1);
    for (size_t i = 1; i < FORECAST_PLACES && self->field->law != GRAVITY_NONE; i++) {
        const planet_t *planet =
            situation_planet_touched(self, forecast.at[i], body.radius, (double)i * FORECAST_STEP_S);
        if (!planet) {
            continue;
        }
        if (i == 1) {
            roll(&forecast, 0, planet, body, 1);
        } else {
            vec2_t velocity = vec2_scale(vec2_sub(forecast.at[i - 1], forecast.at[i - 2]), 1 / FORECAST_STEP_S);
            roll(&forecast, i, planet, (flight_t){forecast.at[i], velocity, body.radius}, kept_on_landing);
        }
        break;
    }
    return forecast;
}

bool situation_has_footing(const situation_t *self)
{
    return self->me->grounded && self->field->law != GRAVITY_NONE && self->field->planet_count > 0;
}

bool situation_knows_gravity(const situation_t *self)
{
    return self->ballistics.method != BALLISTICS_STRAIGHT && self->field->law == GRAVITY_INVERSE_SQUARE;
}

double situation_sure_shot_s(const situation_t *self, double rock_radius)
{
    double escape = escape_share * (self->chassis->radius + rock_radius), thrust = self->chassis->thrust;
    return thrust > 0 ? maths_min(sqrt(2 * escape / thrust), BALLISTICS_HORIZON) : BALLISTICS_HORIZON;
}

int64_t situation_draw_aim_phase(const situation_t *self)
{
    return (int64_t)random_below(&self->turn->random, (size_t)muster_ticks(self->turn->config, aiming_interval_s));
}

bool situation_may_aim(const situation_t *self)
{
    return (self->turn->tick + self->intention->beat) % muster_ticks(self->turn->config, aiming_interval_s) == 0;
}

bool situation_owns(const situation_t *self, const gbots_rock_t *rock)
{
    return rock->bot && strcmp(rock->bot, self->me->name) == 0;
}

bool situation_fears(const situation_t *self, const gbots_rock_t *rock)
{
    return rock->status == GBOTS_ROCK_STATUS_THROWN && !situation_owns(self, rock);
}

const gbots_rock_t *situation_rock_held(const situation_t *self, const gbots_bot_t *bot)
{
    for (size_t i = 0; i < self->sky->rocks.count; i++) {
        const gbots_rock_t *rock = &self->sky->rocks.items[i];
        if (rock->status == GBOTS_ROCK_STATUS_HELD && rock->bot && strcmp(rock->bot, bot->name) == 0) {
            return rock;
        }
    }
    return NULL;
}

double situation_waited_s(const situation_t *self)
{
    return (double)(self->turn->tick - self->intention->since) / self->turn->config->tick_rate;
}
