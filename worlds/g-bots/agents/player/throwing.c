#include "agents/player/fsm.h"

/* The longest flights that it takes at once, against an enemy that can leap aside and one that cannot. Each second
 * that it waits adds the share `leniency` to them. */
static const double quick_shot_s = 0.3;
static const double easy_shot_s = 1;
static const double leniency = 0.3;

/* A bot that knows gravity keeps its rock for a sure shot at a flying enemy, and so grows lenient more slowly. */
static const double sure_leniency = 0.05;

/* The time on the ground that an enemy needs to leap aside. */
static const double leap_s = 0.1;

/* After so long a chase it hops at this speed, in m/s, to throw from above. */
static const double chase_s = 10;
static const double lookout_speed = 5;

/* It waits at this many of its own radii, and comes nearer the longer it has seen no shot. */
static const double stand_off = 9;

static const gbots_bot_t *nearest_enemy(const situation_t *situation)
{
    const gbots_bot_t *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < situation->sky->bots.count; i++) {
        const gbots_bot_t *bot = &situation->sky->bots.items[i];
        double time = bot == situation->me || bot->ejected ? INFINITY : travel_time(situation, bot->at);
        if (time < least) {
            nearest = bot;
            least = time;
        }
    }
    return nearest;
}

/* An enemy that drives follows the curve of its planet, so it is aimed at where that will have taken it. */
static void lead(const situation_t *situation, const gbots_bot_t *enemy, double seconds, shot_request_t *request)
{
    const planet_t *planet = gravity_nearest_planet(situation->field, enemy->at);
    request->target = (flight_t){enemy->at, enemy->velocity, situation->chassis->radius};
    request->target_falls = !enemy->grounded;
    if (!planet || !enemy->grounded || situation->field->law == GRAVITY_NONE) {
        return;
    }
    vec2_t outwards = vec2_sub(enemy->at, planet->position);
    double turn = seconds * vec2_cross(outwards, vec2_sub(enemy->velocity, planet_velocity(planet))) /
                  vec2_dot(outwards, outwards);
    request->target.position = planet_point(planet, vec2_angle(outwards) + turn, planet_altitude(planet, enemy->at));
    request->target.velocity = planet_velocity(planet);
    request->ground = planet;
}

static double longest_flight_s(const situation_t *situation, const gbots_bot_t *enemy, double rock_radius)
{
    double waited_s = situation_waited_s(situation);
    if (!enemy->grounded && situation_knows_gravity(situation)) {
        return situation_sure_shot_s(situation, rock_radius) * (1 + sure_leniency * waited_s);
    }
    bool can_leap = enemy->grounded && enemy->launch_charge > 0;
    return (can_leap ? quick_shot_s : easy_shot_s) * (1 + leniency * waited_s);
}

/* An enemy that lands before the rock arrives can leap aside after all. */
static bool lands_in_time(const situation_t *situation, const shot_request_t *request, double seconds)
{
    if (!request->target_falls || seconds <= quick_shot_s || !situation_knows_gravity(situation)) {
        return false;
    }
    vec2_t place = ballistics_predict(&situation->ballistics, &request->target, seconds - leap_s);
    return situation_planet_touched(situation, place, request->target.radius, seconds - leap_s);
}

static bool find_shot(const situation_t *situation, const gbots_bot_t *enemy, aim_t *aim)
{
    const gbots_bot_t *me = situation->me;
    const gbots_rock_t *rock = situation_rock_held(situation, me);
    shot_request_t request = {.body = {me->at, me->velocity, rock ? rock->radius : 0},
                              .max_speed = situation->chassis->throw_speed};
    double longest_s = longest_flight_s(situation, enemy, request.body.radius);
    double direct_s = vec2_distance(me->at, enemy->at) / request.max_speed;
    lead(situation, enemy, direct_s, &request);
    return direct_s <= longest_s && ballistics_aim(&situation->ballistics, &request, aim) &&
           aim->seconds <= longest_s && !lands_in_time(situation, &request, aim->seconds);
}

/* An enemy that flees round a planet stays below the horizon for ever, since both drive at one speed. */
static bool is_in_endless_chase(const situation_t *situation, const gbots_bot_t *enemy)
{
    const gbots_bot_t *me = situation->me;
    return situation_knows_gravity(situation) && situation_waited_s(situation) > chase_s && !enemy->holding &&
           situation_has_footing(situation) && me->launch_charge == 1 &&
           gravity_nearest_planet(situation->field, me->at) == gravity_nearest_planet(situation->field, enemy->at);
}

player_state_t aim_at_enemy(const situation_t *situation, gbots_steering_t *steering)
{
    const gbots_bot_t *me = situation->me;
    const gbots_bot_t *enemy = nearest_enemy(situation);
    situation->intention->victim = enemy ? enemy->name : NULL;
    aim_t aim;
    if (enemy && me->throw_charge == 1 && situation_may_aim(situation) && find_shot(situation, enemy, &aim)) {
        steering_aim(steering, aim.angle, aim.speed, situation->chassis->throw_speed);
        steering->throw = 0;
        return PLAYER_STATE_THROWING;
    }
    double radii = stand_off - situation_waited_s(situation);
    if (enemy && vec2_distance(me->at, enemy->at) > radii * situation->chassis->radius) {
        travel_towards(situation, enemy->at, enemy->velocity, steering);
    }
    if (enemy && is_in_endless_chase(situation, enemy)) {
        steering_aim(steering, vec2_angle(me->up), lookout_speed, situation->chassis->launch_speed);
        steering->launch = 0;
    }
    return PLAYER_STATE_AIMING;
}
