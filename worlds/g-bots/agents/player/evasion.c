#include "agents/player/evasion.h"

#include <muster/maths.h>

enum { MAX_MANOEUVRES = 16 };

/* A rock that passes nearer than the first is a threat, and more room than the second is no safer. In m. */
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
    const outlook_t *outlook;
    threat_t *threats;
    size_t count;
} danger_t;

static danger_t survey(const outlook_t *outlook)
{
    danger_t danger = {outlook};
    for (size_t i = 0; i < outlook->sky->rocks.count; i++) {
        const gbots_rock_t *rock = &outlook->sky->rocks.items[i];
        if (outlook_fears(outlook, rock)) {
            danger.threats = arena_extend(outlook->turn->arena, danger.threats, danger.count, sizeof(threat_t));
            danger.threats[danger.count++] =
                (threat_t){outlook_forecast(outlook, rock_flight(rock)), rock->radius + outlook->chassis->radius};
        }
    }
    return danger;
}

static forecast_t forecast_drive(const outlook_t *outlook, double drive)
{
    const gbots_bot_t *me = outlook->me;
    const planet_t *planet = gravity_nearest_planet(outlook->field, me->at);
    vec2_t outwards = vec2_sub(me->at, planet->position);
    double most_change = traction * vec2_length(gravity_at(outlook->field, me->at)) * FORECAST_STEP_S;
    double angle = vec2_angle(outwards);
    double speed = vec2_cross(vec2_unit(outwards), me->velocity);
    forecast_t forecast;
    for (size_t i = 0; i < FORECAST_PLACES; i++) {
        forecast.at[i] = vec2_add(planet->position, vec2_polar(angle, vec2_length(outwards)));
        double change = maths_max(-most_change, maths_min(most_change, -drive * outlook->chassis->drive_speed - speed));
        angle += (speed + change / 2) * FORECAST_STEP_S / vec2_length(outwards);
        speed += change;
    }
    return forecast;
}

static forecast_t forecast_self(const outlook_t *outlook, const gbots_steering_t *steering)
{
    const gbots_bot_t *me = outlook->me;
    flight_t flight = outlook_own_flight(outlook);
    if (me->grounded && !gbots_is_down(steering->launch)) {
        double speed = maths_min(me->launch_charge, steering->power) * outlook->chassis->launch_speed;
        flight.velocity = vec2_add(flight.velocity, vec2_polar(to_radians(steering->aim_deg), speed));
    } else if (outlook_has_footing(outlook)) {
        return forecast_drive(outlook, steering->drive);
    }
    forecast_t forecast = outlook_forecast(outlook, flight);
    vec2_t thrust = vec2_scale(gbots_thrust(steering, me->up), outlook->chassis->thrust);
    for (size_t i = 1; i < FORECAST_PLACES; i++) {
        double seconds = (double)i * FORECAST_STEP_S;
        forecast.at[i] = vec2_step(forecast.at[i], thrust, seconds * seconds / 2);
    }
    return forecast;
}

/* The narrowest gap that any threat leaves, if the bot steers so throughout. */
static double clearance(const danger_t *danger, const gbots_steering_t *steering)
{
    forecast_t own = forecast_self(danger->outlook, steering);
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
static size_t list_manoeuvres(const outlook_t *outlook, const gbots_steering_t *resting, gbots_steering_t *out)
{
    for (size_t i = 0; i < MAX_MANOEUVRES; i++) {
        out[i] = *resting;
    }
    size_t count = 0;
    for (int right = -1; right <= 1; right++) {
        if (outlook_has_footing(outlook)) {
            out[count++].drive = right;
            continue;
        }
        for (int up = -1; up <= 1; up++) {
            out[count].thrust_right = right;
            out[count++].thrust_up = up;
        }
    }
    for (int fast = 0; fast <= 1 && outlook->me->grounded; fast++) {
        for (int lean = -1; lean <= 1; lean++) {
            steering_aim(&out[count], vec2_angle(outlook->me->up) + lean * M_PI / 4, fast ? 0.7 : 0.4, 1);
            out[count++].launch = 0;
        }
    }
    return count;
}

/* A throw from close by leaves no time to dodge, so it backs away from an enemy that would be ready first. */
static bool keep_distance(const outlook_t *outlook, const gbots_steering_t *resting, gbots_steering_t *steering)
{
    const gbots_bot_t *me = outlook->me;
    vec2_t away = {0};
    for (size_t i = 0; i < outlook->sky->bots.count; i++) {
        const gbots_bot_t *enemy = &outlook->sky->bots.items[i];
        vec2_t offset = vec2_sub(me->at, enemy->at);
        if (enemy->holding && (!me->holding || enemy->throw_charge > me->throw_charge) &&
            vec2_length(offset) < dodge_s * outlook->chassis->throw_speed) {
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
    steering->thrust_up = outlook->field->law == GRAVITY_NONE ? copysign(1, vec2_dot(away, me->up)) : 0;
    return true;
}

static bool dodge(const outlook_t *outlook, const gbots_steering_t *resting, gbots_steering_t *steering)
{
    danger_t danger = survey(outlook);
    double best = danger.count > 0 ? clearance(&danger, steering) : INFINITY;
    if (best >= safe_gap) {
        return false;
    }
    gbots_steering_t manoeuvres[MAX_MANOEUVRES];
    size_t count = list_manoeuvres(outlook, resting, manoeuvres);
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

bool evade(const outlook_t *outlook, const gbots_steering_t *resting, gbots_steering_t *steering)
{
    bool backs_away = keep_distance(outlook, resting, steering);
    return dodge(outlook, resting, steering) || backs_away;
}
