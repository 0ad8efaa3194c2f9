#include "agents/player/fsm.h"

#include <muster/maths.h>

static const double cruising_speed = 8;
static const double take_off_s = 1.5;

/* A launch is tried within this angle of the side that faces the goal, in radians. */
static const double launch_window = 0.9;

/* The share of its greatest speed with which it launches, so that it does not skid off the planet that it reaches. */
static const double launch_share = 0.85;

/* A bot in flight is easy to hit. For this long, one that knows gravity waits for a way that no armed enemy covers. */
static const double wary_s = 8;

/* Each hop has a speed of its own, so that one which fails is not repeated for ever. */
static const double stall_s = 0.7;
static const double least_hop_speed = 5;
static const double greatest_hop_speed = 10;

static double clamp_lever(double value)
{
    return maths_max(-1, maths_min(1, value));
}

/* The angle at the planet's centre from one point to another, anticlockwise. */
static double angle_round(const planet_t *planet, vec2_t from, vec2_t to)
{
    vec2_t a = vec2_sub(from, planet->position);
    vec2_t b = vec2_sub(to, planet->position);
    return maths_atan2(vec2_cross(a, b), vec2_dot(a, b));
}

double travel_time(const situation_t *situation, vec2_t place)
{
    vec2_t at = situation->me->at;
    const planet_t *here = gravity_nearest_planet(situation->field, at);
    const planet_t *there = gravity_nearest_planet(situation->field, place);
    if (!here || situation->field->law == GRAVITY_NONE) {
        return vec2_distance(at, place) / cruising_speed;
    }
    double drive = fabs(angle_round(there, at, place)) * there->radius / situation->chassis->drive_speed;
    return drive + (here == there ? 0 : take_off_s + planet_altitude(there, at) / cruising_speed);
}

/* It matches the place's velocity, and closes no faster than the thrusters can brake. */
static void fly(const situation_t *situation, vec2_t place, vec2_t drift, gbots_steering_t *steering)
{
    const gbots_bot_t *me = situation->me;
    vec2_t way = vec2_sub(place, me->at);
    double closing = maths_min(cruising_speed, sqrt(situation->chassis->thrust * vec2_length(way)));
    vec2_t change = vec2_sub(vec2_step(drift, vec2_unit(way), closing), me->velocity);
    steering->thrust_right = clamp_lever(vec2_dot(change, gbots_right(me->up)));
    steering->thrust_up = clamp_lever(vec2_dot(change, me->up));
}

/* Where nothing pulls, a planet in the way is passed on the side where the place is. */
static vec2_t skirt_planets(const situation_t *situation, vec2_t place)
{
    vec2_t at = situation->me->at;
    const planet_t *planet = gravity_nearest_planet(situation->field, at);
    if (!planet) {
        return place;
    }
    vec2_t way = vec2_sub(place, at);
    double share = flight_nearest_share(vec2_sub(at, planet->position), vec2_sub(place, planet->position));
    if (share == 0 || share == 1 || planet_altitude(planet, vec2_step(at, way, share)) > situation->chassis->radius) {
        return place;
    }
    double bearing = vec2_angle(vec2_sub(at, planet->position)) + copysign(M_PI / 3, angle_round(planet, at, place));
    return planet_point(planet, bearing, planet->radius / 2 + situation->chassis->radius);
}

static void launch(const situation_t *situation, double angle, double speed, gbots_steering_t *steering)
{
    steering_aim(steering, angle, speed, situation->chassis->launch_speed);
    steering->launch = 0;
}

/* It hops over whatever has held it up for a while. */
static void drive(const situation_t *situation, const planet_t *planet, vec2_t place, gbots_steering_t *steering)
{
    const gbots_bot_t *me = situation->me;
    player_intention_t *intention = situation->intention;
    steering->drive = clamp_lever(-angle_round(planet, me->at, place) * planet->radius);
    double speed_over_ground = vec2_distance(me->velocity, planet_velocity(planet));
    bool is_stalled = fabs(steering->drive) == 1 && speed_over_ground < situation->chassis->drive_speed / 3;
    intention->stalled_ticks = is_stalled ? intention->stalled_ticks + 1 : 0;
    if (intention->stalled_ticks > muster_ticks(situation->turn->config, stall_s)) {
        intention->stalled_ticks = 0;
        double speed = random_between(&situation->turn->random, least_hop_speed, greatest_hop_speed);
        launch(situation, vec2_angle(vec2_step(me->up, gbots_right(me->up), steering->drive / 4)), speed, steering);
    }
}

/* Where it would stand on a planet, part of the way from the near side to the place. */
static vec2_t landing_site(const situation_t *situation, const planet_t *planet, vec2_t place)
{
    vec2_t at = situation->me->at;
    double bearing = vec2_angle(vec2_sub(at, planet->position)) + clamp_lever(angle_round(planet, at, place)) / 2;
    return situation->field->law == GRAVITY_UNIFORM ? vec2_step(place, situation->me->up, situation->chassis->radius)
                                                    : planet_point(planet, bearing, situation->chassis->radius);
}

static void cross(const situation_t *situation, const planet_t *here, const planet_t *there, vec2_t site,
                  gbots_steering_t *steering)
{
    const gbots_bot_t *me = situation->me;
    double off_course = fabs(angle_round(here, me->at, site));
    drive(situation, here, site, steering);
    if (me->launch_charge < launch_share || off_course > launch_window || !situation_may_aim(situation)) {
        return;
    }
    shot_request_t request = {.body = situation_own_flight(situation),
                              .max_speed = launch_share * situation->chassis->launch_speed,
                              .target = {site, planet_velocity(there), situation->chassis->radius},
                              .ground = there};
    aim_t aim;
    if (!ballistics_aim(&situation->ballistics, &request, &aim)) {
        if (off_course * here->radius >= 1) {
            return;
        }
        aim = (aim_t){vec2_angle(vec2_sub(site, me->at)), request.max_speed};
    }
    bool is_wary = situation_knows_gravity(situation) && situation_waited_s(situation) < wary_s;
    if (!is_wary || !launch_is_exposed(situation, &aim)) {
        launch(situation, aim.angle, aim.speed, steering);
    }
}

void travel_towards(const situation_t *situation, vec2_t place, vec2_t drift, gbots_steering_t *steering)
{
    const planet_t *here = gravity_nearest_planet(situation->field, situation->me->at);
    const planet_t *there = gravity_nearest_planet(situation->field, place);
    if (!here || situation->field->law == GRAVITY_NONE) {
        fly(situation, skirt_planets(situation, place), drift, steering);
    } else if (!situation_has_footing(situation)) {
        fly(situation, landing_site(situation, there, place), planet_velocity(there), steering);
    } else if (here == there) {
        drive(situation, here, place, steering);
    } else {
        cross(situation, here, there, landing_site(situation, there, place), steering);
    }
}
