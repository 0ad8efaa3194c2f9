#include "agents/player/fsm.h"

/* The longest flights that it takes at once, against an enemy that can leap aside and one that cannot. Each second
 * that it waits adds the share `leniency` to them. */
static const double quick_shot_s = 0.3;
static const double easy_shot_s = 1;
static const double leniency = 0.3;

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

static const gbots_rock_t *rock_in_hand(const situation_t *situation)
{
    for (size_t i = 0; i < situation->sky->rocks.count; i++) {
        const gbots_rock_t *rock = &situation->sky->rocks.items[i];
        if (rock->status == GBOTS_ROCK_STATUS_HELD && situation_owns(situation, rock)) {
            return rock;
        }
    }
    return NULL;
}

/* An enemy that drives follows the curve of its planet, so it is aimed at where that will have taken it. */
static flight_t lead(const situation_t *situation, const gbots_bot_t *enemy, double seconds)
{
    const planet_t *planet = gravity_nearest_planet(situation->field, enemy->at);
    flight_t target = {enemy->at, enemy->velocity, situation->chassis->radius};
    if (!planet || !enemy->grounded || situation->field->law == GRAVITY_NONE) {
        return target;
    }
    vec2_t outwards = vec2_sub(enemy->at, planet->position);
    double turn = seconds * vec2_cross(outwards, enemy->velocity) / vec2_dot(outwards, outwards);
    return (flight_t){planet_point(planet, vec2_angle(outwards) + turn, planet_altitude(planet, enemy->at)),
                      .radius = target.radius};
}

static bool find_shot(const situation_t *situation, const gbots_bot_t *enemy, aim_t *aim)
{
    const gbots_bot_t *me = situation->me;
    const gbots_rock_t *rock = rock_in_hand(situation);
    bool can_leap = enemy->grounded && enemy->launch_charge > 0;
    double longest_s = (can_leap ? quick_shot_s : easy_shot_s) * (1 + leniency * situation_waited_s(situation));
    double direct_s = vec2_distance(me->at, enemy->at) / situation->chassis->throw_speed;
    shot_request_t request = {.body = {me->at, me->velocity, rock ? rock->radius : 0},
                              .max_speed = situation->chassis->throw_speed,
                              .target = lead(situation, enemy, direct_s),
                              .target_falls = !enemy->grounded};
    return direct_s <= longest_s && ballistics_aim(&situation->ballistics, &request, aim) && aim->seconds <= longest_s;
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
    return PLAYER_STATE_AIMING;
}
