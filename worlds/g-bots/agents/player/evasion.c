#include "agents/player/fsm.h"

#include <muster/maths.h>

enum { MAX_MANOEUVRES = 16 };

/* A rock that passes within the first distance is a threat. A gap beyond the second is no safer. In m. */
static const double safe_gap = 0.5;
static const double ample_gap = 1.5;

/* The warning that it needs to get out of a rock's way. */
static const double dodge_s = 0.4;

/* The share of its weight that its wheel can turn into acceleration. */
static const double traction = 0.8;

typedef struct {
    forecast_t forecast;
    double touch; /* the distance between the centres */
} threat_t;

typedef struct {
    const situation_t *situation;
    threat_t *threats;
    size_t count;
} danger_t;

static danger_t survey(const situation_t *situation)
{
    danger_t danger = {situation};
    for (size_t i = 0; i < situation->sky->rocks.count; i++) {
        const gbots_rock_t *rock = &situation->sky->rocks.items[i];
        if (situation_fears(situation, rock)) {
            danger.threats = arena_extend(situation->turn->arena, danger.threats, danger.count, sizeof(threat_t));
            danger.threats[danger.count++] =
                (threat_t){situation_forecast(situation, rock_flight(rock)), rock->radius + situation->chassis->radius};
        }
    }
    return danger;
}

static forecast_t forecast_drive(const situation_t *situation, double drive)
{
    const gbots_bot_t *me = situation->me;
    const planet_t *planet = gravity_nearest_planet(situation->field, me->at);
    vec2_t outwards = vec2_sub(me->at, planet->position);
    double most_change = traction * vec2_length(gravity_at(situation->field, me->at)) * FORECAST_STEP_S;
    double angle = vec2_angle(outwards);
    double speed = vec2_cross(vec2_unit(outwards), vec2_sub(me->velocity, planet_velocity(planet)));
    forecast_t forecast;
    for (size_t i = 0; i < FORECAST_PLACES; i++) {
        vec2_t centre = planet_after(planet, (double)i * FORECAST_STEP_S).position;
        forecast.at[i] = vec2_add(centre, vec2_polar(angle, vec2_length(outwards)));
        double change =
            maths_max(-most_change, maths_min(most_change, -drive * situation->chassis->drive_speed - speed));
        angle += (speed + change / 2) * FORECAST_STEP_S / vec2_length(outwards);
        speed += change;
    }
    return forecast;
}

static forecast_t forecast_self(const situation_t *situation, const gbots_steering_t *steering)
{
    const gbots_bot_t *me = situation->me;
    flight_t flight = situation_own_flight(situation);
    if (me->grounded && !gbots_is_down(steering->launch)) {
        double speed = maths_min(me->launch_charge, steering->power) * situation->chassis->launch_speed;
        flight.velocity = vec2_add(flight.velocity, vec2_polar(to_radians(steering->aim_deg), speed));
    } else if (situation_has_footing(situation)) {
        return forecast_drive(situation, steering->drive);
    }
    forecast_t forecast = situation_forecast(situation, flight);
    vec2_t thrust = vec2_scale(gbots_thrust(steering, me->up), situation->chassis->thrust);
    for (size_t i = 1; i < FORECAST_PLACES; i++) {
        double seconds = (double)i * FORECAST_STEP_S;
        forecast.at[i] = vec2_step(forecast.at[i], thrust, seconds * seconds / 2);
    }
    return forecast;
}

/* The narrowest gap that any threat leaves, if the bot steers so throughout. */
static double clearance(const danger_t *danger, const gbots_steering_t *steering)
{
    forecast_t own = forecast_self(danger->situation, steering);
    double least = ample_gap;
    for (const threat_t *threat = danger->threats; threat < danger->threats + danger->count; threat++) {
        for (size_t i = 0; i < FORECAST_STEPS; i++) {
            vec2_t from = vec2_sub(threat->forecast.at[i], own.at[i]);
            vec2_t to = vec2_sub(threat->forecast.at[i + 1], own.at[i + 1]);
            least = maths_min(least, flight_nearest_distance(from, to) - threat->touch);
        }
    }
    return least;
}

/* The cheap ones come first: a leap spends the charge that the next escape may need. */
static size_t list_manoeuvres(const situation_t *situation, const gbots_steering_t *resting, gbots_steering_t *out)
{
    for (size_t i = 0; i < MAX_MANOEUVRES; i++) {
        out[i] = *resting;
    }
    size_t count = 0;
    for (int right = -1; right <= 1; right++) {
        if (situation_has_footing(situation)) {
            out[count++].drive = right;
            continue;
        }
        for (int up = -1; up <= 1; up++) {
            out[count].thrust_right = right;
            out[count++].thrust_up = up;
        }
    }
    for (int fast = 0; fast <= 1 && situation->me->grounded; fast++) {
        for (int lean = -1; lean <= 1; lean++) {
            steering_aim(&out[count], vec2_angle(situation->me->up) + lean * M_PI / 4, fast ? 0.7 : 0.4, 1);
            out[count++].launch = 0;
        }
    }
    return count;
}

/* A throw from close by leaves no time to dodge, so it backs away from an enemy that would be ready first. */
static bool keep_distance(const situation_t *situation, const gbots_steering_t *resting, gbots_steering_t *steering)
{
    const gbots_bot_t *me = situation->me;
    vec2_t away = {0};
    for (size_t i = 0; i < situation->sky->bots.count; i++) {
        const gbots_bot_t *enemy = &situation->sky->bots.items[i];
        vec2_t offset = vec2_sub(me->at, enemy->at);
        if (enemy->holding && (!me->holding || enemy->throw_charge > me->throw_charge) &&
            vec2_length(offset) < dodge_s * situation->chassis->throw_speed) {
            away = vec2_add(away, vec2_unit(offset));
        }
    }
    if (away.x == 0 && away.y == 0) {
        return false;
    }
    double pick_up = steering->pick_up;
    *steering = *resting;
    steering->pick_up = pick_up;
    steering->drive = steering->thrust_right = copysign(1, vec2_dot(away, gbots_right(me->up)));
    steering->thrust_up = situation->field->law == GRAVITY_NONE ? copysign(1, vec2_dot(away, me->up)) : 0;
    return true;
}

static bool dodge(const situation_t *situation, const gbots_steering_t *resting, gbots_steering_t *steering)
{
    danger_t danger = survey(situation);
    double best = danger.count > 0 ? clearance(&danger, steering) : INFINITY;
    if (best >= safe_gap) {
        return false;
    }
    gbots_steering_t manoeuvres[MAX_MANOEUVRES];
    size_t count = list_manoeuvres(situation, resting, manoeuvres);
    bool evades = false;
    for (size_t i = 0; i < count && (best < safe_gap || gbots_is_down(manoeuvres[i].launch)); i++) {
        double gap = clearance(&danger, &manoeuvres[i]);
        if (gap > best) {
            best = gap;
            *steering = manoeuvres[i];
            evades = true;
        }
    }
    return evades;
}

bool evade(const situation_t *situation, const gbots_steering_t *resting, gbots_steering_t *steering)
{
    bool backs_away = keep_distance(situation, resting, steering);
    return dodge(situation, resting, steering) || backs_away;
}

bool launch_is_exposed(const situation_t *situation, const aim_t *launch)
{
    flight_t flight = situation_own_flight(situation);
    flight.velocity = vec2_add(flight.velocity, vec2_polar(launch->angle, launch->speed));
    forecast_t own = situation_forecast(situation, flight);
    for (size_t i = 0; i < situation->sky->bots.count; i++) {
        const gbots_bot_t *enemy = &situation->sky->bots.items[i];
        const gbots_rock_t *rock = enemy == situation->me ? NULL : situation_rock_held(situation, enemy);
        double range = rock ? situation_sure_shot_s(situation, rock->radius) * situation->chassis->throw_speed : 0;
        for (size_t step = 0; step < FORECAST_PLACES; step++) {
            if (vec2_distance(own.at[step], enemy->at) < range) {
                return true;
            }
        }
    }
    return false;
}
